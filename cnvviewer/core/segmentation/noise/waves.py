"""How much a mean of n neighbouring probes varies, which on real arrays is more than σ²/n."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel
from cnvviewer.core.segmentation.noise.probes import quantile

SCALES = 2.0 ** np.arange(41)
# Waves fade more slowly than white noise, and are too smooth to show in one or two probes.
_FADING = SCALES**-0.4 * SCALES / (SCALES + 2)
# Their strength on typical arrays, and its spread: a sample of few probes cannot show its own.
_TYPICAL, _SPREAD = 0.25, 0.1
# Breaks too faint to find make white noise look this wavy.
_APPARENT = 0.006
# Waves are stronger in some places than over the whole genome.
_MARGIN = 2.15
# Strong short waves, as between the exons of a gene, need not bring long ones. From this many
# probes on, the law exceeds the strength that was measured by no more than this.
_LONG_WAVE, _UNSEEN = 64, 0.15
# The test lives in the tails, so variances are read there, from this quantile of |a − b|,
# or from a lower one where a few missed breaks would fill the tail.
_TAIL, _MISSED_BREAKS = 0.95, 5
# Relative errors of a variance: from one pair of blocks, and from the law's misfit.
_PAIR_ERROR, _MISFIT = 2.33, 0.03
_SIGNIFICANT = 1.5
_SHORTEST_WAVE = 16  # In shorter blocks, counts and rounded values make quantiles jump.
_LEAST_WHITE = 0.9  # Less would count a near copy of another channel as fresh evidence.
_FEWEST_PAIRS = 8
_PLACES = 16384


@dataclass(frozen=True, eq=False)
class Waves:
    """A mean of n probes has the variance white / n + excess(n), tabulated at SCALES, in σ²."""

    white: float
    excess: Floats
    waviness: float

    def variance(self, probes: Floats) -> Floats:
        return self.white / probes + np.interp(probes, SCALES, self.excess)


class BlockMeans:
    """Adjacent blocks of 1, 2, 4, … probes of one channel, at evenly spread places."""

    def __init__(self, value: Floats, weight: Floats) -> None:
        self._sums = _cumulate(value, weight)
        self._places = np.linspace(0, len(value) - 1, min(len(value), _PLACES)).astype(np.int64)

    def measure_waves(self, edges: Ints) -> Waves:
        """From pairs of blocks within the segments between `edges`, as real breaks are no waves."""
        segment = np.searchsorted(edges, self._places, side="right")
        room = np.minimum(self._places - edges[segment - 1], edges[segment] - self._places)
        variances, pairs = [], []
        for scale in SCALES.astype(np.int64):
            differences = _block_differences(self._sums, self._places[room >= scale], scale)
            count = len(differences) * edges[-1] / len(self._places) / (2 * scale)
            if count < _FEWEST_PAIRS:
                break
            share = min(max(1 - _MISSED_BREAKS / count, 0.5), _TAIL)
            normal = NormalDist(0, np.sqrt(2)).inv_cdf((1 + share) / 2)
            variances.append((quantile(differences, share) / normal) ** 2 / scale)
            pairs.append(count)
        return _fit(np.array(variances), np.array(pairs))


def _fit(variance: Floats, pairs: Floats) -> Waves:
    """Least squares for white / n + strength · _FADING, keeping what clearly exceeds the law."""
    if len(variance) == 0 or variance[0] < 0.01:  # Too few probes, or data without noise.
        return Waves(1.0, np.zeros(len(SCALES)), 0.0)
    n, fading = SCALES[: len(variance)], _FADING[: len(variance)]
    error = np.maximum(variance, variance[0] / n) * np.hypot(_PAIR_ERROR / np.sqrt(pairs), _MISFIT)
    error[0] *= 10  # Damping narrows single probes much more than means.
    design = np.r_[np.c_[1 / n, fading] / error[:, None], [[0, 1 / _SPREAD]]]
    wanted = np.r_[variance / error, _TYPICAL / _SPREAD]
    white, strength = np.linalg.solve(design.T @ design, design.T @ wanted)
    if strength < 0:
        white, strength = design[:, 0] @ wanted / (design[:, 0] @ design[:, 0]), 0.0
    white = max(white, variance[0], _LEAST_WHITE)
    doubt = 1 + _SIGNIFICANT * _PAIR_ERROR / np.sqrt(pairs)
    beyond = np.zeros(len(SCALES))
    beyond[: len(n)] = np.maximum(variance - (white / n + strength * fading) * doubt, 0)
    beyond[SCALES < _SHORTEST_WAVE] = 0
    most = np.full(len(SCALES), np.inf)
    most[: len(n)] = np.maximum(variance - white / n, 0) / fading + _UNSEEN
    most[SCALES < _LONG_WAVE] = np.inf
    law = np.minimum(_MARGIN * max(strength - _APPARENT, 0), np.minimum.accumulate(most))
    excess = (law + np.maximum.accumulate(beyond / _FADING)) * _FADING
    waviness = np.sqrt(np.max(variance - white / n * doubt, initial=0.0))
    return Waves(float(white), excess, float(waviness))


@kernel
def _cumulate(value: Floats, weight: Floats) -> Floats:
    sums = np.empty((len(value) + 1, 2))
    sums[0, 0] = sums[0, 1] = total_weight = total = 0.0
    for i in range(len(value)):
        total_weight += weight[i]
        total += weight[i] * value[i]
        sums[i + 1, 0], sums[i + 1, 1] = total_weight, total
    return sums


@kernel
def _block_differences(sums: Floats, places: Ints, scale: int) -> Floats:
    """|left mean − right mean| at each place, scaled to blocks of weight 1."""
    differences, count = np.empty(len(places)), 0
    for at in places:
        left_w, right_w = sums[at, 0] - sums[at - scale, 0], sums[at + scale, 0] - sums[at, 0]
        if left_w > 0 and right_w > 0:
            left, right = sums[at, 1] - sums[at - scale, 1], sums[at + scale, 1] - sums[at, 1]
            harmonic = 2 * left_w * right_w / (left_w + right_w)
            differences[count] = abs(left / left_w - right / right_w) * np.sqrt(harmonic)
            count += 1
    return differences[:count]
