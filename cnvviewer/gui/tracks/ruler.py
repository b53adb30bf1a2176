"""Positions along a chromosome, or the names of the chromosomes."""

from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.drawing.ruler import draw_positions
from cnvviewer.gui.state.view import View
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track


class RulerTrack(Track):
    least_height = 22

    def draw(self, canvas: Canvas) -> None:
        canvas.boxes((canvas.left, canvas.right), (0, 1), canvas.colours.line)
        if canvas.view.chromosome is None:
            canvas.position_labels(12, *canvas.chromosome_labels())
        else:
            draw_positions(canvas)
        if self.navigator.marker:
            x = canvas.x_of(*self.navigator.marker)
            canvas.boxes((x, x), (0, 6), canvas.colours.accent, least=3)

    def describe(self, pointer: Pointer) -> str:
        name, base = pointer.locus
        return f"{name}:{base + 1:,}" if self.view().chromosome else f"Click to open {name}"

    def click(self, pointer: Pointer) -> None:
        if self.view().chromosome:
            super().click(pointer)
        else:
            self.navigator.show(View(pointer.chromosome))
