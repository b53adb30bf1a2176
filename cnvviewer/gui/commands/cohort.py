"""The way to the cohort window, and back from it to one sample."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from cnvviewer.core.model.edits import Region
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.commands.opening import Opening
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.results import results_of
from cnvviewer.gui.state.window_state import WindowState

if TYPE_CHECKING:
    from cnvviewer.gui.cohort.window import CohortWindow


class CohortCommands(Commands):
    def __init__(self, state: WindowState, parent: QWidget, opening: Opening) -> None:
        super().__init__(state, parent)
        self._opening = opening
        opening.folders_chosen.connect(self.open_paths)
        self.cohort_window: CohortWindow | None = None
        self.open = self.action("Open Cohort &Window", self._open, "Ctrl+K", always)
        self.analyse = self.action(
            "&Analyse the Open Samples",
            lambda: self.state.when_settled(self._analyse),
            needs=self.several,
        )

    def open_paths(self, paths: Sequence[Path]) -> None:
        self._open(lambda window: window.open_paths(paths))

    def close(self) -> None:
        if self.cohort_window is not None:
            self.cohort_window.close()
            self.cohort_window.deleteLater()

    def _open(self, then: Callable[["CohortWindow"], object] = lambda window: None) -> None:
        """Its modules are slow to import, so a visible window imports them on another thread."""
        if self.cohort_window is None and self.dialog_parent.isVisible():
            self.start(
                "Opening the cohort window…",
                lambda job: import_module("cnvviewer.gui.cohort.window"),
                lambda module: then(self._show()),
            )
        else:
            then(self._show())

    def _show(self) -> "CohortWindow":
        if self.cohort_window is None:
            from cnvviewer.gui.cohort.window import CohortWindow

            self.cohort_window = CohortWindow()
            self.cohort_window.sample_chosen.connect(self._show_sample)
            self.cohort_window.locus_chosen.connect(self._show_locus)
        self.cohort_window.show()
        self.cohort_window.raise_()
        self.cohort_window.activateWindow()
        return self.cohort_window

    def _analyse(self) -> None:
        document, shown = self.state.document, self.state.result
        task = self.start(
            "Segmenting the samples…",
            lambda job: list(results_of(document, document.samples, shown, job)),
            lambda found: self._open(lambda window: window.open_results(found)),
        )
        task.failed.connect(self.warn)

    def _find(self, name: str, path: Path | None) -> Sample | None:
        samples = self.state.document.samples
        if path is not None:
            files = [(sample, sample.profile.source.path) for sample in samples]
            samples = tuple(
                sample for sample, file in files if file and file.resolve() == path.resolve()
            )
        named = [sample for sample in samples if sample.profile.name == name]
        return named[0] if named else None

    def _show_sample(self, name: str, path: Path | None, region: Region | None) -> None:
        def show() -> None:
            if sample := self._find(name, path):
                self.state.choose(sample.profile)
                self._show_locus(region)
            else:
                self.warn(f"The probes of {name} are not open: open its array file to see them.")
                self._come_forward()

        if path is None or self._find(name, path):
            show()
        elif self.cohort_window:
            study = self.cohort_window.study  # so that the sample looks as it did in the batch
            settings = study.recipe.settings_for(name)
            self._opening.open_sample(path, name, dict(study.options), settings, show)

    def _show_locus(self, region: Region | None) -> None:
        if region is not None and self.state.sample:
            self.navigator.go_to(region, with_flanks=True)
        self._come_forward()

    def _come_forward(self) -> None:
        self.dialog_parent.raise_()
        self.dialog_parent.activateWindow()
