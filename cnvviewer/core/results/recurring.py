"""In how many other samples a call recurs."""

from collections.abc import Iterable

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import REGULAR

_RECIPROCAL_OVERLAP = 0.5


def comparable(result: Result, others: Iterable[Result]) -> list[Result]:
    """Positions on another build say nothing."""
    return [other for other in others if len({other.build, result.build} - {None}) < 2]


def recurrences(result: Result, rows: Ints, others: Iterable[Result]) -> Floats:
    """For each call, the samples with a call of its kind that shares half of the longer one."""
    segments, counts = result.segments, np.zeros(len(rows), np.int64)
    origin = segments.chromosome[rows] << POSITION_BITS
    start, end = origin + segments.start[rows], origin + segments.end[rows]
    for other in others:
        names = (other.profile.index_of(name) for name in result.profile.chromosomes)
        own = np.array([-1 if index is None else index for index in names])[
            segments.chromosome[rows]
        ]
        theirs, shift = other.segments, (own << POSITION_BITS) - origin
        # A segment that shares half of ours holds its middle.
        keys = (theirs.chromosome << POSITION_BITS) + theirs.start
        at = (keys.searchsorted(shift + (start + end) // 2, "right") - 1).clip(0)
        first = keys[at] - shift
        last = first + (theirs.end - theirs.start)[at]
        shared = np.minimum(end, last) - np.maximum(start, first)
        is_same = shared >= _RECIPROCAL_OVERLAP * np.maximum(end - start, last - first)
        counts += is_same & (other.calls[at] == result.calls[rows])
    return np.where(result.calls[rows] == REGULAR, np.nan, counts)
