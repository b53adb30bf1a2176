"""How many samples have a gain or a loss, at every place."""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import autosomal
from cnvviewer.core.segmentation.segments import GAIN, LOSS

CHANGES = {GAIN: "gain", LOSS: "loss"}
_SAME_EVENT = 3_000_000  # bases


@dataclass(frozen=True, eq=False)
class Events:
    """The calls of one direction. Each covers the pieces first:stop."""

    sample: Ints
    first: Ints
    stop: Ints
    amplitude: Floats
    pieces: int

    def __getitem__(self, rows: Flags) -> "Events":
        own = self.sample[rows], self.first[rows], self.stop[rows], self.amplitude[rows]
        return Events(*own, self.pieces)

    def sums(self, weights: Floats | Flags) -> Floats:
        """Of the weights of the calls on each piece."""
        steps = np.bincount(self.first, weights, self.pieces + 1)
        return np.cumsum(steps - np.bincount(self.stop, weights, self.pieces + 1))[:-1]

    def counts(self, among: Flags | None = None) -> Ints:
        """The samples with a call on each piece, of all samples or of those flagged."""
        counted = np.ones(len(self.sample)) if among is None else among[self.sample]
        return self.sums(counted).astype(np.int64)

    def covering(self, piece: int) -> Flags:
        return (self.first <= piece) & (piece < self.stop)


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The measured genome, cut into pieces at both ends of every call."""

    start: Ints
    end: Ints
    chromosome: Ints
    events: dict[int, Events]

    @property
    def chromosome_starts(self) -> Ints:
        """The first piece of each chromosome that has any."""
        return np.flatnonzero(np.diff(self.chromosome, prepend=-1))


def frequencies(cohort: Cohort, sex_chromosomes: bool = True) -> Frequencies:
    wanted = np.array(autosomal(cohort.chromosomes)) | sex_chromosomes
    kept = wanted[cohort.chromosome_at(cohort.start)]
    start, end = _pieces(cohort, kept)
    events = {}
    for direction in CHANGES:
        own = kept & (cohort.call == direction)
        first, stop = (np.searchsorted(start, edge[own]) for edge in (cohort.start, cohort.end))
        events[direction] = Events(
            cohort.sample[own], first, stop, abs(cohort.value[own]), len(start)
        )
    return Frequencies(start, end, cohort.chromosome_at(start), events)


def run_starts(pieces: Frequencies, events: Events) -> Flags:
    """The calls that begin an event: a sample's nearby calls count as one."""
    apart = (np.diff(events.sample) != 0) | (np.diff(pieces.chromosome[events.first]) != 0)
    apart |= pieces.start[events.first[1:]] - pieces.end[events.stop[:-1] - 1] > _SAME_EVENT
    return np.r_[True, apart]


def _pieces(cohort: Cohort, kept: Flags) -> tuple[Ints, Ints]:
    starts, ends = np.sort(cohort.start[kept]), np.sort(cohort.end[kept])
    # Between the i-th end and the next start, no sample has a segment.
    gaps = starts[1:] > ends[:-1]
    called = kept & (cohort.call != 0)
    outline = starts[:1], ends[-1:], starts[1:][gaps], ends[:-1][gaps], cohort.origins
    cuts = np.unique(np.concatenate([*outline, cohort.start[called], cohort.end[called]]))
    depth = np.searchsorted(starts, cuts[:-1], "right") - np.searchsorted(ends, cuts[:-1], "right")
    return cuts[:-1][depth > 0], cuts[1:][depth > 0]
