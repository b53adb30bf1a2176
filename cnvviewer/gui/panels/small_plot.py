"""The base of the small plots beside the sliders: themed, fixed in range, and clickable."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import label


class SmallPlot(pg.PlotWidget):
    def __init__(self, state: WindowState, height: int, caption: str, tip: str) -> None:
        super().__init__(background=None, enableMenu=False)
        self.state = state
        self.caption = label(caption, "caption")
        self.setFixedHeight(height)
        self.setToolTip(f"<p>{tip}</p>")
        self.setAcceptDrops(False)  # files dropped here are for the window
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setStyleSheet("background: transparent")
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self.plotItem.vb.disableAutoRange()
        font = self.font()
        font.setPixelSize(10)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setStyle(tickFont=font, tickLength=3, maxTickLevel=0)
        self.plotItem.getAxis("bottom").setHeight(18)
        theme.changes.changed.connect(self.restyle)

    def restyle(self) -> None:
        colours = theme.current()
        self.plotItem.vb.setBackgroundColor(colours.surface)
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setPen(colours.line)
            self.plotItem.getAxis(side).setTextPen(colours.muted)

    def choose(self, point: QPointF) -> None:
        """The user pressed or dragged at this point of the data."""
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.state.sample:
            self.state.hold()
            self.choose(
                self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint()))
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.state.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
