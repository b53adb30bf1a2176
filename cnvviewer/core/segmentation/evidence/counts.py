"""Read counts under the Poisson model, with the variance scaled up for overdispersion."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import dispersion, expected_reads, log_ratio
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.noise.signal import channel, places_for_breaks
from cnvviewer.core.segmentation.noise.survey import Survey, combine, survey


class Poisson(NamedTuple):
    """Values in reads whose variance equals their mean."""

    def divergence(self, value: Any, level: Any) -> Any:
        level = np.maximum(level, 1e-9)
        return value * np.log(np.maximum(value / level, 1e-300)) - value + level

    def perturbed(self, mean: Floats, noise: Floats) -> Floats:
        """The square root of a count has a standard deviation of ½."""
        return (np.sqrt(mean) + noise / 2) ** 2


def count_evidence(
    profile: Profile, own: Callable[[], Survey], settings: FitSettings, job: Job
) -> Evidence | None:
    if settings.use_counts and profile.counts is not None:
        return CountEvidence(profile, profile.counts, settings, job)
    return None


class CountEvidence(Evidence):
    def __init__(self, profile: Profile, counts: Floats, settings: FitSettings, job: Job) -> None:
        self._counts, self._expected = counts, expected_reads(counts, profile.log2ratio)
        depth = self._expected.mean()
        # Reads scaled so that their variance is their mean: this many at a log ratio of 0.
        self._reads = depth / dispersion(counts, self._expected)
        spread, breakable = 1 / math.sqrt(self._reads), places_for_breaks(profile, settings)
        ratio, weight = counts / self._expected, self._expected / depth
        if profile.weight is not None:
            weight *= profile.weight / np.average(profile.weight, weights=weight)
        # Waves and candidate breaks come from the normal approximation.
        normal = channel(ratio, weight, profile.offsets, breakable, settings.keep_outliers, spread)
        poisson = replace(
            normal, value=normal.value / spread, unit=normal.unit / math.log(2), cost=Poisson()
        )
        parts = [(survey(normal, job), np.arange(len(counts)))]
        super().__init__(profile, combine(poisson, parts, job))
        self.per_log2 = np.array([self._reads * math.log(2)])

    def level(self, log2: float) -> float:
        return self._reads * 2 ** min(max(log2, -100), 100)

    def log2(self, level: Floats) -> Floats:
        return np.log2(np.maximum(level / self._reads, 1e-9))

    def remove_shift(self, weight: Floats, value: Floats, member: int, shift: float) -> None:
        weight *= 2**shift
        value /= 2**shift

    def measured_means(self, edges: Ints, weight: Floats, plain: Floats) -> Floats:
        """Reads over expected reads. A mean of logs would be too low at few reads a bin."""
        inside, first = slice(edges[0], edges[-1]), edges[:-1] - edges[0]
        share = weight[inside] / np.repeat(
            np.maximum.reduceat(weight[inside], first), np.diff(edges)
        )
        counted = share > 1e-6
        reads = np.add.reduceat(self._counts[inside] * counted, first)
        expected = np.add.reduceat(self._expected[inside] * counted, first)
        return log_ratio(reads, expected)
