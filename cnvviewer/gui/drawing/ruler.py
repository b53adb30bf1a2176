"""Positions along a chromosome."""

import math

from cnvviewer.gui.drawing.canvas import MARGIN, POSITION_DEPTH, Canvas
from cnvviewer.gui.state.view import round_steps


def draw_positions(canvas: Canvas) -> None:
    view = canvas.view
    ticks = round_steps(view.left, view.right, max(canvas.rect.width() / 90, 5))
    step = ticks[1] - ticks[0] if len(ticks) > 1 else view.span
    unit, name = (1e6, " Mb") if step >= 1e4 else (1e3, " kb") if step >= 1e3 else (1, "")
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    labels = []
    for tick, x in zip(ticks, canvas.x(ticks), strict=True):
        text = f"{tick / unit:,.{decimals}f}{name}" if tick else "0"
        labels.append(text if x + canvas.width_of(text) / 2 <= canvas.right + MARGIN else "")
    canvas.position_labels(POSITION_DEPTH, ticks, labels, marked=True)
