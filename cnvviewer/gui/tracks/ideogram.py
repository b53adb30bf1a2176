"""The banded chromosome, with a frame around the part in view."""

from collections.abc import Hashable, Iterable

from cnvviewer.gui.drawing.annotation import paint_ideogram
from cnvviewer.gui.drawing.canvas import CachedLayer, Canvas
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import feature_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import LocatorTrack


class IdeogramTrack(LocatorTrack):
    title, least_height = "Ideogram", 28

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        axis, chromosome = state.navigator.axis, state.navigator.view.chromosome
        banded = axis and axis.genome and chromosome and len(axis.genome.bands.on(chromosome).start)
        return [None] if banded else []

    def view(self) -> View:
        assert self.navigator.axis
        return self.navigator.axis.fit(View(self.navigator.view.chromosome))

    def setup(self) -> None:
        self._bands = CachedLayer()

    def draw(self, canvas: Canvas) -> None:
        view = self.navigator.view
        canvas.top, canvas.bottom = 5, canvas.height - 1
        self._bands.draw(canvas, None, self._draw_bands)
        if view != canvas.view:
            canvas.outline(*canvas.x((view.left, view.right)))

    def _draw_bands(self, canvas: Canvas) -> None:
        name, genome = canvas.view.chromosome, canvas.axis.genome
        assert genome and name
        rect, bases = canvas.rect.adjusted(0, 3, 0, -3), (0, canvas.view.right)
        paint_ideogram(canvas.painter, rect, genome, name, bases, canvas.colours)
        canvas.text(
            canvas.left - 7, rect.center().y(), name.removeprefix("chr"), canvas.colours.text, 1
        )

    def describe(self, pointer: Pointer) -> str:
        axis = self.navigator.axis
        return feature_text(pointer, axis.genome.bands) if axis and axis.genome else ""

    def click(self, pointer: Pointer) -> None:
        view = self.navigator.view
        self.navigator.pan(pointer.x - (view.left + view.right) / 2)
