"""What lies over the log2 ratios: other tools' segments, and the legend."""

import numpy as np
from PySide6.QtCore import Qt

from cnvviewer.core.results.copies.model import CopyModel
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, LOSS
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


def draw_legend(canvas: Canvas, result: Result, free_from: float) -> None:
    """Right-aligned above the plot; entries that do not fit are left out from the end."""
    colours, edits = canvas.colours, result.edits
    kinds = dict.fromkeys((GAIN, LOSS, *np.unique(result.calls[result.call_rows]).tolist()))
    # Text, colour, opacity, and the width and height of the key.
    entries = [(KINDS[kind].name, colours.of_call(kind), 1.0, 12, 3) for kind in kinds]
    if result.stands_out_uncalled.any():
        entries.append(("not called", colours.muted, 0.55, 12, 6))
    if any(track.has_values for track in result.tracks):
        entries.append(("other tool", colours.warning, 1.0, 12, 2))
    if edits.breaks or edits.regular or edits.joined:
        entries.append(("your edit", colours.edit, 1.0, 6, 6))
    entries.append(("regular band", colours.band, 0.35, 12, 8))
    entries.append(("···  call floor", colours.muted, 0.0, 0, 0))
    if result.settings.merge:
        entries.append(("merged break", colours.muted, 0.6, 1, 9))
    widths = np.cumsum([canvas.width_of(text) + key + 18 for text, _, _, key, _ in entries])
    count = int(np.searchsorted(widths, canvas.right - free_from))
    x, y = canvas.right + 13 - (widths[count - 1] if count else 0), canvas.top / 2
    for text, colour, opacity, width, height in entries[:count]:
        canvas.boxes((x, x + width), (y - height / 2, y + height / 2), colour, opacity)
        canvas.text(x + width + 5, y, text)
        x += canvas.width_of(text) + width + 18
