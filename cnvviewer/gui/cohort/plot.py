"""The cohort plot as a widget that pans, zooms and tells what was clicked."""

import math
from functools import partial

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseClickEvent
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from cnvviewer.core.model.edits import Region
from cnvviewer.gui.cohort.drawing import axis_shift, draw_scene
from cnvviewer.gui.cohort.scene import Scene
from cnvviewer.gui.state.view import View
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks.plot import GenomePlot, Pointer

_FEWEST_ROWS = 4


class CohortPlot(GenomePlot):
    """The y of the box counts the rows of the heat map, from the top."""

    sample_clicked = Signal(str, object)
    hovered = Signal(str)

    def __init__(self) -> None:
        self.shown: Scene | None = None
        super().__init__(drags_y=True)
        self.view, self.rows = View(), range(1)
        self._row_fraction = 0.0  # rows are shown whole, so the rest of a move is carried over
        self.setMinimumSize(480, 240)
        self.setAccessibleName("Frequencies and heat map")
        self.box.hovered.connect(self._hovered)
        self.box.clicked.connect(self._clicked)
        theme.changes.changed.connect(self.redraw)

    def show_scene(self, scene: Scene) -> None:
        if self.shown is None or self.shown.cohort.start is not scene.cohort.start:
            self.view, self.rows = View(), range(len(scene.cohort.samples))
        self.shown = scene
        self.move_to(self.view)

    def show_region(self, region: Region) -> None:
        margin = (region.end - region.start) / 4
        self.move_to(View(region.chromosome, region.start - margin, region.end + margin))

    def show_all(self) -> None:
        self.move_to(View(), range(len(self.shown.cohort.samples)) if self.shown else None)

    def move_to(self, view: View, rows: range | None = None) -> None:
        if self.shown is None:
            return
        samples, rows = len(self.shown.cohort.samples), rows or self.rows
        count = min(len(rows), samples)
        first = min(max(rows.start, 0), samples - count)
        self.view, self.rows = self.shown.axis.fit(view), range(first, first + count)
        self.redraw()

    def redraw(self) -> None:
        if self.shown is not None:
            self.draw_plot(self.shown.axis, self.view, partial(draw_scene, self.shown, self.rows))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.redraw()

    def zoom(self, factor: float) -> None:
        """Show `factor` times as many bases."""
        self.box.zoom(x=factor)

    def zoom_rows(self, factor: float) -> None:
        self.box.zoom(y=factor)

    def pan(self, across: float, down: float = 0.0) -> None:
        """By shares of what is in view."""
        if self.shown:
            self.box.pan(across * self.view.span, round(down * max(len(self.rows), 5)))

    def moved(self, view: View, y_range: tuple[float, float]) -> None:
        """Unlike a track, this plot moves on past the end of a chromosome into the next."""
        assert self.shown
        shift, (top, bottom) = axis_shift(self.shown, view), y_range
        count = max(math.ceil(bottom - top - 1e-6), _FEWEST_ROWS)
        first = (top + bottom - count) / 2 + self._row_fraction
        self._row_fraction = first - round(first)
        rows = range(round(first), round(first) + count)
        self.move_to(View(None, shift + view.left, shift + view.right), rows)

    def _hovered(self, event: HoverEvent) -> None:
        assert self.shown
        # Over a sample's name, describe the left end of its row.
        point = event.scenePos()
        point.setX(max(point.x(), self.box.x()))
        self.hovered.emit(self._describe(self.shown, self.pointer(point)))

    def _clicked(self, event: MouseClickEvent) -> None:
        assert self.shown
        cohort, pointer = self.shown.cohort, self.pointer(event.scenePos())
        chromosome, (sample, segment) = pointer.chromosome, self._under(self.shown, pointer)
        if sample is None:
            self.move_to(View(chromosome) if self.view.chromosome is None else self.view)
        elif segment is not None and cohort.call[segment]:
            region = cohort.region(cohort.start[segment], cohort.end[segment])
            self.sample_clicked.emit(cohort.samples[sample], region)
        else:
            view = self.view if self.view.chromosome else self.shown.axis.fit(View(chromosome))
            region = Region(chromosome, int(view.left), int(view.right))
            self.sample_clicked.emit(cohort.samples[sample], region)

    def _under(self, scene: Scene, pointer: Pointer) -> tuple[int | None, int | None]:
        """The sample at the pointer, and its strongest segment within a point to either side."""
        if math.floor(pointer.y) not in self.rows:
            return None, None
        cohort, x = scene.cohort, axis_shift(scene, self.view) + pointer.x
        sample = int(scene.order.samples[int(pointer.y)])
        low, high = x - pointer.bases_per_point, x + pointer.bases_per_point
        own = np.arange(*cohort.offsets[sample : sample + 2])
        near = own[(cohort.end[own] > low) & (cohort.start[own] < high)]
        return sample, int(near[np.argmax(np.abs(cohort.value[near]))]) if len(near) else None

    def _describe(self, scene: Scene, pointer: Pointer) -> str:
        chromosome, base = pointer.locus
        parts = [f"{chromosome}:{base + 1:,}"]
        sample, segment = self._under(scene, pointer)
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
