"""The score of each purity and ploidy. A click moves there."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from cnvviewer.core.results.copies.purity import PLOIDIES, PURITIES, Landscape
from cnvviewer.gui.panels.small_plot import SmallPlot
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme

_CAPTION = "Ploidy (across) and purity: green fits best"
_TIP = (
    "How well the segments lie at whole copy numbers. Dots are the suggested fits, and the ring is "
    "the current setting. Click to move it."
)
_FADES_OVER = 40.0  # The log-likelihood below the best at which the colour is at half strength.


class LandscapePlot(SmallPlot):
    def __init__(self, state: WindowState) -> None:
        super().__init__(state, 150, _CAPTION, _TIP)
        self.image = pg.ImageItem(axisOrder="row-major")
        self._fits = pg.ScatterPlotItem(size=5, pen=None)
        self._ring = pg.ScatterPlotItem(size=13, brush=None)
        for item in (self.image, self._fits, self._ring):
            self.plotItem.addItem(item)
        self.plotItem.vb.setRange(xRange=PLOIDIES[[0, -1]], yRange=(0, 1.03), padding=0)
        left, bottom = self.plotItem.getAxis("left"), self.plotItem.getAxis("bottom")
        left.setWidth(36)
        left.setTicks([[(share, f"{share:.0%}") for share in (0.2, 0.4, 0.6, 0.8)]])
        bottom.setTicks([[(copies, str(copies)) for copies in (2, 3, 4, 5)]])
        state.solved.connect(self._move_ring)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        colours = theme.current()
        shades = [theme.mix(colours.surface, colours.band, share) for share in (0.0, 0.9)]
        self.image.setColorMap(pg.ColorMap(None, shades))
        self._ring.setPen(pg.mkPen(colours.text, width=2))
        self._fits.setBrush(pg.mkBrush(colours.text))

    def choose(self, point: QPointF) -> None:
        purity, ploidy = np.clip(point.y(), 0.03, 1), np.clip(point.x(), *PLOIDIES[[0, -1]])
        values = {"purity": round(float(purity), 2), "ploidy": round(float(ploidy), 2)}
        self.state.tune("Change of Purity and Ploidy", **values)

    def show_landscape(self, landscape: Landscape) -> None:
        for widget in (self, self.caption):
            widget.setVisible(landscape.score is not None)
        if landscape.score is None:
            return
        # The purities are unevenly spaced: each row of pixels takes the nearest.
        rows = abs(np.arange(3, 101)[:, None] / 100 - PURITIES).argmin(axis=1)
        shortfall = landscape.score.max() - landscape.score[rows]
        self.image.setImage(1 / (1 + (shortfall / _FADES_OVER) ** 2), levels=(0, 1))
        self.image.setRect(QRectF(PLOIDIES[0], 0.025, np.ptp(PLOIDIES), 0.98))
        self._fits.setData(pos=[(fit.ploidy, fit.purity) for fit in landscape.fits])

    def _move_ring(self) -> None:
        result = self.state.result
        if result and result.settings.purity and self.isVisible():
            self._ring.setData(pos=[(result.copy_model.ploidy, result.copy_model.purity)])
        else:
            self._ring.clear()

    def showEvent(self, event: object) -> None:
        super().showEvent(event)
        self._move_ring()
