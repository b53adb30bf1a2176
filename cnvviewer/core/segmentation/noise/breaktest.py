"""The F-test of a break, corrected for waves, heavy tails and the search; and merging by it.

A break's evidence is its log-likelihood ratio, which for normal noise is half its t², with the
measured variance of the step in place of that of white noise. For a short side it is capped by what
the tails of the noise allow. The break passes if its evidence covers its price.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel, subroutine
from cnvviewer.core.segmentation.noise.outliers import BINS_PER_ROOT, TAIL_BINS
from cnvviewer.core.segmentation.noise.signal import Roles, Signal
from cnvviewer.core.segmentation.noise.tournament import Tournament, begin, replay
from cnvviewer.core.segmentation.noise.waves import SCALES, Waves
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.cost import Cost, divergence

# A sample of few probes shows its own noise poorly, so it is tested as if it had this many more.
_SMALL_SAMPLE = 30_000
# One end of a change may fall this share short of its price, if the other makes up for it.
_SHARED_PRICE = 0.15
_INFINITE_WEIGHT = 2.0**39
_VERY_NOISY = 12  # Times the usual variance, as in a homozygous deletion.


class _Rows(NamedTuple):
    """Segments as a linked list, in which −1 ends a span. A spare last row holds pooled flanks."""

    weight: Floats
    mean: Floats
    edges: Ints
    before: Ints
    after: Ints

    @classmethod
    def of(cls, segments: Cells) -> "_Rows":
        return cls(*_linked(segments.weight, segments.mean, segments.edges, segments.spans))


@kernel
def _linked(weight: Floats, mean: Floats, edges: Ints, spans: Ints) -> tuple:
    count, channels = weight.shape
    weights, means = np.zeros((count + 1, channels)), np.zeros((count + 1, channels))
    before, after = np.empty(count, np.int64), np.empty(count, np.int64)
    for span in range(len(spans) - 1):
        for row in range(spans[span], spans[span + 1]):
            before[row] = row - 1 if row > spans[span] else -1
            after[row] = row + 1 if row + 1 < spans[span + 1] else -1
            for c in range(channels):
                weights[row, c], means[row, c] = weight[row, c], mean[row, c]
    return weights, means, edges, before, after


class BreakTest(NamedTuple):
    """The tables have an entry a channel. A break's margin is evidence / noise_scale² − price.

    extra_freedom is the number of channels beyond the first that count as much as it does.
    breaks is the number that the sample has at the default strictness.
    Below the level `empty`, the first channel has no copies left, and a step there is noise.
    """

    inflation: Floats
    drift: Floats
    tail_rate: Floats
    ceiling: Floats
    confirming: Floats
    local_variance: NDArray[np.uint8]
    cost: Cost
    extra_freedom: int
    price: float
    noise_scale: float = 1.0
    breaks: int = 0
    empty: float = -np.inf

    @classmethod
    def of(
        cls, signal: Signal, waves: Sequence[Waves], strictness: float, drift: Floats
    ) -> "BreakTest":
        """With the price of a significance test: ln N for the search, plus the strictness."""
        roles = signal.roles or Roles(np.full(len(waves), np.inf), np.zeros(len(waves)))
        tables = np.array([part.inflation for part in waves]), drift, signal.tail_rate, *roles
        freedom = 0 if signal.roles else len(waves) - 1
        sites = len(signal.value)
        lengths = (
            math.log(max(sites / (2 * _SMALL_SAMPLE), 1)) / 2
        )  # Large ones have more to search.
        price = math.log(sites + _SMALL_SAMPLE) + lengths + strictness
        return cls(*tables, signal.local_variance, signal.cost, freedom, price)

    def at_p_b(self, p_b: float) -> "BreakTest":
        """With the price that the prior sets: a change has two ends, of −ln p_b each.

        Above 0.01 it falls faster, so that at the slider's end the solver's every break stays.
        """
        return self.at_price(min(-2 * math.log(p_b), -4 * math.log(10 * p_b)))

    @property
    def p_b(self) -> float:
        return math.exp(-self.price / 2)

    def at_price(self, price: float) -> "BreakTest":
        return self._replace(price=float(price))

    def channel(self, index: int) -> "BreakTest":
        tables = ("inflation", "drift", "tail_rate", "ceiling", "confirming")
        only = {name: getattr(self, name)[index : index + 1] for name in tables}
        return self._replace(**only, extra_freedom=0, empty=-np.inf if index else self.empty)

    def merge(self, segments: Cells) -> Cells:
        """Remove the weakest failing break again and again."""
        rows = _Rows.of(segments)
        first = np.flatnonzero(_merge(self, rows))
        return segments.joined(first, rows.weight[first], rows.mean[first], segments.spans)

    def margins(self, segments: Cells) -> Floats:
        """Of the break at each segment's start; NaN where there is none to test."""
        return _margins(self, _Rows.of(segments))

    def margins_beside(self, weight: Floats, mean: Floats, level: Floats) -> Floats:
        """Of a break between each segment and a neighbour without end at the given level."""
        weights = np.full((2 * len(weight), len(level)), _INFINITE_WEIGHT)
        means = np.empty_like(weights)
        weights[1::2], means[1::2], means[::2] = weight, mean, level
        edges, pairs = np.zeros(len(weights) + 1, np.int64), 2 * np.arange(len(weight) + 1)
        return self.margins(Cells(edges, weights, means, pairs))[1::2]

    def level_margins(self, segments: Cells, mu: Floats) -> Floats:
        """Of each segment against μ, allowing for the drift of its chromosome."""

        def margins(rows: Ints | slice, share: float) -> Floats:
            drifting = np.maximum(self.inflation, 1 + share * self.drift[:, None] * SCALES)
            test = self._replace(inflation=drifting)
            return test.margins_beside(segments.weight[rows], segments.mean[rows], mu)

        # A break is evidence that a chromosome has not just drifted, and the more so the more
        # breaks the sample has, as fewer of them are then waves.
        found = margins(slice(None), 1 / (1 + self.breaks))
        whole = segments.spans[:-1][np.diff(segments.spans) == 1]
        if len(whole):
            found[whole] = margins(whole, 1.0)
        return found


@inlined
def _inflation(table: Floats, channel: int, n: float) -> float:
    """Between the powers of two around n, which are read off its bits."""
    bits = np.float64(min(max(n, 1.0), _INFINITE_WEIGHT)).view(np.uint64)
    power, fraction = (bits >> np.uint64(52)) - np.uint64(1023), bits & np.uint64((1 << 52) - 1)
    below, above = table[channel, power], table[channel, power + np.uint64(1)]
    return below + (above - below) * (np.int64(fraction) * 2.0**-52)


@inlined
def _step_inflation(table: Floats, channel: int, w1: float, w2: float) -> float:
    """The variance of the step between two adjacent blocks, over that under white noise.

    By the analysis of variance it is T(w1) + T(w2) − T(w1 + w2), where T inflates a block's mean.
    Waves that span both blocks cancel in it.
    """
    longer = _inflation(table, channel, max(w1, w2)) - _inflation(table, channel, w1 + w2)
    return _inflation(table, channel, min(w1, w2)) + longer


@inlined
def _local_variance(left: int, right: int, left_is_longer: bool) -> int:
    """That of the less noisy side, as real changes are often noisier than their flanks.

    But within a very noisy stretch, a short quieter run is no reason for a break.
    """
    longer = left if left_is_longer else right
    return longer if longer >= _VERY_NOISY else min(left, right)


@inlined
def _tail_rate(table: Floats, channel: int, step: float) -> float:
    side, size = int(step > 0), min(BINS_PER_ROOT * np.sqrt(abs(step)), TAIL_BINS - 1.5)
    below, above = table[channel, side, int(size)], table[channel, side, int(size) + 1]
    return below + (above - below) * (size - int(size))


@inlined
def _test(
    test: BreakTest, weight: Floats, mean: Floats, a: int, b: int, site: int
) -> tuple[float, float]:
    """Margin and uncapped evidence of the break between rows a and b. Channels add up."""
    evidence = uncapped = first_evidence = 0.0
    if max(mean[a, 0], mean[b, 0]) < test.empty:
        return -test.price, 0.0
    for c in range(weight.shape[1]):
        w1, w2, m1, m2 = weight[a, c], weight[b, c], mean[a, c], mean[b, c]
        if w1 <= 0 or w2 <= 0:
            continue
        short, both = min(w1, w2), m1 + (m2 - m1) * (w2 / (w1 + w2))
        gain = w1 * divergence(test.cost, m1, both) + w2 * divergence(test.cost, m2, both)
        gain = max(gain, 0.0) / test.noise_scale**2
        local = _local_variance(
            test.local_variance[site, c, 0], test.local_variance[site, c, 1], w1 > w2
        )
        # Of the shorter side from the longer, in σ.
        step = np.sqrt(2 * gain * (1 / w1 + 1 / w2) / local) * (1 if (m1 > m2) == (w1 < w2) else -1)
        gain /= _step_inflation(test.inflation, c, w1, w2) + local - 1
        most = max(short * test.ceiling[c], first_evidence if step * test.confirming[c] > 0 else 0)
        capped = min(gain, short * _tail_rate(test.tail_rate, c, step), most)
        first_evidence = capped if c == 0 else first_evidence
        evidence, uncapped = evidence + capped, uncapped + gain
    if (
        test.extra_freedom and evidence
    ):  # Hotelling's t², as the equally unlikely one on 1 degree of freedom.
        half = (test.extra_freedom + 1) / 2
        evidence -= (
            (half - 0.5) * np.log(max(evidence, half)) - math.lgamma(half) + math.lgamma(0.5)
        )
    return evidence - test.price, uncapped


@inlined
def _absorb(weight: Floats, mean: Floats, a: int, b: int) -> None:
    for c in range(weight.shape[1]):
        if weight[b, c] > 0:
            weight[a, c] += weight[b, c]
            mean[a, c] += (mean[b, c] - mean[a, c]) * (weight[b, c] / weight[a, c])


@inlined
def _between_flanks(test: BreakTest, rows: _Rows, row: int, site: int) -> float:
    """The margin of a segment against both its flanks together, if those are of one level."""
    left, right, spare = rows.before[row], rows.after[row], len(rows.weight) - 1
    if left < 0 or right < 0:
        return -np.inf
    if _test(test, rows.weight, rows.mean, left, right, 0)[1] > test.price / 2:
        return -np.inf
    for c in range(rows.weight.shape[1]):
        rows.weight[spare, c] = rows.mean[spare, c] = 0.0
    _absorb(rows.weight, rows.mean, spare, left)
    _absorb(rows.weight, rows.mean, spare, right)
    a, b = (spare, row) if site == rows.edges[row] else (row, spare)
    return _test(test, rows.weight, rows.mean, a, b, site)[0]


@subroutine
def _break_before(test: BreakTest, rows: _Rows, row: int) -> tuple[float, float, bool]:
    """As `_test`, but a break that just fails is tested again as one end of a change.

    The flag says whether it was, and so depends on the segments beyond its own two.
    """
    left, site = rows.before[row], rows.edges[row]
    margin, evidence = _test(test, rows.weight, rows.mean, left, row, site)
    if is_close := -_SHARED_PRICE * test.price <= margin < 0:
        for change in (left, row):
            margin = max(margin, _between_flanks(test, rows, change, site))
    return margin, evidence, is_close


@kernel
def _margins(test: BreakTest, rows: _Rows) -> Floats:
    margins = np.full(len(rows.before), np.nan)
    for row in range(len(margins)):
        if rows.before[row] >= 0:
            margins[row] = _break_before(test, rows, row)[0]
    return margins


@kernel
def _merge(test: BreakTest, rows: _Rows) -> Flags:
    """Mark the rows that still begin a segment, and leave in each its segment's weight and mean."""
    count = len(rows.before)
    alive, is_close = np.ones(count, np.bool_), np.zeros(count, np.bool_)
    evidence, winners = np.empty(2 * count + 1), np.empty(4 * count + 2, np.int64)
    first = 0
    for last in range(count):
        if rows.after[last] < 0:
            _merge_span(test, rows, first, last + 1, Tournament(evidence, winners), is_close, alive)
            first = last + 1
    return alive


@subroutine
def _merge_span(
    test: BreakTest,
    rows: _Rows,
    first: int,
    stop: int,
    failing: Tournament,
    is_close: Flags,
    alive: Flags,
) -> None:
    """`failing` holds the evidence of each break that fails, and finds the least."""
    before, after, size = rows.before, rows.after, stop - first
    failing.values[0] = np.inf
    for row in range(first + 1, stop):
        margin, evidence, is_close[row] = _break_before(test, rows, row)
        failing.values[row - first] = evidence if margin < 0 else np.inf
    leaves = begin(failing, size)
    while failing.values[failing.winners[1]] < np.inf:
        row = first + failing.winners[1]
        left, right = before[row], after[row]
        _absorb(rows.weight, rows.mean, left, row)
        alive[row], after[left] = False, right
        replay(failing, leaves, row - first, np.inf)
        if right >= 0:
            before[right] = left
        # The longer segment is a side of two breaks, and a flank beyond two more.
        for changed in (before[left], left, right, after[right] if right >= 0 else -1):
            if changed > first and (changed in (left, right) or is_close[changed]):
                margin, evidence, is_close[changed] = _break_before(test, rows, changed)
                replay(failing, leaves, changed - first, evidence if margin < 0 else np.inf)
