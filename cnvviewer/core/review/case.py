"""One sample under review: where it came from, and everything the user has done to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnvviewer.core.edits import Edits
from cnvviewer.core.job import Job
from cnvviewer.core.profile import Profile
from cnvviewer.core.result import Result
from cnvviewer.core.review.notes import Note
from cnvviewer.core.review.tracks import Context
from cnvviewer.core.settings import Settings

if TYPE_CHECKING:
    from cnvviewer.core.pipeline import Analysis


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
    """`settings` is what the pipeline is given; `automatic` names the values that Auto chose.

    Cases with the same `group`, other than 0, are segmented jointly.
    """

    sample: SampleFile
    settings: Settings = field(default_factory=Settings)
    edits: Edits = field(default_factory=Edits)
    notes: tuple[Note, ...] = ()
    automatic: tuple[str, ...] = ()
    group: int = 0

    @property
    def wanted(self) -> Settings:
        """The user's own settings: None for each that is automatic."""
        return replace(self.settings, **dict.fromkeys(self.automatic))  # type: ignore[arg-type]

    @classmethod
    def of(cls, profile: Profile, settings: Settings | None = None) -> "Case":
        return cls(SampleFile.of(profile), settings or Settings())


def run_case(
    analysis: "Analysis",
    case: Case,
    context: Context,
    job: Job | None = None,
    chromosome: int | None = None,
) -> Result:
    """The result that the window shows and that every command exports."""
    edits = context.masking(case.edits, analysis.profile.chromosomes)
    # Purity and ploidy move no break, so the analysis need not choose anew when they change.
    own = case.settings
    result = analysis.run(replace(own, purity=None, ploidy=None), edits, job, chromosome)
    settings = replace(result.settings, purity=own.purity, ploidy=own.ploidy)
    return replace(result, settings=settings, notes=case.notes, context=context)
