"""The base of every track: a plot that shows the navigator's view and reports back to it."""

import math
from collections.abc import Hashable, Iterable

from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from cnvviewer.core.model.edits import Region
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import plain_tip
from cnvviewer.gui.tracks.plot import GenomePlot, Pointer


class Track(GenomePlot):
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
        self.setMinimumHeight(self.least_height)
        if not self.stretch:
            self.setMaximumHeight(self.least_height)
        self.setAccessibleName(self.title or type(self).__name__)
        self.box.hovered.connect(self._hovered)
        self.box.clicked.connect(self._clicked)
        self.box.dragged.connect(self.drag)
        self.setup()

    def setup(self) -> None:
        """Make what the track keeps between drawings."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def describe(self, pointer: Pointer) -> str:
        """What is under the pointer."""
        return ""

    def view(self) -> View:
        return self.navigator.view

    def hover(self, pointer: Pointer) -> None:
        self.state.said.emit(self.describe(pointer).replace("\n", "    "))

    def click(self, pointer: Pointer) -> None:
        self.navigator.select(pointer.locus)

    def double_click(self, pointer: Pointer) -> None:
        result = self.state.result
        row = self.navigator.row_at(result, pointer.locus)
        if self.view().chromosome is None:
            self.navigator.show(View(pointer.chromosome))
        elif result is not None and row is not None:
            self.navigator.show_segment(result, row)

    def drag(self, event: MouseDragEvent) -> None:
        """With Shift, mark a region. A drag that is not accepted here pans."""
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.accept()
            first, last = self.pointer(event.buttonDownScenePos()), self.pointer(event.scenePos())
            if first.chromosome == last.chromosome:
                start, end = sorted((first.base, last.base))
                self.navigator.select(None, Region(first.chromosome, start, end + 1))

    def redraw(self) -> None:
        if self.navigator.axis and not self.size().isEmpty():
            self.draw_plot(self.navigator.axis, self.view(), self.draw)

    def moved(self, view: View, y_range: tuple[float, float]) -> None:
        if self.canvas is None or self.navigator.axis is None:
            return
        bottom, top = self.canvas.y_range
        stretch = (top - bottom) / (y_range[1] - y_range[0])
        if math.isclose(stretch, 1):
            self.navigate(view)
        else:
            self.navigator.zoom_y(stretch)
        # The next event may come before the next drawing, and must start from the new view.
        self.set_range(self.navigator.axis, self.view(), self.canvas.y_range)

    def navigate(self, view: View) -> None:
        self.navigator.show(view)

    def sizeHint(self) -> QSize:
        """Not the size of the scene, which would make the tracks' heights depend on their past."""
        return QSize(0, 0)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.canvas:
            text = self.describe(self.pointer(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The right button selects what the context menu will act on."""
        if event.button() == Qt.MouseButton.RightButton and self.canvas:
            (name, base), marked = self.pointer(event.position()).locus, self.navigator.marked
            if not (marked and marked.chromosome == name and marked.start <= base < marked.end):
                self.navigator.select((name, base))
        super().mousePressEvent(event)

    def _hovered(self, event: HoverEvent) -> None:
        self.hover(self.pointer(event.scenePos()))

    def _clicked(self, event: MouseClickEvent) -> None:
        respond = self.double_click if event.double() else self.click
        respond(self.pointer(event.scenePos()))


class LocatorTrack(Track):
    """Shows more than the navigator's view, and where that view lies. A drag acts as clicks."""

    def drag(self, event: MouseDragEvent) -> None:
        event.accept()
        self.click(self.pointer(event.scenePos()))

    def navigate(self, view: View) -> None:
        """The wheel moves the navigator's view as much, in proportion, as it moved this track's."""
        own, navigator = self.view(), self.navigator
        if own == navigator.view:
            navigator.show(view)
        elif math.isclose(view.span, own.span):
            navigator.pan((view.left - own.left) / own.span * navigator.view.span)
        else:
            navigator.zoom(own.span / view.span)
