"""Tell bins that are empty by chance, which are data, from stretches that cannot be read."""

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.reads import dispersion

_CHANCE = 0.01  # Of taking any run in a sample for a gap when it is not one.
_FLANK = 20
_MOST_DISPERSION = 5.0  # More than this is a difference between bins, not chance within one.


def unreadable(
    counts: Floats, shape: Floats, chromosome: Ints, control: Floats | None = None
) -> Flags:
    """Runs of empty bins too long to be chance, even where one copy of two is lost.

    A run in which the `control` has its share of reads is readable, and so a true deletion.
    """
    empty = counts == 0
    if empty.all() or not empty.any():
        return empty
    first, run = _runs(empty, chromosome)
    stop, gap = np.append(first[1:], len(counts)), np.zeros(len(counts), np.bool_)
    limit = np.log(max(len(counts), 1000) / _CHANCE)
    capped = np.minimum(counts, np.quantile(counts[~empty], 0.99))
    reads, room = np.r_[0, np.cumsum(capped)], np.r_[0, np.cumsum(shape)]
    sides = (np.maximum(first - _FLANK, 0), first), (stop, np.minimum(stop + _FLANK, len(counts)))
    flank = np.minimum(*((reads[b] - reads[a]) / (room[b] - room[a] + 1e-9) for a, b in sides))
    for _ in range(3):  # The depth is that of the bins outside the gaps.
        depth = capped[~gap].sum() / shape[~gap].sum()
        rarity = _rarity(counts[~gap], shape[~gap] * depth)
        # Between flanks at full depth, a run is no part of a longer loss.
        surprise = rarity * flank.clip(depth / 2, depth) * (room[stop] - room[first])
        gap = empty & (surprise > limit)[run]
    if rarity * depth / 2 <= limit:
        gap |= _strays(gap, counts, shape * depth, chromosome)
    if control is not None:
        first, run = _runs(gap, chromosome)
        share = np.add.reduceat(control, first) / np.add.reduceat(shape, first)
        gap &= (share < 0.5 * np.mean(control / shape))[run]
    return gap


def _runs(flags: Flags, chromosome: Ints) -> tuple[Ints, Ints]:
    """The first bin of each run of equal flags, and the run of each bin."""
    begins = np.r_[True, (flags[1:] != flags[:-1]) | (chromosome[1:] != chromosome[:-1])]
    return np.flatnonzero(begins), np.cumsum(begins) - 1


def _rarity(counts: Floats, expected: Floats) -> float:
    """−ln P(no read) for each read expected: 1 for Poisson counts, less if overdispersed."""
    excess = min(dispersion(counts, expected), _MOST_DISPERSION) - 1
    return float(np.log1p(excess) / excess) if excess else 1.0


def _strays(gap: Flags, counts: Floats, expected: Floats, chromosome: Ints) -> Flags:
    """A few mismapped reads in the midst of a gap do not make their bins readable."""
    first, run = _runs(gap, chromosome)
    reads, beside = np.add.reduceat(counts, first), np.r_[False, gap[first], False]
    few = (reads <= 2) | (reads < 0.25 * np.add.reduceat(expected, first))
    return (few & beside[:-2] & beside[2:])[run]
