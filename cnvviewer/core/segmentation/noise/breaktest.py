"""The F-test of a break, corrected for waves, heavy tails and the search; and merging by it.

A break's evidence is its log-likelihood ratio, which for normal noise is half its t², with the
measured variance of the two means in place of σ²/n.
For a short side it is capped by what the tails of the noise allow. Its margin is that evidence less
ln(N / the shorter side) and the strictness; it passes at ≥ 0.
"""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel
from cnvviewer.core.segmentation.noise.probes import BINS_PER_ROOT, TAIL_BINS
from cnvviewer.core.segmentation.noise.signal import Signal
from cnvviewer.core.segmentation.noise.waves import Waves
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.cost import Cost, divergence

_LEVEL_SHARE = 2 / 3
_INFINITE_WEIGHT = 2.0**39
_VERY_NOISY = 12  # Times the usual variance, as in a homozygous deletion.


class BreakTest(NamedTuple):
    white: Floats
    excess: Floats
    drift: Floats
    tail_rate: Floats
    local_variance: NDArray[np.uint8]
    sites: float
    strictness: float
    cost: Cost

    @classmethod
    def of(
        cls, signal: Signal, waves: Sequence[Waves], strictness: float, drift: Floats
    ) -> "BreakTest":
        white, excess = np.array([w.white for w in waves]), np.array([w.excess for w in waves])
        tables = white, excess, drift, signal.tail_rate, signal.local_variance
        return cls(*tables, float(len(signal.value)), float(strictness), signal.cost)

    def channel(self, index: int) -> "BreakTest":
        only = slice(index, index + 1)
        tables = ("white", "excess", "drift", "tail_rate")
        return self._replace(**{name: getattr(self, name)[only] for name in tables})

    def merge(self, segments: Cells) -> Cells:
        """Remove the weakest failing break again and again."""
        weight, mean = segments.weight.copy(), segments.mean.copy()
        first = np.flatnonzero(_merge(self, weight, mean, segments.edges, segments.spans))
        return segments.joined(first, weight[first], mean[first], segments.spans)

    def margins(self, segments: Cells) -> Floats:
        """Of the break at each segment's start; NaN where there is none to test."""
        margins = _margins(self, segments.weight, segments.mean, segments.edges)
        margins[segments.spans[:-1]] = np.nan
        return margins

    def margins_beside(self, weight: Floats, mean: Floats, level: Floats) -> Floats:
        """Of a break between each segment and a neighbour without end at the given level."""
        weights = np.full((2 * len(weight), len(level)), _INFINITE_WEIGHT)
        means = np.broadcast_to(level, weights.shape).copy()
        weights[1::2], means[1::2] = weight, mean
        return _margins(self, weights, means, np.zeros(len(weights), np.int64))[1::2]

    def level_margins(self, segments: Cells, mu: Floats) -> Floats:
        """Of each segment against μ. With no search for its ends, less strictness will do."""
        test = self._replace(strictness=_LEVEL_SHARE * self.strictness)
        margins = test.margins_beside(segments.weight, segments.mean, mu)
        # With no break on it, nothing shows that a chromosome has not drifted as a whole.
        whole = segments.spans[:-1][np.diff(segments.spans) == 1]
        test = test._replace(excess=np.maximum(self.excess, self.drift[:, None] / 2))
        margins[whole] = test.margins_beside(segments.weight[whole], segments.mean[whole], mu)
        return margins

    def split_margins(self, cells: Cells, limits: Ints) -> Floats:
        """Of a break before each cell, with its sides reaching to the nearest other `limits`."""
        return _split_margins(self, cells.weight, cells.mean, cells.edges, limits)


@inlined
def _excess(table: Floats, channel: int, n: float) -> float:
    fraction, exponent = math.frexp(min(max(n, 1.0), _INFINITE_WEIGHT))
    below, above = table[channel, exponent - 1], table[channel, exponent]
    return below + (above - below) * (2 * fraction - 1)


@inlined
def _local_variance(left: int, right: int, left_is_longer: bool) -> int:
    """The quieter side's, as real changes are often noisy; but a very loud longer side's counts."""
    longer = left if left_is_longer else right
    return longer if longer >= _VERY_NOISY else min(left, right)


@inlined
def _test(
    test: BreakTest, weight: Floats, mean: Floats, a: int, b: int, site: int
) -> tuple[float, float]:
    """Margin and strength of the break between rows a and b. Channels add up as Hotelling's t²."""
    evidence = strength = shorter = 0.0
    channels = 0
    for c in range(weight.shape[1]):
        w1, w2, m1, m2 = weight[a, c], weight[b, c], mean[a, c], mean[b, c]
        if w1 <= 0 or w2 <= 0:
            continue
        white, short, both = 1 / w1 + 1 / w2, min(w1, w2), m1 + (m2 - m1) * (w2 / (w1 + w2))
        gain = w1 * divergence(test.cost, m1, both) + w2 * divergence(test.cost, m2, both)
        loud = _local_variance(
            test.local_variance[site, c, 0], test.local_variance[site, c, 1], w1 > w2
        )
        step = np.sqrt(2 * max(gain, 0.0) * white / loud)
        excess = _excess(test.excess, c, w1) + _excess(test.excess, c, w2)
        gain *= white / (loud * test.white[c] * white + excess)
        side = int((m1 > m2) == (w1 < w2))
        size = min(BINS_PER_ROOT * np.sqrt(step), TAIL_BINS - 1.5)
        below, above = test.tail_rate[c, side, int(size)], test.tail_rate[c, side, int(size) + 1]
        evidence += min(gain, short * (below + (above - below) * (size - int(size))))
        strength, shorter, channels = strength + gain, max(shorter, short), channels + 1
    if channels == 0:
        return -np.inf, 0.0
    if channels > 1:  # The evidence on one degree of freedom that is as unlikely.
        half = channels / 2
        evidence -= (
            (half - 0.5) * np.log(max(evidence, half)) - math.lgamma(half) + math.lgamma(0.5)
        )
    return evidence - np.log(test.sites / shorter) - test.strictness, strength


@inlined
def _absorb(
    weight: Floats, mean: Floats, a: int, from_weight: Floats, from_mean: Floats, b: int
) -> None:
    for c in range(weight.shape[1]):
        if from_weight[b, c] > 0:
            weight[a, c] += from_weight[b, c]
            mean[a, c] += (from_mean[b, c] - mean[a, c]) * (from_weight[b, c] / weight[a, c])


@kernel
def _margins(test: BreakTest, weight: Floats, mean: Floats, edges: Ints) -> Floats:
    margins = np.full(len(weight), np.nan)
    for row in range(1, len(weight)):
        margins[row] = _test(test, weight, mean, row - 1, row, edges[row])[0]
    return margins


@kernel
def _merge(test: BreakTest, weight: Floats, mean: Floats, edges: Ints, spans: Ints) -> Flags:
    """Mark the rows that still begin a segment, and leave in each its segment's weight and mean.

    A heap entry counts only while it equals `queued` of its row.
    """
    rows = len(weight)
    alive, queued = np.ones(rows, np.bool_), np.full(rows, np.nan)
    before, after = np.arange(rows) - 1, np.arange(rows) + 1
    heap = [(0.0, 0) for _ in range(0)]
    for span in range(len(spans) - 1):
        first, stop = spans[span], spans[span + 1]
        for row in range(first + 1, stop):
            _queue(test, weight, mean, edges, row - 1, row, queued, heap)
        while heap:
            strength, row = heapq.heappop(heap)
            if not alive[row] or strength != queued[row]:
                continue
            left, right = before[row], after[row]
            _absorb(weight, mean, left, weight, mean, row)
            alive[row], after[left] = False, right
            if left > first:
                _queue(test, weight, mean, edges, before[left], left, queued, heap)
            if right < stop:
                before[right] = left
                _queue(test, weight, mean, edges, left, right, queued, heap)
    return alive


@kernel
def _queue(
    test: BreakTest,
    weight: Floats,
    mean: Floats,
    edges: Ints,
    left: int,
    row: int,
    queued: Floats,
    heap: list,
) -> None:
    margin, strength = _test(test, weight, mean, left, row, edges[row])
    queued[row] = strength if margin < 0 else np.nan
    if margin < 0:
        heapq.heappush(heap, (strength, row))


@kernel
def _split_margins(
    test: BreakTest, weight: Floats, mean: Floats, edges: Ints, limits: Ints
) -> Floats:
    rows = len(weight)
    # Row i sums up what lies left of the break before cell i, and row rows + 1 + i what lies right.
    shape = 2 * rows + 1, weight.shape[1]
    side_w, side_m = np.zeros(shape), np.zeros(shape)
    for run in range(len(limits) - 1):
        first, stop = limits[run], limits[run + 1]
        for cell in range(first, stop):
            mirror = first + stop - 1 - cell
            if cell > first:
                _absorb(side_w, side_m, rows + 1 + mirror, side_w, side_m, rows + 2 + mirror)
                _absorb(side_w, side_m, cell + 1, side_w, side_m, cell)
            _absorb(side_w, side_m, rows + 1 + mirror, weight, mean, mirror)
            _absorb(side_w, side_m, cell + 1, weight, mean, cell)
    margins = np.full(rows, -np.inf)
    for cell in range(1, rows):
        margins[cell] = _test(test, side_w, side_m, cell, rows + 1 + cell, edges[cell])[0]
    return margins
