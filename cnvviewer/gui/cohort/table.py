"""A sortable view of a data frame."""

from typing import Any

import polars as pl
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.writers.tables import cell_text
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_TITLES = {
    "p": "p",
    "q": "q",
    "dlrs": "DLRS",
    "mapd": "MAPD",
    "gene_count": "Genes",
    "genes": "All genes",
}
_LONGEST_CELL, _WIDEST_COLUMN = 200, 260


class FrameModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.frame = pl.DataFrame()

    def set_frame(self, frame: pl.DataFrame) -> None:
        self.beginResetModel()
        self.frame = frame
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self.frame.height

    def columnCount(self, parent: Index | None = None) -> int:
        return self.frame.width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= self.frame.width:
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        name = self.frame.columns[section]
        title = _TITLES.get(name) or name[0].upper() + name[1:].replace("_", " ")
        return title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.ForegroundRole):
            return None
        name, value = self.frame.columns[index.column()], self.frame[index.row(), index.column()]
        if role == Role.ForegroundRole:
            colours = theme.current()
            if name == "change":
                return QColor(getattr(colours, value))
            return QColor(colours.warning) if name == "flags" else None
        text = _text(name, value)
        if role == Role.ToolTipRole:
            return plain_tip(text[: 5 * _LONGEST_CELL]) if len(text) > 30 else None
        return text[:_LONGEST_CELL]

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < self.frame.width:
            name, descending = self.frame.columns[column], order == Qt.SortOrder.DescendingOrder
            key = pl.col(name)
            if name in ("chromosome", "band"):
                key = key.replace_strict(_natural_ranks(self.frame[name]))
            self.set_frame(
                self.frame.sort(key, descending=descending, nulls_last=True, maintain_order=True)
            )

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        numeric, flag = self.frame.dtypes[column].is_numeric(), Qt.AlignmentFlag
        return (flag.AlignRight if numeric else flag.AlignLeft) | flag.AlignVCenter


def _natural_ranks(names: pl.Series) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(sorted(set(names), key=natural_key))}


def _text(name: str, value: Any) -> str:
    if isinstance(value, float) and (name.startswith("frequency") or name.endswith("share")):
        return f"{value:.1%}"
    if isinstance(value, str):
        return value.replace(",", ", ") if name.endswith("genes") else value
    return cell_text(value)


class FrameTable(QTableView):
    """Emits the row, as a dictionary, that the user clicks or activates."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.frames = FrameModel(self)
        self._given: pl.DataFrame | None = None
        self.setModel(self.frames)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setSortingEnabled(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setResizeContentsPrecision(12)
        self.clicked.connect(self._choose)
        self.activated.connect(self._choose)

    def show_frame(self, frame: pl.DataFrame | None) -> None:
        if frame is self._given:
            return
        self._given = frame
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.frames.set_frame(pl.DataFrame() if frame is None else frame)
        self.horizontalHeader().setStretchLastSection(self.frames.frame.dtypes[-1:] == [pl.String])
        for column in range(self.frames.frame.width):
            title = self.horizontalHeader().sectionSizeHint(column)
            self.setColumnWidth(
                column, min(max(self.sizeHintForColumn(column) + 12, title), _WIDEST_COLUMN)
            )

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.frames.frame.row(index.row(), named=True))
