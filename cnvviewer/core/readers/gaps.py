"""Tell bins that are empty by chance, which are data, from stretches that cannot be read."""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.reads import dispersion

# The chance that any run of empty bins in a sample is wrongly taken for a gap.
_FAMILYWISE_ERROR = 0.01
_FLANK = 20
_MOST_DISPERSION = 5.0  # A higher variance/mean reflects bias between bins, not counting noise.


def unreadable(
    counts: Floats, exposure: Floats, chromosome: Ints, control: Floats | None = None
) -> Flags:
    """Runs of empty bins too long to be chance, even where one copy of two is lost.

    `exposure` is each bin's relative expected count. The test is Bonferroni-corrected.
    A run in which the `control` has its share of reads is readable, and so a true deletion.
    """
    empty = counts == 0
    if empty.all() or not empty.any():
        return empty
    first, run = equal_runs(empty, chromosome)
    stop, gap = np.append(first[1:], len(counts)), np.zeros(len(counts), np.bool_)
    limit = np.log(max(len(counts), 1000) / _FAMILYWISE_ERROR)
    capped = np.minimum(counts, np.quantile(counts[~empty], 0.99))
    reads, exposed = np.r_[0, np.cumsum(capped)], np.r_[0, np.cumsum(exposure)]
    sides = (np.maximum(first - _FLANK, 0), first), (stop, np.minimum(stop + _FLANK, len(counts)))
    flank = np.minimum(
        *((reads[b] - reads[a]) / (exposed[b] - exposed[a] + 1e-9) for a, b in sides)
    )
    for _ in range(3):  # Estimate the depth outside the gaps and the gaps from it, in turn.
        depth = capped[~gap].sum() / exposure[~gap].sum()
        zero_rate = _zero_count_rate(counts[~gap], exposure[~gap] * depth)
        # −ln P(no read in the run), at the depth of its flanks but at least that of one copy.
        minus_log_p = zero_rate * flank.clip(depth / 2, depth) * (exposed[stop] - exposed[first])
        gap = empty & (minus_log_p > limit)[run]
    if zero_rate * depth / 2 <= limit:
        gap |= _stray_read_bins(gap, counts, exposure * depth, chromosome)
    if control is not None:
        first, run = equal_runs(gap, chromosome)
        share = np.add.reduceat(control, first) / np.add.reduceat(exposure, first)
        gap &= (share < 0.5 * np.mean(control / exposure))[run]
    return gap


def equal_runs(flags: Flags, chromosome: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """The first bin of each run of equal flags, and the run of each bin."""
    begins = np.r_[True, (flags[1:] != flags[:-1]) | (chromosome[1:] != chromosome[:-1])]
    return np.flatnonzero(begins), np.cumsum(begins) - 1


def _zero_count_rate(counts: Floats, expected: Floats) -> float:
    """−ln P(0 reads) per expected read under a negative binomial; 1 for Poisson counts."""
    excess = min(dispersion(counts, expected), _MOST_DISPERSION) - 1
    return float(np.log1p(excess) / excess) if excess else 1.0


def _stray_read_bins(gap: Flags, counts: Floats, expected: Floats, chromosome: Ints) -> Flags:
    """A few mismapped reads in the midst of a gap do not make their bins readable."""
    first, run = equal_runs(gap, chromosome)
    reads, beside = np.add.reduceat(counts, first), np.r_[False, gap[first], False]
    few = (reads <= 2) | (reads < 0.25 * np.add.reduceat(expected, first))
    return (few & beside[:-2] & beside[2:])[run]
