"""The user's own files: regions of interest, masks, and other tools' segments."""

from collections.abc import Hashable, Iterable

import numpy as np
from PySide6.QtCore import QPointF

from cnvviewer.core.genome.features import Spans
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results import tracks
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks.canvas import Canvas
from cnvviewer.gui.tracks.hover import feature_text
from cnvviewer.gui.tracks.track import Track


def draw_user_track(track: tracks.IntervalTrack, canvas: Canvas) -> None:
    """Another tool's segments take the colour of a gain or a loss, by their mean."""
    canvas.text(canvas.left, 7, track.title[:100] + " (masked)" * track.mask)
    canvas.top, canvas.bottom = 15, canvas.height - 3
    colours, tall = canvas.colours, (canvas.top, canvas.bottom)
    canvas.boxes((canvas.left, canvas.right), tall, colours.stripe)
    left, right, value = canvas.features(track.features)
    side = np.where(np.abs(value) >= Settings.min_amplitude, np.sign(value), 0)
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


class UserTrack(Track):
    title, least_height = "Your Tracks", 32
    subject: tracks.IntervalTrack

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return state.result.tracks if state.result else []

    def draw(self, canvas: Canvas) -> None:
        draw_user_track(self.subject, canvas)

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        return feature_text(canvas, point, self.subject.features, self.subject.has_values)
