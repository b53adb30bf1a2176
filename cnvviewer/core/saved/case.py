"""One sample under review: where it came from, and everything the user has done to it.

The names of the fields are part of the workspace's file format.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.family import Parents
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.signout import SignOut
from cnvviewer.core.results.notes import Note

Checksum = Callable[[Path], str]
"""`file_checksum`, or a cache of it where many samples share a file."""

_REQUIRED_COLUMNS = {
    **dict.fromkeys(("sample", "chromosome", "call"), str),
    **dict.fromkeys(("start", "end", "probes"), int),
    "mean": float | None,
}


@dataclass(frozen=True)
class SampleFile:
    """How to read a sample again. The demo has no path.

    checksum: of the probes. It survives sorting and compressing, but not a change of reader.
    options, companions: what the user gave to `read`; the companions name files.
    file_checksums: of the bytes of each of `files`. Version 1 has none.
    reading: the format, scale, unit, columns and so on, whether given or guessed.
    """

    name: str
    checksum: str
    path: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    companions: dict[str, Path] = field(default_factory=dict)
    file_checksums: dict[str, str] = field(default_factory=dict)
    reading: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, profile: Profile, checksum: Checksum = file_checksum) -> "SampleFile":
        from cnvviewer.core.readers.options import FILE_OPTIONS

        source, options = profile.source, dict(profile.source.options)
        companions = {key: Path(options.pop(key)) for key in FILE_OPTIONS if options.get(key)}
        path = source.path.absolute() if source.path else None
        files = {"path": path, **companions} if path else {}
        checksums = {key: checksum(file) for key, file in files.items()}
        reading = {**source.reading, "build": profile.build, "probes": len(profile)}
        return cls(profile.name, profile.checksum, path, options, companions, checksums, reading)

    @property
    def files(self) -> dict[str, Path]:
        return {"path": self.path, **self.companions} if self.path else {}


@dataclass(frozen=True)
class SavedCalls:
    """A sample's result when it was saved, which can be shown and exported without the model.

    table: the segment table by column, with whichever columns that release had.
    bed_comment, bed_rows: the sample's part of a BED file, as `writers.bed.render` gives it.
    """

    release: str
    table: dict[str, list[str | int | float | bool | None]]
    bed_comment: str
    bed_rows: tuple[tuple[str, int, int, str], ...]

    def __post_init__(self) -> None:
        for name, kind in _REQUIRED_COLUMNS.items():
            cells = self.table.get(name)
            if not cells or not all(isinstance(cell, kind) for cell in cells):
                raise ValueError(f"the column {name} of the saved calls is missing or damaged")
        if len({len(cells) for cells in self.table.values()}) > 1:
            raise ValueError("the columns of the saved calls differ in length")


@dataclass(frozen=True)
class Case:
    """Cases with the same `group`, other than 0, are segmented jointly."""

    sample: SampleFile
    settings: Settings = field(default_factory=Settings)
    edits: Edits = field(default_factory=Edits)
    notes: tuple[Note, ...] = ()
    group: int = 0
    calls: SavedCalls | None = None
    parents: Parents = field(default_factory=Parents)
    sign_out: SignOut = field(default_factory=SignOut)

    @classmethod
    def of(
        cls, profile: Profile, settings: Settings | None = None, checksum: Checksum = file_checksum
    ) -> "Case":
        return cls(SampleFile.of(profile, checksum), settings or Settings())


def pedigree_of(cases: Iterable[Case]) -> dict[str, Parents]:
    return {case.sample.name: case.parents for case in cases if case.parents}
