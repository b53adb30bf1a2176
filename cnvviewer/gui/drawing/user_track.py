"""A strip with the features of one of the user's files."""

import numpy as np

from cnvviewer.core.genome.features import Spans
from cnvviewer.core.model.settings import PLAIN_CHANGE
from cnvviewer.core.results.tracks import IntervalTrack
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.toolkit import theme


def draw_user_track(track: IntervalTrack, canvas: Canvas) -> None:
    """Another tool's segments take the colour of a gain or a loss, by their mean."""
    canvas.text(canvas.left, 7, track.title[:100] + (" (masked)" if track.mask else ""))
    canvas.top, canvas.bottom = 15, canvas.height - 3
    colours, tall = canvas.colours, (canvas.top, canvas.bottom)
    canvas.boxes((canvas.left, canvas.right), tall, colours.stripe)
    left, right, value = canvas.features(track.features)
    side = np.where(np.abs(value) >= PLAIN_CHANGE, np.sign(value), 0)
    plain = colours.muted if track.mask or track.has_values else colours.accent
    for sign, colour in ((0, plain), (1, colours.gain), (-1, colours.loss)):
        shade = theme.mix(colours.surface, colour, 0.55 if sign else 0.4)
        canvas.boxes((left[side == sign], right[side == sign]), tall, shade)
    if canvas.view.chromosome:
        _label(track.features.on(canvas.view.chromosome), canvas)


def _label(spans: Spans, canvas: Canvas) -> None:
    """The name, or else the value, of each feature that has room for it."""
    left, right = np.clip(canvas.x((spans.start, spans.end)), canvas.left, canvas.right)
    taken, middle = -np.inf, (canvas.top + canvas.bottom) / 2
    for row in np.flatnonzero(right - left > 24)[:100]:
        value = spans.value[row]
        text = spans.name[row] or (f"{value:+z.2f}" if np.isfinite(value) else "")
        if left[row] >= taken - 1 and canvas.width_of(text) + 4 <= right[row] - left[row]:
            canvas.text((left[row] + right[row]) / 2, middle, text, canvas.colours.text, 0.5)
            taken = right[row]
