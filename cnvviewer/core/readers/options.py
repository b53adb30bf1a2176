"""What a user can say about a file that the file does not say itself."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from cnvviewer.core.model.chromosomes import NUMBERINGS
from cnvviewer.core.model.errors import InputError, SettingError

SCALES = {
    "log2": "log2 ratios",
    "log10": "log10 ratios",
    "ln": "natural-log ratios",
    "ratio": "linear ratios (1 is normal)",
    "copies": "copy numbers (2 is normal)",
    "counts": "read counts or intensities",
}
UNITS = {"bp": 1, "kb": 1_000, "Mb": 1_000_000}
ROLES = ("chromosome", "position", "end", "value", "sample", "probe", "weight", "baf")
FILE_OPTIONS = ("probe_map", "baf_file", "reference", "gc", "mappability")


@dataclass(frozen=True)
class ReadOptions:
    """Each one left out is taken from the file. The names are those of the command-line flags.

    columns: for each of ROLES a column's name, "" for none; for `value`, a list of names too.
    reference: a file of the other channel or of a normal sample, to divide by.
    gc, mappability: tracks to correct read counts by; gc corrects log ratios too.
    """

    scale: str | None = None
    unit: str | None = None
    dye_swap: bool = False
    numbering: str | None = None
    columns: Mapping[str, str | Sequence[str]] | None = None
    samples: Sequence[str] | None = None
    sheet: str | None = None
    probe_map: str | None = None
    baf_file: str | None = None
    reference: str | None = None
    gc: str | None = None
    mappability: str | None = None

    def __post_init__(self) -> None:
        given: list[tuple[str, str | None, Collection[str]]] = [
            ("scale", self.scale, SCALES),
            ("unit", self.unit, UNITS),
            ("numbering", self.numbering, NUMBERINGS),
            *(("a column's role", role, ROLES) for role in self.columns or ()),
        ]
        for name, value, choices in given:
            if value is not None and value not in choices:
                raise SettingError(f"{name} must be one of {', '.join(choices)}, not {value!r}")

    def as_dict(self) -> dict[str, Any]:
        """The options that are set, as plain JSON values."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: os.fspath(Path(value).absolute()) if name in FILE_OPTIONS else value
            for name, value in given.items()
            if value
        }


class NeedsAnswer(InputError):
    """The file is readable once the user gives the option named by `missing`."""

    def __init__(self, message: str, path: Path, options: dict[str, Any], missing: str) -> None:
        super().__init__(message)
        self.path, self.options, self.missing = path, options, missing

    def __reduce__(self) -> tuple:
        return type(self), (str(self), self.path, self.options, self.missing)

    @classmethod
    def about(cls, path: Path, options: ReadOptions, missing: str, cause: str) -> "NeedsAnswer":
        return cls(f"{path}: {cause}", path, options.as_dict(), missing)
