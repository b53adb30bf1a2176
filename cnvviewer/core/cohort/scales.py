"""Part each sample's calls into arm-level and focal events.

Broad changes cover so much that, scored together, they would drown the focal ones.
"""

from dataclasses import replace

import numpy as np

from cnvviewer.core.cohort.frequency import Events, Frequencies, run_starts
from cnvviewer.core.model.arrays import Floats, Ints

ARM, FOCAL = "arm", "focal"
# In bases. Events between the two count at both scales: a sharp line would split the deletions of
# one locus into two groups, each too small to be significant.
_SHORTEST_ARM_LEVEL, _LONGEST_FOCAL = 3_000_000, 15_000_000
_LEAST_EXCESS = 0.3  # In log2, for a focal event on top of a broad one.


def by_scale(pieces: Frequencies, events: Events) -> dict[str, Events]:
    """A focal peak inside a broad event counts with the amplitude that it adds."""
    begins = run_starts(pieces, events)
    first, run = np.flatnonzero(begins), np.cumsum(begins) - 1
    length = pieces.end[events.stop - 1] - pieces.start[events.first]
    whole = np.add.reduceat(length, first)[run]
    level = _weighted_medians(events.amplitude, length, run, first)[run]
    is_short = whole <= _LONGEST_FOCAL
    excess = np.where(is_short, events.amplitude, events.amplitude - level)
    is_peak = (length <= _LONGEST_FOCAL) & (excess >= _LEAST_EXCESS)
    return {
        FOCAL: replace(events, amplitude=excess)[is_short | is_peak],
        ARM: replace(events, amplitude=level)[whole >= _SHORTEST_ARM_LEVEL],
    }


def scale_at(pieces: Frequencies, events: Events, piece: int) -> str:
    """That of most of the events on a piece."""
    run = np.cumsum(run_starts(pieces, events)) - 1
    whole = np.bincount(run, pieces.end[events.stop - 1] - pieces.start[events.first])[run]
    return ARM if np.median(whole[events.covering(piece)]) > _LONGEST_FOCAL else FOCAL


def _weighted_medians(values: Floats, weights: Ints, run: Ints, first: Ints) -> Floats:
    order = np.lexsort((values, run))
    total = np.cumsum(weights[order])
    halves = total[first] - weights[order][first] + np.add.reduceat(weights, first) / 2
    return values[order][total.searchsorted(halves)]
