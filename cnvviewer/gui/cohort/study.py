"""The state of the cohort window. Widgets ask it for changes and redraw on its signals."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from PySide6.QtCore import QObject, Signal

from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.batch.workers import open_workers
from cnvviewer.core.cohort import ordering
from cnvviewer.core.cohort.attributes import Attributes, Groups, read_attributes
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.comparison import compare_groups
from cnvviewer.core.cohort.findings import examine
from cnvviewer.core.cohort.loading import LoadedCohort, cohort_of, load_planned, plan_cohort
from cnvviewer.core.cohort.matrix import Matrix
from cnvviewer.core.cohort.peaks import PermutationTest
from cnvviewer.core.cohort.recurrence import recurrent_regions
from cnvviewer.core.genome.genome import build_warning
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.result import Result
from cnvviewer.core.saved.presets import apply_preset, named_preset
from cnvviewer.gui.cohort.heat import heat_image
from cnvviewer.gui.cohort.jobs import WRITING, Jobs
from cnvviewer.gui.cohort.scene import make_scene
from cnvviewer.gui.toolkit import theme

_LOADING, _TESTING, _COMPARING = "Reading the samples", "Testing for recurrence", "Comparing groups"
_LABELLING, _SORTING, _DRAWING = "Reading the sample table", "Sorting", "Drawing"


class Study(QObject):
    loading_began = Signal()
    cohort_changed = Signal()
    attributes_changed = Signal()
    tables_changed = Signal()
    scene_changed = Signal(object)
    noted = Signal(str)
    saved = Signal(object)
    locus_chosen = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.recipe, self.test = Recipe(), PermutationTest()
        self.paths: list[Path] = []
        self.options: Mapping[str, Any] = {}
        self.labels: Path | None = None
        self.loaded: LoadedCohort | None = None
        self.matrix: Matrix | None = None
        self.attributes: Attributes | None = None
        self.groups: Groups | None = None
        self.regions: pl.DataFrame | None = None
        self.comparison: pl.DataFrame | None = None
        self._order: ordering.Order | None = None

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (*(self.loaded.inputs if self.loaded else ()), *filter(None, [self.labels]))

    def open_paths(
        self, paths: Iterable[str | Path], options: Mapping[str, Any] | None = None
    ) -> None:
        self.paths, self.options = [Path(path) for path in paths], options or {}
        files, recipe, reading = self.paths, self.recipe, self.options

        def load(job: Job) -> LoadedCohort:
            planned = plan_cohort(files, reading, job, recipe.sample_table.path)
            with open_workers(len(planned.units)) as workers:
                return load_planned(planned, recipe, workers, job)

        self._load(load)

    def open_results(self, results: Iterable[Result]) -> None:
        self.paths = []
        self._load(lambda job: cohort_of(results, job))

    def open_labels(self, path: Path) -> None:
        def done(attributes: Attributes | None) -> None:
            self.labels, self.attributes = path, attributes
            self.note(attributes.notes if attributes else ())
            self.compare(None)
            self.attributes_changed.emit()

        def match(job: Job) -> Attributes | None:
            """The table may be meant for the classifier's matrix, which matches it by itself."""
            with suppress(InputError) if matrix else nullcontext():
                return read_attributes(path, samples)
            return None

        samples, matrix = self.loaded.cohort.samples if self.loaded else (), self.matrix
        if samples:
            self.jobs.start(_LABELLING, match, done)
        else:
            done(None)

    def set_build(self, build: str | None) -> None:
        self.recipe = replace(self.recipe, settings=replace(self.recipe.settings, build=build))
        if self.loaded:
            cohort = replace(self.loaded.cohort, build=build)
            self.loaded = replace(self.loaded, cohort=cohort)
            self.note([build_warning(cohort.outline, cohort.genome)])
            self.tables_changed.emit()
            self.set_test(self.test)

    def use_preset(self, name: str) -> None:
        try:
            settings = apply_preset(named_preset(name), Settings(build=self.recipe.settings.build))
        except InputError as error:
            self.noted.emit(str(error))
            return
        self.recipe = replace(self.recipe, settings=settings)
        if self.paths:
            self.open_paths(self.paths, self.options)

    def set_test(self, test: PermutationTest) -> None:
        def done(regions: pl.DataFrame) -> None:
            self.regions = regions
            self._refresh()

        self.test, self.regions = test, None
        if self.loaded:
            cohort = self.loaded.cohort
            self.jobs.start(_TESTING, lambda job: recurrent_regions(cohort, test, job), done)
            self.compare(self.groups)

    def compare(self, groups: Groups | None) -> None:
        def done(comparison: pl.DataFrame) -> None:
            self.comparison = comparison
            self._refresh()

        self.jobs.cancel(_COMPARING)
        self.groups, self.comparison = groups, None
        if self.loaded and groups:
            arguments = self.loaded.cohort, groups, self.test
            self.jobs.start(_COMPARING, lambda job: compare_groups(*arguments, job), done)
        self._refresh()

    def sort(self, order_of: Callable[[Cohort], ordering.Order]) -> None:
        def done(order: ordering.Order) -> None:
            self._order = order
            self._refresh()

        if self.loaded:
            cohort = self.loaded.cohort
            self.jobs.start(_SORTING, lambda job: order_of(cohort), done)

    def export(self, folder: Path) -> None:
        """Write every table, and finish first any test that is still running or was cancelled."""
        if self.loaded is None:
            return
        loaded, test, groups = replace(self.loaded, inputs=self.inputs), self.test, self.groups

        def write(job: Job) -> None:
            findings = examine(loaded, test, groups, job)
            findings.write(folder, job)
            self.note(findings.leftovers(folder))

        self.save(write, folder)

    def save(self, write: Callable[[Job], object], path: Path) -> None:
        self.jobs.start(f"{WRITING} {path}", write, lambda _: self.saved.emit(path))

    def _load(self, load: Callable[[Job], LoadedCohort]) -> None:
        def work(job: Job) -> tuple[LoadedCohort, ordering.Order]:
            loaded = load(job)
            # Compiles the kernel here instead of on the UI thread.
            heat_image(loaded.cohort, np.zeros(1, np.int64), (0, 1), (4, 1), theme.current())
            return loaded, ordering.by_clustering(loaded.cohort)

        self.loading_began.emit()
        self.jobs.start(_LOADING, work, self._loaded)

    def _loaded(self, value: tuple[LoadedCohort, ordering.Order]) -> None:
        self.jobs.cancel_analyses()
        self.loaded, self._order = value
        self.attributes = self.groups = None
        cohort = self.loaded.cohort
        self.note([*cohort.notes, build_warning(cohort.outline, cohort.genome)])
        self.set_test(self.test)
        self.cohort_changed.emit()
        self.attributes_changed.emit()
        if self.labels:
            self.open_labels(self.labels)

    def _refresh(self) -> None:
        self.tables_changed.emit()
        if self.loaded and self._order:
            marked = self.comparison if self.groups else self.regions
            arguments = self.loaded.cohort, self._order, marked, self.groups
            self.jobs.start(_DRAWING, lambda job: make_scene(*arguments), self.scene_changed.emit)

    def note(self, notes: Iterable[str]) -> None:
        for note in filter(None, notes):
            self.noted.emit(note)
