"""Turn a user's edits, and the expected levels of X and Y, into cells and spans."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.segmentation.noise.signal import Signal
from cnvviewer.core.segmentation.solver.cells import Cells

# A stretch of X or Y, the sample of a joint group that it is about, and its offset from μ.
Shifts = tuple[tuple[Region, int, float], ...]
# Not 0, so that a segment that is masked throughout still has a mean.
_MASKED_WEIGHT = 1e-12


@dataclass(frozen=True, eq=False)
class Constraints:
    """The same as Edits and Shifts, by probe: each array of runs has rows of (first, stop)."""

    breaks: Ints
    joined: Ints
    regular: Ints
    masked: Ints
    shifted: Ints
    members: Ints
    shifts: Floats

    @classmethod
    def locate(cls, profile: Profile, edits: Edits, shifts: Shifts) -> "Constraints":
        def filled(regions: tuple[Region, ...]) -> Ints:
            found = probe_runs(profile, regions)
            return found[found[:, 1] > found[:, 0]]

        breaks = probe_runs(profile, tuple(Region(name, at, at) for name, at in edits.breaks))[:, 0]
        shifted = probe_runs(profile, tuple(region for region, *_ in shifts))
        in_use = shifted[:, 1] > shifted[:, 0]
        return cls(
            breaks[~np.isin(breaks, profile.offsets)],
            filled(edits.joined),
            filled(edits.regular),
            filled(edits.masked),
            shifted[in_use],
            np.array([member for _, member, _ in shifts], np.int64)[in_use],
            np.array([shift for *_, shift in shifts], np.float64)[in_use],
        )

    def __bool__(self) -> bool:
        return any(map(len, (self.breaks, self.joined, self.regular, self.masked, self.shifted)))

    def cells(
        self, signal: Signal, remove_shift: Callable[[Floats, Floats, int, float], None]
    ) -> Cells:
        weight, value = masked(signal.weight, self.masked), signal.value
        if len(self.shifted):
            weight, value = weight.copy(), value.copy()
        for (first, stop), member, shift in zip(
            self.shifted, self.members, self.shifts, strict=True
        ):
            remove_shift(weight[first:stop], value[first:stop], member, shift)
        breakable = np.append(signal.breakable, True)
        for first, stop in np.r_[self.joined, self.regular, self.masked]:
            breakable[first + 1 : stop] = False
        pins = np.unique(np.r_[signal.offsets, self.breaks, self.regular.flat, self.shifted.flat])
        breakable[pins] = True
        sites = Cells(np.arange(len(value) + 1), weight, value, pins)
        return sites.pooled(np.flatnonzero(breakable[:-1]))

    def forced_regular(self, first: Ints) -> Flags:
        return _overlaps(self.regular, first, first + 1)

    def shift_of(self, first: Ints, member: int) -> Floats:
        shift = np.zeros(len(first))
        own = self.members == member
        for (low, high), value in zip(self.shifted[own], self.shifts[own], strict=True):
            shift[(low <= first) & (first < high)] = value
        return shift

    def pinned(self, first: Ints, stop: Ints) -> Flags:
        return _overlaps(np.c_[self.breaks - 1, self.breaks + 1], first, stop)

    def edited(self, first: Ints, stop: Ints) -> Flags:
        return self.pinned(first, stop) | _overlaps(np.r_[self.joined, self.regular], first, stop)


def probe_runs(profile: Profile, regions: tuple[Region, ...]) -> Ints:
    """A row of (first, stop) for the probes that start in each region."""

    def probes(region: Region) -> tuple[int, int]:
        if (number := profile.index_of(region.chromosome)) is None:
            return 0, 0
        on = profile.probes_of(number)
        first, stop = on.start + np.searchsorted(profile.start[on], (region.start, region.end))
        return first, max(first, stop)

    return np.array([probes(region) for region in regions], np.int64).reshape(-1, 2)


def unmasked_share(runs: Ints, edges: Ints) -> Floats:
    """The share of each segment's probes that lie outside the runs; never quite 0."""
    if not len(runs):
        return np.ones(len(edges) - 1)
    return np.add.reduceat(masked(np.ones(edges[-1]), runs), edges[:-1]) / np.diff(edges)


def masked(weight: Floats, runs: Ints) -> Floats:
    """The weights, with next to none in the given runs."""
    weight = weight.copy() if len(runs) else weight
    for first, stop in runs:
        weight[first:stop] = np.minimum(weight[first:stop], _MASKED_WEIGHT)
    return weight


def _overlaps(runs: Ints, first: Ints, stop: Ints) -> Flags:
    begun = np.searchsorted(np.sort(runs[:, 0]), stop)
    return begun > np.searchsorted(np.sort(runs[:, 1]), first, side="right")
