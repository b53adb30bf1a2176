"""The whole genome in small, above the view of one chromosome."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.canvas import Backdrop, Canvas, ProbeLayer
from cnvviewer.gui.tracks.segments import SegmentLayers
from cnvviewer.gui.tracks.track import Track


class OverviewTrack(Track):
    title, least_height, shows_result = "Genome Overview", 56, True

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        navigator = state.navigator
        return (
            [None]
            if navigator.view.chromosome and navigator.axis and len(navigator.axis.names) > 1
            else []
        )

    def setup(self) -> None:
        self._probes, self._backdrop = ProbeLayer(), Backdrop()

    def view(self) -> View:
        assert self.navigator.axis
        return View(None, 0, float(self.navigator.axis.lengths.sum()))

    def draw(self, canvas: Canvas) -> None:
        view = self.navigator.view
        assert view.chromosome
        canvas.top, canvas.bottom = 17, canvas.height - 2
        self._backdrop.draw(canvas, (self.state.result, view.chromosome), self._draw_genome)
        canvas.outline(*canvas.x_of(view.chromosome, (view.left, view.right)))

    def _draw_genome(self, canvas: Canvas) -> None:
        sample, result = self.state.sample, self.state.result
        assert sample
        canvas.y_range = sample.y_range
        canvas.stripes()
        self._probes.draw(canvas, sample.profile, sample.profile.log2ratio, dot=0.55)
        if result is not None:
            SegmentLayers(canvas, result).means(thickness=2)
        canvas.chromosome_names(9, self.navigator.chromosome)
        bottom = canvas.height - 1
        canvas.boxes((canvas.left, canvas.right), (bottom, bottom + 1), canvas.colours.line)

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        return f"Click to open {canvas.locus_at(point.x())[0]}"

    def click(self, canvas: Canvas, point: QPointF) -> None:
        self.navigator.show(View(canvas.locus_at(point.x())[0]))

    def drag(self, canvas: Canvas, start: QPointF, last_x: float, event: QMouseEvent) -> None:
        self.click(canvas, event.position())
