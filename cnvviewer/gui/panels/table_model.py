"""The segment table's rows. Only those on the screen are worked out, and never during painting."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from cnvviewer.core.genome.locus import format_size
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.results.result import Result
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import plain_tip

if TYPE_CHECKING:
    from cnvviewer.core.results.table import Column

Index = QModelIndex | QPersistentModelIndex
_NO_PARENT = QModelIndex()
_TEXT, _COLOUR, _ALIGNMENT, _TIP = (
    role.value
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.ForegroundRole,
        Qt.ItemDataRole.TextAlignmentRole,
        Qt.ItemDataRole.ToolTipRole,
    )
)
_LEFT, _RIGHT = (
    (side | Qt.AlignmentFlag.AlignVCenter).value
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_LONGEST_CELL = 600
_FORMATS: dict[str, Callable[[Any], str]] = {
    "size": format_size,
    "mean": "{:+z.3f}".format,
    "copy_number": "{:.1f}".format,
    "mosaic_fraction": "{:.0%}".format,
    "population_frequency": lambda share: f"{100 * share:.2g}%" if share else "not seen",
    "baf": "{:.2f}".format,
    "support": "{:.0%}".format,
    "break_log10_p": "{:z,.1f}".format,
    "break_margin": "{:z,.1f}".format,
}


def _cell(name: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, str):
        text = value.replace(",", ", ") if name.endswith("genes") else " ".join(value.split())
        return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
    return _FORMATS.get(name, "{:,}".format)(value).replace("-", "−")


class SegmentModel(QAbstractTableModel):
    """`order[place]` is the segment in each row."""

    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        self.columns: Sequence[Column] = ()
        self.order: Ints = np.zeros(0, np.int64)
        self._alignments: list[int] = []
        self._rows: dict[int, list[str]] = {}
        self._colours: dict[int, QColor] = {}

    def show(self, result: Result | None, columns: Sequence["Column"], order: Ints) -> None:
        self.beginResetModel()
        self.result, self.columns, self.order = result, columns, order
        self._alignments = [_RIGHT if column.dtype.is_numeric() else _LEFT for column in columns]
        self._rows, self._colours = {}, {}
        self.endResetModel()

    def load(self, first: int, stop: int) -> None:
        places = [
            place for place in range(first, min(stop, len(self.order))) if place not in self._rows
        ]
        if self.result is None or not places:
            return
        names, colours = [column.name for column in self.columns], theme.current()
        cells = [
            column.series(self.result, self.order[places]).to_list() for column in self.columns
        ]
        for place, *values in zip(places, *cells, strict=True):
            self._rows[place] = list(map(_cell, names, values))
            call = int(self.result.calls[self.order[place]])
            self._colours[place] = QColor(colours.of_call(call) if call else colours.muted)
        self.dataChanged.emit(self.index(places[0], 0), self.index(places[-1], len(names) - 1))

    def cells(self, column: int) -> list[str]:
        return [cells[column] for cells in self._rows.values()]

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if role == _ALIGNMENT:
            return self._alignments[index.column()]
        if role == _COLOUR and index.column() == 0:
            return self._colours.get(index.row())
        if role in (_TEXT, _TIP) and (cells := self._rows.get(index.row())):
            return cells[index.column()] if role == _TEXT else plain_tip(cells[index.column()])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        if role == _ALIGNMENT:
            return self._alignments[section]
        if role in (_TEXT, _TIP):
            return self.columns[section].title if role == _TEXT else self.columns[section].help
        return None
