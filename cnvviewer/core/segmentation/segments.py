"""The segments of one sample, as columns."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile

LOSS, REGULAR, GAIN = -1, 0, 1
LOH, HOMOZYGOUS, IMBALANCE = 2, 3, 4


class WhyNot(IntEnum):
    """What keeps a segment that stands out from being a call."""

    NOTHING = 0  # It is a call, or does not stand out.
    EVIDENCE = 1
    BAND = 2  # p_r makes it regular.
    FLOOR = 3  # It is evident, but nearer to the baseline than the automatic floor.
    FILTER = 4  # Only the user's higher floor hides it.
    ALLELES = 5  # They are too even for such a change.


@dataclass(frozen=True, eq=False)
class Segments:
    """One entry a segment, in genome order. It holds the probes first:stop of its profile.

    mean is the measured mean. expected is the level it is judged against: μ, or on X and Y the
    level that the sexes imply. call is LOSS, REGULAR, GAIN or, at the expected level, the state of
    the alleles. why_not is a WhyNot.
    amplitude is the distance from that level with outliers damped, and error its standard error.
    t2, log10_p and margin describe the break at the segment's start, and are NaN where a
    chromosome starts: Eq. 5, its F-test, and how far the break passes (≥ 0) or fails the test
    that allows for waves and for the search.
    merged_breaks lists the probes at which the solver began a segment that merging took away.
    Where B-allele frequencies were used, baf is that of the commoner allele at heterozygous SNPs
    and alleles is REGULAR, LOH, HOMOZYGOUS or IMBALANCE. allele_measures has three columns: the
    distance of heterozygous SNPs from ½, its error, and the number of SNPs if none is heterozygous.
    """

    chromosome: Ints
    first: Ints
    stop: Ints
    start: Ints
    end: Ints
    mean: Floats
    expected: Floats
    amplitude: Floats
    error: Floats
    deviated: Flags
    call: Ints
    why_not: Ints
    edited: Flags
    t2: Floats
    freedom: Floats
    margin: Floats
    merged_breaks: Ints
    baf: Floats | None = None
    alleles: Ints | None = None
    allele_measures: Floats | None = None

    def __len__(self) -> int:
        return len(self.first)

    @property
    def probes(self) -> Ints:
        return self.stop - self.first

    @cached_property
    def log10_p(self) -> Floats:
        return log10_p(self.t2, self.freedom)

    def region(self, profile: Profile, row: int) -> Region:
        name = profile.chromosomes[self.chromosome[row]]
        return Region(name, int(self.start[row]), int(self.end[row]))

    def rows_in(self, profile: Profile, region: Region) -> Ints:
        """The segments that overlap a region, whose chromosome may be spelled in any way."""
        here = self.chromosome == profile.index_of(region.chromosome)
        return np.flatnonzero(here & (self.start < region.end) & (self.end > region.start))


@dataclass(frozen=True, eq=False)
class Confidence:
    """One entry a segment, NaN where it is no call.

    support is the share of replicates that call most of it again. The others are the 10th and
    90th percentiles of its ends, widened to the next probe, since a break lies between two.
    """

    support: Floats
    start_low: Floats
    start_high: Floats
    end_low: Floats
    end_high: Floats


def coordinates(profile: Profile, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Start and end of consecutive segments, which meet in the middle where probes overlap."""
    # Laying the chromosomes far apart on one axis treats them all in one pass.
    origin = profile.chromosome_of(first) << POSITION_BITS
    start, end = origin + profile.start[first], origin + profile.end[stop - 1]
    end[:-1] = np.minimum(end[:-1], (end[:-1] + start[1:]) // 2)
    # A long clone can reach past whole segments: each of those keeps at least one base.
    rank = np.arange(len(end))
    end = np.minimum.accumulate((end - rank)[::-1])[::-1] + rank
    start[1:] = np.maximum(start[1:], end[:-1])
    return start - origin, end - origin


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def log10_p(t2: Floats, freedom: Floats) -> Floats:
    """Of P(F(1, freedom) > t²), by its asymptotic series where the probability underflows."""
    from scipy import special  # slow to import

    p, half = special.fdtrc(1, freedom, t2), freedom / 2
    leading = -half * np.log1p(t2 / freedom) + 0.5 * np.log1p(freedom / t2)
    series = leading - np.log(half) - special.betaln(half, 0.5) - freedom / (t2 * (freedom + 2))
    return np.where(p > 1e-300, np.log(p), series) / np.log(10)
