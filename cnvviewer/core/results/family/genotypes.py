"""A child's genotypes against one parent's.

A child has an allele of each parent at every SNP, so the two are never opposite homozygotes. In
unrelated people, such SNPs are half as common as those at which both are heterozygous.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, LOSS

_HOMOZYGOUS, _HETEROZYGOUS = 0.38, 0.15  # The BAF's least and greatest distance from ½.
_FEWEST_SNPS = 200
# Opposite homozygotes for each SNP at which both are heterozygous: siblings have about 0.09.
_MOST_IN_A_PARENT = 0.04
# Among the parent's homozygous SNPs, the share that conflicts where the child has no copy of that
# parent's, and by errors of genotyping.
_WITHOUT_COPY, _ERROR = 0.1, 0.004
_LEAST_LOG_ODDS, _SHORTEST_DISOMY = 30, 3_000_000


@dataclass(frozen=True, eq=False)
class SharedSnps:
    """The SNPs typed in both. `probe` indexes the child's probes; genotypes count B alleles."""

    probe: Ints
    child: Ints
    parent: Ints
    parent_is_changed: Flags

    @classmethod
    def of(cls, child: Result, parent: Result) -> "SharedSnps | None":
        ours, theirs = child.profile, parent.profile
        if ours.baf is None or theirs.baf is None:
            return None
        own, other = _same_positions(child, parent)
        mine, yours = _genotypes(ours.baf[own]), _genotypes(theirs.baf[other])
        typed = (mine >= 0) & (yours >= 0)
        if typed.sum() < _FEWEST_SNPS:
            return None
        return cls(own[typed], mine[typed], yours[typed], _changed(parent)[other[typed]])

    @property
    def conflicts(self) -> Flags:
        return abs(self.child - self.parent) == 2

    def objection(self, child: Result) -> str:
        """Why this is no parent; empty if it is one. The median spares a disomy or a deletion."""
        chromosome = child.profile.chromosome_of(self.probe)
        autosomal = child.profile.on_autosomes(chromosome)
        if np.mean(self.child[autosomal] == self.parent[autosomal]) > 0.95:
            return "the two samples are of the same person"
        both = np.bincount(chromosome, (self.child == 1) & (self.parent == 1) & autosomal)
        conflicts, enough = np.bincount(chromosome, self.conflicts), both >= 20
        if enough.sum() < 3 or np.median(conflicts[enough] / both[enough]) <= _MOST_IN_A_PARENT:
            return ""
        return f"they share no allele at {self.conflicts[autosomal].mean():.1%} of the SNPs"

    def lacks_copy(self, first: int, stop: int) -> bool:
        """Whether the child's probes first:stop show that it has no copy from this parent."""
        inside = slice(*self.probe.searchsorted([first, stop]))
        return int(self.conflicts[inside].sum()) >= max(3, 0.03 * len(self.probe[inside]))

    def stretches_without_copy(self, child: Result) -> Iterator[tuple[int, int]]:
        """The child's probes first:stop that have two copies, and neither from this parent."""
        profile, segments = child.profile, child.segments
        has_two = np.repeat(child.normal_copies == 2, segments.probes) & ~_changed(child)
        telling = has_two[self.probe] & ~self.parent_is_changed & (self.parent != 1)
        probe, conflicts = self.probe[telling], self.conflicts[telling]
        odds = np.where(conflicts, _WITHOUT_COPY / _ERROR, (1 - _WITHOUT_COPY) / (1 - _ERROR))
        log_odds = np.log(odds)
        for low, high in pairwise(probe.searchsorted(profile.offsets).tolist()):
            for first, stop in _high_scoring(log_odds, low, high):
                if profile.start[probe[stop - 1]] - profile.start[probe[first]] >= _SHORTEST_DISOMY:
                    yield int(probe[first]), int(probe[stop - 1]) + 1


def heterozygous(baf: Floats) -> Flags:
    return abs(baf - 0.5) < _HETEROZYGOUS


def _genotypes(baf: Floats) -> Ints:
    """-1 where the BAF is between the clouds, or missing."""
    clouds = [baf < 0.5 - _HOMOZYGOUS, heterozygous(baf), baf > 0.5 + _HOMOZYGOUS]
    return np.select(clouds, [0, 1, 2], -1)


def _changed(result: Result) -> Flags:
    """The probes in gains and losses, whether or not a filter hides them."""
    return np.repeat(np.isin(result.segments.call, (GAIN, LOSS)), result.segments.probes)


def _same_positions(child: Result, parent: Result) -> tuple[Ints, Ints]:
    """Positions with several probes are left out, as those are sorted by their values."""
    pairs = [np.empty((2, 0), np.int64)]
    for index, name in enumerate(child.profile.chromosomes):
        if (other := parent.profile.index_of(name)) is None or bare_name(name) in ("Y", "MT"):
            continue
        ours, theirs = child.profile.probes_of(index), parent.profile.probes_of(other)
        mine, yours = child.profile.start[ours], parent.profile.start[theirs]
        at = yours.searchsorted(mine).clip(max=len(yours) - 1)
        single = (np.diff(mine, prepend=-1) != 0) & (np.diff(mine, append=-1) != 0)
        found = np.flatnonzero((yours[at] == mine) & single & (np.diff(yours, append=-1) != 0)[at])
        pairs.append(np.array([ours.start + found, theirs.start + at[found]]))
    own, others = np.concatenate(pairs, axis=1)
    return own, others


def _high_scoring(scores: Floats, low: int, high: int) -> Iterator[tuple[int, int]]:
    """The stretch of low:high with the greatest sum, and then those on each side of it."""
    total = np.r_[0, np.cumsum(scores[low:high])]
    gain = total - np.minimum.accumulate(total)
    if gain.max() >= _LEAST_LOG_ODDS:
        stop = int(gain.argmax())
        first = int(total[:stop].argmin())
        yield from _high_scoring(scores, low, low + first)
        yield low + first, low + stop
        yield from _high_scoring(scores, low + stop, high)
