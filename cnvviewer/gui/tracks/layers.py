"""A canvas that hands its drawing to pyqtgraph: the raster to an ImageItem, labels to axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QImage

from cnvviewer.core.model.arrays import Floats
from cnvviewer.gui.drawing.canvas import LABEL_GAP, MARK_LENGTH, POSITION_DEPTH, Canvas
from cnvviewer.gui.state.view import Axis, View
from cnvviewer.gui.toolkit.palette import Palette


@dataclass(frozen=True)
class Ticks:
    """What one axis shows. `side` is "left" or "bottom"."""

    side: str
    rect: QRectF
    range: tuple[float, float]
    labels: list[tuple[float, str]]
    marked: bool = False


class LayeredCanvas(Canvas):
    """Keeps apart what lies behind the raster, the raster, what lies in front, and the ticks."""

    def __init__(self, image: QImage, font: QFont, axis: Axis, view: View) -> None:
        super().__init__(image, font, axis, view)
        self.behind, self.raster_image, self.in_front = image, QImage(), QImage()
        self.ticks: list[Ticks] = []

    def raster(self, image: QImage, stretch: bool = False) -> None:
        """A plot has one raster at most."""
        font = self.painter.font()
        self.painter.end()
        self.raster_image = image
        self.in_front = QImage(self.behind.size(), QImage.Format.Format_ARGB32_Premultiplied)
        self.in_front.setDevicePixelRatio(self.scale)
        self.in_front.fill(0)
        self._draw_on(self.in_front, font)

    def value_labels(self, values: Floats, labels: Sequence[str]) -> None:
        heights = np.interp(self.label_y(values), (self.top, self.bottom), self.y_range[::-1])
        rect = QRectF(0, self.top, self.left, self.bottom - self.top)
        ticks = list(zip(heights.tolist(), labels, strict=True))
        self.ticks.append(Ticks("left", rect, self.y_range, ticks))

    def position_labels(
        self, y: float, bases: Floats, labels: Sequence[str], marked: bool = False
    ) -> None:
        rect = QRectF(self.left, y - POSITION_DEPTH, self.right - self.left, 2 * POSITION_DEPTH)
        ticks = list(zip(bases.tolist(), labels, strict=True))
        self.ticks.append(Ticks("bottom", rect, (self.view.left, self.view.right), ticks, marked))


class RasterItem(pg.ImageItem):
    """The probes or the heat map, in the coordinates of the data."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self._shown = QImage()

    def show_image(self, image: QImage, place: QRectF) -> None:
        self.setVisible(not image.isNull())
        if image.isNull():
            return
        if image is not self._shown:
            self._shown = image  # `pixels` points into it
            pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, image.width(), 4)
            self.setImage(pixels, autoLevels=False)
            self.render()  # or pyqtgraph would do it inside paint()
            # pyqtgraph reads the bytes as RGBA. They are in Qt's own order, which paints faster.
            self.qimage = image
        self.setRect(place)


class TickAxis(pg.AxisItem):
    """Shows the ticks that the drawing code chose, which are the same as in a figure."""

    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None))
        self._ticks: Ticks | None = None
        self._look: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(
            autoExpandTextSpace=False,
            hideOverlappingLabels=40,  # points by which a label may pass the end of the axis
            tickLength=MARK_LENGTH,
            tickTextOffset=LABEL_GAP - MARK_LENGTH if side == "left" else 3,
        )

    def show_ticks(self, ticks: Ticks, font: QFont, colours: Palette) -> None:
        look = ticks.rect, ticks.marked, font, colours
        if look != self._look:
            self._look = look
            self.setStyle(tickFont=font)
            self.setTextPen(colours.muted)
            self.setTickPen(pg.mkPen(colours.muted if ticks.marked else None))
            if ticks.side == "left":
                self.setWidth(ticks.rect.width())
            else:
                self.setHeight(ticks.rect.height())
            self.setGeometry(ticks.rect)
        if ticks != self._ticks:
            self._ticks = ticks
            self.setRange(*ticks.range)
            self.setTicks([ticks.labels])
