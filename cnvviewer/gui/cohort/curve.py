"""Accuracy against the number of markers, with its percentiles under noise."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from cnvviewer.core.cohort.percentile10 import Curve
from cnvviewer.gui.toolkit import theme


class CurvePlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.curve: Curve | None = None
        self.setAccessibleName("Accuracy against the number of markers")
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(6, 10, 12, 4)
        self._legend = self.addLegend(offset=(-10, -10), colCount=2)
        theme.changes.changed.connect(self._draw)
        self._draw()

    def show_curve(self, curve: Curve | None) -> None:
        self.curve = curve
        self._draw()

    def _draw(self) -> None:
        colours, curve = theme.current(), self.curve
        self.clear()
        self.setBackground(colours.surface)
        self._legend.setLabelTextColor(colours.text)
        self._legend.setBrush(theme.tint(colours.surface, 0.85))
        for side, title in (
            ("bottom", "Number of markers, p"),
            ("left", "Leave-one-out accuracy (%)"),
        ):
            self.getAxis(side).setPen(colours.line)
            self.getAxis(side).setTextPen(colours.muted)
            self.setLabel(side, title)
        if curve is None:
            self.setRange(xRange=(0, 200), yRange=(50, 100))
            return
        p, style = np.arange(len(curve.accuracy)) + 1, Qt.PenStyle
        for name, values, pen in (
            ("90th percentile", curve.p90, pg.mkPen(colours.muted, style=style.DotLine)),
            ("50th percentile", curve.p50, pg.mkPen(colours.muted, style=style.DashLine)),
            ("10th percentile", curve.p10, pg.mkPen(colours.accent, width=2)),
            ("As measured", curve.accuracy, pg.mkPen(colours.text, width=1.5)),
        ):
            self.plot(p, 100 * values, name=name, pen=pen, antialias=True)
        label = {"color": colours.accent, "position": 0.96, "fill": colours.surface}
        self.addLine(
            x=curve.best_p, pen=colours.accent, label=f"p = {curve.best_p}", labelOpts=label
        )
        lowest = 100 * min(curve.p10.min(), curve.accuracy.min())
        below = max(10, (100 - lowest) / 4)  # room for the legend
        self.setRange(xRange=(0, len(p)), yRange=(lowest - below, 100))
