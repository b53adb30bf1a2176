"""What a sample's segments are found from: here, its log ratios alone.

Subclasses add other evidence. The solver, the break test and the selection serve them all.
"""

import copy
import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cnvviewer.core.genome.sex import expected_shifts
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import FitSettings, SampleFacts, Settings
from cnvviewer.core.segmentation.evidence.constraints import Shifts, probe_runs, unmasked_share
from cnvviewer.core.segmentation.noise.baseline import Baselines, find_baselines
from cnvviewer.core.segmentation.noise.survey import Survey
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model


class Alleles(NamedTuple):
    """Each segment's B-allele frequency and state, and that state again if it makes a call."""

    baf: Floats
    state: Ints
    call: Ints


class Evidence:
    """`own` surveys the sample alone. `survey` is what is segmented, at the probes of `sites`."""

    def __init__(self, profile: Profile, own: Survey) -> None:
        self.profile, self.own = profile, own
        self.sites, self.survey = profile, own
        self.unit = float(own.signal.unit[0])
        # What a rise of the log ratio by 1 adds to each channel.
        self.per_log2 = 1 / own.signal.unit
        self._masked: tuple[Region, ...] = ()

    def excluding(self, masked: tuple[Region, ...]) -> Self:
        """The same evidence, with no say in the baseline for the probes in these regions."""
        other = copy.copy(self)
        other._masked = masked
        vars(other).pop("baselines", None)
        return other

    def level(self, log2: float) -> float:
        """A log ratio in the units of the sample's own signal."""
        return log2 / self.unit

    def log2(self, level: Floats) -> Floats:
        return level * self.unit

    @cached_property
    def sigma(self) -> float:
        return _rounded(self.unit, self.unit / 10)

    @cached_property
    def baselines(self) -> Baselines:
        levels, plausible = self.baseline_evidence()
        used = self.profile.on_autosomes(self.profile.chromosome_of(levels.edges[:-1]))
        mean, weight = self.log2(levels.mean[used, 0]), levels.weight[used, 0]
        variance = self.unit**2 * self.own.waves[0].variance(weight)
        counted = plausible * unmasked_share(probe_runs(self.profile, self._masked), levels.edges)
        found = find_baselines(mean, weight * counted[used], variance)
        return replace(found, peaks=tuple(_rounded(peak, self.unit) for peak in found.peaks))

    def baseline_evidence(self) -> tuple[Cells, Floats]:
        """Segments of the sample's own, and how much each probe of each counts towards μ."""
        return self.own.levels, np.ones(len(self.own.levels))

    def mu_and_sigma(self, settings: FitSettings) -> tuple[float, float]:
        mu = self.baselines.peaks[0] if settings.mu is None else settings.mu
        return mu, settings.sigma or self.sigma

    def own_model(self, settings: FitSettings) -> Model:
        """A p_r or p_b that is still to be chosen stands at a half."""
        mu, sigma = self.mu_and_sigma(settings)
        prior = settings.p_r or 0.5, settings.p_b or 0.5
        kind = settings.prior == "printed", self.own.signal.cost
        return Model(
            self.sites.offsets, *prior, np.array([self.level(mu)]), sigma / self.unit, *kind
        )

    def model(self, settings: FitSettings) -> Model:
        return self.own_model(settings)

    def floor(self) -> Floats:
        """How far from μ the smallest call lies by default, in each channel."""
        return Settings.min_amplitude * abs(self.per_log2)

    def shifts(self, settings: FitSettings, facts: SampleFacts) -> Shifts:
        mu = self.mu_and_sigma(settings)[0]
        return expected_shifts(self.profile, facts, mu, settings.use_counts)

    def remove_shift(self, weight: Floats, value: Floats, shift: float) -> None:
        """Change sites, in place, to what they would be if their log ratios were `shift` lower."""
        value -= shift * self.per_log2

    def probe_at(self, sites: Ints) -> Ints:
        """The sample's first probe at or after each site."""
        return sites

    def own_cells(self, segments: Cells) -> Cells:
        """The segments with the sample's own weight and mean, as one channel."""
        return segments

    def supported_by_others(self, settings: FitSettings, segments: Cells) -> Flags:
        """Which segments other evidence shows to be real, whatever the sample's own says."""
        return np.zeros(len(segments), np.bool_)

    def alleles(self, settings: FitSettings, segments: Cells) -> Alleles | None:
        return None

    def measured_means(self, edges: Ints, weight: Floats, plain: Floats) -> Floats:
        """The means to report, given the `plain` weighted means of the log ratios."""
        return plain


def _rounded(value: float, scale: float) -> float:
    """To a hundredth of `scale` or finer, so that typing in what is shown repeats a result."""
    return round(float(value), 2 - math.floor(math.log10(scale))) + 0.0
