"""A draft ISCN string for each sample."""

from collections.abc import Iterable
from typing import BinaryIO

from cnvviewer.core.results.iscn import DRAFT, iscn
from cnvviewer.core.results.result import Result
from cnvviewer.core.writers.common import write_lines
from cnvviewer.core.writers.options import ExportOptions


def render(result: Result, options: ExportOptions) -> str:
    result.genome_with("bands")
    edited = "\tedited" if result.own_edits or result.overruled.any() else ""
    doubt = "\tcheck the build" if result.build_warning else ""
    return f"{' '.join(result.profile.name.split())}\t{iscn(result)}{edited}{doubt}"


def write(pieces: Iterable[str], stream: BinaryIO, options: ExportOptions) -> None:
    write_lines(stream, [f"# {DRAFT}"])
    write_lines(stream, pieces)
