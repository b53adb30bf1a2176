"""The cohort window: a batch of samples, their recurrent changes, and the classifier."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget, QWidget

from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.cohort.findings import FILE_NAMES
from cnvviewer.core.cohort.peaks import PermutationTest
from cnvviewer.core.files.suffixes import FIGURES
from cnvviewer.core.genome.builds import BUILDS
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.result import Result
from cnvviewer.core.saved.presets import preset_names
from cnvviewer.gui.cohort import controls, menus
from cnvviewer.gui.cohort.classifier_page import ClassifierPage
from cnvviewer.gui.cohort.drawing import save_figure
from cnvviewer.gui.cohort.genome_page import GenomePage
from cnvviewer.gui.cohort.quality_page import CohortQualityPage
from cnvviewer.gui.cohort.status import CohortStatusBar
from cnvviewer.gui.cohort.study import Study
from cnvviewer.gui.panels.import_dialog import ask_import_options
from cnvviewer.gui.panels.notice import NoticeBar
from cnvviewer.gui.toolkit import dialogs
from cnvviewer.gui.toolkit.widgets import action_button, choice, column, holder, label, row


class CohortWindow(QMainWindow):
    """`sample_chosen` gives a name, its array file (None if from SEG) and a Region or None."""

    sample_chosen = Signal(str, object, object)
    locus_chosen = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAcceptDrops(True)
        self.setWindowTitle("Cohort — cnvviewer")
        self.study = Study(self)
        self.notices, self.status = NoticeBar(), CohortStatusBar(self.study.jobs)
        self.genome, self.quality = GenomePage(self.study), CohortQualityPage(self.study)
        self.pages, self.stack = QTabWidget(), QStackedWidget()
        # Outer widgets are placed first: Qt restyles a widget whenever an ancestor is reparented.
        self.setCentralWidget(holder(column(self.notices, self.stack, spacing=0)))
        self.stack.addWidget(self.pages)
        self.pages.addTab(self.genome, "Genome")
        self.pages.addTab(self.quality, "Quality")
        self._add_actions()
        self._add_toolbar()
        menus.add_view_menu(self, self.genome, self.quality, lambda: self.classifier, self.notices)
        menus.add_analysis_menu(self, self.preset, self.build, self.genome, lambda: self.classifier)
        self.stack.setCurrentIndex(self.stack.addWidget(self._welcome()))
        self.setStatusBar(self.status)
        self.resize(1280, 720)
        self._connect()
        self._enable()
        QTimer.singleShot(30, self, lambda: self.classifier)

    @cached_property
    def classifier(self) -> ClassifierPage:
        """Made just after the rest, which halves the time for which the UI thread is held."""
        page = ClassifierPage(self.study)
        self.pages.addTab(page, "Classifier")
        page.marker_chosen.connect(self._show_marker)
        page.matrix_opened.connect(partial(self._show_page, page))
        return page

    def start_with(self, recipe: Recipe, test: PermutationTest) -> None:
        """Take the choices of the command line, before anything is opened."""
        self.study.recipe, self.study.test = recipe, test
        self.genome.show_test()
        if replace(recipe.settings, build=None) != Settings():
            self.preset.setPlaceholderText("From the flags")
            self.preset.setCurrentIndex(-1)

    def open_paths(self, paths: Iterable[str | Path]) -> None:
        if paths := list(paths):
            self.study.open_paths(paths)

    def open_results(self, results: Iterable[Result]) -> None:
        self.study.open_results(results)

    def export_tables(self, folder: Path) -> None:
        if controls.may_write(self, folder, FILE_NAMES):
            self.study.export(folder)

    def export_figure(self, path: Path) -> None:
        scene, view, inputs = self.genome.plot.shown, self.genome.plot.view, self.study.inputs
        if scene:
            self.study.save(lambda job: save_figure(scene, path, view, inputs), path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.study.jobs.stop()
        super().closeEvent(event)

    def _add_actions(self) -> None:
        menu, study = self.menuBar().addMenu("&File"), self.study

        def asking(
            text: str, ask: Callable[[QWidget, str], Any], use: Callable, keys: str = ""
        ) -> Any:
            title = text.replace("&", "").rstrip("…")
            return menu.addAction(text, keys, lambda: (answer := ask(self, title)) and use(answer))

        self.open_files = asking("&Open Files…", controls.ask_files, self.open_paths, "Ctrl+O")
        self.open_folder = asking(
            "Open &Folder…", controls.ask_folder, lambda path: self.open_paths([path])
        )
        self.open_labels = asking("Open &Sample Table…", controls.ask_file, study.open_labels)
        self.open_matrix = asking(
            "Open Feature &Table…",
            controls.ask_file,
            lambda path: self.classifier.open_matrix(path),
        )
        self.reimport = menu.addAction("&Import Options…", self._ask_import_options)
        menu.addSeparator()
        self.export = asking("&Export Tables…", controls.ask_folder, self.export_tables, "Ctrl+E")
        self.figure = menu.addAction("Export Fi&gure…", self._ask_figure)
        menu.addSeparator()
        menu.addAction("&Close", "Ctrl+W", self.close)

    def _add_toolbar(self) -> None:
        builds = [(build.title, name) for name, build in BUILDS.items()]
        self.build = choice([("Not stated", None), *builds], self.study.set_build)
        self.preset = choice([(name, name) for name in preset_names()], self.study.use_preset)
        self.preset.setToolTip("The settings that array files are segmented with")
        for box in (self.build, self.preset):
            box.setMinimumContentsLength(18)
        bar = self.addToolBar("Cohort")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.open_files, self.open_folder, self.open_labels])
        bar.addSeparator()
        choices = controls.row_of("Preset", self.preset, "Build", self.build)
        choices.setContentsMargins(6, 0, 6, 0)
        bar.addWidget(controls.column_of(choices))
        bar.addSeparator()
        bar.addActions([self.export, self.figure])

    def _welcome(self) -> QWidget:
        lines = [
            label("What do many samples share?", "title"),
            label(
                "Drop a folder of arrays, or a SEG file, to find recurrent gains and losses.",
                "muted",
            ),
            label("For the classifier alone, open a table of features × samples.", "muted"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        actions = {self.open_folder: "primary", self.open_files: "", self.open_matrix: ""}
        buttons = [
            action_button(action, action.text().replace("&", ""), role)
            for action, role in actions.items()
        ]
        return holder(column(None, *lines, 14, row(None, *buttons, None), None, None))

    def _connect(self) -> None:
        study = self.study
        study.noted.connect(self.notices.add)
        study.loading_began.connect(self.notices.clear)
        study.loading_began.connect(self.status.remark.clear)
        self.genome.withdrawn.connect(self.notices.withdraw)
        study.jobs.failed.connect(lambda error: self.notices.add(str(error)))
        study.jobs.busy_changed.connect(self._enable)
        study.saved.connect(lambda path: self.status.remark.setText(f"Exported to {path}"))
        study.locus_chosen.connect(self.locus_chosen)
        study.cohort_changed.connect(self._show_cohort)
        self.genome.plot.hovered.connect(self.status.remark.setText)
        self.genome.plot.sample_clicked.connect(self._choose_sample)
        self.quality.table.chosen.connect(self._choose_row)

    def _enable(self) -> None:
        loaded = self.study.loaded is not None
        self.export.setEnabled(loaded)
        self.figure.setEnabled(self.genome.plot.shown is not None)
        self.reimport.setEnabled(bool(self.study.paths))
        for page in (self.genome, self.quality):
            self.pages.setTabEnabled(self.pages.indexOf(page), loaded)

    def _show_cohort(self) -> None:
        assert self.study.loaded
        cohort = self.study.loaded.cohort
        self.setWindowTitle(f"Cohort of {len(cohort.samples):,} samples — cnvviewer")
        self.build.setCurrentIndex(max(self.build.findData(cohort.build), 0))
        self._show_page(self.genome)
        self.genome.plot.setFocus()  # or an arrow key would change the preset, and start again

    def _show_page(self, page: QWidget) -> None:
        self._enable()
        self.stack.setCurrentWidget(self.pages)
        self.pages.setCurrentWidget(page)

    def _show_marker(self, region: Region) -> None:
        self._show_page(self.genome)
        self.genome.show_region(region)
        self.locus_chosen.emit(region)

    def _choose_row(self, row: dict[str, Any]) -> None:
        if row["flags"] == "failed":
            self.notices.add(row["message"])
        else:
            self._choose_sample(row["sample"], None)

    def _choose_sample(self, name: str, region: Region | None) -> None:
        assert self.study.loaded
        self.sample_chosen.emit(*self.study.loaded.files.get(name, (name, None)), region)

    def _ask_import_options(self) -> None:
        """The answers about one file, of the user's choice, apply to the whole batch."""
        study = self.study
        path = controls.ask_file(self, "Choose a typical file of the batch")
        if path and (options := ask_import_options(self, path, dict(study.options))) is not None:
            study.open_paths(study.paths, options)

    def _ask_figure(self) -> None:
        if path := dialogs.file_to_save(self, "Export Figure", "cohort", FIGURES):
            self.export_figure(path)
