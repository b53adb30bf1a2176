"""Regions that are gained or lost in more samples than chance allows.

The null distribution comes from cyclic shifts: the measured genome is joined into a ring, and each
sample's calls are rotated by a random offset. That keeps their number, lengths and spacing.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from cnvviewer.core.cohort.background import exceeds_background
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import CHANGES, Events, Frequencies, frequencies
from cnvviewer.core.cohort.peaks import PermutationTest, significant_peaks
from cnvviewer.core.cohort.regions import region_table
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job

# In a large cohort tiny effects are significant, so a region also needs this many times the
# genome-wide mean frequency.
LEAST_ENRICHMENT = 1.5
# Positions on the ring are scaled to 30 bits and shifted left by 2, so that a rotation is a uint32
# addition that wraps around by itself. 32-bit integers also sort quickly.
_RING = 1 << 30


def recurrent_regions(
    cohort: Cohort, test: PermutationTest | None = None, job: Job | None = None
) -> pl.DataFrame:
    """A row a region, in genome order; `samples` and `frequency` are those of its peak."""
    test, job = test or PermutationTest(), job or Job()
    pieces = frequencies(cohort, test.sex_chromosomes)

    def rows_of(direction: int) -> list:
        events = pieces.events[direction]
        if not len(events.sample):
            return []
        counts = events.counts()
        average = np.average(counts, weights=pieces.end - pieces.start)
        high = exceeds_background(pieces, events, len(cohort.samples), test.fdr / len(CHANGES))
        high &= counts >= LEAST_ENRICHMENT * average
        null = _null_maxima(pieces, events, test, job)
        return [
            (peak, CHANGES[direction], counts[peak.piece], counts[peak.piece] / len(cohort.samples))
            for peak in significant_peaks(pieces, counts.astype(float), null, test.fdr, high)
        ]

    with ThreadPoolExecutor(len(CHANGES)) as pool:
        rows = [row for found in pool.map(rows_of, CHANGES) for row in found]
    return region_table(cohort, rows, {"samples": pl.Int64, "frequency": pl.Float64})


def _null_maxima(pieces: Frequencies, events: Events, test: PermutationTest, job: Job) -> Floats:
    """The highest count on each chromosome (columns) after each cyclic shift (rows)."""
    bases = np.r_[0, np.cumsum(pieces.end - pieces.start)]
    steps = (bases / bases[-1] * (_RING - len(bases))).astype(np.int64) + np.arange(len(bases))
    ring = (steps << 2).astype(np.uint32)
    start, end, borders = ring[events.first], ring[events.stop], ring[pieces.chromosome_starts]
    random, calls = np.random.default_rng(test.seed), np.bincount(events.sample)
    maxima = np.empty((test.permutations, len(borders)))
    for done, row in enumerate(maxima):
        if done % 50 == 0:
            job.report(done / test.permutations, "Testing for recurrence")
        shift = np.repeat(random.integers(_RING, size=len(calls), dtype=np.uint32) << 2, calls)
        row[:] = _max_overlap(start + shift, end + shift, borders)
    return maxima


def _max_overlap(start: np.ndarray, end: np.ndarray, borders: np.ndarray) -> Ints:
    """The greatest number of overlapping calls on each chromosome, by a sweep line.

    Positions are multiples of 4. Their two low bits hold the change in depth plus one (0 for an
    end, 1 for a chromosome's border, 2 for a start), so that ends sort first.
    """
    marks = np.sort(np.concatenate([end, borders | 1, start | 2]))
    depth = np.cumsum((marks & 3).astype(np.int32) - 1, dtype=np.int32)
    wrapping = np.count_nonzero(end <= start)
    return wrapping + np.maximum.reduceat(depth, np.searchsorted(marks, borders | 1))
