"""pyqtgraph's ViewBox, set up for a genome: bases across, and values or rows up."""

import math

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsSceneWheelEvent

_NOTCH = 120  # Qt's units in one notch of the wheel
_ZOOM_PER_NOTCH = 1.35
_PAN_PER_NOTCH = 0.1  # of the width in view


class GenomeViewBox(pg.ViewBox):
    """The wheel zooms along the genome, or with Ctrl along y. A drag pans.

    Events leave as signals, since pyqtgraph would swallow an exception in a direct call.
    """

    hovered = Signal(object)
    clicked = Signal(object)
    dragged = Signal(object)  # before the box pans; accept the event to keep it from panning

    def __init__(self, drags_y: bool) -> None:
        self._surround = QRectF()
        super().__init__(enableMenu=False, defaultPadding=0)
        self._drag_axis = None if drags_y else 0
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemIsFocusable, False)
        # pyqtgraph scales by 1.02 ** (delta * wheelScaleFactor).
        self.state["wheelScaleFactor"] = -math.log(_ZOOM_PER_NOTCH, 1.02) / _NOTCH

    def place(self, plot: QRectF, widget: QRectF) -> None:
        """The data fill `plot`, but the mouse also works on the labels and margins around it."""
        surround = widget.translated(-plot.topLeft())
        if plot != self.geometry() or surround != self._surround:
            self.prepareGeometryChange()
            self._surround = surround
            self.setGeometry(plot)
            self.geometryChanged.emit()  # drops the shape that pyqtgraph has cached

    def boundingRect(self) -> QRectF:
        return self._surround

    def wheelEvent(self, event: QGraphicsSceneWheelEvent, axis: int | None = None) -> None:
        self.updateMatrix()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event, axis=1)
        elif event.orientation() == Qt.Orientation.Horizontal:
            self.pan(-_PAN_PER_NOTCH * event.delta() / _NOTCH * self.viewRect().width())
        else:
            super().wheelEvent(event, axis=0)

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        self.updateMatrix()
        self.dragged.emit(event)
        if not event.isAccepted():
            super().mouseDragEvent(event, self._drag_axis)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        event.accept()
        self.clicked.emit(event)

    def hoverEvent(self, event: HoverEvent) -> None:
        if not event.isExit() and not event.buttons():
            self.hovered.emit(event)

    def pan(self, x: float, y: float | None = None) -> None:
        """Move by so many bases and units of y, and report it as the mouse would."""
        self.translateBy(x=x, y=y)
        self.sigRangeChangedManually.emit([True, y is not None])

    def zoom(self, x: float | None = None, y: float | None = None) -> None:
        """Multiply the width or height in view, and report it as the mouse would."""
        self.scaleBy(x=x, y=y)
        self.sigRangeChangedManually.emit([x is not None, y is not None])
