"""The layers of a log2 ratio track that come from a result."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import REGULAR
from cnvviewer.core.segmentation.solver.prior import regular_band
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.toolkit import theme

_NARROW, _MOST_BEAMS = 7, 60  # points; more beams would hide the probes
_TALL_BREAKS = 60  # more merged breaks than this in view are drawn as ticks only


class SegmentLayers:
    def __init__(self, canvas: Canvas, result: Result) -> None:
        self._canvas, self._result, self._colours = canvas, result, canvas.colours
        self._origins = canvas.axis.origins_in(canvas.view, result.profile)
        segments = result.segments
        self._rows, self._left, self._right = canvas.spans(
            self._origins[segments.chromosome], segments.start, segments.end
        )
        self._calls = result.calls[self._rows]
        self._mean = canvas.y(segments.mean[self._rows])
        self._expected = segments.expected[self._rows]

    def draw(self) -> None:
        """What the window and figures both show, from back to front."""
        self.call_shading()
        self.narrow_calls()
        self.baseline()
        self.intervals()
        self.means()
        self.not_called()
        self.gaps()
        self.edits()

    def baseline(self) -> None:
        """μ, the band in which a segment is regular, and the least distance that makes a call."""
        canvas, settings = self._canvas, self._result.settings
        assert settings.mu is not None and settings.p_r and settings.sigma
        band = regular_band(settings.p_r, settings.sigma)
        stretches = [(np.array([canvas.left]), np.array([canvas.right]), np.array([settings.mu]))]
        shifted = self._expected != settings.mu
        stretches.append((self._left[shifted], self._right[shifted], self._expected[shifted]))
        for left, right, level in stretches:
            edges = canvas.y(level - band), canvas.y(level + band)
            canvas.boxes((left, right), edges, self._colours.band, 0.25)
            canvas.boxes((left, right), (canvas.y(level), canvas.y(level)), self._colours.band)
        for side, colour in ((1, self._colours.gain), (-1, self._colours.loss)):
            y = float(canvas.y(settings.mu + side * self._result.floor))
            canvas.line(y, theme.mix(self._colours.surface, colour, 0.7), Qt.PenStyle.DotLine)

    def call_shading(self) -> None:
        canvas = self._canvas
        for call, these in self._by_call:
            if call != REGULAR:
                x = self._left[these], self._right[these]
                y = self._mean[these], canvas.y(self._expected[these])
                canvas.boxes(x, y, self._colours.of_call(call), 0.2)

    def narrow_calls(self) -> None:
        """A beam over the whole height, or a short call would look like one more outlier."""
        canvas = self._canvas
        is_narrow = self._right - self._left < _NARROW
        if not 0 < np.count_nonzero(is_narrow & (self._calls != REGULAR)) <= _MOST_BEAMS:
            return
        for call, these in self._by_call:
            if call != REGULAR:
                these, colour = these[is_narrow[these]], self._colours.of_call(call)
                x, y = (self._left[these] + self._right[these]) / 2, self._mean[these]
                canvas.boxes((x, x), (canvas.top, canvas.bottom), colour, 0.16, least=_NARROW)
                canvas.boxes((x, x), (y, canvas.y(self._expected[these])), colour, least=2)
                y = y.clip(canvas.top + 4, canvas.bottom - 4)
                canvas.boxes((x, x), (y, y), colour, least=_NARROW)

    def means(self, thickness: float = 3) -> None:
        """A mean past the range stays on the edge, as a thicker bar."""
        canvas = self._canvas
        outside = (self._mean <= canvas.top) | (self._mean >= canvas.bottom)
        half = np.where(outside, 4, thickness / 2)
        y = np.clip(self._mean, canvas.top + half, canvas.bottom - half)
        for call, these in self._by_call:
            thin = 0.5 if call == REGULAR else 0
            edges = (y - half + thin)[these], (y + half - thin)[these]
            x = self._left[these], self._right[these]
            canvas.boxes(x, edges, self._colours.of_call(call), least=1 if thin else thickness)

    def not_called(self) -> None:
        """Mark each segment that stands out but is no call, and say why where there is room."""
        canvas, colour = self._canvas, self._colours.muted
        places = np.flatnonzero(self._result.stands_out_uncalled[self._rows])
        left, right = (
            self._left[places].clip(canvas.left),
            self._right[places].clip(0, canvas.right),
        )
        y = self._mean[places].clip(canvas.top + 3, canvas.bottom - 3)
        canvas.boxes((left, right), (y - 3, y + 3), colour, 0.55, least=4)
        for index in np.flatnonzero(right - left > 80):
            text = self._result.why_not_called(int(self._rows[places[index]]))
            half, middle = canvas.width_of(text) / 2 + 3, (left[index] + right[index]) / 2
            if 2 * half <= right[index] - left[index]:
                at = y[index] + (12 if y[index] < canvas.top + 24 else -12)
                canvas.boxes(
                    (middle - half, middle + half), (at - 7, at + 7), self._colours.surface, 0.9
                )
                canvas.text(middle, at, text, colour, 0.5)

    def allele_frequencies(self) -> None:
        """On the BAF track: each segment's frequency of both alleles at heterozygous SNPs."""
        canvas, baf = self._canvas, self._result.baf
        for call, these in self._by_call:
            these = these[~np.isnan(baf[self._rows[these]])]
            x, major = (self._left[these], self._right[these]), baf[self._rows[these]]
            for y in (canvas.y(major), canvas.y(1 - major)):
                canvas.boxes(x, (y, y), self._colours.of_call(call), least=3 if call else 2)

    def merged_breaks(self) -> None:
        canvas, profile = self._canvas, self._result.profile
        probes = self._result.segments.merged_breaks
        origins = self._origins[profile.chromosome_of(probes)]
        _, x, _ = canvas.spans(origins, profile.start[probes], profile.start[probes])
        if canvas.view.chromosome and len(x) <= _TALL_BREAKS:
            canvas.boxes((x, x), (canvas.top, canvas.bottom), self._colours.muted, 0.13)
        canvas.boxes((x, x), (canvas.bottom - 7, canvas.bottom), self._colours.muted, 0.4)

    def gaps(self) -> None:
        """Fade a segment where it crosses a long stretch without probes."""
        canvas = self._canvas
        left, right, _ = canvas.features(probe_gaps(self._result.profile))
        wide = right - left >= 8
        x = left[wide] + 3, right[wide] - 3
        canvas.boxes(x, (canvas.top, canvas.bottom), self._colours.surface, 0.7)

    def intervals(self) -> None:
        """Whiskers over the 10th to 90th percentile of each end of a call."""
        canvas, confidence = self._canvas, self._result.confidence
        if confidence is None:
            return
        origins = self._origins[self._result.segments.chromosome[self._rows]]
        for low, high in (
            (confidence.start_low, confidence.start_high),
            (confidence.end_low, confidence.end_high),
        ):
            left, right = canvas.x(origins + low[self._rows]), canvas.x(origins + high[self._rows])
            shown = (self._calls != REGULAR) & (right - left >= 2)
            left, right, y = left[shown], right[shown], self._mean[shown]
            canvas.boxes((left, right), (y - 6, y + 6), self._colours.text, 0.16)
            for x in (left, right):
                canvas.boxes((x, x), (y - 6, y + 6), self._colours.text, 0.8)

    def labels(self) -> None:
        """Each call's class and support, where there is room."""
        canvas, confidence, notes = self._canvas, self._result.confidence, self._result.notes_by_row
        left, right = np.maximum(self._left, canvas.left), np.minimum(self._right, canvas.right)
        for place in np.flatnonzero((self._calls != REGULAR) & (right - left > 40)):
            row = int(self._rows[place])
            words = [notes[row].classification or "note"] if row in notes else []
            words += [f"support {confidence.support[row]:.0%}"] if confidence else []
            text, colour = ", ".join(words), self._colours.of_call(int(self._calls[place]))
            if text and canvas.width_of(text) + 8 <= right[place] - left[place]:
                canvas.text((left[place] + right[place]) / 2, canvas.top + 10, text, colour, 0.5)

    def edits(self) -> None:
        canvas, edits = self._canvas, self._result.edits
        if not edits:
            return
        tall = canvas.top, canvas.bottom
        canvas.boxes(self._x_of(self._result.own_edits.masked), tall, self._colours.muted, 0.18)
        for track in self._result.context.tracks:
            if track.mask:
                canvas.boxes(
                    canvas.features(track.features)[:2], tall, self._colours.muted, 0.18, least=0
                )
        strip = canvas.top, canvas.top + 3
        canvas.boxes(self._x_of(edits.regular + edits.joined), strip, self._colours.edit, least=3)
        x = np.array([canvas.x_of(chromosome, position) for chromosome, position in edits.breaks])
        canvas.boxes((x, x), tall, self._colours.edit, 0.7)
        canvas.boxes((x - 3, x + 3), (canvas.top, canvas.top + 6), self._colours.edit)

    def _x_of(self, regions: tuple[Region, ...]) -> tuple[Floats, Floats]:
        axis = self._canvas.axis
        rows = [-1 if (row := axis.index(one.chromosome)) is None else row for one in regions]
        origins = np.append(self._canvas.origins, -1)[rows]
        lengths = np.append(axis.lengths, 0)[rows]
        start = np.array([one.start for one in regions], np.int64)
        end = np.array([one.end for one in regions], np.int64)
        return self._canvas.spans(origins, np.minimum(start, lengths), np.minimum(end, lengths))[1:]

    @cached_property
    def _by_call(self) -> list[tuple[int, Ints]]:
        """Regular segments come first, so that calls are drawn over them."""
        calls = sorted(set(self._calls.tolist()), key=lambda call: (abs(call), call))
        return [(call, np.flatnonzero(self._calls == call)) for call in calls]
