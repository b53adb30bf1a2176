"""The whole genome in small, above the view of one chromosome."""

from collections.abc import Hashable, Iterable

from cnvviewer.gui.drawing.canvas import CachedLayer, Canvas, ProbeLayer
from cnvviewer.gui.drawing.segments import SegmentLayers
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import LocatorTrack


class OverviewTrack(LocatorTrack):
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
        self._probes, self._segments = ProbeLayer(), CachedLayer()

    def view(self) -> View:
        assert self.navigator.axis
        return View(None, 0, float(self.navigator.axis.lengths.sum()))

    def draw(self, canvas: Canvas) -> None:
        view, sample = self.navigator.view, self.state.sample
        assert view.chromosome and sample
        canvas.top, canvas.bottom, canvas.y_range = 17, canvas.height - 2, sample.y_range
        canvas.stripes()
        self._draw_names(canvas, view.chromosome)
        plotted = self.state.plotted(sample.profile)
        self._probes.draw(canvas, plotted, plotted.log2ratio, dot=0.55)
        self._segments.draw(canvas, self.state.result, self._draw_segments)
        canvas.outline(*canvas.x_of(view.chromosome, (view.left, view.right)))

    def _draw_names(self, canvas: Canvas, current: str) -> None:
        """An axis has one colour, so the name of the chromosome in view is drawn by itself."""
        middles, names = canvas.chromosome_labels(self.navigator.chromosome)
        current = current.removeprefix("chr")
        canvas.position_labels(9, middles, ["" if name == current else name for name in names])
        if current in names:
            x = float(canvas.x(middles[names.index(current)]))
            canvas.text(x, 9, current, canvas.colours.accent, anchor=0.5)

    def _draw_segments(self, canvas: Canvas) -> None:
        if result := self.state.result:
            SegmentLayers(canvas, result).means(thickness=2)
        bottom = canvas.height - 1
        canvas.boxes((canvas.left, canvas.right), (bottom, bottom + 1), canvas.colours.line)

    def describe(self, pointer: Pointer) -> str:
        return f"Click to open {pointer.chromosome}"

    def click(self, pointer: Pointer) -> None:
        self.navigator.show(View(pointer.chromosome))
