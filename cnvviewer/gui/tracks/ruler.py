"""Positions along a chromosome, or the names of the chromosomes."""

import math

from PySide6.QtCore import QPointF

from cnvviewer.gui.state.view import View, round_steps
from cnvviewer.gui.tracks.canvas import MARGIN, Canvas
from cnvviewer.gui.tracks.track import Track


def draw_positions(canvas: Canvas) -> None:
    view = canvas.view
    ticks = round_steps(view.left, view.right, max(canvas.rect.width() / 90, 5))
    step = ticks[1] - ticks[0] if len(ticks) > 1 else view.span
    unit, name = (1e6, " Mb") if step >= 1e4 else (1e3, " kb") if step >= 1e3 else (1, "")
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    places = canvas.x(ticks)
    canvas.boxes((places, places), (0, 4), canvas.colours.muted)
    for tick, x in zip(ticks, places, strict=True):
        text = f"{tick / unit:,.{decimals}f}{name}" if tick else "0"
        if x + canvas.width_of(text) / 2 <= canvas.right + MARGIN:
            canvas.text(x, 13, text, anchor=0.5)


class RulerTrack(Track):
    least_height = 22

    def draw(self, canvas: Canvas) -> None:
        canvas.boxes((canvas.left, canvas.right), (0, 1), canvas.colours.line)
        if canvas.view.chromosome is None:
            canvas.chromosome_names(12)
        else:
            draw_positions(canvas)
        if self.navigator.marker:
            x = canvas.x_of(*self.navigator.marker)
            canvas.boxes((x, x), (0, 6), canvas.colours.accent, least=3)

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        name, base = canvas.locus_at(point.x())
        return f"{name}:{base + 1:,}" if canvas.view.chromosome else f"Click to open {name}"

    def click(self, canvas: Canvas, point: QPointF) -> None:
        if canvas.view.chromosome:
            super().click(canvas, point)
        else:
            self.navigator.show(View(canvas.locus_at(point.x())[0]))
