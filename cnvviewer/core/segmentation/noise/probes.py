"""The noise of single probes: its size in the whole sample, and where it is larger."""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel

MEDIAN_DIFFERENCE = 0.9539  # The median of |a − b| for two standard normal values.
_FLAT_SIGMA = 0.01
# A stretch is noisy if this many neighbours differ by this much more than usual: 3 standard errors.
WINDOW, _NOISY_RATIO = 20, 1.6
_LONG_WINDOW, _LONG_RATIO = 80, 1.35
_LARGEST_DIFFERENCE = 6.0  # In σ. A larger one is a step or an outlier, and counts as no more.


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
    """Write in the variance of the probes left (column 0) and right (1) of a break, if it is high.

    It is a whole multiple of the sample's, and is read from the differences of neighbours.
    """
    sums = np.empty(len(z))
    sums[0] = total = 0.0
    later, later_weight, steps = z[1:], weight[1:], sums[1:]
    for i in range(len(steps)):  # Apart from the running sum, so that it runs in SIMD lanes.
        scale = np.sqrt(weight[i] * later_weight[i] / (weight[i] + later_weight[i]))
        steps[i] = min(abs(later[i] - z[i]) * scale, _LARGEST_DIFFERENCE)
    for i in range(len(steps)):
        steps[i] = total = total + steps[i]
    usual = max(sums[-1] / len(z), 0.5)
    for window, ratio in ((_LONG_WINDOW, _LONG_RATIO), (WINDOW, _NOISY_RATIO)):
        for i in range(len(z) - window - 1):
            found = sums[i + window] - sums[i]
            if found > ratio * usual * window:
                variance = round((found / (usual * window)) ** 2)
                local_variance[i, 1] = local_variance[i + window + 1, 0] = variance
