"""The cohort plot as a widget that pans, zooms and tells what was clicked."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from cnvviewer.core.model.edits import Region
from cnvviewer.gui.cohort.drawing import axis_shift, draw_scene
from cnvviewer.gui.cohort.scene import Scene
from cnvviewer.gui.state.view import View
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks.canvas import Canvas
from cnvviewer.gui.tracks.track import CLICK


class CohortPlot(QWidget):
    sample_clicked = Signal(str, object)
    hovered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.canvas: Canvas | None = None
        self.view, self.rows = View(), range(1)
        self._image = QImage()
        self._press: tuple[QPointF, View, range] | None = None
        self._dragged = False
        self.setMinimumSize(480, 240)
        self.setMouseTracking(True)
        self.setAccessibleName("Frequencies and heat map")
        theme.changes.changed.connect(self.redraw)

    def show_scene(self, scene: Scene) -> None:
        if self.scene is None or self.scene.cohort.start is not scene.cohort.start:
            self.view, self.rows = View(), range(len(scene.cohort.samples))
        self.scene = scene
        self.move_to(self.view)

    def show_region(self, region: Region) -> None:
        margin = (region.end - region.start) / 4
        self.move_to(View(region.chromosome, region.start - margin, region.end + margin))

    def show_all(self) -> None:
        self.move_to(View(), range(len(self.scene.cohort.samples)) if self.scene else None)

    def move_to(self, view: View, rows: range | None = None) -> None:
        if self.scene is None:
            return
        samples, rows = len(self.scene.cohort.samples), rows or self.rows
        count = min(len(rows), samples)
        first = min(max(rows.start, 0), samples - count)
        self.view, self.rows = self.scene.axis.fit(view), range(first, first + count)
        self.redraw()

    def redraw(self) -> None:
        """Draw into an image: an exception inside paintEvent would crash Qt."""
        if self.scene is not None:
            scale = self.devicePixelRatioF()
            self._image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
            self._image.setDevicePixelRatio(scale)
            self.canvas = draw_scene(self._image, self.font(), self.scene, self.view, self.rows)
            self.update()

    def resizeEvent(self, event: QEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._image)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Show `factor` times as many bases."""
        view = self.view
        about = view.left + view.span / 2 if about is None else about
        self._move_by((about - view.left) * (1 - factor), view.span * factor, self.rows)

    def zoom_rows(self, factor: float, about: float | None = None) -> None:
        rows = self.rows
        about = rows.start + len(rows) / 2 if about is None else about
        count = max(int(np.ceil(len(rows) * factor)), 4)
        first = round(about - (about - rows.start) * count / len(rows))
        self.move_to(self.view, range(first, first + count))

    def pan(self, across: float, down: float = 0.0) -> None:
        """By shares of what is in view."""
        first = self.rows.start + round(down * max(len(self.rows), 5))
        self._move_by(across * self.view.span, self.view.span, range(first, first + len(self.rows)))

    def _move_by(self, bases: float, span: float, rows: range) -> None:
        if self.scene:
            left = axis_shift(self.scene, self.view) + self.view.left + bases
            self.move_to(View(None, left, left + span), rows)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.canvas is None:
            return
        turn, point = event.angleDelta(), event.position()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_rows(1.35 ** (-turn.y() / 120), self._row_at(self.canvas, point))
        elif abs(turn.x()) > abs(turn.y()):
            self.pan(-turn.x() / 1200)
        else:
            self.zoom(1.35 ** (-turn.y() / 120), self.canvas.base_at(point.x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._dragged = (event.position(), self.view, self.rows), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.canvas is None or self.scene is None:
            return
        if self._press is None:
            self.hovered.emit(self._describe(self.canvas, self.scene, event.position()))
            return
        start, view, rows = self._press
        moved, rect = start - event.position(), self.canvas.rect
        self._dragged |= moved.manhattanLength() >= CLICK
        if self._dragged:
            left = axis_shift(self.scene, view) + view.left + moved.x() * view.span / rect.width()
            first = rows.start + round(moved.y() * len(rows) / rect.height())
            self.move_to(View(None, left, left + view.span), range(first, first + len(rows)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._press = self._press is not None and not self._dragged, None
        if not (clicked and self.canvas and self.scene):
            return
        cohort = self.scene.cohort
        chromosome, _ = self.canvas.locus_at(event.position().x())
        sample, segment = self._under(self.canvas, self.scene, event.position())
        if sample is None:
            self.move_to(View(chromosome) if self.view.chromosome is None else self.view)
        elif segment is not None and cohort.call[segment]:
            region = cohort.region(cohort.start[segment], cohort.end[segment])
            self.sample_clicked.emit(cohort.samples[sample], region)
        else:
            view = self.view if self.view.chromosome else self.scene.axis.fit(View(chromosome))
            region = Region(chromosome, int(view.left), int(view.right))
            self.sample_clicked.emit(cohort.samples[sample], region)

    def _row_at(self, canvas: Canvas, point: QPointF) -> float:
        return float(
            np.interp(point.y(), (canvas.top, canvas.bottom), (self.rows.start, self.rows.stop))
        )

    def _under(self, canvas: Canvas, scene: Scene, point: QPointF) -> tuple[int | None, int | None]:
        """The sample at a point, and its strongest segment within a point to either side."""
        if not canvas.top <= point.y() < canvas.bottom:
            return None, None
        cohort, shift = scene.cohort, axis_shift(scene, self.view)
        sample = int(scene.order.samples[int(self._row_at(canvas, point))])
        low, high = (shift + canvas.base_at(point.x() + side) for side in (-1, 1))
        own = np.arange(*cohort.offsets[sample : sample + 2])
        near = own[(cohort.end[own] > low) & (cohort.start[own] < high)]
        return sample, int(near[np.argmax(np.abs(cohort.value[near]))]) if len(near) else None

    def _describe(self, canvas: Canvas, scene: Scene, point: QPointF) -> str:
        if point.x() < canvas.left:
            point = QPointF(canvas.left, point.y())
        chromosome, base = canvas.locus_at(point.x())
        parts = [f"{chromosome}:{base + 1:,}"]
        sample, segment = self._under(canvas, scene, point)
        if sample is not None:
            parts += [scene.cohort.samples[sample], scene.order.label(sample)]
            parts.append(
                "" if segment is None else f"log2 ratio {scene.cohort.value[segment]:+.2f}"
            )
            return "    ".join(filter(None, parts))
        place, _ = scene.cohort.span(Region(chromosome, base, base))
        piece = scene.pieces.start.searchsorted(place, "right") - 1
        for panel in scene.panels if piece >= 0 and place < scene.pieces.end[piece] else ():
            gain, loss = (shares[piece] for shares in panel.shares.values())
            parts.append(f"{panel.title}: gain {gain:.0%}, loss {loss:.0%}")
        return "    ".join(parts)
