"""The genes in view."""

from collections.abc import Hashable, Iterable

from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.drawing.genes import paint_genes
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import feature_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track


class GeneTrack(Track):
    title, least_height = "Genes", 56

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        axis, chromosome = state.navigator.axis, state.navigator.view.chromosome
        return [None] if axis and axis.genome and chromosome else []

    def draw(self, canvas: Canvas) -> None:
        view, genome = canvas.view, canvas.axis.genome
        assert genome and view.chromosome
        canvas.top, canvas.bottom = 2, canvas.height - 2
        canvas.text(canvas.left - 6, 11, "Genes", anchor=1)
        paint_genes(
            canvas.painter,
            canvas.rect,
            genome,
            view.chromosome,
            (view.left, view.right),
            canvas.colours,
        )

    def describe(self, pointer: Pointer) -> str:
        axis = self.navigator.axis
        genome = axis.genome if axis else None
        return feature_text(pointer, genome.genes, about=genome.curation.about) if genome else ""
