"""What a sample's segments are found from: here, its log ratios alone.

Subclasses add other evidence. The solver, the break test and the selection serve them all.
"""

import copy
import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cnvviewer.core.genome.sex import judge_sexes
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import FitSettings, SampleFacts
from cnvviewer.core.segmentation.evidence.constraints import Shifts, probe_runs, unmasked_share
from cnvviewer.core.segmentation.noise.baseline import Baselines, find_baselines
from cnvviewer.core.segmentation.noise.breaktest import BreakTest
from cnvviewer.core.segmentation.noise.probes import WINDOW
from cnvviewer.core.segmentation.noise.survey import Survey
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model

# The automatic call floor is σ, within these limits in log2.
LOWEST_FLOOR, _HIGHEST_FLOOR = 0.05, 0.09
# A call must stand out among about forty segments: its price is ln 40, plus the strictness.
_SEGMENTS_TESTED = 40
_NO_COPIES = -2.75  # log2 from μ: less than one copy of six
# A baseline is believed within this distance of 0 for each autosome, if there are fewer than five.
_BASELINE_REACH, _ENOUGH_AUTOSOMES = 0.1, 5


class Alleles(NamedTuple):
    """Each segment's B-allele frequency and state, that state again if it makes a call, and the
    measures that Segments describes.
    """

    baf: Floats
    state: Ints
    call: Ints
    measures: Floats


class Evidence:
    """`own` surveys the sample alone. `survey` is what is segmented, at the probes of `sites`."""

    def __init__(self, profile: Profile, own: Survey) -> None:
        self.profile, self.own = profile, own
        self.sites, self.survey = profile, own
        self.unit = float(own.signal.unit[0])
        # What a rise of the log ratio by 1 adds to each channel.
        self.per_log2 = 1 / own.signal.unit
        self.member = 0  # Its place among the samples that share their breaks.
        self._masked: tuple[Region, ...] = ()

    def excluding(self, masked: tuple[Region, ...]) -> Self:
        """The same evidence, with no say in the baseline for the probes in these regions."""
        if masked == self._masked:
            return self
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
        peaks = [_rounded(peak, self.unit) for peak in found.peaks]
        autosomes = self.profile.on_autosomes(np.arange(len(self.profile.chromosomes))).sum()
        # So little of a genome may well be changed throughout.
        if autosomes < _ENOUGH_AUTOSOMES:
            best = next((peak for peak in peaks if abs(peak) <= _BASELINE_REACH * autosomes), 0.0)
            peaks = list(dict.fromkeys([best, *peaks]))
        return replace(found, peaks=tuple(peaks))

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

    @cached_property
    def floor(self) -> float:
        """How far from μ the smallest call lies, in log2, unless the user says otherwise."""
        return round(min(max(self.unit, LOWEST_FLOOR), _HIGHEST_FLOOR), 2)

    def break_test(self, settings: FitSettings) -> BreakTest:
        """The test that Auto's breaks must pass, with the noise scaled by the setting of σ."""
        test = self.survey.test(settings.strictness)
        return test._replace(
            noise_scale=float(self.model(settings).sigma), empty=self.empty_level()
        )

    def empty_level(self) -> float:
        return self.level(self.baselines.peaks[0] + _NO_COPIES)

    def call_test(self, settings: FitSettings, own: bool = False) -> BreakTest:
        """The test of a segment's level against μ, in all channels or in the sample's own."""
        survey, model = (self.own, self.own_model) if own else (self.survey, self.model)
        test = survey.test(settings.strictness)._replace(noise_scale=float(model(settings).sigma))
        # Without merging, no test has yet allowed for the search for the segment's ends.
        price = math.log(_SEGMENTS_TESTED) + settings.strictness
        return test.at_price(price) if settings.merge else test

    def shifts(self, settings: FitSettings, facts: SampleFacts) -> Shifts:
        sexes = judge_sexes(self.profile, facts, self.mu_and_sigma(settings)[0], settings)
        return tuple((region, 0, shift) for region, shift in sexes.shifts(self.profile))

    def remove_shift(self, weight: Floats, value: Floats, member: int, shift: float) -> None:
        """Change sites, in place, as if the log ratios of a member were `shift` lower."""
        value -= shift * self.per_log2

    def level_errors(self, segments: Cells) -> Floats:
        """The standard error of each segment's level in log2, with waves and drift."""
        weight = self.own_cells(segments).weight[:, 0].clip(1e-9)
        return self.unit * np.sqrt(
            np.maximum(self.own.waves[0].variance(weight), self.own.drift[0])
        )

    def noisiness(self, edges: Ints) -> Floats:
        """Each segment's variance over the sample's, as seen inwards from its ends.

        In a long segment, one noisy end says little of the rest. Read counts tell their own noise,
        and a loss of reads is always noisier.
        """
        if self.profile.counts is not None:
            return np.ones(len(edges) - 1)
        local, probes = self.own.signal.local_variance[:, 0], self.probe_at(edges)
        probes = np.minimum(probes, len(local) - 1)
        ends = np.array([local[probes[:-1], 1], local[probes[1:], 0]], np.float64)
        return np.where(np.diff(probes) <= 2 * WINDOW, ends.max(axis=0), ends.min(axis=0))

    def probe_at(self, sites: Ints) -> Ints:
        """The sample's first probe at or after each site."""
        return sites

    def own_cells(self, segments: Cells) -> Cells:
        """The segments with the sample's own weight and mean, as one channel."""
        return segments

    def supported_by_others(self, settings: FitSettings, segments: Cells) -> Flags:
        """Which segments other evidence shows to be real, whatever the sample's own says."""
        return np.zeros(len(segments), np.bool_)

    def confirmed(self, settings: FitSettings, segments: Cells, amplitude: Floats) -> Flags:
        """Which segments other evidence shows to be a gain or loss, however slight."""
        return np.zeros(len(segments), np.bool_)

    def contradicted(self, settings: FitSettings, segments: Cells, amplitude: Floats) -> Flags:
        """Which segments other evidence shows to be no gain or loss of the given log2 size."""
        return np.zeros(len(segments), np.bool_)

    def alleles(self, settings: FitSettings, segments: Cells) -> Alleles | None:
        return None

    def measured_means(self, edges: Ints, weight: Floats, plain: Floats) -> Floats:
        """The means to report, given the `plain` weighted means of the log ratios."""
        return plain


def _rounded(value: float, scale: float) -> float:
    """To a hundredth of `scale` or finer, so that typing in what is shown repeats a result."""
    return round(float(value), 2 - math.floor(math.log10(scale))) + 0.0
