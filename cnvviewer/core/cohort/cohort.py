"""The segments of many samples, laid on one axis."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.tracks import Context


@dataclass(frozen=True, eq=False)
class Cohort:
    """One entry a segment, sorted by sample and place. A sample's segments do not overlap.

    The axis is the chromosomes end to end: chromosome i spans origins[i]:origins[i + 1], and
    start and end are on it, with the end excluded. value is the log2 ratio above the sample's
    baseline. probes is 0 where the input did not say.
    """

    samples: tuple[str, ...]
    chromosomes: tuple[str, ...]
    origins: Ints
    sample: Ints
    start: Ints
    end: Ints
    probes: Ints
    value: Floats
    call: Ints
    build: str | None = None
    notes: tuple[str, ...] = ()
    context: Context = field(default_factory=Context)

    @property
    def genome(self) -> Genome | None:
        return self.context.genome(self.build)

    def chromosome_at(self, places: Ints | int) -> Ints:
        return np.searchsorted(self.origins[1:-1], places, side="right").astype(np.int64)

    def region(self, start: int, end: int) -> Region:
        """A stretch of the axis, cut off at the end of the chromosome that it starts in."""
        chromosome = int(self.chromosome_at(start))
        origin, limit = self.origins[chromosome : chromosome + 2].tolist()
        return Region(
            self.chromosomes[chromosome], int(start) - origin, min(int(end), limit) - origin
        )

    def span(self, region: Region) -> tuple[int, int]:
        """Where a region lies on the axis. Empty if the cohort does not reach it."""
        origin, limit = self._limits.get(bare_name(region.chromosome), (0, 0))
        return min(origin + region.start, limit), min(origin + region.end, limit)

    def means(self, start: Ints, end: Ints) -> Floats:
        """Mean value in each stretch (rows) and sample (columns); NaN where it has no segment."""
        means = np.full((len(self.samples), len(start)), np.nan)
        for row, first, stop in zip(means, self.offsets[:-1], self.offsets[1:], strict=True):
            own = slice(first, stop)
            # The integral of a step function is piecewise linear between the segments' ends.
            knots = np.column_stack([self.start[own], self.end[own]]).ravel()
            length = self.end[own] - self.start[own]
            covered, total = (
                np.interp(end, knots, integral) - np.interp(start, knots, integral)
                for integral in (_integral(length), _integral(length * self.value[own]))
            )
            np.divide(total, covered, out=row, where=covered > 0.5)
        return means.T

    @cached_property
    def offsets(self) -> Ints:
        """Sample i has the segments offsets[i]:offsets[i + 1], and at least one."""
        return np.searchsorted(self.sample, np.arange(len(self.samples) + 1))

    @cached_property
    def outline(self) -> Profile:
        """A probe at each chromosome's last base, for code that only asks a profile's extent."""
        end, offsets = np.diff(self.origins), np.arange(len(self.origins))
        return Profile("the cohort", self.chromosomes, offsets, end - 1, end, np.zeros(len(end)))

    @cached_property
    def _limits(self) -> dict[str, tuple[int, int]]:
        return {
            bare_name(name): (int(self.origins[i]), int(self.origins[i + 1]))
            for i, name in enumerate(self.chromosomes)
        }


def _integral(areas: Floats | Ints) -> Floats:
    return np.repeat(np.r_[0.0, np.cumsum(areas)], 2)[1:-1]
