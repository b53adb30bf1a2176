"""From files and folders to a cohort: arrays are segmented, SEG files are taken as they are."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import platformdirs
import polars as pl

from cnvviewer.core.batch.batch import Batch
from cnvviewer.core.batch.quality import quality_table
from cnvviewer.core.batch.recipe import Outcome, Recipe, outcome_of
from cnvviewer.core.batch.segments import SampleSegments
from cnvviewer.core.batch.units import Unit, plan
from cnvviewer.core.batch.workers import Workers, open_workers
from cnvviewer.core.cohort.assembly import assemble, from_intervals
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import listing
from cnvviewer.core.pipeline import Analysis
from cnvviewer.core.readers import read_intervals
from cnvviewer.core.readers.folders import Inputs, find_inputs
from cnvviewer.core.results.result import Result
from cnvviewer.core.saved.workspace import workspace_results

_SEG_OPTIONS = ("columns", "scale", "unit", "numbering", "sheet")


@dataclass(frozen=True, eq=False)
class LoadedCohort:
    """`quality` has the samples segmented here and the failed files.

    `files` gives each such sample its name in its array file, and that file.
    """

    cohort: Cohort
    quality: pl.DataFrame
    files: dict[str, tuple[str, Path]]
    inputs: tuple[Path, ...]


@dataclass(frozen=True, eq=False)
class CohortPlan:
    """The files of a cohort, the options to read them, and the units of work for its arrays."""

    inputs: Inputs
    options: Mapping[str, Any]
    units: list[Unit]


def load_cohort(
    paths: Iterable[str | Path],
    recipe: Recipe | None = None,
    options: Mapping[str, Any] | None = None,
    workers: Workers | None = None,
    job: Job | None = None,
) -> LoadedCohort:
    """One bad file does not stop the others. An interrupted call resumes from the user's cache.

    Without `workers`, the arrays are segmented on threads.
    """
    job, recipe = job or Job(), recipe or Recipe()
    planned = plan_cohort(paths, options or {}, job, recipe.sample_table.path)
    with nullcontext(workers) if workers else open_workers() as running:
        return load_planned(planned, recipe, running, job)


def plan_cohort(
    paths: Iterable[str | Path],
    options: Mapping[str, Any],
    job: Job,
    sample_table: Path | None = None,
) -> CohortPlan:
    """The first step of `load_cohort`, for callers that choose workers by the number of units."""
    inputs = find_inputs(paths, sample_table)
    return CohortPlan(inputs, options, plan(inputs.arrays, options, job) if inputs.arrays else [])


def load_planned(planned: CohortPlan, recipe: Recipe, workers: Workers, job: Job) -> LoadedCohort:
    inputs, options = planned.inputs, planned.options
    recipe = replace(recipe, quality=True, segments=True)
    outcomes: list[Outcome] = []
    used = [*inputs.used, *recipe.paths]
    if inputs.arrays:
        used += [path for unit in planned.units for path in unit.input_paths]
        batch = Batch(planned.units, recipe, _resume_folder(inputs.arrays))
        batch.run(workers, job)
        outcomes += batch
        batch.remove()
    notes = inputs.notes
    for path in inputs.workspaces:
        outcomes += _outcomes(
            workspace_results(path, job, recipe.sample_table.apply, tell=notes.extend), job
        )
    given: list[SampleSegments] = []
    # When arrays are given too, the reading options describe them and not the SEG files.
    reading = {} if inputs.arrays else {k: v for k, v in options.items() if k in _SEG_OPTIONS}
    for path in inputs.segments:
        try:
            samples = read_intervals(path, job, **reading)
            given += [from_intervals(own, recipe.settings) for own in samples]
        except InputError as error:
            outcomes.append(Outcome("", str(path), error=str(error)))
    return _loaded(outcomes, given, recipe, used, notes)


def cohort_of(results: Iterable[Result], job: Job | None = None) -> LoadedCohort:
    """The cohort of results that are at hand, with their edits."""
    return _loaded(_outcomes(results, job or Job()), [], Recipe(), [], [])


def _outcomes(results: Iterable[Result], job: Job) -> list[Outcome]:
    recipe, outcomes = Recipe(quality=True, segments=True), []
    for result in results:
        job.check()
        outcomes.append(outcome_of(Analysis.of(result), result, recipe, job))
    return outcomes


def _loaded(
    outcomes: list[Outcome],
    given: list[SampleSegments],
    recipe: Recipe,
    used: list[Path],
    notes: list[str],
) -> LoadedCohort:
    samples = [SampleSegments(**outcome.segments) for outcome in outcomes if outcome.segments]
    if outcomes and not samples + given:
        raise InputError(listing((outcome.error for outcome in outcomes), 3))
    cohort = assemble(samples + given, recipe.settings.build)
    files = {
        own.name: (own.name_in_file or own.name, Path(own.file))
        for own in outcomes
        if own.file and not own.error
    }
    notes = notes + recipe.sample_table.notes(cohort.samples)
    if given and recipe.sample_table.path:
        notes.append("the sample table changes nothing in samples that come as segments")
    cohort = replace(cohort, notes=(*notes, *cohort.notes), context=recipe.context)
    return LoadedCohort(
        cohort, quality_table(outcomes), files, (*{*used, *(path for _, path in files.values())},)
    )


def _resume_folder(files: list[Path]) -> Path:
    digest = hashlib.sha256(b"\0".join(os.fsencode(file.absolute()) for file in files))
    return platformdirs.user_cache_path("cnvviewer") / f"batch-{digest.hexdigest()[:16]}"
