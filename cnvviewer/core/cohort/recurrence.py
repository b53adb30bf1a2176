"""Regions that are gained or lost in more samples than chance allows.

A permutation joins the measured genome into a ring and turns each sample's ring by a random
amount. That keeps the number, lengths and spacing of the sample's calls and forgets their places.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from cnvviewer.core.cohort.background import stands_out
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import CHANGES, Events, Frequencies, frequencies
from cnvviewer.core.cohort.peaks import PermutationTest, significant_peaks
from cnvviewer.core.cohort.regions import region_table
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job

# A large cohort makes the slightest unevenness significant, so this much is asked for as well.
LEAST_ENRICHMENT = 1.5
# With this many steps and two spare bits, a turn is an unsigned 32-bit sum, which sorts quickly.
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
        high = stands_out(pieces, events, len(cohort.samples), test.fdr / len(CHANGES))
        high &= counts >= LEAST_ENRICHMENT * average
        null = _turned_maxima(pieces, events, test, job)
        return [
            (peak, CHANGES[direction], counts[peak.piece], counts[peak.piece] / len(cohort.samples))
            for peak in significant_peaks(pieces, counts.astype(float), null, test.fdr, high)
        ]

    with ThreadPoolExecutor(len(CHANGES)) as pool:
        rows = [row for found in pool.map(rows_of, CHANGES) for row in found]
    return region_table(cohort, rows, {"samples": pl.Int64, "frequency": pl.Float64})


def _turned_maxima(pieces: Frequencies, events: Events, test: PermutationTest, job: Job) -> Floats:
    bases = np.r_[0, np.cumsum(pieces.end - pieces.start)]
    steps = (bases / bases[-1] * (_RING - len(bases))).astype(np.int64) + np.arange(len(bases))
    ring = (steps << 2).astype(np.uint32)
    start, end, borders = ring[events.first], ring[events.stop], ring[pieces.chromosome_starts]
    random, calls = np.random.default_rng(test.seed), np.bincount(events.sample)
    maxima = np.empty((test.permutations, len(borders)))
    for done, row in enumerate(maxima):
        if done % 50 == 0:
            job.report(done / test.permutations, "Testing for recurrence")
        turn = np.repeat(random.integers(_RING, size=len(calls), dtype=np.uint32) << 2, calls)
        row[:] = _deepest(start + turn, end + turn, borders)
    return maxima


def _deepest(start: np.ndarray, end: np.ndarray, borders: np.ndarray) -> Ints:
    """The most arcs that overlap at one place, from each border to the next.

    Places are multiples of 4. The low bits take the step in depth plus one, so ends sort first.
    """
    marks = np.sort(np.concatenate([end, borders | 1, start | 2]))
    depth = np.cumsum((marks & 3).astype(np.int32) - 1, dtype=np.int32)
    wrapping = np.count_nonzero(end <= start)
    return wrapping + np.maximum.reduceat(depth, np.searchsorted(marks, borders | 1))
