"""The tables that ship with the program. resources/genomes/CREDITS.md names their sources."""

import gzip
from importlib.resources import files
from importlib.resources.abc import Traversable

from cnvviewer.core.genome.builds import BUILDS


def resource(name: str) -> Traversable | None:
    """None if there is no such file. Its name begins with a build's, or with `human`."""
    is_ours = name.startswith((*(f"{build}." for build in BUILDS), "human.")) and "/" not in name
    found = files("cnvviewer_resources") / "genomes" / name
    return found if is_ours and found.is_file() else None


def columns(name: str, width: int) -> list[list[str]]:
    """Of a bundled table; empty ones if there is no such table."""
    packed = resource(f"{name}.tsv.gz")
    text = gzip.decompress(packed.read_bytes()).decode() if packed else ""
    cells = text.replace("\n", "\t").split("\t")[:-1]
    return [cells[column::width] for column in range(width)]
