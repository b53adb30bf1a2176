"""A pyqtgraph plot along the genome: the base of every track and of the cohort's plot."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPixmap
from PySide6.QtWidgets import QGraphicsPixmapItem, QWidget

from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.state.view import Axis, View
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks.layers import LayeredCanvas, RasterItem, TickAxis, Ticks
from cnvviewer.gui.tracks.view_box import GenomeViewBox

_DRAG_DISTANCE = 4  # a press that moves fewer points than this is a click

# By default pyqtgraph drops mouse moves that come quickly, and with them the last of a hover.
pg.setConfigOption("mouseRateLimit", 0)


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is, in the data. `x` is in the bases of the view, as `View.left` is."""

    x: float
    y: float
    chromosome: str
    base: int
    bases_per_point: float
    y_per_point: float
    y_range: tuple[float, float]  # the lowest and highest y in view

    @property
    def locus(self) -> tuple[str, int]:
        return self.chromosome, self.base


class GenomePlot(pg.GraphicsView):
    """pyqtgraph pans, zooms and maps the mouse to the data; a subclass draws and responds.

    All drawing happens in `draw_plot`, never inside paint(), where an exception ends the process.
    """

    def __init__(self, parent: QWidget | None = None, drags_y: bool = False) -> None:
        super().__init__(parent, background=theme.current().surface)
        self.canvas: LayeredCanvas | None = None  # the last one drawn
        self.box, self.raster = GenomeViewBox(drags_y), RasterItem()
        self.axes: list[TickAxis] = []
        self._in_view: tuple[Axis, View] | None = None
        self._colours = theme.current()
        scene = self.scene()
        # Not from scene.addPixmap, whose items PySide frees twice after a mouse event.
        self._behind, self._in_front = QGraphicsPixmapItem(), QGraphicsPixmapItem()
        self.box.addItem(self.raster, ignoreBounds=True)
        # The axes lie at 0, under the box, so that the mouse reaches the box first.
        for item, depth in ((self._behind, -1), (self.box, 1), (self._in_front, 2)):
            scene.addItem(item)
            item.setZValue(depth)
        for layer in (self._behind, self._in_front):
            layer.setShapeMode(layer.ShapeMode.BoundingRectShape)  # a mask is slow to work out
        scene.setMoveDistance(_DRAG_DISTANCE)
        scene.minDragTime = math.inf  # a slow click is still a click
        # The box moves before the layers are drawn again; painting in between would misalign them.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # Focus, dropped files and the context menu belong to the widgets around the plot.
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.box.sigRangeChangedManually.connect(self._report_move)

    def moved(self, view: View, y_range: tuple[float, float]) -> None:
        """The user panned or zoomed to here, which may lie past the ends of the axis."""
        raise NotImplementedError

    def draw_plot(self, axis: Axis, view: View, draw: Callable[[Canvas], None]) -> None:
        """The canvas's `rect` and `y_range`, as `draw` leaves them, become those of the box."""
        scale = self.devicePixelRatioF()
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        canvas = LayeredCanvas(image, self.font(), axis, view)
        try:
            draw(canvas)
        finally:
            canvas.painter.end()
        self.canvas = canvas
        self._show_layers(canvas)
        self._show_ticks(canvas.ticks)
        self.viewport().update()

    def set_range(self, axis: Axis, view: View, y_range: tuple[float, float]) -> None:
        """`y_range` runs from the bottom to the top."""
        self._in_view = axis, view
        self.box.invertY(y_range[0] > y_range[1])
        if self.box.viewRange() != [[view.left, view.right], sorted(y_range)]:
            self.box.setRange(xRange=(view.left, view.right), yRange=y_range, padding=0)

    def pointer(self, point: QPointF) -> Pointer:
        """What lies at a point of the widget, once it has been drawn."""
        assert self._in_view
        (axis, view), box = self._in_view, self.box
        data, seen = box.mapSceneToView(point), box.viewRect()
        index, base = axis.locate(view, data.x())
        base = int(np.clip(base, 0, axis.lengths[index] - 1))
        per_point = seen.width() / box.width(), seen.height() / box.height()
        y_range = seen.top(), seen.bottom()
        return Pointer(data.x(), data.y(), axis.names[index], base, *per_point, y_range)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A context menu takes the release of its button, which pyqtgraph would then wait for."""
        if event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseDoubleClickEvent(event)
        else:
            self.mousePressEvent(event)

    def _report_move(self) -> None:
        if self._in_view:
            (left, right), (low, high) = self.box.viewRange()
            self.moved(replace(self._in_view[1], left=left, right=right), (low, high))

    def _show_layers(self, canvas: LayeredCanvas) -> None:
        if canvas.colours != self._colours:
            self._colours = canvas.colours
            self.setBackground(canvas.colours.surface)
        self._behind.setPixmap(QPixmap.fromImage(canvas.behind))
        keep_alpha = Qt.ImageConversionFlag.NoOpaqueDetection
        self._in_front.setPixmap(QPixmap.fromImage(canvas.in_front, keep_alpha))
        view, (bottom, top) = canvas.view, canvas.y_range
        self.box.place(canvas.rect, QRectF(self.rect()))
        self.set_range(canvas.axis, view, canvas.y_range)
        self.box.updateMatrix()
        self.raster.show_image(canvas.raster_image, QRectF(view.left, top, view.span, bottom - top))

    def _show_ticks(self, wanted: list[Ticks]) -> None:
        if [axis.orientation for axis in self.axes] != [ticks.side for ticks in wanted]:
            for axis in self.axes:
                self.scene().removeItem(axis)
            self.axes = [TickAxis(ticks.side) for ticks in wanted]
            for axis in self.axes:
                self.scene().addItem(axis)
                axis.setZValue(0)
        for axis, ticks in zip(self.axes, wanted, strict=True):
            axis.show_ticks(ticks, self.font(), self._colours)
