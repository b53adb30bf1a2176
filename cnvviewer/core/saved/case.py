"""One sample under review: where it came from, and everything the user has done to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.notes import Note


@dataclass(frozen=True)
class SampleFile:
    """How to read a sample again. The demo has no path.

    `options` and `companions` are those of `read`; the latter are the ones that name files.
    """

    name: str
    checksum: str
    path: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    companions: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, profile: Profile) -> "SampleFile":
        from cnvviewer.core.readers.options import FILE_OPTIONS

        source, options = profile.source, dict(profile.source.options)
        companions = {key: Path(options.pop(key)) for key in FILE_OPTIONS if options.get(key)}
        path = source.path.absolute() if source.path else None
        return cls(profile.name, profile.checksum, path, options, companions)


@dataclass(frozen=True)
class Case:
    """Cases with the same `group`, other than 0, are segmented jointly."""

    sample: SampleFile
    settings: Settings = field(default_factory=Settings)
    edits: Edits = field(default_factory=Edits)
    notes: tuple[Note, ...] = ()
    group: int = 0

    @classmethod
    def of(cls, profile: Profile, settings: Settings | None = None) -> "Case":
        return cls(SampleFile.of(profile), settings or Settings())
