"""The scores of automatic selection over the p_r × p_b plane. A click moves there."""

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.gui.panels.scales import P_B, P_R
from cnvviewer.gui.panels.small_plot import SmallPlot
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme

if TYPE_CHECKING:
    from cnvviewer.core.segmentation.selection import ScoreMap

_CAPTION = "Score of each pair: + is Auto's choice"
_TIP = (
    "Auto takes the p<sub>b</sub> (across) and p<sub>r</sub> (up) with the best score. Green: "
    "every break passes the test, and none that would pass is hidden. Elsewhere the scale says by "
    "how much the worst one fails. The ring is the current setting. Click to move it."
)
_WORST = 100.0  # The shortfall at the ends of the scale.
_GOOD = 0.14  # The part of the scale, on each side of its middle, for scores that pass.


def _shades() -> list[tuple[float, str]]:
    """From hidden changes, over agreement, to weak breaks."""
    colours = theme.current()

    def shade(colour: str, share: float) -> str:
        return theme.mix(colours.surface, colour, share)

    good = shade(colours.band, 0.6)
    left = [(0, shade(colours.allelic, 0.6)), (0.499 - _GOOD / 2, shade(colours.allelic, 0.12))]
    right = [(0.501 + _GOOD / 2, shade(colours.warning, 0.15)), (1, shade(colours.warning, 0.9))]
    return [*left, (0.5 - _GOOD / 2, good), (0.5 + _GOOD / 2, good), *right]


def _on_scale(breaks: Floats, fit: Floats) -> Floats:
    shortfall = np.clip(-np.minimum(breaks, fit), 0, _WORST)
    away = (shortfall > 0) * (
        _GOOD + 0.01 + (0.99 - _GOOD) * np.log1p(shortfall) / np.log1p(_WORST)
    )
    return 0.5 + np.where(breaks < fit, away, -away) / 2


class ScoreScale(QWidget):
    """The colour bar."""

    def sizeHint(self) -> QSize:
        return QSize(200, 36)

    def paintEvent(self, event: QPaintEvent) -> None:
        left, width = 40.0, self.width() - 41.0
        gradient = QLinearGradient(left, 0, left + width, 0)
        gradient.setStops([(place, QColor(colour)) for place, colour in _shades()])
        with QPainter(self) as painter:
            painter.fillRect(QRectF(left, 2, width, 7), gradient)
            font = self.font()
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(theme.current().muted))
            flags, worst = Qt.AlignmentFlag, f"−{_WORST:g}"
            for side, text in (
                (flags.AlignLeft, f"{worst}\nhides changes"),
                (flags.AlignHCenter, "≥ 0\nagrees"),
                (flags.AlignRight, f"{worst}\nweak breaks"),
            ):
                painter.drawText(QRectF(left, 10, width, 28), side, text)


class ScoreMapPlot(SmallPlot):
    """Both axes run as their sliders do."""

    def __init__(self, state: WindowState) -> None:
        super().__init__(state, 104, _CAPTION, _TIP)
        self._shown: ScoreMap | None = None
        self.image, self.scale_bar = pg.ImageItem(), ScoreScale()
        self._auto = pg.ScatterPlotItem(size=9, symbol="+", pen=None)
        self._ring = pg.ScatterPlotItem(size=13, brush=None)
        self._place: tuple[float, float] | None = None
        for item in (self.image, self._auto, self._ring):
            self.plotItem.addItem(item)
        self.plotItem.vb.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        left, bottom = self.plotItem.getAxis("left"), self.plotItem.getAxis("bottom")
        left.setWidth(40)
        left.setTicks([[(P_R.place(value), f"{value:g}") for value in (0.502, 0.55, 0.8)]])
        ticks = {1e-20: "1e-20", 1e-10: "1e-10", 1e-5: "1e-5", 1e-3: "0.001", 0.03: "0.03"}
        bottom.setTicks([[(P_B.place(value), text) for value, text in ticks.items()]])
        state.detailed.connect(self._refresh)
        state.solved.connect(self._move_ring)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self.image.setColorMap(pg.ColorMap(*zip(*_shades(), strict=True)))
        self._ring.setPen(pg.mkPen(theme.current().text, width=2))
        self._auto.setBrush(pg.mkBrush(theme.current().text))
        self.scale_bar.update()

    def choose(self, point: QPointF) -> None:
        x, y = np.clip((point.x(), point.y()), 0, 1).tolist()
        self.state.tune("Change of p_r and p_b", p_b=P_B.value(x), p_r=P_R.value(y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if scores := self._shown:
            point = self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            (row,), (column,) = _nearest(scores, np.array([point.y()]), np.array([point.x()]))
            self.state.said.emit(_explained(scores, row, column))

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
            self._auto.clear()
            return
        pixels = np.linspace(0, 1, 200)
        shade = _on_scale(scores.breaks, scores.fit)[np.ix_(*_nearest(scores, pixels, pixels))]
        self.image.setImage(shade, levels=(0, 1), axisOrder="row-major")
        self.image.setRect(QRectF(0, 0, 1, 1))
        p_r, p_b = scores.chosen
        self._auto.setData(pos=[(P_B.place(p_b), P_R.place(p_r))])


def _nearest(scores: "ScoreMap", up: Floats, across: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of the uneven grid that lie nearest to places on the two axes."""
    rows = abs(up[:, None] - [P_R.place(value) for value in scores.p_r]).argmin(axis=1)
    return rows, abs(across[:, None] - [P_B.place(value) for value in scores.p_b]).argmin(axis=1)


def _explained(scores: "ScoreMap", row: int, column: int) -> str:
    breaks, fit = scores.breaks[row, column], scores.fit[row, column]
    if min(breaks, fit) >= 0:
        verdict = "every break passes the test, and none is hidden"
    elif breaks < fit:
        verdict = f"the weakest break fails the test by {-breaks:.1f}"
    else:
        verdict = f"a change is hidden that would pass the test by {-fit:.1f}"
    return f"At p_r {scores.p_r[row]:g} and p_b {scores.p_b[column]:g}, {verdict}."
