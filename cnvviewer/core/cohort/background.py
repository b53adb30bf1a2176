"""A second null model for recurrence: each event picks a chromosome, then a place inside it.

Unlike the cyclic shifts of recurrence.py, this covers the middle of a chromosome more often than
its ends. A recurrent region must be significant under both. Four variants are tried, and the
highest expected count is used: the chromosome is picked in proportion to its length; or uniformly,
and the event keeps its length; or uniformly, and the event keeps its share of a chromosome; or
an event at a telomere picks any other.
"""

import numpy as np
from scipy.special import bdtrc

from cnvviewer.core.cohort.frequency import Events, Frequencies, run_starts
from cnvviewer.core.model.arrays import Flags, Floats, Ints

_LENGTH_CLASSES = 32
_SUBTELOMERE = 1_000_000
# The effective number of independent tests on a chromosome, for the Bonferroni correction.
_TESTS_PER_CHROMOSOME = 10


def exceeds_background(
    pieces: Frequencies, events: Events, samples: int, error_rate: float
) -> Flags:
    """Where the count passes a binomial test, at a family-wise error of `error_rate`."""
    share = -np.expm1(-expected_hits(pieces, events) / samples)
    tests = _TESTS_PER_CHROMOSOME * len(pieces.chromosome_starts)
    return bdtrc(events.counts() - 1, samples, share) <= error_rate / tests


def expected_hits(pieces: Frequencies, events: Events) -> Floats:
    """The most hits on each piece under any of the ways to place the events."""
    first = pieces.chromosome_starts
    stop = np.r_[first[1:], len(pieces.start)]
    low, high = (
        np.repeat(edge, stop - first) for edge in (pieces.start[first], pieces.end[stop - 1])
    )
    middle = np.clip((low + high) / 2, pieces.start, pieces.end)
    whole, inside = high - low, np.minimum(middle - low, high - middle)
    lengths, piece = _whole_events(pieces, events)
    keeping_length = _hits(lengths, inside, whole)
    keeping_share = _hits(lengths / whole[piece], inside / whole, 1.0)
    by_size = keeping_length * whole / whole[first].sum()
    # Many events begin at a telomere, and so pile up at every chromosome's ends.
    start = pieces.start[piece]
    gap = np.minimum(start - low[piece], high[piece] - start - lengths)
    terminal = np.sort((gap + lengths)[(gap <= _SUBTELOMERE) & (2 * lengths < whole[piece])])
    by_ends = (len(terminal) - terminal.searchsorted(inside)) / (2 * len(first))
    return np.max([keeping_length / len(first), keeping_share / len(first), by_size, by_ends], 0)


def _hits(lengths: Floats | Ints, inside: Floats, whole: Ints | float) -> Floats:
    """On a chromosome of length L, an event of length l covers a place that is x from the nearer
    end with the probability min(x, l, L − l) / (L − l), and for certain if it does not fit.
    """
    hits = np.zeros(len(inside))
    for alike in np.array_split(np.sort(lengths), min(_LENGTH_CLASSES, len(lengths))):
        room = np.maximum(whole - alike.mean(), 1e-9)
        hits += len(alike) * np.minimum(np.minimum(inside, alike.mean()) / room, 1)
    return hits


def _whole_events(pieces: Frequencies, events: Events) -> tuple[Ints, Ints]:
    """The length and first piece of each event, after nearby calls of a sample are merged."""
    start, end = pieces.start[events.first], pieces.end[events.stop - 1]
    begins = run_starts(pieces, events)
    return end[np.roll(begins, -1)] - start[begins], events.first[begins]
