"""What is segmented: one or more independent channels of values along the genome."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.kernel import kernel
from cnvviewer.core.segmentation.noise.outliers import TAIL_BINS, damp, tail_rate_function
from cnvviewer.core.segmentation.noise.precision import calibrated
from cnvviewer.core.segmentation.noise.probes import (
    estimate_sigma,
    measure_local_variance,
    neighbour_differences,
)
from cnvviewer.core.segmentation.solver.cost import GAUSSIAN, Cost

_FEWEST_FOR_SIGMA = 100


class Roles(NamedTuple):
    """For channels that are less reliable than the first: an entry a channel.

    By itself, a site gives no more evidence than the `ceiling`. But a channel may match the first
    one's evidence where the shorter side of a break moves in the direction `confirming`, 1 or −1.
    """

    ceiling: Floats
    confirming: Floats


@dataclass(frozen=True, eq=False)
class Signal:
    """value and weight have a row a site and a column a channel; weight 0 is a missing value.

    Values are in multiples of the channel's `unit`, its estimated σ, or in whatever another
    `cost` asks for. A break may lie before the sites marked `breakable`.
    residuals has the counts of `damp` for each channel. local_variance has both sides of
    `measure_local_variance` for each value. Without `roles`, all channels count alike.
    """

    offsets: Ints
    breakable: Flags
    value: Floats
    weight: Floats
    unit: Floats
    residuals: Ints
    local_variance: NDArray[np.uint8]
    cost: Cost = GAUSSIAN
    roles: Roles | None = None

    @cached_property
    def tail_rate(self) -> Floats:
        return np.array([tail_rate_function(counts) for counts in self.residuals])


def channel(
    value: Floats,
    weight: Floats,
    offsets: Ints,
    breakable: Flags,
    keep_outliers: bool,
    sigma: float | None = None,
) -> Signal:
    """A signal of one channel. It takes `value` over, and scales and damps it in place."""
    sigma = sigma or estimate_sigma(neighbour_differences(value, weight, offsets))
    value /= sigma
    counts = np.zeros(2 * TAIL_BINS, np.int64)
    local_variance = np.ones((len(value), 2), np.uint8)
    if not keep_outliers:
        measure_local_variance(value, weight, local_variance)
        counts = damp(value, weight, offsets)
    columns = value[:, None], weight[:, None], np.array([sigma]), counts[None]
    return Signal(offsets, breakable, *columns, local_variance[:, None])


def log_ratio_signal(profile: Profile, settings: FitSettings) -> Signal:
    breakable = places_for_breaks(profile, settings)
    value, weight = probe_values(profile, settings.keep_outliers)
    return channel(value, weight, profile.offsets, breakable, settings.keep_outliers)


def places_for_breaks(profile: Profile, settings: FitSettings) -> Flags:
    """The probes that begin a cell. Probes that share a position are never parted."""
    cell = profile.start // settings.cell_width if settings.cell_width else profile.start
    breakable = _changes(cell, profile.offsets)
    if settings.cell_probes > 1:
        allowed = np.flatnonzero(breakable)
        rank = allowed - profile.offsets[profile.chromosome_of(allowed)]
        breakable[allowed] = _changes(rank // int(settings.cell_probes), np.flatnonzero(rank == 0))
    return breakable


def probe_values(profile: Profile, as_given: bool) -> tuple[Floats, Floats]:
    """Copies of the log ratios and weights. These have a mean of 1, and are calibrated or not."""
    value, given = profile.log2ratio.copy(), profile.weight
    weight = np.ones(len(value)) if given is None else given / given.mean()
    _shuffle_ties(value, weight, _changes(profile.start, profile.offsets))
    if as_given:
        return value, weight
    if given is not None:
        weight = calibrated(value, weight, profile.end - profile.start)
    _weigh_down_noisy_sex_chromosomes(profile, value, weight)
    return value, weight


def _weigh_down_noisy_sex_chromosomes(profile: Profile, value: Floats, weight: Floats) -> None:
    """With half the DNA, and with probes that are hard to design, X and Y are often noisier."""

    def sigma(probes: slice) -> float:
        offsets = np.array([0, len(value[probes])])
        return estimate_sigma(neighbour_differences(value[probes], weight[probes], offsets))

    indices = [index for name in "XY" if (index := profile.index_of(name))]
    long = [on for on in map(profile.probes_of, indices) if on.stop - on.start >= _FEWEST_FOR_SIGMA]
    if not long:
        return
    usual = sigma(slice(min(profile.offsets[min(indices)], 100_000)))
    for on in long:
        weight[on] *= np.clip((usual / sigma(on)) ** 2, 0.01, 1)


def _changes(values: Ints, offsets: Ints) -> Flags:
    changes = np.empty(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    changes[offsets[offsets < len(values)]] = True
    return changes


@kernel
def _shuffle_ties(value: Floats, weight: Floats, distinct: Flags) -> None:
    """Probes at one position come sorted by value, which would look like too little noise."""
    first, state = 0, np.uint64(1)
    for i in range(len(value)):
        if distinct[i]:
            first = i
            continue
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = first + int(state >> np.uint64(33)) % (i - first + 1)
        value[i], value[j] = value[j], value[i]
        weight[i], weight[j] = weight[j], weight[i]
