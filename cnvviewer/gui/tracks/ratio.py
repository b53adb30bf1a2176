"""The main track: probes and segments of the current sample, and of those stacked under it."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
from pyqtgraph.GraphicsScene.mouseEvents import MouseDragEvent
from PySide6.QtCore import Qt

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.editing import move_break
from cnvviewer.core.results.result import Result
from cnvviewer.gui.drawing.canvas import Canvas, ProbeLayer
from cnvviewer.gui.drawing.legend import draw_legend
from cnvviewer.gui.drawing.overlays import draw_comparisons, draw_copy_levels
from cnvviewer.gui.drawing.segments import SegmentLayers
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import probe_text, segment_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track

_HEADER = 22
_GRIP = 5  # points each side of a break within which it can be dragged


class StackedTrack(Track):
    """The subject is the profile of a sample that is ticked in the list."""

    least_height, stretch, shows_result = 76, 5, True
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
        plotted = self.state.plotted(sample.profile)
        self._probes.draw(canvas, plotted, plotted.log2ratio)
        if result is not None:
            layers = SegmentLayers(canvas, result)
            layers.merged_breaks()
            layers.draw()
            layers.labels()
            # A preview holds one chromosome, but the levels rest on the whole genome's average.
            whole = self.state.results.get(self.subject)
            if whole and (result.settings.purity or result.settings.ploidy):
                is_preview = whole is not result
                shown = replace(whole, settings=result.settings) if is_preview else whole
                draw_copy_levels(canvas, shown.copy_model)
            draw_comparisons(canvas, result, stacked=sample is not current)
        name = canvas.fitted(sample.profile.name, 260)
        canvas.text(canvas.left, _HEADER / 2, name, canvas.colours.text)
        roles = {name: role for role, name in current.case.parents.named.items()}
        role = roles.get(sample.profile.name, name)
        what = "log2 ratio" if role == name else f"({role})  log2 ratio"
        if result and result.context.panel:
            what += " after the panel" if plotted.uncorrected else " BEFORE the panel"
        what += ", joint breaks" if result and result.group else ""
        canvas.text(canvas.left + canvas.width_of(name) + 8, _HEADER / 2, what)
        self.draw_in_front(canvas, canvas.left + canvas.width_of(f"{name} {what}") + 16)

    def draw_behind(self, canvas: Canvas) -> None:
        pass

    def draw_in_front(self, canvas: Canvas, title_end: float) -> None:
        pass

    def describe(self, pointer: Pointer) -> str:
        profile, result = self.state.plotted(self.subject), self.result()
        probe = probe_text(pointer, profile, profile.log2ratio, "log2 ratio")
        segment = segment_text(result, *pointer.locus) if result else ""
        return "\n".join(filter(None, (probe, segment)))


class RatioTrack(StackedTrack):
    """The current sample. The ends of its selected segment can be dragged."""

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return [state.profile]

    def setup(self) -> None:
        super().setup()
        self._grabbed: tuple[Result, int] | None = None
        self._dragged_to: Pointer | None = None

    def result(self) -> Result | None:
        return self.state.drawn

    def draw_behind(self, canvas: Canvas) -> None:
        tall, marked = (canvas.top, canvas.bottom), self.navigator.marked
        if marked:
            left, right = canvas.x_of(marked.chromosome, (marked.start, marked.end))
            canvas.boxes((left, right), tall, canvas.colours.warning, 0.18)
        if (ends := self._selection(canvas)) is not None:
            left, right = ends
            if left > canvas.left or right < canvas.right:
                canvas.boxes((left, right), tall, canvas.colours.accent, 0.08, least=3)
        if self.navigator.named_gene:
            gene, _ = self.navigator.named_gene
            left, right = canvas.x_of(gene.chromosome, (gene.start, gene.end))
            canvas.boxes((left, right), tall, canvas.colours.gene, 0.2, least=2)

    def draw_in_front(self, canvas: Canvas, title_end: float) -> None:
        tall = canvas.top, canvas.bottom
        if (ends := self._selection(canvas)) is not None:
            canvas.boxes((ends, ends), tall, canvas.colours.accent, 0.55)
        if self.navigator.named_gene:
            gene, name = self.navigator.named_gene
            middle = float(canvas.x_of(gene.chromosome, (gene.start + gene.end) / 2))
            half, y = canvas.width_of(name) / 2 + 4, canvas.bottom - 7
            if canvas.left + half <= middle <= canvas.right - half:
                canvas.boxes((middle - half, middle + half), (y - 7, y + 7), canvas.colours.gene)
                canvas.text(middle, y, name, canvas.colours.surface, anchor=0.5)
        if self._dragged_to:
            x = canvas.x(self._dragged_to.x)
            canvas.boxes((x, x), tall, canvas.colours.edit, least=2)
        if result := self.result():
            draw_legend(canvas, result, title_end)

    def hover(self, pointer: Pointer) -> None:
        super().hover(pointer)
        shapes = Qt.CursorShape
        self.setCursor(shapes.SplitHCursor if self._break_at(pointer) else shapes.ArrowCursor)

    def drag(self, event: MouseDragEvent) -> None:
        if event.isStart():
            pressed = self.pointer(event.buttonDownScenePos())
            self._grabbed = None if event.modifiers() else self._break_at(pressed)
        grabbed, pointer = self._grabbed, self.pointer(event.scenePos())
        if grabbed is None:
            super().drag(event)
            return
        event.accept()
        self._dragged_to = pointer
        if event.isFinish():
            self._grabbed = self._dragged_to = None
            self.state.edit("Move Break", lambda _: move_break(*grabbed, pointer.base))
        self.redraw()

    def _selection(self, canvas: Canvas) -> Floats | None:
        """The left and right x of the selected segment."""
        result = self.result()
        row = self.navigator.row_at(result, self.navigator.marker)
        if result is None or row is None:
            return None
        segments = result.segments
        chromosome = result.profile.chromosomes[segments.chromosome[row]]
        return canvas.x_of(chromosome, (segments.start[row], segments.end[row]))

    def _break_at(self, pointer: Pointer) -> tuple[Result, int] | None:
        """If an end of the selected segment is within reach, the segment that starts there."""
        result = self.result()
        row = self.navigator.row_at(result, self.navigator.marker)
        if result is None or row is None or not self.state.settled:
            return None
        segments, chromosome = result.segments, result.segments.chromosome
        if chromosome[row] != self.navigator.chromosome:
            return None
        distances = np.abs(np.array([segments.start[row], segments.end[row]]) - pointer.x)
        for after, distance in sorted(enumerate(distances, row), key=lambda pair: pair[1]):
            inner = 0 < after < len(chromosome) and chromosome[after - 1] == chromosome[after]
            if inner and distance <= _GRIP * pointer.bases_per_point:
                return result, after
        return None
