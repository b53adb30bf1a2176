"""Log ratios together with B-allele frequencies, as three channels.

The second is |BAF − ½| at heterozygous SNPs, which rises with allelic imbalance. The third is
whether a SNP is heterozygous, which falls to 0 in a run of homozygosity.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import autosomal, bare_name
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.evidence.ratios import Alleles, Evidence
from cnvviewer.core.segmentation.noise.probes import weighted_quantile
from cnvviewer.core.segmentation.noise.signal import Roles
from cnvviewer.core.segmentation.noise.survey import Survey, stack, survey_at
from cnvviewer.core.segmentation.segments import HOMOZYGOUS, IMBALANCE, LOH, REGULAR
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model

_FEWEST_HETEROZYGOUS = 50
# Distances of the BAF from ½: copy-neutral LOH in a tenth of the cells, and in two fifths.
_LEAST_IMBALANCE, _LEAST_LOH = 0.05, 0.2
_FEW_LEFT = 0.25  # Of the usual share of heterozygous SNPs; the rest are genotyping errors.
_SHORTEST_RUN = 1_000_000  # Shorter ones are common haplotypes, or artefacts.
# Neighbouring SNPs share haplotypes and genotyping errors, so each counts for only so much that
# it takes this many uneven SNPs, or a run of homozygosity, to pass the break test.
_PASSING_EVIDENCE, _FEWEST_UNEVEN = 16.0, 25
_CLEAR = 3.5  # Standard errors.
_UNEVEN_BASELINE = 0.2
_NO_COPY = -2.0  # Below this log2 ratio there are no alleles, and the BAF is noise.
_WINDOW = 101
_FOLDING = 2.5  # The mean of |BAF − ½| is close to this norm of the true distance and the noise.
# In log2. A larger change may be one of both alleles, which leaves them balanced.
_SLIGHT = 0.25
_CONTRADICTING = 0.5
_LEAST_RESPONSE = 0.3  # No platform compresses a log ratio more.
_FAINTEST = 0.025  # The distance from ½ of a gain in a tenth of the cells.


def allele_evidence(
    profile: Profile, own: Callable[[], Survey], settings: FitSettings, job: Job
) -> Evidence | None:
    typed = genotypes(profile) if settings.use_baf else None
    return AlleleEvidence(profile, own(), *typed, settings, job) if typed else None


class AlleleEvidence(Evidence):
    def __init__(
        self,
        profile: Profile,
        own: Survey,
        snps: Flags,
        heterozygous: Flags,
        settings: FitSettings,
        job: Job,
    ) -> None:
        super().__init__(profile, own)
        at, typed = np.flatnonzero(heterozygous), np.flatnonzero(snps)
        rate = heterozygous[snps].mean()
        mirrored, flags = _mirrored(profile, at), heterozygous[typed].astype(np.float64)
        layout = own.signal.offsets, own.signal.breakable
        imbalance = survey_at(
            at, mirrored, _precision(mirrored), *layout, settings.keep_outliers, job
        )
        spread = np.sqrt(max(rate * (1 - rate), 0.01))
        zygosity = survey_at(typed, flags, np.ones(len(typed)), *layout, True, job, spread)
        parts = [(own, np.arange(len(profile))), (imbalance, at), (zygosity, typed)]
        ceiling = _PASSING_EVIDENCE / np.array(
            [1e-30, _FEWEST_UNEVEN, _snps_in_a_run(profile, typed)]
        )
        # A real gain or loss parts the alleles, and a loss leaves no heterozygous SNP.
        self.survey = stack(parts, *layout, job, Roles(ceiling, np.array([0.0, 1.0, -1.0])))
        self.per_log2 = np.array([1 / self.unit, 0, 0])
        # The lowest levels are balanced, unless even they lie further from ½ than noise does.
        self._balanced = min(_level(imbalance, 0.15), 1.5)
        self._usual_rate = _level(zygosity, 0.7)

    def model(self, settings: FitSettings) -> Model:
        own = self.own_model(settings)
        return replace(own, mu=np.array([own.mu[0], self._balanced, self._usual_rate]))

    def baseline_evidence(self) -> tuple[Cells, Floats]:
        """Two copies have balanced alleles, so a level without them is an unlikely baseline."""
        levels = self.survey.levels
        even = self._distance(levels) < _LEAST_IMBALANCE
        even &= levels.mean[:, 2] >= _FEW_LEFT * self._usual_rate
        return levels.channel(0), np.where(even, 1, _UNEVEN_BASELINE)

    def own_cells(self, segments: Cells) -> Cells:
        return segments.channel(0)

    def supported_by_others(self, settings: FitSettings, segments: Cells) -> Flags:
        """The alleles may make up for half of the evidence that a gain or loss needs."""
        mu, own = self.model(settings).mu, self.call_test(settings, own=True)
        half = own.at_price(own.price / 2).level_margins(segments.channel(0), mu[:1]) >= 0
        return half & (self.call_test(settings).level_margins(segments, mu) >= 0)

    def confirmed(self, settings: FitSettings, segments: Cells, amplitude: Floats) -> Flags:
        """The alleles are clearly uneven, and the ratio has moved about as far as they say."""
        test, balanced = self.break_test(settings).channel(1), np.array([self._balanced])
        is_uneven = test.level_margins(segments.channel(1), balanced) >= 0
        distance = self._distance(segments).clip(0, 0.49)
        step = abs(np.log2(1 - 2 * distance * np.sign(amplitude)))
        return is_uneven & (abs(amplitude) >= _LEAST_RESPONSE * step) & (distance >= _FAINTEST)

    def contradicted(self, settings: FitSettings, segments: Cells, amplitude: Floats) -> Flags:
        """A slight change in one allele moves the BAF at least |1 − r| / 2r from ½, at a ratio r.

        A segment whose alleles are clearly more even than that is a wave.
        """
        ratio = 2 ** amplitude.clip(-_SLIGHT, _SLIGHT)
        least = abs(1 - ratio) / (2 * ratio) / self.survey.signal.unit[1]
        expected = (least**_FOLDING + self._balanced**_FOLDING) ** (1 / _FOLDING)
        weight, mirrored = segments.weight[:, 1], segments.mean[:, 1]
        variance = self.survey.waves[1].variance(weight.clip(1e-9))
        # The log-likelihood ratio of balanced alleles against the expected ones.
        against = (mirrored - expected) ** 2 - (mirrored - self._balanced).clip(0) ** 2
        is_balanced = (mirrored < expected) & (against / (2 * variance) > _CONTRADICTING)
        return is_balanced & (abs(amplitude) < _SLIGHT)

    def alleles(self, settings: FitSettings, segments: Cells) -> Alleles:
        """A segment is described on modest evidence. To be a call takes the full test."""
        model, test = self.model(settings), self.break_test(settings)
        distance, rate = self._distance(segments), segments.mean[:, 2]
        t = (segments.mean - model.mu) * np.sqrt(segments.weight)
        none_left = (t[:, 2] < -_CLEAR) & (rate < _FEW_LEFT * self._usual_rate)
        uneven = (t[:, 1] > _CLEAR) & (distance >= _LEAST_IMBALANCE)
        present = self.log2(segments.mean[:, 0]) - self.mu_and_sigma(settings)[0] > _NO_COPY
        none_left, uneven = none_left & present, uneven & present
        kinds = [none_left, uneven & (distance >= _LEAST_LOH), uneven]
        state = np.select(kinds, [HOMOZYGOUS, LOH, IMBALANCE], REGULAR)
        baf = np.where(present & (segments.weight[:, 1] > 0), 0.5 + distance * uneven, np.nan)
        sites, edges = self.sites, segments.edges
        called = sites.end[edges[1:] - 1] - sites.start[edges[:-1]] >= _SHORTEST_RUN
        for c, tested in ((1, uneven & ~none_left & called), (2, none_left & called)):
            if tested.any():
                margins = test.channel(c).level_margins(segments.channel(c), model.mu[[c]])
                called &= ~tested | (margins >= 0)
        return Alleles(
            np.where(none_left, 1.0, baf), state, state * called, self._measures(segments, present)
        )

    def _measures(self, segments: Cells, present: Flags) -> Floats:
        weight, snps = segments.weight[:, 1].clip(1e-9), segments.weight[:, 2]
        has_none = segments.mean[:, 2] < _FEW_LEFT * self._usual_rate
        spread = np.sqrt(self.survey.waves[1].variance(weight))
        error = (self._distance(segments, spread) - self._distance(segments, -spread)) / 2
        distance = np.where(present & ~has_none & (snps > 0), self._distance(segments), np.nan)
        # Where a matched normal has no heterozygous SNP either, the sample tells nothing.
        is_finding = present & has_none & (self.profile.baf_normal is None)
        return np.c_[
            distance, np.maximum(error, spread * self.survey.signal.unit[1]), snps * is_finding
        ]

    def _distance(self, segments: Cells, offset: Floats | float = 0.0) -> Floats:
        """Of the BAF from ½. Folding at ½ turns noise into distance; this undoes it closely."""
        mirrored = np.maximum(segments.mean[:, 1] + offset, 0)
        unfolded = np.maximum(mirrored**_FOLDING - self._balanced**_FOLDING, 0) ** (1 / _FOLDING)
        return np.minimum(unfolded * self.survey.signal.unit[1], 0.5)


def genotypes(profile: Profile) -> tuple[Flags, Flags] | None:
    """Which probes are usable SNPs, and which of those are heterozygous; None if too few are."""
    if profile.baf is None:
        return None
    germline = profile.baf if profile.baf_normal is None else profile.baf_normal
    snps = ~np.isnan(profile.baf + germline)
    distance = abs(germline - 0.5)
    heterozygous = snps & (distance < _homozygous_from(distance[snps]))
    if profile.baf_normal is not None:
        heterozygous &= distance < 0.2
    else:
        heterozygous[heterozygous] = ~_strays(distance[heterozygous])
    if heterozygous.sum() < _FEWEST_HETEROZYGOUS:
        return None
    rate = heterozygous.sum() / snps.sum()
    is_autosome = autosomal(profile.chromosomes)
    for index, name in enumerate(profile.chromosomes):
        on = profile.probes_of(index)
        near_half = heterozygous[on] & (distance[on] < 0.3)  # A single X has a wide cloud.
        two_x = bare_name(name) == "X" and near_half.sum() > _FEW_LEFT * rate * snps[on].sum()
        if not (is_autosome[index] or two_x):  # One copy is no loss of heterozygosity.
            snps[on] = heterozygous[on] = False
    return (snps, heterozygous) if heterozygous.sum() >= _FEWEST_HETEROZYGOUS else None


def _strays(distance: Floats) -> Flags:
    """SNPs far from ½ among others near it: homozygous ones, moved by noise or other cells."""
    from scipy.ndimage import uniform_filter1d  # slow to import

    near = uniform_filter1d((distance < _LEAST_LOH).astype(np.float64), _WINDOW)
    return (distance > 0.37) & (near > 0.5)


def _homozygous_from(distance: Floats) -> float:
    """The distance from ½ at which the cloud of homozygous SNPs begins."""
    outer = distance[distance > 0.3][:: 1 + len(distance) // 100_000]
    if len(outer) < 0.2 * len(distance) / (1 + len(distance) // 100_000):
        return 1.0  # The file lists heterozygous SNPs only.
    low, centre, high = np.quantile(outer, (0.25, 0.5, 0.75))
    return float(np.clip(centre - 3 * max(centre - low, high - centre) / 0.674, 0.2, 0.42))


def _snps_in_a_run(profile: Profile, snps: Ints) -> float:
    """About how many lie in the shortest run of homozygosity that is worth a segment."""
    spacing = np.mean(np.clip(np.diff(profile.start[snps]), 1, _SHORTEST_RUN))
    return float(np.clip(1.5 * _SHORTEST_RUN / spacing, 50, 400))


def _mirrored(profile: Profile, at: Ints) -> Floats:
    """A matched normal shows each SNP's own bias, which is regressed out."""
    assert profile.baf is not None
    away = profile.baf[at] - 0.5
    if profile.baf_normal is not None and (bias := profile.baf_normal[at] - 0.5).any():
        away -= np.clip(away @ bias / (bias @ bias), 0, 1) * bias
    return abs(away)


def _precision(mirrored: Floats) -> Floats:
    """Folding narrows the noise of balanced stretches, so SNPs are weighed by the local noise."""
    from scipy.ndimage import uniform_filter1d  # slow to import, and most samples have no BAF

    squares = np.diff(mirrored, prepend=mirrored[1]) ** 2
    local = uniform_filter1d(squares, _WINDOW, mode="reflect")
    precision = 1 / np.maximum(local, max(0.25 * np.median(local), 1e-6))
    return precision / precision.mean()


def _level(survey: Survey, share: float) -> float:
    return weighted_quantile(survey.levels.mean[:, 0], np.diff(survey.levels.edges), share)
