"""How much of the genome lies at each level, with the plausible baselines one click away."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from cnvviewer.gui.panels.small_plot import SmallPlot
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme

_TIP = (
    "How much of the genome lies at each log2 ratio. The line is the baseline μ and the rings are "
    "the plausible baselines. Click a ring to recentre on it."
)
_SNAP = 0.04  # of the plot's width


class LevelPlot(SmallPlot):
    def __init__(self, state: WindowState) -> None:
        super().__init__(state, 76, "Levels: click a ring to recentre", _TIP)
        self._shown: object = None
        self._curve = pg.PlotCurveItem(fillLevel=0, antialias=True)
        self._peaks = pg.ScatterPlotItem(size=9)
        self._mu = pg.InfiniteLine()
        for item in (self._curve, self._mu, self._peaks):
            self.plotItem.addItem(item)
        self.plotItem.hideAxis("left")
        state.detailed.connect(self._refresh)
        state.solved.connect(self._move_line)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        colours = theme.current()
        self._curve.setPen(colours.probe)
        self._curve.setBrush(theme.tint(colours.probe, 0.25))
        self._mu.setPen(pg.mkPen(colours.band, width=2))
        self._peaks.setPen(pg.mkPen(colours.accent, width=2))
        self._peaks.setBrush(colours.surface)

    def choose(self, point: QPointF) -> None:
        baselines = self.state.details.get("baselines")
        if baselines is None:
            return
        low, high = self.plotItem.vb.viewRange()[0]
        level = min(max(point.x(), low), high)
        nearest = min(baselines.peaks, key=lambda peak: abs(peak - level), default=np.inf)
        snapped = abs(nearest - level) <= _SNAP * (high - low)
        self.state.tune("Recentre", mu=float(nearest) if snapped else round(level, 3))

    def _move_line(self) -> None:
        result = self.state.drawn
        self._mu.setVisible(result is not None)
        if result is not None:
            self._mu.setValue(result.settings.mu)

    def _refresh(self) -> None:
        baselines = self.state.details.get("baselines")
        if baselines is self._shown:
            return
        self._shown = baselines
        self._curve.setVisible(baselines is not None)
        self._peaks.setVisible(baselines is not None)
        if baselines is None:
            return
        # The square root lets a small peak show beside the main one.
        level, height = baselines.level, np.sqrt(baselines.density / (baselines.density.max() or 1))
        self._curve.setData(level, height)
        self._peaks.setData(baselines.peaks, np.interp(baselines.peaks, level, height))
        seen = np.append(level[height > 0.08], baselines.peaks)
        x_range = seen.min() - 0.25, seen.max() + 0.25
        self.plotItem.vb.setRange(xRange=x_range, yRange=(0, 1.15), padding=0)
