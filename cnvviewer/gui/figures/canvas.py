"""The window's canvas on any painter, so that figures are drawn by the window's own code."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.state.view import Axis, View
from cnvviewer.gui.toolkit.palette import Palette

WIDTH = 900
PIXELS_PER_POINT = 2.5  # 317 dots an inch at the 180 mm of a two-column figure
_GUTTER, _MARGIN = 58, 14


class FigureCanvas(Canvas):
    """Boxes and text stay vectors. Only the probes are an image, which keeps a figure small."""

    def __init__(
        self, painter: QPainter, height: float, axis: Axis, view: View, colours: Palette
    ) -> None:
        self.painter, self.axis, self.view, self.colours = painter, axis, view, colours
        self.scale, self.height = PIXELS_PER_POINT, height
        self.left, self.right = _GUTTER, WIDTH - _MARGIN
        self.top, self.bottom, self.y_range = 0.0, height, (0.0, 1.0)

    def boxes(
        self,
        x: tuple[ArrayLike, ArrayLike],
        y: tuple[ArrayLike, ArrayLike],
        colour: str,
        opacity: float = 1.0,
        least: float = 1.0,
    ) -> None:
        left, right, top, bottom = map(np.ravel, np.broadcast_arrays(*x, *y))
        shown = (right >= self.left) & (left <= self.right)
        left, right = np.maximum(left, self.left), np.minimum(right, self.right)
        width, height = np.maximum(right - left, least), np.maximum(np.abs(bottom - top), least)
        boxes = np.column_stack(
            ((left + right - width) / 2, (top + bottom - height) / 2, width, height)
        )
        # Boxes that the eye cannot tell apart are drawn once.
        boxes = np.unique(np.round(boxes[shown] * 4) / 4, axis=0)
        fill = QColor(colour)
        fill.setAlphaF(opacity)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(fill)
        self.painter.drawRects([QRectF(*box) for box in boxes.tolist()])
        # Qt's PDF would go on applying the brush's opacity to images.
        self.painter.setBrush(QColor(colour))
