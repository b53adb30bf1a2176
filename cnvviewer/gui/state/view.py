"""Where chromosomes lie along the plot, and which stretch of it is in view."""

import math
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile

if TYPE_CHECKING:
    from cnvviewer.core.genome.genome import Genome

_NARROWEST = 100  # bases in view
_HEADROOM = 0.4  # log2 ratio shown beyond the most extreme probes


@dataclass(frozen=True)
class View:
    """Bases of one chromosome or, with no chromosome, of all of them laid end to end."""

    chromosome: str | None = None
    left: float = 0.0
    right: float = math.inf

    @property
    def span(self) -> float:
        return self.right - self.left

    @property
    def region(self) -> Region | None:
        """None if more than one chromosome is in view."""
        name = self.chromosome
        return Region(name, round(self.left), round(self.right)) if name else None


class Axis:
    """The chromosomes of a profile end to end, at their full length if the genome is known."""

    def __init__(self, profile: Profile, genome: "Genome | None") -> None:
        self.profile, self.genome = profile, genome
        self.names = profile.chromosomes
        known = [(genome.length(name) or 0) if genome else 0 for name in self.names]
        self.lengths = np.maximum(profile.end[profile.offsets[1:] - 1], known)
        self.origins = np.cumsum(self.lengths) - self.lengths

    def index(self, chromosome: str | None) -> int | None:
        return None if chromosome is None else self.profile.index_of(chromosome)

    def fit(self, view: View) -> View:
        """The nearest view that lies on this axis.

        A view of the genome that lies within one chromosome becomes a view of that chromosome.
        """
        index = self.index(view.chromosome)
        if index is None and view.chromosome is not None:
            return self.fit(View())
        length = float(self.lengths.sum() if index is None else self.lengths[index])
        span = min(max(view.span, _NARROWEST), length)
        left = min(max(view.left - max(span - view.span, 0) / 2, 0), length - span)
        if index is not None:
            return View(self.names[index], left, left + span)
        index, base = self.locate(View(), left)
        if base + span <= self.lengths[index]:
            return View(self.names[index], base, base + span)
        return View(None, left, left + span)

    def locate(self, view: View, x: float) -> tuple[int, float]:
        """The chromosome and the base at `x` of a view."""
        index = self.index(view.chromosome)
        if index is not None:
            return index, x
        index = max(int(np.searchsorted(self.origins, x, side="right")) - 1, 0)
        return index, x - float(self.origins[index])

    def origins_in(self, view: View, profile: Profile | None = None) -> Ints:
        """The x of base 0 of each chromosome of a profile; -1 for those that the view lacks."""
        origins = self.origins
        if view.chromosome is not None:
            origins = np.where(np.arange(len(origins)) == self.index(view.chromosome), 0, -1)
        if profile is None or profile.chromosomes == self.names:
            return origins
        rows = [-1 if row is None else row for row in map(self.index, profile.chromosomes)]
        return np.append(origins, -1)[rows]


def fitting_range(profile: Profile) -> tuple[float, float]:
    """A range of log2 ratios that holds nearly all probes, and always one copy lost or gained."""
    probes = np.arange(0, len(profile), 1 + len(profile) // 50_000)
    thinned = profile.log2ratio[probes[profile.on_autosomes(profile.chromosome_of(probes))]]
    low, middle, high = np.percentile(thinned, (0.4, 50, 99.6))
    below, above = np.clip(1.15 * np.array([middle - low, high - middle]), 1.3, 3)
    return float(middle - below), float(middle + above)


def chromosome_ranges(
    profile: Profile, fitting: tuple[float, float]
) -> dict[str, tuple[float, float]]:
    """By bare name, `fitting` widened to hold any three neighbouring probes that lie beyond it."""
    ranges, (low, high) = {}, fitting
    for index, name in enumerate(profile.chromosomes):
        values = profile.log2ratio[profile.probes_of(index)]
        neighbours = values[:-2], values[1:-1], values[2:]
        lowest = reduce(np.maximum, neighbours).min(initial=np.inf) - _HEADROOM
        highest = reduce(np.minimum, neighbours).max(initial=-np.inf) + _HEADROOM
        ranges[bare_name(name)] = (
            float(np.clip(lowest, low - 4, low)),
            float(np.clip(highest, high, high + 4)),
        )
    return ranges


def round_steps(low: float, high: float, most: float) -> np.ndarray:
    """At most `most` multiples of 1, 2 or 5 times a power of ten, from low to high."""
    least = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
