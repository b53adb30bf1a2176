"""The sortable table of segments. It and the plot select each other."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QTableView, QWidget

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.gui.panels.table_model import SegmentModel
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import Throttle, column, label, row

if TYPE_CHECKING:
    from cnvviewer.core.results.table import Column

_ROW_HEIGHT = 22
_WIDEST = 240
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
    "call",
    "chromosome",
    "start",
    "end",
    "size",
    "band",
    "probes",
    "mean",
    "copy_number",
    "whole_copies",
    "minor_copies",
    "mosaic_fraction",
    "baf",
    "alleles",
    "state",
    "class",
    "note",
    "support",
    "genes",
    "break_log10_p",
    "break_margin",
)
_TITLES = {"break_log10_p": "F-test log10 p", "break_margin": "Break margin"}
_CONFIDENCE = {"support", "start_low", "start_high", "end_low", "end_high"}


def _columns(result: Result, everything: bool) -> list["Column"]:
    """Unless all are asked for, those that have something to say."""
    from cnvviewer.core.results.table import COLUMNS, column_names

    left_out = _SELDOM_WANTED.union(
        () if result.confidence else _CONFIDENCE,
        () if result.notes else ("class", "note"),
        () if result.tracks else ("overlap",),
        () if result.segments.baf is not None else ("baf", "alleles", "minor_copies"),
        () if result.edits else ("edited",),
        () if result.hidden_summary() or result.uncalled_summary() else ("hidden_by",),
    )
    names = [name for name in column_names(result) if everything or name not in left_out]
    names.sort(key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))
    return [replace(COLUMNS[name], title=_TITLES.get(name, COLUMNS[name].title)) for name in names]


def _summary(result: Result) -> str:
    kinds, counts = np.unique(result.calls[result.call_rows], return_counts=True)
    calls = [
        counted(int(count), name) if (name := KINDS[kind].name).islower() else f"{count:,} {name}"
        for kind, count in zip(kinds, counts, strict=True)
    ]
    parts = counted(len(result.segments), "segment"), ", ".join(calls[::-1]) or "no calls"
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
        heading = row(
            6, label("Segments", "heading"), self.summary, None, *boxes, spacing=10, margin=4
        )
        self.setLayout(column(heading, self.view, spacing=0))
        # The table refreshes after the plot, and less often during a drag, so it never delays it.
        self._soon, self._later = (Throttle(self, delay, self._refresh) for delay in (15, 300))
        state.solved.connect(self._schedule)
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
        (self._later if self._state.held else self._soon).request()

    def _refresh(self) -> None:
        if self._state.result is not self.model.result:
            self._rebuild()

    def _rebuild(self) -> None:
        result, scrolled = self._state.result, self.view.verticalScrollBar().value()
        self.summary.setText(_summary(result) if result else "")
        if result is None:
            self.model.show(None, self.model.columns, np.zeros(0, np.int64))
            return
        columns = _columns(result, self._all_columns.isChecked())
        self.model.show(result, columns, self._order(result))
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

    def _order(self, result: Result) -> Ints:
        rows = result.call_rows if self._calls_only.isChecked() else np.arange(len(result.segments))
        name, descending = self._sorting or ("start", False)
        if name in ("chromosome", "start", "end", "band"):
            return rows[::-1] if descending else rows
        from cnvviewer.core.results.table import segment_table  # polars is slow to import

        values = segment_table(
            result, ["gene_count" if name == "genes" else name], rows
        ).to_series()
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
