"""Regions that are gained or lost in more samples than chance allows.

Focal and arm-level events are scored apart, each by the sum of their amplitudes.

The null distribution comes from cyclic shifts: the measured genome is joined into a ring, and each
sample's calls are rotated by a random offset. That keeps their number, lengths and spacing.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl

from cnvviewer.core.cohort.background import exceeds_background
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import CHANGES, Events, Frequencies, frequencies
from cnvviewer.core.cohort.peaks import Peak, PermutationTest, Scan, significant_peaks
from cnvviewer.core.cohort.regions import region_table
from cnvviewer.core.cohort.scales import FOCAL, by_scale, scale_at
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job

# In a large cohort tiny effects are significant, so a region also needs this many times the
# genome-wide mean frequency.
LEAST_ENRICHMENT = 1.5
_LEAST_FOCAL_ENRICHMENT = 3  # And a focal one so many times the mean of its own chromosome.
# A call scores its amplitude in tenths of a log2 ratio, capped lest one sample make a peak.
_STEP, _HIGHEST_WEIGHT = 0.1, 10
_HIGH_AMPLITUDE = 0.7
_TESTS = 4  # Gains and losses, at two scales.
# A position on the ring is scaled to the upper bits of a uint32, so that a rotation is an addition
# that wraps around by itself, and sorting is quick. The lower bits hold a change in score.
_WEIGHT_BITS = 5
_RING, _NO_CHANGE = 1 << (32 - _WEIGHT_BITS), 1 << (_WEIGHT_BITS - 1)
_FIGURES = {
    "samples": pl.Int64,
    "frequency": pl.Float64,
    "amplitude": pl.Float64,
    "scale": pl.String,
}


def recurrent_regions(
    cohort: Cohort, test: PermutationTest | None = None, job: Job | None = None
) -> pl.DataFrame:
    """A row a region, in genome order. `samples`, `frequency` and `amplitude` are of its top."""
    test, job = test or PermutationTest(), job or Job()
    pieces, samples = frequencies(cohort, test.sex_chromosomes), len(cohort.samples)

    kinds = [
        (CHANGES[direction], scale, events)
        for direction, calls in pieces.events.items()
        for scale, events in (by_scale(pieces, calls).items() if len(calls.sample) else ())
    ]
    with ThreadPoolExecutor(len(CHANGES)) as pool:
        scans = list(
            pool.map(lambda kind: _scan(pieces, kind[1], kind[2], samples, test, job), kinds)
        )
    rows: list[tuple] = []
    for (change, tested, events), scan in zip(kinds, scans, strict=True):
        others = [other for other in scans if other and other is not scan]
        for peak in significant_peaks(scan, test.fdr, _TESTS, others) if scan else ():
            scale = FOCAL if tested == FOCAL else scale_at(pieces, events, peak.piece)
            same = (old for old, own, *_ in rows if own == change)
            if scale == FOCAL and any(
                old.start < peak.end and peak.start < old.end for old in same
            ):
                continue  # Events of middling length showed it at both scales.
            here = events.covering(peak.piece)
            figures = here.sum(), here.sum() / samples, events.amplitude[here].mean(), scale
            rows.append((_widened(peak, pieces, events), change, *figures))
    return region_table(cohort, rows, _FIGURES)


def _scan(
    pieces: Frequencies, scale: str, events: Events, samples: int, test: PermutationTest, job: Job
) -> Scan | None:
    """None if no piece stands out against the background."""
    allowed, widths = np.zeros(events.pieces, np.bool_), pieces.end - pieces.start
    for some in (events, events[events.amplitude >= _HIGH_AMPLITUDE]):
        if len(some.sample):
            counts = some.counts()
            is_frequent = counts >= LEAST_ENRICHMENT * np.average(counts, weights=widths)
            if scale == FOCAL:
                sums = (np.bincount(pieces.chromosome, own) for own in (counts * widths, widths))
                total, length = (own[pieces.chromosome] for own in sums)
                is_frequent &= counts >= _LEAST_FOCAL_ENRICHMENT * total / length
            allowed |= is_frequent & exceeds_background(
                pieces, some, samples, test.fdr / len(CHANGES)
            )
    if not allowed.any():
        return None
    weights = _weights(events)
    null = _null_maxima(pieces, events, weights.astype(np.uint32), test, job)
    return Scan(pieces, events.sums(weights), null, allowed)


def _weights(events: Events) -> Floats:
    return np.rint(events.amplitude / _STEP).clip(1, _HIGHEST_WEIGHT)


def _widened(peak: Peak, pieces: Frequencies, events: Events) -> Peak:
    """The top, widened to hold the top that is left when any one sample is left out."""
    score = events.sums(weights := _weights(events))
    on = np.flatnonzero(pieces.chromosome == pieces.chromosome[peak.piece])
    near = on[(pieces.end[on] > peak.start) & (pieces.start[on] < peak.end)]
    low, high, first, last = near[0], near[-1] + 1, peak.piece, peak.piece
    inside = (events.first < high) & (events.stop > low)
    for sample in (-1, *np.unique(events.sample[inside])):
        others = score[low:high].copy()
        for call in np.flatnonzero(inside & (events.sample == sample)):
            others[max(events.first[call] - low, 0) : events.stop[call] - low] -= weights[call]
        top = low + np.flatnonzero(others == others.max())
        first, last = min(first, top[0]), max(last, top[-1])
    return replace(peak, top_start=int(pieces.start[first]), top_end=int(pieces.end[last]))


def _null_maxima(
    pieces: Frequencies, events: Events, weights: np.ndarray, test: PermutationTest, job: Job
) -> Floats:
    """The highest score on each chromosome (columns) after each cyclic shift (rows)."""
    bases = np.r_[0, np.cumsum(pieces.end - pieces.start)]
    steps = (bases / bases[-1] * (_RING - len(bases))).astype(np.int64) + np.arange(len(bases))
    ring = (steps << _WEIGHT_BITS).astype(np.uint32)
    start, end, borders = ring[events.first], ring[events.stop], ring[pieces.chromosome_starts]
    random, calls = np.random.default_rng(test.seed), np.bincount(events.sample)
    maxima = np.empty((test.permutations, len(borders)))
    for done, row in enumerate(maxima):
        if done % 50 == 0:
            job.report(done / test.permutations, "Testing for recurrence")
        turns = random.integers(_RING, size=len(calls), dtype=np.uint32) << _WEIGHT_BITS
        shift = np.repeat(turns, calls)
        row[:] = _max_overlap(start + shift, end + shift, weights, borders)
    return maxima


def _max_overlap(
    start: np.ndarray, end: np.ndarray, weights: np.ndarray, borders: np.ndarray
) -> Ints:
    """The greatest summed weight of overlapping calls on each chromosome, by a sweep line.

    A mark's low bits hold its change in score plus _NO_CHANGE, so that ends sort first.
    """
    borders = borders | _NO_CHANGE
    marks = np.sort(
        np.concatenate([end | (_NO_CHANGE - weights), borders, start | (_NO_CHANGE + weights)])
    )
    depth = np.cumsum((marks & (2 * _NO_CHANGE - 1)).astype(np.int32) - _NO_CHANGE, dtype=np.int32)
    wrapping = int(weights[end <= start].sum())
    return wrapping + np.maximum.reduceat(depth, np.searchsorted(marks, borders))
