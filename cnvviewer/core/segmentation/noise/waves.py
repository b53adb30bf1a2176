"""How much a mean of n neighbouring probes varies, which on real arrays is more than σ²/n.

The measure is the Allan variance: that of the difference between two adjacent blocks of n probes,
over what white noise would give. It is 1 without waves, and grows with n where there are some.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel
from cnvviewer.core.segmentation.noise.probes import quantile

SCALES = 2.0 ** np.arange(41)
# On real arrays the excess over 1 grows about this much when the blocks double. That prediction
# counts as much as this many pairs of blocks, so it decides where a sample has few.
_GROWTH, _PRIOR_PAIRS = 1.3, 25
# The test lives in the tails, so variances are read there, from this quantile of |a − b|,
# or from a lower one where missed breaks would fill the tail: a few, or a share of those found.
_TAIL, _MISSED_BREAKS, _MISSED_SHARE = 0.98, 3, 0.3
_FEWEST_PAIRS = 4
_PLACES = 16384


@dataclass(frozen=True, eq=False)
class Waves:
    """A mean of n probes has the variance inflation(n) · σ²/n. It is tabulated at SCALES.

    waviness is the largest standard deviation of block means beyond white noise, in σ.
    """

    inflation: Floats
    waviness: float

    def variance(self, probes: Floats) -> Floats:
        return np.interp(probes, SCALES, self.inflation) / probes


class BlockMeans:
    """Adjacent blocks of 1, 2, 4, … probes of one channel, at evenly spread places."""

    def __init__(self, value: Floats, weight: Floats) -> None:
        self._sums = np.empty((len(value) + 1, 2))  # numpy asks for huge pages; numba does not
        _cumulate(value, weight, self._sums)
        self._places = np.linspace(0, len(value) - 1, min(len(value), _PLACES)).astype(np.int64)
        self._differences: dict[int, Floats] = {}

    def measure_waves(self, edges: Ints, breaks: int = 0) -> Waves:
        """From pairs of blocks within the segments between `edges`, as real breaks are no waves."""
        segment = np.searchsorted(edges, self._places, side="right")
        room = np.minimum(self._places - edges[segment - 1], edges[segment] - self._places)
        variances, pairs, missed = [], [], max(_MISSED_BREAKS, _MISSED_SHARE * breaks)
        for scale in SCALES.astype(np.int64):
            if scale not in self._differences:
                self._differences[scale] = _block_differences(self._sums, self._places, scale)
            differences = self._differences[scale][room >= scale]
            differences = differences[differences >= 0]
            count = len(differences) * edges[-1] / len(self._places) / (2 * scale)
            if count < _FEWEST_PAIRS:
                break
            share = min(max(1 - missed / count, 0.5), _TAIL)
            normal = NormalDist(0, np.sqrt(2)).inv_cdf((1 + share) / 2)
            variances.append((quantile(differences, share) / normal) ** 2)
            pairs.append(count)
        return _fit(np.array(variances), np.array(pairs))


def _fit(allan: Floats, pairs: Floats) -> Waves:
    if len(allan) and allan[0] < 0.01:  # Data without noise.
        return Waves(np.ones(len(SCALES)), 0.0)
    excess, last = np.zeros(len(SCALES)), 0.0
    for scale in range(len(SCALES)):
        last *= _GROWTH
        if scale < len(allan):
            last += pairs[scale] / (pairs[scale] + _PRIOR_PAIRS) * (allan[scale] - 1 - last)
        excess[scale] = last = max(last, 0)
    # The variance of a mean of n is that of a mean of 2n, plus that of half the difference
    # between its two blocks: so it is the sum of those differences over all longer scales.
    inflation = 1 + SCALES * np.cumsum((excess / (2 * SCALES))[::-1])[::-1]
    certain = allan - 1 - 3.5 / np.sqrt(pairs)  # Less one and a half standard errors.
    return Waves(inflation, float(np.sqrt(np.max((certain / SCALES[: len(allan)])[3:], initial=0))))


@kernel
def _cumulate(value: Floats, weight: Floats, sums: Floats) -> None:
    sums[0, 0] = sums[0, 1] = total_weight = total = 0.0
    for i in range(len(value)):
        total_weight += weight[i]
        total += weight[i] * value[i]
        sums[i + 1, 0], sums[i + 1, 1] = total_weight, total


@kernel
def _block_differences(sums: Floats, places: Ints, scale: int) -> Floats:
    """|left mean − right mean| at each place, scaled to blocks of weight 1; −1 if there is none."""
    differences = np.full(len(places), -1.0)
    for index, at in enumerate(places):
        if scale <= at < len(sums) - scale:
            left_w, right_w = sums[at, 0] - sums[at - scale, 0], sums[at + scale, 0] - sums[at, 0]
            left, right = sums[at, 1] - sums[at - scale, 1], sums[at + scale, 1] - sums[at, 1]
            if left_w > 0 and right_w > 0:
                harmonic = 2 * left_w * right_w / (left_w + right_w)
                differences[index] = abs(left / left_w - right / right_w) * np.sqrt(harmonic)
    return differences
