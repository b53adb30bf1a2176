"""The noise of single probes: its size, its outliers and how heavy its tails are."""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel

MEDIAN_DIFFERENCE = 0.9539  # The median of |a − b| for two standard normal values.
CLIP = 2.25
_NO_LIMIT = 1e30
TAIL_BINS = 256
BINS_PER_ROOT = 16  # Bin i holds residuals from (i / BINS_PER_ROOT)² σ.
_FLAT_SIGMA = 0.01
# A stretch is loud if this many neighbours differ by this much more than usual: 3 standard errors.
_WINDOW, _NOISY_RATIO = 20, 1.6
_LARGEST_DIFFERENCE = 6.0  # A larger one is a step or an outlier, and counts as no more.


def neighbour_differences(value: Floats, weight: Floats, offsets: Ints) -> Floats:
    """Differences within chromosomes, scaled to those of probes of weight 1."""
    differences = np.empty(len(value) - (len(offsets) - 1))
    _differences(value, weight, offsets, differences)
    return differences


def estimate_sigma(differences: Floats) -> float:
    """The median absolute difference, or where most neighbours are equal the root mean square."""
    size = np.abs(differences)
    if not size.any():
        return _FLAT_SIGMA
    typical = quantile(size, 0.5) / MEDIAN_DIFFERENCE
    # Differences this far below the mean are the rounding errors of equal values.
    return float(typical if typical > 1e-13 * size.mean() else np.sqrt(np.mean(size**2) / 2))


def quantile(values: Floats, share: float) -> float:
    """Reorders `values`. Several times quicker than numpy's, which partitions at several ranks."""
    rank, fraction = divmod(share * (len(values) - 1), 1)
    values.partition(int(rank))
    below = values[int(rank)]
    return float(below + fraction * (values[int(rank) + 1 :].min() - below) if fraction else below)


def weighted_quantile(values: Floats, weights: Floats | Ints, share: float) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(weights[order]), share * weights.sum())]])


@kernel
def _differences(value: Floats, weight: Floats, offsets: Ints, out: Floats) -> None:
    for chromosome in range(len(offsets) - 1):
        first, stop = offsets[chromosome], offsets[chromosome + 1]
        x, w, into = value[first:stop], weight[first:stop], out[first - chromosome :]
        for i in range(len(x) - 1):
            into[i] = (x[i + 1] - x[i]) * np.sqrt(2 * w[i] * w[i + 1] / (w[i] + w[i + 1]))


@kernel
def measure_local_variance(z: Floats, weight: Floats, local_variance: NDArray[np.uint8]) -> None:
    """Where the probes left (column 0) or right (1) of a break are loud, write in their variance.

    It is a whole multiple of the sample's, and is read from the differences of neighbours.
    """
    sums = np.empty(len(z))
    sums[0] = total = 0.0
    for i in range(1, len(z)):
        scale = np.sqrt(weight[i - 1] * weight[i] / (weight[i - 1] + weight[i]))
        total += min(abs(z[i] - z[i - 1]) * scale, _LARGEST_DIFFERENCE)
        sums[i] = total
    usual = max(sums[-1] / len(z), 0.5) * _WINDOW
    for i in range(len(z) - _WINDOW - 1):
        found = sums[i + _WINDOW] - sums[i]
        if found > _NOISY_RATIO * usual:
            local_variance[i, 1] = local_variance[i + _WINDOW + 1, 0] = round((found / usual) ** 2)


@kernel
def damp(z: Floats, weight: Floats, offsets: Ints, clip: float) -> Ints:
    """Clip z, in place, to within `clip` of the running median of 5; count the residuals.

    The counts are in TAIL_BINS bins below the median, then as many above it.
    """
    counts = np.zeros(2 * TAIL_BINS, np.int64)
    for chromosome in range(len(offsets) - 1):
        first, stop = offsets[chromosome], offsets[chromosome + 1]
        x, w = z[first:stop], weight[first:stop]
        if len(x) < 3:
            continue
        padded, bins = np.empty(len(x) + 4), np.empty(len(x), np.uint32)
        padded[0], padded[1], padded[-2], padded[-1] = x[1], x[0], x[-1], x[-2]
        for i in range(len(x)):
            padded[i + 2] = x[i]
        for i in range(len(x)):
            centre = _median_of_five(
                padded[i], padded[i + 1], padded[i + 2], padded[i + 3], padded[i + 4]
            )
            root = np.sqrt(w[i])
            value = padded[i + 2]
            x[i] = min(max(value, centre - clip / root), centre + clip / root)
            size = min(BINS_PER_ROOT * np.sqrt(abs(value - centre) * root), TAIL_BINS - 1)
            bins[i] = int(size) + TAIL_BINS * (value > centre)
        for index in bins:
            counts[index] += 1
    return counts


def tail_rate_function(counts: Ints, clip: float) -> Floats:
    """How unlikely a run with the mean of each bin is, per probe: one row below, one above.

    It is Chernoff's bound, the greatest λd − ln E[exp(λr)], over the residuals r as damping would
    leave them in such a run. Normal noise gives d²/2; heavy tails give less.
    """
    tail_rate, used = np.full((2, TAIL_BINS), _NO_LIMIT), np.flatnonzero(counts)
    for side, row in enumerate(tail_rate):
        last = np.max(used[used // TAIL_BINS == side] % TAIL_BINS, initial=0)
        _chernoff(counts, used, side, clip, row[: last + 1])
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
