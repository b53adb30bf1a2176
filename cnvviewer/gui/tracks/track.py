"""The base of every track: it is drawn ahead of time, and pans, zooms and selects alike."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from cnvviewer.core.model.edits import Region
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import plain_tip
from cnvviewer.gui.tracks.canvas import Canvas

CLICK = 4  # a press that moves fewer points than this is a click


class Track(QWidget):
    """To add a kind of track, write `draw` in a subclass and list that in `stack.TRACKS`."""

    title = ""  # its entry under View ▸ Tracks; without one it is always shown
    least_height = 24
    stretch = 0  # its share of the spare height; 0 for a fixed height
    shows_result = False  # whether it is drawn again for each new segmentation

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        """There is one track of this kind for each subject: often one, or none."""
        return [None]

    def __init__(self, state: WindowState, subject: Hashable, parent: QWidget) -> None:
        super().__init__(parent)
        self.state, self.navigator, self.subject = state, state.navigator, subject
        self.canvas: Canvas | None = None
        self._image = QImage()
        self._press: QPointF | None = None
        self._last_x: float | None = None
        self.setMinimumHeight(self.least_height)
        if not self.stretch:
            self.setMaximumHeight(self.least_height)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(self.title or type(self).__name__)
        self.setup()

    def setup(self) -> None:
        """Make what the track keeps between drawings."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        """What is under the pointer."""
        return ""

    def view(self) -> View:
        return self.navigator.view

    def click(self, canvas: Canvas, point: QPointF) -> None:
        self.navigator.select(canvas.locus_at(point.x()))

    def drag(self, canvas: Canvas, start: QPointF, last_x: float, event: QMouseEvent) -> None:
        x = event.position().x()
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.navigator.pan(canvas.base_at(last_x) - canvas.base_at(x))
            return
        (chromosome, first), (reached, last) = canvas.locus_at(start.x()), canvas.locus_at(x)
        if reached == chromosome:
            self.navigator.select(None, Region(chromosome, min(first, last), max(first, last) + 1))

    def redraw(self) -> None:
        """Draw into an image: an exception inside paintEvent would crash Qt."""
        if self.navigator.axis is None or self.size().isEmpty():
            return
        scale = self.devicePixelRatioF()
        if self._image.size() != self.size() * scale:
            self._image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(scale)
        self.canvas = Canvas(self._image, self.font(), self.navigator.axis, self.view())
        try:
            self.draw(self.canvas)
        finally:
            self.canvas.painter.end()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._image.size() != self.size() * self.devicePixelRatioF():
                painter.fillRect(self.rect(), QColor(theme.current().surface))
            painter.drawImage(0, 0, self._image)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.canvas:
            text = self.describe(self.canvas, QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.canvas is None:
            return
        across, up = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.navigator.zoom_y(1.2**up)
        elif abs(across) > abs(up):
            self.navigator.pan(-across * self.navigator.view.span / 10)
        else:
            aligned = self.canvas.view == self.navigator.view
            about = self.canvas.base_at(event.position().x()) if aligned else None
            self.navigator.zoom(1.35**up, about)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        self._last_x = None
        if event.button() == Qt.MouseButton.RightButton and self.canvas:
            locus, marked = self.canvas.locus_at(event.position().x()), self.navigator.marked
            if not (
                marked and marked.chromosome == locus[0] and marked.start <= locus[1] < marked.end
            ):
                self.navigator.select(locus)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.canvas is None:
            return
        point = event.position()
        if self._press is None:
            self.state.said.emit(self.describe(self.canvas, point).replace("\n", "    "))
        elif self._last_x is not None or (point - self._press).manhattanLength() >= CLICK:
            last_x = self._press.x() if self._last_x is None else self._last_x
            self._last_x = point.x()
            self.drag(self.canvas, self._press, last_x, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._press = self._press is not None and self._last_x is None, None
        if clicked and self.canvas:
            self.click(self.canvas, event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.canvas is None or event.button() != Qt.MouseButton.LeftButton:
            return
        locus, result = self.canvas.locus_at(event.position().x()), self.state.result
        row = self.navigator.row_at(result, locus)
        if self.canvas.view.chromosome is None:
            self.navigator.show(View(locus[0]))
        elif result is not None and row is not None:
            self.navigator.show_segment(result, row)
