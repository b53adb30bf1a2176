"""The score of automatic selection over the p_r × p_b plane. A click moves there."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from cnvviewer.gui.panels.scales import P_B, P_R
from cnvviewer.gui.panels.small_plot import SmallPlot
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme

_CAPTION = "Score of each pair: green is best"
_FLAT = "Score of each pair: all are equally good"
_TIP = (
    "How well each pair of p<sub>b</sub> (across) and p<sub>r</sub> (up) explains the probes: the "
    "stronger the colour, the better. The ring is the current setting. Click to move it."
)


class ScoreMapPlot(SmallPlot):
    """Both axes run as their sliders do."""

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, 104, _CAPTION, _TIP)
        self._shown: object = None
        self.image = pg.ImageItem()
        self._ring = pg.ScatterPlotItem(size=11, brush=None)
        self._place: tuple[float, float] | None = None
        for item in (self.image, self._ring):
            self.plotItem.addItem(item)
        self.plotItem.vb.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        left, bottom = self.plotItem.getAxis("left"), self.plotItem.getAxis("bottom")
        left.setWidth(40)
        left.setTicks([[(P_R.place(value), f"{value:g}") for value in (0.502, 0.55, 0.8)]])
        bottom.setTicks(
            [[(P_B.place(value), f"{value:g}") for value in (1e-27, 1e-19, 1e-11, 1e-3)]]
        )
        state.detailed.connect(self._refresh)
        state.solved.connect(self._move_ring)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        colours = theme.current()
        shades = [theme.mix(colours.surface, colours.band, share) for share in (0.0, 0.42)]
        self.image.setColorMap(pg.ColorMap(None, shades))
        self._ring.setPen(pg.mkPen(colours.text, width=2))

    def choose(self, point: QPointF) -> None:
        x, y = np.clip((point.x(), point.y()), 0, 1).tolist()
        self.state.tune("Change of p_r and p_b", p_b=P_B.value(x), p_r=P_R.value(y))

    def _move_ring(self) -> None:
        settings = self.state.drawn.settings if self.state.drawn else None
        place = None
        if settings and settings.p_b and settings.p_r:
            place = tuple(np.clip((P_B.place(settings.p_b), P_R.place(settings.p_r)), 0, 1))
        if place != self._place:
            self._place = place
            self._ring.setData(pos=[place] if place else [])

    def _refresh(self) -> None:
        scores = self.state.details.get("score_map")
        if scores is self._shown:
            return
        self._shown = scores
        if scores is None:
            self.image.clear()
            return
        # The grid is uneven: each pixel takes the score of the grid point nearest to it.
        pixels = np.linspace(0, 1, 200)[:, None]
        across = np.abs(pixels - [P_B.place(value) for value in scores.p_b]).argmin(axis=1)
        up = np.abs(pixels - [P_R.place(value) for value in scores.p_r]).argmin(axis=1)
        # A logarithmic colour scale, since the distances to the best score span many decades.
        shortfall = np.nan_to_num(np.nanmax(scores.score) - scores.score, nan=np.inf)
        shade = 1 / (1 + 0.5 * np.log1p(shortfall))
        self.image.setImage(shade[np.ix_(up, across)], levels=(0.15, 1), axisOrder="row-major")
        self.caption.setText(_FLAT if shortfall.max() < 1 else _CAPTION)
        self.image.setRect(QRectF(0, 0, 1, 1))
