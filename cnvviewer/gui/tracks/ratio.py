"""The main track: probes and segments of the current sample, and of those stacked under it."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.editing import move_break
from cnvviewer.core.results.ploidy import Mixture
from cnvviewer.core.results.result import Result
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.canvas import Canvas, ProbeLayer
from cnvviewer.gui.tracks.hover import probe_text, segment_text
from cnvviewer.gui.tracks.overlays import draw_comparisons, draw_copy_levels, draw_legend
from cnvviewer.gui.tracks.segments import SegmentLayers
from cnvviewer.gui.tracks.track import Track

_HEADER = 22
_GRIP = 5  # points each side of a break within which it can be dragged


class StackedTrack(Track):
    """The subject is the profile of a sample that is ticked in the list."""

    least_height, stretch, shows_result = 100, 3, True
    subject: Profile

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return [sample.profile for sample in state.stacked if sample is not state.sample]

    def setup(self) -> None:
        self._probes = ProbeLayer()

    def result(self) -> Result | None:
        return self.state.results.get(self.subject)

    def draw(self, canvas: Canvas) -> None:
        sample, result = self.state.document.find(self.subject), self.result()
        current = self.state.sample
        if sample is None or current is None:
            return
        canvas.top, canvas.bottom = _HEADER, canvas.height - 2
        canvas.y_range = self.navigator.y_range(current)
        canvas.stripes()
        self.draw_behind(canvas)
        canvas.value_axis()
        self._probes.draw(canvas, sample.profile, sample.profile.log2ratio)
        if result is not None:
            layers = SegmentLayers(canvas, result)
            layers.merged_breaks()
            layers.draw()
            layers.labels()
            # A preview holds one chromosome, but the levels rest on the whole genome's average.
            if whole := self.state.results.get(self.subject):
                draw_copy_levels(canvas, Mixture.of(replace(whole, settings=result.settings)))
            draw_comparisons(canvas, result, stacked=sample is not current)
        name = canvas.fitted(sample.profile.name, 260)
        canvas.text(canvas.left, _HEADER / 2, name, canvas.colours.text)
        what = "log2 ratio" + ", joint breaks" * bool(result and result.group)
        canvas.text(canvas.left + canvas.width_of(name) + 8, _HEADER / 2, what)
        self.draw_in_front(canvas, canvas.left + canvas.width_of(f"{name} {what}") + 16)

    def draw_behind(self, canvas: Canvas) -> None:
        pass

    def draw_in_front(self, canvas: Canvas, title_end: float) -> None:
        pass

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        profile, result = self.subject, self.result()
        probe = probe_text(canvas, point, profile, profile.log2ratio, "log2 ratio")
        segment = segment_text(result, *canvas.locus_at(point.x())) if result else ""
        return "\n".join(filter(None, (probe, segment)))


class RatioTrack(StackedTrack):
    """The current sample. The ends of its selected segment can be dragged."""

    least_height, stretch = 130, 5

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return [state.profile]

    def setup(self) -> None:
        super().setup()
        self._grabbed: tuple[Result, int] | None = None
        self._ghost: float | None = None

    def result(self) -> Result | None:
        return self.state.drawn

    def draw_behind(self, canvas: Canvas) -> None:
        tall, marked = (canvas.top, canvas.bottom), self.navigator.marked
        if marked:
            left, right = canvas.x_of(marked.chromosome, (marked.start, marked.end))
            canvas.boxes((left, right), tall, canvas.colours.warning, 0.18)
        if selection := self._selection(canvas):
            left, right = selection[2]
            if left > canvas.left or right < canvas.right:
                canvas.boxes((left, right), tall, canvas.colours.accent, 0.08, least=3)
        if self.navigator.landmark:
            gene, _ = self.navigator.landmark
            left, right = canvas.x_of(gene.chromosome, (gene.start, gene.end))
            canvas.boxes((left, right), tall, canvas.colours.gene, 0.2, least=2)

    def draw_in_front(self, canvas: Canvas, title_end: float) -> None:
        tall = canvas.top, canvas.bottom
        if selection := self._selection(canvas):
            x = np.array(selection[2])
            canvas.boxes((x, x), tall, canvas.colours.accent, 0.55)
        if self.navigator.landmark:
            gene, name = self.navigator.landmark
            middle = float(canvas.x_of(gene.chromosome, (gene.start + gene.end) / 2))
            half, y = canvas.width_of(name) / 2 + 4, canvas.bottom - 7
            if canvas.left + half <= middle <= canvas.right - half:
                canvas.boxes((middle - half, middle + half), (y - 7, y + 7), canvas.colours.gene)
                canvas.text(middle, y, name, canvas.colours.surface, anchor=0.5)
        if self._ghost is not None:
            canvas.boxes((self._ghost, self._ghost), tall, canvas.colours.edit, least=2)
        if result := self.result():
            draw_legend(canvas, result, title_end)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._grabbed = self._break_at(event.position().x()) if plain else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        grip = self._grabbed or self._break_at(event.position().x())
        self.setCursor(Qt.CursorShape.SplitHCursor if grip else Qt.CursorShape.ArrowCursor)

    def drag(self, canvas: Canvas, start: QPointF, last_x: float, event: QMouseEvent) -> None:
        if self._grabbed is None:
            super().drag(canvas, start, last_x, event)
        else:
            self._ghost = event.position().x()
            self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        grabbed, ghost, self._grabbed, self._ghost = self._grabbed, self._ghost, None, None
        if grabbed is None or ghost is None or self.canvas is None:
            return
        position = self.canvas.locus_at(ghost)[1]
        self.state.edit("Move Break", lambda _: move_break(*grabbed, position))
        self.redraw()

    def _selection(self, canvas: Canvas) -> tuple[Result, int, tuple[float, float]] | None:
        result = self.result()
        row = self.navigator.row_at(result, self.navigator.marker)
        if result is None or row is None:
            return None
        segments = result.segments
        chromosome = result.profile.chromosomes[segments.chromosome[row]]
        left, right = canvas.x_of(chromosome, (segments.start[row], segments.end[row]))
        return result, row, (left, right)

    def _break_at(self, x: float) -> tuple[Result, int] | None:
        """The segment whose starting break is within reach of x."""
        canvas = self.canvas
        selection = self._selection(canvas) if canvas and canvas.view.chromosome else None
        if selection is None or not self.state.settled:
            return None
        result, row, ends = selection
        chromosome = result.segments.chromosome
        for after, end in sorted(enumerate(ends, row), key=lambda pair: abs(pair[1] - x)):
            inner = 0 < after < len(chromosome) and chromosome[after - 1] == chromosome[after]
            if inner and abs(end - x) <= _GRIP:
                return result, after
        return None
