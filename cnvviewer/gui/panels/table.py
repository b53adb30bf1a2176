"""The sortable table of segments. It and the plot select each other."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.recurring import comparable, recurrences
from cnvviewer.core.results.result import Result
from cnvviewer.gui.panels.table_model import SegmentModel
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import Throttle, column, label, row

if TYPE_CHECKING:
    from cnvviewer.core.results.table import Column

_ROW_HEIGHT = 22
_WIDEST = 200
_SELDOM_WANTED = {
    "sample",
    "expected",
    "break_t2",
    "gap",
    "gene_count",
    "unmeasured_genes",
    "purity",
    "ploidy",
}
_FIRST = (
    *("call", "band", "size", "whole_copies", "class", "inheritance", "key_genes", "exons"),
    *("known_region", "population_frequency", "recurs", "chromosome", "start", "end", "probes"),
    *("mean", "copy_number", "minor_copies", "mosaic_fraction", "baf", "alleles", "state", "note"),
    *("support", "genes", "break_log10_p", "break_margin"),
)
_OF_GENES = "key_genes", "exons", "known_region", "population_frequency"
_PLACE = "chromosome", "start", "end"
_TITLES = {"break_log10_p": "F-test log10 p", "break_margin": "Break margin"}
_CONFIDENCE = {"support", "start_low", "start_high", "end_low", "end_high"}


def _columns(result: Result, others: list[Result], everything: bool) -> list["Column"]:
    """Unless all are asked for, those that have something to say."""
    from cnvviewer.core.results.table import COLUMNS, Column, column_names

    left_out = _SELDOM_WANTED.union(
        () if result.confidence else _CONFIDENCE,
        () if result.notes else ("class", "note"),
        () if result.tracks else ("overlap",),
        () if result.segments.baf is not None else ("baf", "alleles", "minor_copies"),
        () if result.edits or result.overruled.any() else ("edited",),
        () if result.parents else ("inheritance",),
        () if result.genome and result.genome.genes else _OF_GENES,
        () if result.hidden_summary() or result.uncalled_summary() else ("hidden_by",),
    )
    names = [name for name in column_names(result) if everything or name not in left_out]
    columns = [replace(COLUMNS[n], title=_TITLES.get(n, COLUMNS[n].title)) for n in names]
    if others:
        title, help = f"In {len(others):,} others", "In how many other open samples the call recurs"
        values = partial(recurrences, others=others)
        columns.append(Column("recurs", title, help, COLUMNS["probes"].dtype, values))
    first = _FIRST if result.genome else ("call", *_PLACE, *_FIRST)
    return sorted(
        columns, key=lambda one: first.index(one.name) if one.name in first else len(first)
    )


def _summary(result: Result) -> str:
    parts = counted(len(result.segments), "segment"), result.call_summary
    return "  ·  ".join(filter(None, (*parts, result.hidden_summary(), result.uncalled_summary())))


class SegmentTable(QWidget):
    def __init__(self, state: WindowState, calls_only: QAction, all_columns: QAction) -> None:
        super().__init__()
        self._state, self._navigator = state, state.navigator
        self._calls_only, self._all_columns = calls_only, all_columns
        self._sorting: tuple[str, bool] | None = None  # column, and whether descending
        self._selecting = False
        self.model = SegmentModel()
        self.view = self._make_view()
        self.summary = label(role="muted")
        self.summary.setMinimumWidth(1)
        boxes = self._box(calls_only, "Calls only"), self._box(all_columns, "All columns")
        heading = row(6, self.summary, None, *boxes, spacing=10, margin=4)
        self.setLayout(column(heading, self.view, spacing=0))
        # The table refreshes after the plot, and in a drag only at a pause, so it never delays it.
        self._soon, self._at_pause = (Throttle(self, delay, self._refresh) for delay in (15, 200))
        self._summarise = Throttle(self, 200, self._show_summary)
        state.solved.connect(self._schedule)
        self._recount = Throttle(self, 15, self._rebuild)
        state.summarised.connect(self._count_again)
        theme.changes.changed.connect(self._rebuild)
        self._navigator.selected.connect(self._follow_selection)

    def _make_view(self) -> QTableView:
        view = QTableView(showGrid=False, wordWrap=False)
        view.setAlternatingRowColors(True)
        view.setAccessibleName("Segments")
        view.setModel(self.model)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = view.horizontalHeader()
        header.setHighlightSections(False)
        header.sectionClicked.connect(lambda place: self.sort_by(self.model.columns[place].name))
        view.verticalScrollBar().valueChanged.connect(self._load_visible)
        view.selectionModel().selectionChanged.connect(self._show_chosen)
        view.activated.connect(self._show)
        return view

    def _box(self, action: QAction, text: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(action.isChecked())
        box.clicked.connect(action.trigger)
        action.toggled.connect(box.setChecked)
        action.toggled.connect(self._rebuild)
        return box

    def sort_by(self, name: str) -> None:
        """Ascending, and descending if asked again."""
        self._sorting = name, self._sorting == (name, False)
        self._rebuild()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._load_visible()

    def _schedule(self) -> None:
        if self._state.held:
            self._at_pause.start()
            self._summarise.request()
        else:
            self._soon.request()

    def _show_summary(self) -> None:
        self.summary.setText(_summary(self._state.result) if self._state.result else "")

    def _count_again(self) -> None:
        if len(self._state.summaries) > 1:
            self._recount.request()

    def _refresh(self) -> None:
        if self._state.result is not self.model.result:
            self._rebuild()

    def _rebuild(self) -> None:
        result, scrolled = self._state.result, self.view.verticalScrollBar().value()
        self._show_summary()
        if result is None:
            self.model.show(None, self.model.columns, np.zeros(0, np.int64))
            return
        known = (
            one
            for one in self._state.summarised_results()
            if one.profile.as_read is not self._state.profile
        )
        columns = _columns(result, comparable(result, known), self._all_columns.isChecked())
        self.model.show(result, columns, self._order(result, columns))
        self.view.updateGeometries()
        self.view.verticalScrollBar().setValue(scrolled)
        names, header = [column.name for column in columns], self.view.horizontalHeader()
        header.setStretchLastSection(not columns[-1].dtype.is_numeric())
        name, descending = self._sorting or ("", False)
        header.setSortIndicatorShown(name in names)
        if name in names:
            order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(names.index(name), order)
        self._follow_selection()
        self._load_visible()

    def _order(self, result: Result, columns: list["Column"]) -> Ints:
        rows = result.call_rows if self._calls_only.isChecked() else np.arange(len(result.segments))
        name, descending = self._sorting or ("start", False)
        if name in ("chromosome", "start", "end", "band"):
            return rows[::-1] if descending else rows
        by_name = {column.name: column for column in columns}
        if name not in by_name:
            return rows
        values = by_name[name].series(result, rows)
        values = values.str.count_matches("[^,]+") if name.endswith("genes") else values
        ranks = values.rank("dense", descending=descending).fill_null(len(rows) + 1).to_numpy()
        return rows[np.argsort(ranks, kind="stable")]

    def _load_visible(self) -> None:
        first = self.view.verticalScrollBar().value()
        self.model.load(first, first + self.height() // _ROW_HEIGHT + 1)
        metrics, header = self.view.fontMetrics(), self.view.horizontalHeader()
        for place, shown in enumerate(self.model.columns):
            longest = max(self.model.cells(place), key=len, default="")
            sorted_by = bool(self._sorting and self._sorting[0] == shown.name)
            width = max(
                metrics.horizontalAdvance(shown.title) + 16 * sorted_by,
                metrics.horizontalAdvance(longest),
            )
            header.resizeSection(place, min(width + 16, _WIDEST))

    def _show_chosen(self) -> None:
        if not self._selecting and (chosen := self.view.selectionModel().selectedRows()):
            self._show(chosen[0])

    def _show(self, index: QModelIndex) -> None:
        result = self.model.result
        if result is not None and result.profile.as_read is self._state.profile:
            self._navigator.show_segment(result, int(self.model.order[index.row()]))

    def _follow_selection(self) -> None:
        result = self.model.result
        current = result is not None and result.profile.as_read is self._state.profile
        selected = self._navigator.row_at(result, self._navigator.marker) if current else None
        places = np.flatnonzero(self.model.order == (-1 if selected is None else selected))
        self._selecting = True
        if len(places):
            self._select(int(places[0]))
        else:
            self.view.clearSelection()
        self._selecting = False

    def _select(self, place: int) -> None:
        """A row that was out of sight comes to the middle, with its neighbours around it."""
        index = self.model.index(place, max(self.view.columnAt(0), 0))
        seen, row_top = self.view.viewport().height(), self.view.rowViewportPosition(place)
        if not 0 <= row_top <= seen - _ROW_HEIGHT:
            self.view.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self.view.selectRow(place)
