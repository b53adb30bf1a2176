"""What a batch does with each sample, and the little that it keeps of it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer import __version__
from cnvviewer.core import writers
from cnvviewer.core.cohort.assembly import from_result
from cnvviewer.core.genome.genome import build_warning
from cnvviewer.core.job import Job
from cnvviewer.core.pipeline import Analysis
from cnvviewer.core.profile import Profile
from cnvviewer.core.result import Result
from cnvviewer.core.review.case import Case, run_case
from cnvviewer.core.review.groups import named_apart
from cnvviewer.core.review.tracks import Context
from cnvviewer.core.settings import Settings


@dataclass(frozen=True)
class Recipe:
    """Each sample is rendered for `outputs`; `quality` and `segments` keep those of it too."""

    settings: Settings = field(default_factory=Settings)
    context: Context = field(default_factory=Context)
    outputs: tuple[Path, ...] = ()
    export: writers.ExportOptions = field(default_factory=writers.ExportOptions)
    quality: bool = False
    segments: bool = False
    version: str = __version__


@dataclass(frozen=True)
class Outcome:
    """A finished sample as plain JSON data, or the `error` of a sample or a whole file."""

    name: str
    file: str
    error: str = ""
    notes: Sequence[str] = ()
    pieces: Sequence[Any] = ()
    quality: dict[str, Any] | None = None
    segments: dict[str, Any] | None = None
    name_in_file: str = ""


def analyse(
    profiles: Sequence[Profile], recipe: Recipe, job: Job, joint: bool = False
) -> Iterator[tuple[Analysis, Result]]:
    """The one step from profiles to results, for a single file and for a batch alike."""
    for analysis in Analysis.jointly(named_apart(profiles)) if joint else map(Analysis, profiles):
        case = Case.of(analysis.profile, recipe.settings)
        yield analysis, run_case(analysis, case, recipe.context, job)


def outcome_of(analysis: Analysis, result: Result, recipe: Recipe, job: Job) -> Outcome:
    profile = result.profile
    wanting = [path for path in recipe.outputs if writers.wants_confidence(path, recipe.export)]
    confident = result
    if result.confidence is None and (wanting or result.settings.min_support > 0):
        confident = replace(result, confidence=analysis.confidence(result, job))
    if result.settings.min_support > 0:
        result = confident
    notes = [*profile.source.notes, build_warning(profile, result.genome), result.sexes.message]
    notes += [result.track_warning, _baseline_note(analysis, result, recipe, job)]
    notes += [f"skipped {count:,} {reason}" for reason, count in profile.source.skipped.items()]
    return Outcome(
        profile.name,
        str(profile.source.path or ""),
        notes=[note for note in notes if note],
        pieces=[
            writers.render(confident if path in wanting else result, path, recipe.export)
            for path in recipe.outputs
        ],
        quality=_quality(analysis, result, job) if recipe.quality else None,
        segments=_plain(vars(from_result(result))) if recipe.segments else None,
    )


def other_baselines(analysis: Analysis, result: Result, job: Job | None = None) -> list[float]:
    """The levels besides an automatic μ that could be the regular one, best first."""
    if "mu" not in result.estimated or result.group:
        return []
    return [round(peak, 3) + 0.0 for peak in analysis.baselines(result.settings, job).peaks[1:]]


def _baseline_note(analysis: Analysis, result: Result, recipe: Recipe, job: Job) -> str:
    if not (others := other_baselines(analysis, result, job)):
        return ""
    if recipe.quality:  # One wording, so that a batch names all such samples in one line.
        return "Another baseline is plausible (`cnvviewer inspect` lists them)."
    flags = " or ".join(f"--mu {level:g}" for level in others)
    return f"Took {result.settings.mu:z.3f} as the baseline; also plausible: {flags}."


def _quality(analysis: Analysis, result: Result, job: Job) -> dict[str, Any]:
    probes = result.segments.probes
    figures = asdict(analysis.quality(job)) | {
        "probes": len(result.profile),
        "segments": len(probes),
        "calls": len(result.call_rows),
        "called_share": probes[result.call_rows].sum() / probes.sum(),
    }
    return _plain(figures)


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        for name, value in values.items()
    }
