"""Outlying probes: damping them for the fit, and how often they would mimic a short change."""

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel

TAIL_BINS = 256
BINS_PER_ROOT = 16  # Bin i holds residuals from (i / BINS_PER_ROOT)² σ.
_CLIP = 1.8
_NO_LIMIT = 1e30
# Two adjacent probes this many σ out are a change, unless lone outliers of two thirds their size
# are so common that this share of samples would have two side by side by chance.
_FAR_OUT, _CHANCE_PAIRS = 8.0, 0.001


def damp(z: Floats, weight: Floats, offsets: Ints) -> Ints:
    """Winsorise z, in place, around its running median of 5, and count the residuals.

    The counts are in TAIL_BINS bins below the median, then as many above it. A running median of 5
    ignores a change of two probes, so pairs that are too extreme for chance are left as they are.
    """
    counts, far, residual = _winsorise(z, weight, offsets, _CLIP, _FAR_OUT / 2)
    for side in (-1, 1):
        here = side * residual > 0
        at, size = far[here], abs(residual[here])
        first = np.flatnonzero((np.diff(at) == 1) & ~np.isin(at[1:], offsets))
        lone = np.sort(np.delete(size, np.r_[first, first + 1]))
        smaller = np.minimum(size[first], size[first + 1])
        rivals = len(lone) - np.searchsorted(lone, smaller * 2 / 3)
        first = first[(smaller >= _FAR_OUT) & (rivals**2 / len(z) < _CHANCE_PAIRS)]
        kept = np.union1d(first, first + 1)
        z[at[kept]] += side * (size[kept] - _CLIP) / np.sqrt(weight[at[kept]])
        np.subtract.at(counts, _bins(side * size[kept]), 1)
    return counts


@kernel
def _bins(residual: Floats) -> Ints:
    bins = np.empty(len(residual), np.int64)
    for i in range(len(residual)):
        size = min(BINS_PER_ROOT * np.sqrt(abs(residual[i])), TAIL_BINS - 1)
        bins[i] = int(size) + TAIL_BINS * (residual[i] > 0)
    return bins


@kernel
def _winsorise(
    z: Floats, weight: Floats, offsets: Ints, clip: float, far: float
) -> tuple[Ints, Ints, Floats]:
    """The counts of the standardised residuals, and the place and value of those beyond `far`."""
    counts, residuals = np.zeros(2 * TAIL_BINS, np.int64), np.zeros(len(z))
    for chromosome in range(len(offsets) - 1):
        first, stop = offsets[chromosome], offsets[chromosome + 1]
        x, w, residual = z[first:stop], weight[first:stop], residuals[first:stop]
        if len(x) < 3:
            continue
        padded = np.empty(len(x) + 4)
        padded[0], padded[1], padded[-2], padded[-1] = x[1], x[0], x[-1], x[-2]
        for i in range(len(x)):
            padded[i + 2] = x[i]
        for i in range(len(x)):
            centre = _median_of_five(
                padded[i], padded[i + 1], padded[i + 2], padded[i + 3], padded[i + 4]
            )
            root, value = np.sqrt(w[i]), padded[i + 2]
            x[i] = min(max(value, centre - clip / root), centre + clip / root)
            residual[i] = (value - centre) * root
        for index in _bins(residual):
            counts[index] += 1
    places = np.array([i for i in range(len(z)) if abs(residuals[i]) > far], np.int64)
    return counts, places, residuals[places]


def tail_rate_function(counts: Ints) -> Floats:
    """How unlikely a run with the mean of each bin is, per probe: one row below, one above.

    It is Chernoff's bound, the greatest λd − ln E[exp(λr)], over the residuals r as damping would
    leave them in such a run. Normal noise gives d²/2; heavy tails give less.
    """
    tail_rate, used = np.full((2, TAIL_BINS), _NO_LIMIT), np.flatnonzero(counts)
    for side, row in enumerate(tail_rate):
        last = np.max(used[used // TAIL_BINS == side] % TAIL_BINS, initial=0)
        _chernoff(counts, used, side, _CLIP, row[: last + 1])
    return tail_rate


@kernel
def _chernoff(counts: Ints, used: Ints, side: int, clip: float, tail_rate: Floats) -> None:
    """From 1σ on: below that the bound is no tighter than the measured variance."""
    for index in range(BINS_PER_ROOT, len(tail_rate)):
        level, low, high = (index / BINS_PER_ROOT) ** 2, 0.0, 8.0
        for _ in range(10):
            tilt = 0.5 * (low + high)
            mass, mean = _tilted(counts, used, side, level, level + clip, tilt)
            low, high = (tilt, high) if mean < level else (low, tilt)
        tail_rate[index] = -np.log(mass)


@inlined
def _tilted(
    counts: Ints, used: Ints, side: int, level: float, limit: float, tilt: float
) -> tuple[float, float]:
    """E[exp(tilt · (r − level))], and the mean of r under those weights."""
    probes = mass = total = 0.0
    for index in used:
        size = min(((index % TAIL_BINS + 0.5) / BINS_PER_ROOT) ** 2, limit)
        residual = size if index // TAIL_BINS == side else -size
        weight = counts[index] * np.exp(tilt * (residual - level))
        probes, mass, total = probes + counts[index], mass + weight, total + weight * residual
    return mass / probes, total / mass


@inlined
def _median_of_five(a: float, b: float, c: float, d: float, e: float) -> float:
    low, high = max(min(a, b), min(d, e)), min(max(a, b), max(d, e))
    return max(min(low, high), min(max(low, high), c))
