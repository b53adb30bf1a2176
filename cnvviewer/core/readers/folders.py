"""The files that a list of files and folders stands for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cnvviewer.core.files.suffixes import PANEL, PEDIGREES, PRESET, is_workspace
from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import listing
from cnvviewer.core.readers.companions import file_kind

_NEVER_DATA = {
    *(".md", ".log", ".json", ".html", ".pdf", ".doc", ".docx", ".ppt", ".pptx", ".ini", ".db"),
    *(".png", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".md5", ".tbi", ".py", ".r", ".sh"),
    *(PRESET, PANEL, ".iscn", *PEDIGREES),
}
# How the tables and the VCF that this program writes begin.
_OWN_OUTPUT = re.compile(
    rb"sample\t(flags|gene)\t|change\tchromosome\t|chromosome\tstart\tend\tgain\tloss\n"
    rb"|(region|bin)\t.*\n\w+:\d+-\d+\t|Hugo_Symbol\t|##fileformat=VCF\S+\n##source=cnvviewer"
)


@dataclass
class Inputs:
    """`segments` are files such as SEG. `passed_over` are the other files of the folders."""

    arrays: list[Path] = field(default_factory=list)
    segments: list[Path] = field(default_factory=list)
    workspaces: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)

    @property
    def used(self) -> list[Path]:
        return self.arrays + self.segments + self.workspaces

    @property
    def notes(self) -> list[str]:
        names = listing(path.name for path in self.passed_over)
        return [f"passed over, as they are not arrays: {names}"] if names else []


def find_inputs(paths: Iterable[str | Path], sample_table: Path | None = None) -> Inputs:
    """Each file once. A folder gives its arrays or, if it has none, its files of segments.

    The `sample_table` often lies among the arrays, and is left out.
    """
    inputs, seen = Inputs(), {sample_table.resolve()} if sample_table else set()
    for path in map(Path, paths):
        found = Inputs()
        files = list(_walk(path)) if path.is_dir() else [path]
        for file in files:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                _list_for(file, found, named=file is path).append(file)
        if not (found.used or any(file not in found.passed_over for file in files)):
            raise InputError(f"{path}: the folder holds no array files")
        inputs.arrays += found.arrays
        inputs.workspaces += found.workspaces
        # Segments beside arrays are the results of an earlier run.
        (inputs.passed_over if found.arrays else inputs.segments).extend(found.segments)
        inputs.passed_over += found.passed_over
    if sample_table and not inputs.used:
        raise InputError(f"{sample_table} is the sample table, and no array file is given")
    return inputs


def _list_for(file: Path, inputs: Inputs, named: bool) -> list[Path]:
    if is_workspace(file):
        return inputs.workspaces if named else inputs.passed_over
    if not named and _is_no_data(file):
        return inputs.passed_over
    return inputs.segments if file.is_file() and file_kind(file) == "intervals" else inputs.arrays


def _is_no_data(file: Path) -> bool:
    if file.suffix.lower() in _NEVER_DATA or file.stem.lower() == "readme":
        return True
    try:
        with file.open("rb") as stream:
            return bool(_OWN_OUTPUT.match(stream.read(1 << 16)))
    except OSError:
        return False  # Reading it as an array then gives the message.


def _walk(folder: Path) -> Iterator[Path]:
    """The files in natural order, without hidden ones and Office's lock files."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: natural_key(path.name))
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from error
    for path in entries:
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_file() or not path.exists():
            yield path
        elif path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _walk(path)  # Not through a link that leads back up.
