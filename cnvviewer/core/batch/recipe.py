"""What a batch does with each sample, and the little that it keeps of it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer import __version__
from cnvviewer.core import writers
from cnvviewer.core.batch.sample_table import SampleTable
from cnvviewer.core.batch.segments import from_result
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.words import mu_flags
from cnvviewer.core.pipeline import Analysis
from cnvviewer.core.results.karyotype import findings, sex_finding
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.saved.groups import named_apart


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
    sample_table: SampleTable = field(default_factory=SampleTable)

    @property
    def paths(self) -> tuple[Path, ...]:
        """The inputs besides the samples' own files."""
        return (*self.context.paths, *filter(None, [self.sample_table.path]))

    def settings_for(self, sample: str) -> Settings:
        return self.sample_table.apply(sample, self.settings)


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
        settings = recipe.settings_for(analysis.profile.name)
        yield analysis, analysis.run(settings, job=job, context=recipe.context)


def outcome_of(analysis: Analysis, result: Result, recipe: Recipe, job: Job) -> Outcome:
    profile = result.profile
    if any(writers.wants_confidence(path, recipe.export) for path in recipe.outputs):
        result = analysis.with_confidence(result, job)
    notes = [*profile.source.notes, result.build_warning, sex_finding(result), *findings(result)]
    if result.requested.purity == "auto":
        notes.append(result.landscape.doubt)
    if result.genome and not result.genome.genes:
        notes += result.genome.sources
    notes += [result.track_warning, _baseline_note(analysis, result, recipe, job)]
    notes += [f"skipped {count:,} {reason}" for reason, count in profile.source.skipped.items()]
    return Outcome(
        profile.name,
        str(profile.source.path or ""),
        notes=[note for note in notes if note],
        pieces=[writers.render(result, path, recipe.export) for path in recipe.outputs],
        quality=_quality(analysis, result, job) if recipe.quality else None,
        segments=_plain(vars(from_result(result))) if recipe.segments else None,
    )


def _baseline_note(analysis: Analysis, result: Result, recipe: Recipe, job: Job) -> str:
    if not (others := analysis.other_baselines(result, job)):
        return ""
    if recipe.quality:  # One wording, so that a batch names all such samples in one line.
        return "Another baseline is plausible (`cnvviewer inspect` lists them)."
    return f"Took {result.settings.mu:z.3f} as the baseline; also plausible: {mu_flags(others)}."


def _quality(analysis: Analysis, result: Result, job: Job) -> dict[str, Any]:
    probes = result.segments.probes
    figures = asdict(analysis.quality(job, result.context)) | {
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
