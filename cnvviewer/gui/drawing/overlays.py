"""What lies over the log2 ratios: other tools' segments, and the levels of copy numbers."""

import numpy as np
from PySide6.QtCore import Qt

from cnvviewer.core.results.copies.model import CopyModel
from cnvviewer.core.results.result import Result
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.toolkit import theme

_MOST_COPIES = 12


def draw_copy_levels(canvas: Canvas, model: CopyModel | None) -> None:
    """A numbered line at the level of each copy number on an autosome, where there is room."""
    if model is None or model.purity is None:
        return
    last, colour = np.inf, canvas.colours.gene
    faint = theme.mix(canvas.colours.surface, colour, 0.55)
    for copies, y in enumerate(canvas.y(model.level(np.arange(_MOST_COPIES + 1.0))).tolist()):
        if canvas.top + 6 < y < canvas.bottom and last - y >= 10:
            canvas.line(last := y, faint, Qt.PenStyle.DashLine)
            text, right = f"×{copies}", canvas.right
            behind = right - canvas.width_of(text) - 3, right
            canvas.boxes(behind, (y - 5, y + 5), canvas.colours.surface, 0.85)
            canvas.text(right - 1, y, text, colour, anchor=1)


def draw_comparisons(canvas: Canvas, result: Result, stacked: bool = False) -> None:
    """Other tools' segments, as a pair of lines between which the sample's own segment shows.

    A stacked sample gets only the track that has its name.
    """
    for track in result.tracks:
        if track.has_values and (not stacked or track.name == result.profile.name):
            left, right, values = canvas.features(track.features)
            known = ~np.isnan(values)
            x, y = (left[known], right[known]), canvas.y(values[known])
            for line in (y - 3, y + 3):
                canvas.boxes(x, (line, line), canvas.colours.warning, least=1.5)
