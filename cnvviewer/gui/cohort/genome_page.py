"""The page with the plot, the recurrent regions and the comparison of two groups."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSplitter, QTabWidget, QWidget

from cnvviewer.core.cohort import ordering
from cnvviewer.core.genome.locus import format_locus, parse_locus
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.gui.cohort.controls import GroupChooser, choice_box, column_of, row_of
from cnvviewer.gui.cohort.plot import CohortPlot
from cnvviewer.gui.cohort.study import Study
from cnvviewer.gui.cohort.table import FrameTable
from cnvviewer.gui.toolkit.input_warning import InputWarning
from cnvviewer.gui.toolkit.widgets import label

_ORDERS = ("Clustering", "The order given", "The locus")
_RATES = (0.01, 0.05, 0.1, 0.25)


class GenomePage(QSplitter):
    withdrawn = Signal(str)

    def __init__(self, study: Study) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.study, self.plot = study, CohortPlot()
        self._region: Region | None = None
        self._warning = InputWarning(study.noted.emit, self.withdrawn.emit)
        self.addWidget(self._plot_part())
        self.addWidget(self._table_part())
        self.setChildrenCollapsible(False)
        self.setSizes([700, 300])
        study.scene_changed.connect(self.plot.show_scene)
        study.tables_changed.connect(self._show_tables)
        study.cohort_changed.connect(self._reset)
        study.attributes_changed.connect(self._list_attributes)

    def show_region(self, region: Region) -> None:
        self._region = region
        self.locus.setText(format_locus(region))
        self.plot.show_region(region)
        if self.order.currentIndex() == _ORDERS.index("The locus"):
            self._sort()

    def show_test(self) -> None:
        test = self.study.test
        self.rate.clear()
        for rate in sorted({test.fdr, *(r for r in _RATES if r * test.permutations >= 2)}):
            self.rate.addItem(f"{100 * rate:g}%", rate)
        self.rate.setCurrentIndex(self.rate.findData(test.fdr))
        self.sex_chromosomes.setChecked(test.sex_chromosomes)

    def _plot_part(self) -> QWidget:
        self.locus = QLineEdit(placeholderText="chr8, 8q24, MYC or 8:120-130Mb")
        self.locus.setFixedWidth(250)
        self.locus.returnPressed.connect(self._go_to_typed)
        self.order = choice_box(16)
        self.order.addItems(_ORDERS)
        self.order.activated.connect(self._sort)
        whole = QPushButton("Whole Genome")
        whole.clicked.connect(self.plot.show_all)
        hint = label("Wheel: zoom · Ctrl+wheel: rows · Click: open the sample", "muted")
        return column_of(
            row_of("Locus", self.locus, whole, "Sort by", self.order, None, hint), self.plot
        )

    def _table_part(self) -> QWidget:
        self.regions, self.comparison = FrameTable("Recurrent regions"), FrameTable("Differences")
        self.regions.chosen.connect(self._go_to_row)
        self.comparison.chosen.connect(self._go_to_row)
        self.chooser, self.verdict = GroupChooser("Column"), label(role="muted")
        self.chooser.changed.connect(self._compare)
        self.rate, self.sex_chromosomes = choice_box(4), QCheckBox("Test X and Y")
        self.show_test()
        self.rate.activated.connect(self._set_test)
        self.sex_chromosomes.clicked.connect(self._set_test)
        corner = row_of("False discovery rate", self.rate, self.sex_chromosomes)
        corner.setContentsMargins(0, 2, 10, 2)
        self.tables = QTabWidget()
        self.tables.setCornerWidget(column_of(corner))
        self.tables.addTab(self.regions, "Recurrent Regions")
        self.tables.addTab(
            column_of(row_of(self.chooser, self.verdict, None), self.comparison),
            "Compare Two Groups",
        )
        return self.tables

    def _reset(self) -> None:
        self._region = None
        self.locus.clear()
        self.order.setCurrentIndex(0)

    def _list_attributes(self) -> None:
        attributes = self.study.attributes
        if self.order.currentIndex() >= len(_ORDERS):
            self.order.setCurrentIndex(0)
            self._sort()
        while self.order.count() > len(_ORDERS):
            self.order.removeItem(len(_ORDERS))
        self.order.addItems(list(attributes.columns) if attributes else [])
        self.chooser.set_attributes(attributes)

    def _show_tables(self) -> None:
        regions, comparison = self.study.regions, self.study.comparison
        self.regions.show_frame(regions)
        self.comparison.show_frame(comparison)
        found = "" if regions is None else f" ({len(regions) or 'none'})"
        self.tables.setTabText(0, f"Recurrent Regions{found}")
        differing = (
            "" if comparison is None else f"Regions that differ: {len(comparison) or 'none'}"
        )
        self.verdict.setText(differing)

    def _go_to_typed(self) -> None:
        if self.study.loaded is None:
            return
        cohort = self.study.loaded.cohort
        self._warning.withdraw()
        try:
            self.show_region(parse_locus(self.locus.text(), cohort.outline, cohort.genome))
            self.plot.setFocus()
        except InputError as error:
            self._warning.show(str(error))

    def _go_to_row(self, row: dict[str, Any]) -> None:
        region = Region(row["chromosome"], row["start"] - 1, row["end"])
        self.show_region(region)
        self.study.locus_chosen.emit(region)

    def _sort(self) -> None:
        index, attributes, region = self.order.currentIndex(), self.study.attributes, self._region
        column = self.order.currentText()
        if index >= len(_ORDERS) and attributes:
            self.study.sort(lambda cohort: ordering.by_attribute(attributes, column))
        elif column != "The locus":
            self.study.sort(ordering.as_given if index else ordering.by_clustering)
        elif region:
            self.study.sort(lambda cohort: ordering.by_locus(cohort, region))
        else:
            self.locus.setFocus()
            self.study.noted.emit("To sort by a locus, type one or click a region in the table.")

    def _compare(self) -> None:
        groups = self.chooser.groups()
        self.study.compare(groups)
        if groups and self.study.attributes:
            columns = list(self.study.attributes.columns)
            self.order.setCurrentIndex(
                len(_ORDERS) + columns.index(self.chooser.column.currentText())
            )
            self._sort()

    def _set_test(self) -> None:
        fdr, sex_chromosomes = self.rate.currentData(), self.sex_chromosomes.isChecked()
        self.study.set_test(replace(self.study.test, fdr=fdr, sex_chromosomes=sex_chromosomes))
