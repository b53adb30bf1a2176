"""The page that trains the classifier, lists its markers and predicts new samples."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QPushButton,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from cnvviewer.core.cohort.attributes import Attributes, read_attributes
from cnvviewer.core.cohort.matrix import Matrix, Scale, fitting_scale, read_matrix
from cnvviewer.core.genome.locus import parse_locus
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.writers.tables import write_table
from cnvviewer.gui.cohort import controls
from cnvviewer.gui.cohort.controls import column_of, row_of
from cnvviewer.gui.cohort.curve import CurvePlot
from cnvviewer.gui.cohort.study import Study
from cnvviewer.gui.cohort.table import FrameTable
from cnvviewer.gui.cohort.training import KINDS, Trained, cohort_loci, train_on
from cnvviewer.gui.cohort.training_form import TrainingForm
from cnvviewer.gui.toolkit.widgets import label

_TRAINING, _PREDICTING, _MATCHING = "Training", "Predicting", "Matching the sample table"
_HINT = "Choose the features and two classes, then Train."


class ClassifierPage(QWidget):
    marker_chosen = Signal(object)
    matrix_opened = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study = study
        self.trained: Trained | None = None
        self._read: list[Path] = []
        self.form = TrainingForm()
        self.form.features.activated.connect(self._match_labels)
        self.form.changed.connect(self._forget)
        self.form.train.clicked.connect(self.train)
        self.summary, self.plot = label(_HINT), CurvePlot()
        self.summary.setWordWrap(True)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(column_of(row_of(self.summary), self.plot))
        halves.addWidget(self._table_part())
        halves.setSizes([700, 560])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.form)
        layout.addWidget(halves, 1)
        study.cohort_changed.connect(self._list_features)
        study.attributes_changed.connect(self._match_labels)
        self._list_features()
        self._match_labels()
        self._show(None)

    def open_matrix(self, path: Path) -> None:
        def read(job: Job) -> tuple[Matrix, Scale]:
            matrix = read_matrix(path, job)
            return matrix, fitting_scale(matrix)

        def done(value: tuple[Matrix, Scale]) -> None:
            matrix, scale = value
            self.study.matrix = matrix
            self._read.append(path)
            self.form.offer(scale)
            self.study.note(matrix.notes)
            self._list_features()
            self.form.features.setCurrentIndex(self.form.features.count() - 1)
            self._match_labels()
            self.matrix_opened.emit()

        self.study.jobs.start("Reading the features", read, done)

    def train(self) -> None:
        study, form, matrix = self.study, self.form, self._chosen_matrix()
        groups, kind, test = form.chooser.groups(), form.features.currentText(), study.test
        scale, bootstrap, loaded = form.scale(), form.bootstrap(), study.loaded
        if groups is None:
            return

        def work(job: Job) -> Trained:
            if matrix:
                return train_on(matrix, None, scale, groups, bootstrap, job)
            assert loaded
            loci = cohort_loci(loaded.cohort, kind, test, job)
            return train_on(loci.matrix(loaded.cohort), loci, Scale(), groups, bootstrap, job)

        study.jobs.start(_TRAINING, work, self._show)

    def predict(self, paths: list[Path]) -> None:
        def done(value: tuple[pl.DataFrame, list[str]]) -> None:
            self.predictions.show_frame(pl.concat([self.predictions.frames.frame, value[0]]))
            self.study.note(value[1])
            self.tables.setCurrentWidget(self.predictions)

        trained, recipe = self.trained, self.study.recipe
        if trained and paths:
            self._read += paths
            self.study.jobs.start(
                _PREDICTING, lambda job: trained.predict(paths, recipe, job), done
            )

    def export(self, folder: Path | None) -> None:
        if self.trained is None or folder is None:
            return
        inputs, classifier = [*self._read, *self.study.inputs], self.trained.classifier
        tables = {
            "classifier_curve.tsv": classifier.curve_table(),
            "classifier_markers.tsv": classifier.marker_table(),
            "classifier_predictions.tsv": self.predictions.frames.frame,
        }

        def write(job: Job) -> None:
            for name, table in tables.items():
                write_table(table, folder / name, inputs)

        if controls.may_write(self, folder, tables):
            self.study.save(write, folder)

    def _table_part(self) -> QWidget:
        self.markers, self.predictions = FrameTable("Markers"), FrameTable("Predictions")
        self.markers.chosen.connect(self._go_to_marker)
        self.tables = QTabWidget()
        self.tables.addTab(self.markers, "Markers")
        self.tables.addTab(self.predictions, "Predictions")
        predict = self.predict_button = QPushButton("Predict New Samples…")
        export = self.export_button = QPushButton("Export…")
        predict.clicked.connect(lambda: self.predict(controls.ask_files(self, "New samples")))
        export.clicked.connect(lambda: self.export(controls.ask_folder(self, "Export to")))
        self._results = column_of(self.tables, row_of(predict, export, None))
        return self._results

    def _chosen_matrix(self) -> Matrix | None:
        return self.study.matrix if self.form.features.currentData() else None

    def _list_features(self) -> None:
        self.form.features.clear()
        self.form.features.addItems(KINDS if self.study.loaded else ())
        if self.study.matrix:
            self.form.features.addItem(Path(self.study.matrix.source).name, True)

    def _match_labels(self) -> None:
        def done(attributes: Attributes) -> None:
            self.study.note(attributes.notes)
            self.form.chooser.set_attributes(attributes)

        matrix, labels = self._chosen_matrix(), self.study.labels
        self.study.jobs.cancel(_MATCHING)
        self.form.scale_row.setVisible(matrix is not None)
        self.form.chooser.set_attributes(None if matrix else self.study.attributes)
        if matrix and labels:
            self.study.jobs.start(
                _MATCHING, lambda job: read_attributes(labels, matrix.samples), done
            )

    def _forget(self) -> None:
        """Drop the result, which no longer matches the choices shown."""
        self.study.jobs.cancel(_TRAINING)
        self._show(None)

    def _show(self, trained: Trained | None) -> None:
        self.study.jobs.cancel(_PREDICTING)
        self.trained, classifier = trained, trained.classifier if trained else None
        self.summary.setText("\n".join(classifier.summary()) if classifier else _HINT)
        self.plot.show_curve(classifier.curve if classifier else None)
        self.markers.show_frame(classifier.marker_table() if classifier else None)
        self.predictions.show_frame(trained.predictions if trained else None)
        self._results.setEnabled(trained is not None)
        self.study.note(classifier.notes if classifier else ())

    def _go_to_marker(self, row: dict[str, Any]) -> None:
        """A marker of a table is a locus too, if its name is a range or a gene."""
        loci, loaded = self.trained.loci if self.trained else None, self.study.loaded
        if loci:
            self.marker_chosen.emit(loci.regions[row["marker"]])
        elif loaded:
            with suppress(InputError):
                cohort = loaded.cohort
                self.marker_chosen.emit(parse_locus(row["marker"], cohort.outline, cohort.genome))
