"""The key to every mark that the layers of a result can make."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPen

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.toolkit.palette import Palette


class Key(NamedTuple):
    """A box of this size in points or, with a `style`, a line."""

    text: str
    colour: str
    opacity: float = 1.0
    width: float = 12
    height: float = 3
    style: Qt.PenStyle | None = None

    def span(self, text_width: float) -> float:
        return text_width + self.width + 18


def keys_of(result: Result, rows: Ints, colours: Palette) -> Iterator[Key]:
    """For the segments `rows`, the most wanted first."""
    edits = result.edits
    for kind in sorted(set(result.calls[rows].tolist()), key=lambda kind: (kind == 0, kind)):
        yield Key(KINDS[kind].name, colours.of_call(kind))
    if result.stands_out_uncalled[rows].any():
        yield Key("not called", colours.muted, 0.55, height=6)
    if compared := [track.title for track in result.tracks if track.has_values]:
        yield Key(
            compared[0][:30] if len(compared) == 1 else "other tools", colours.warning, height=2
        )
    if edits.breaks or edits.regular or edits.joined:
        yield Key("edit", colours.edit, width=6, height=6)
    if edits.masked:
        yield Key("masked", colours.muted, 0.18, height=10)
    yield Key("regular band", colours.band, 0.35, height=8)
    yield Key("call floor", colours.muted, style=Qt.PenStyle.DotLine)
    if probe_gaps(result.profile):
        yield Key("faded: no probes", colours.muted, 0.3)
    if result.settings.purity or result.settings.ploidy:
        yield Key("copy number", colours.gene, style=Qt.PenStyle.DashLine)
    if result.confidence is not None:
        yield Key("range of an end", colours.text, 0.25, height=10)


def draw_keys(canvas: Canvas, keys: Sequence[Key], x: float, y: float) -> None:
    for key in keys:
        if key.style:
            canvas.painter.setPen(QPen(QColor(key.colour), 1, key.style))
            canvas.painter.drawLine(QLineF(x, y, x + key.width, y))
        else:
            heights = y - key.height / 2, y + key.height / 2
            canvas.boxes((x, x + key.width), heights, key.colour, key.opacity)
        canvas.text(x + key.width + 5, y, key.text)
        x += key.span(canvas.width_of(key.text))


def draw_legend(canvas: Canvas, result: Result, free_from: float) -> None:
    """Right-aligned above a track of the window; keys that do not fit are left out from the end."""
    keys = list(keys_of(result, result.call_rows, canvas.colours))
    if result.settings.merge:
        keys.append(Key("merged break", canvas.colours.muted, 0.6, 1, 9))
    widths = np.cumsum([key.span(canvas.width_of(key.text)) for key in keys])
    if count := int(np.searchsorted(widths, canvas.right - free_from)):
        draw_keys(canvas, keys[:count], canvas.right + 13 - widths[count - 1], canvas.top / 2)
