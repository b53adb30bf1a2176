"""The two previews of the import dialog: the table with its columns' roles, and the probes."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTableWidget, QTableWidgetItem

from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.readers.preview import Preview
from cnvviewer.gui.toolkit import theme, widgets

_ROLES = {
    "": "Not used",
    "chromosome": "Chromosome",
    "position": "Position",
    "end": "End",
    "value": "Values",
    "sample": "Sample name",
    "probe": "Probe name",
    "weight": "Weight",
    "baf": "BAF",
}
_REPEATABLE = ("", "value", "baf")
_ROWS, _COLUMNS, _POINTS = 20, 120, 6_000


class ColumnTable(QTableWidget):
    """The first rows of a file, under a drop-down list of roles for each column."""

    roles_chosen = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultSectionSize(self.fontMetrics().averageCharWidth() * 21)
        self.boxes: list[QComboBox] = []
        self._roles: list[str] = []

    def show_preview(self, preview: Preview) -> None:
        if not self.boxes:
            self._fill(preview.names[:_COLUMNS], preview.rows[:_ROWS])
        self._roles = list(preview.roles)
        for column, (box, role) in enumerate(zip(self.boxes, preview.roles, strict=False)):
            box.setCurrentIndex(box.findData(role))
            colour = QColor(theme.current().text if role else theme.current().muted)
            for row in range(1, self.rowCount()):
                if item := self.item(row, column):
                    item.setForeground(colour)

    def _fill(self, names: list[str], rows: list[list[str]]) -> None:
        self.setColumnCount(len(names))
        self.setRowCount(len(rows) + 1)
        self.setHorizontalHeaderLabels(names)
        for column in range(len(names)):
            box = widgets.choice(
                ((title, role) for role, title in _ROLES.items()),
                lambda role, column=column: self._choose(column, role),  # type: ignore[misc]
            )
            box.setAccessibleName(f"Role of column {column + 1}")
            self.boxes.append(box)
            self.setCellWidget(0, column, box)
            self.setRowHeight(0, box.sizeHint().height() + 2)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells[: len(names)]):
                self.setItem(row, column, QTableWidgetItem(str(cell)[:80]))

    def _choose(self, column: int, role: str) -> None:
        if role not in _REPEATABLE:
            self._roles = ["" if other == role else other for other in self._roles]
        self._roles[column] = role
        self.roles_chosen.emit(list(self._roles))


class ProbePlot(pg.PlotWidget):
    """Some thousands of a sample's probes along the genome."""

    def __init__(self) -> None:
        colours = theme.current()
        super().__init__(background=colours.surface, enableMenu=False)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(colours.line)
            self.getAxis(side).setTextPen(colours.muted)
        self.getAxis("bottom").setHeight(self.fontMetrics().height() + 10)
        self.getAxis("left").enableAutoSIPrefix(False)
        self.setLabel("left", "log2 ratio", color=colours.muted)
        self.addLine(y=0, pen=colours.muted)
        self.dots = [
            pg.ScatterPlotItem(size=3, pen=None, brush=theme.tint(colour, 0.6))
            for colour in (colours.probe, colours.accent)
        ]
        for dots in self.dots:
            self.addItem(dots)
        self.show_profile(None)

    def show_profile(self, profile: Profile | None) -> None:
        if profile is None:
            for dots in self.dots:
                dots.clear()
            self.getAxis("bottom").setTicks([[]])
            self.setYRange(-2, 2)
            return
        probes = np.arange(0, len(profile), len(profile) // _POINTS + 1)
        chromosome = profile.chromosome_of(probes)
        lengths = profile.end[profile.offsets[1:] - 1].astype(float)
        origins = np.cumsum(lengths) - lengths
        x, y = origins[chromosome] + profile.start[probes], profile.log2ratio[probes]
        reach = float(np.clip(1.2 * np.quantile(np.abs(y).clip(max=1e9), 0.995), 1, 1e9))
        for parity, dots in enumerate(self.dots):
            rows = chromosome % 2 == parity
            dots.setData(x[rows], y[rows].clip(-reach, reach))
        wide = np.flatnonzero(lengths > lengths.sum() / 52)
        ticks = [(origins[n] + lengths[n] / 2, bare_name(profile.chromosomes[n])) for n in wide]
        self.getAxis("bottom").setTicks([ticks])
        self.setRange(xRange=(0, lengths.sum()), yRange=(-reach, reach), padding=0.02)
