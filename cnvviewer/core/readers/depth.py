"""The reads expected in each bin, from GC content, mappability and a control sample.

Every correction goes into the log ratio, log2(reads / expected); the reads stay as counted.
"""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import log_ratio
from cnvviewer.core.model.words import tally
from cnvviewer.core.readers.gaps import unreadable

_LEAST_MAPPABILITY = 0.5
_LEAST_CONTROL = 0.1  # Of the control's usual depth.
_GC_STEPS, _GC_ROUNDS, _GC_WINDOW = 50, 6, 50
_CONTROL_WINDOWS = (0, 1, 4, 13, 40, 121, 364, 1093)  # Bins on each side.
# A deviation of the control beyond this z-score is kept even if its scale is mostly noise.
_SIGNIFICANT_Z = 3.5


@dataclass(frozen=True)
class Corrections:
    """One value a bin; NaN where the file has none."""

    control: Floats | None = None
    gc: Floats | None = None
    mappability: Floats | None = None
    other_samples: Floats | None = None  # Their reads, which show only where reads can lie.


def corrected(raw: Profile, given: Corrections, keep_empty: bool = True) -> Profile:
    """The usable bins of a profile of counts, with their log ratios."""
    assert raw.counts is not None
    bins = _Selection(raw)
    exposure = np.ones(len(raw)) if given.mappability is None else given.mappability
    bins.skip("with poor mappability", ~(exposure >= _LEAST_MAPPABILITY))
    if given.gc is not None:
        bins.skip("without a GC content", ~(given.gc > 0))
    if given.control is not None:
        bins.skip("missing from the control", ~(given.control >= 0))
        gaps = unreadable(given.control[bins.kept], exposure[bins.kept], bins.chromosome)
        bins.skip_kept("without reads in the control", gaps)
    if given.mappability is None:
        witness = given.other_samples if given.control is None else given.control
        control = None if witness is None or not witness.any() else witness[bins.kept]
        gaps = unreadable(raw.counts[bins.kept], exposure[bins.kept], bins.chromosome, control)
        bins.empty = bins.kept[gaps]
        bins.skip_kept("without reads", gaps)
    if not keep_empty:
        bins.skip("without reads", raw.counts == 0)
    expected = np.zeros(len(raw))
    expected[bins.kept] = _expected(raw.counts, exposure, given.gc, bins)
    if given.control is not None:
        usual = _expected(given.control, exposure, given.gc, bins)
        level = _control_level(given.control[bins.kept], usual, raw.counts, expected, bins)
        expected[bins.kept] *= level
        bins.skip_kept("with few reads in the control", level < _LEAST_CONTROL)
    counts, expected = raw.counts[bins.kept], expected[bins.kept]
    # Where bins are empty by chance, the median is too coarse a centre.
    expected *= np.median(counts / expected) if counts.all() else _depth(counts, expected)
    return bins.profile(log_ratio(counts, expected))


class _Selection:
    """The bins that are left, and why the others went."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._skipped = profile, Counter(profile.source.skipped)
        self.kept, self.empty = np.arange(len(profile)), np.empty(0, np.int64)
        self.chromosome = profile.chromosome_of(self.kept)

    def skip(self, reason: str, of_all: Flags) -> None:
        self.skip_kept(reason, of_all[self.kept])

    def skip_kept(self, reason: str, of_kept: Flags) -> None:
        profile = self._profile
        self._skipped[reason] += int(of_kept.sum())
        self.kept, self.chromosome = self.kept[~of_kept], self.chromosome[~of_kept]
        if profile.counts is None or not profile.counts[self.kept].any():
            reasons = tally(+self._skipped)
            raise InputError(
                f"{profile.source.path}: sample {profile.name} has no usable bin with reads "
                f"({reasons or 'all are empty'})"
            )

    def sums(self, values: Floats, reach: int) -> Floats:
        """Moving sums over `reach` bins on each side of each bin, within its chromosome."""
        sums = np.empty(len(values))
        for first, stop in pairwise(np.unique(self.kept.searchsorted(self._profile.offsets))):
            total, near = np.cumsum(values[first:stop]), min(reach, stop - first)
            total = np.concatenate([np.zeros(near + 1), total, np.full(near, total[-1])])
            sums[first:stop] = total[2 * near + 1 :] - total[: stop - first]
        return sums

    def profile(self, log2ratio: Floats) -> Profile:
        raw, skipped = self._profile, dict(sorted((+self._skipped).items()))
        empty = raw.places(self.empty) if len(self.empty) else None
        source = replace(raw.source, skipped=skipped, empty_bins=empty)
        return raw.subset(self.kept, log2ratio=log2ratio + 0.0, source=source)


def _winsorised(counts: Floats, expected: Floats) -> Floats:
    """Winsorise the counts, so that pile-ups of mismapped reads do not sway a fit."""
    return np.minimum(counts, 3 * expected + 4 * np.sqrt(expected) + 2)


def _depth(counts: Floats, exposure: Floats) -> float:
    """A robust mean of the reads per unit of exposure (a bin's relative expected count)."""
    rough = np.median((counts / exposure)[counts > 0])
    return float(_winsorised(counts, rough * exposure).sum() / exposure.sum())


def _expected(counts: Floats, exposure: Floats, gc: Floats | None, bins: _Selection) -> Floats:
    counts, exposure = counts[bins.kept], exposure[bins.kept]
    if gc is not None:
        exposure = exposure * _gc_bias(
            counts, exposure * _depth(counts, exposure), gc[bins.kept], bins
        )
    return exposure * _depth(counts, exposure)


def _gc_bias(counts: Floats, expected: Floats, gc: Floats, bins: _Selection) -> Floats:
    """GC bias by backfitting: a polynomial of log depth on GC, alternating with local depth.

    GC content runs in long stretches, so a plain fit would take part of a gain for bias.
    """
    low, high = np.quantile(gc, (0.001, 0.999))
    bias, gc = np.ones(len(gc)), (gc.clip(low, high) - low) / max(high - low, 1e-12)
    step: Ints = (gc * (_GC_STEPS - 1)).round().astype(np.int64)
    size, near = np.bincount(step), bins.sums(counts := _winsorised(counts, expected), _GC_WINDOW)
    reads = np.bincount(step, counts)
    used = reads > 0
    degree = min(5, used.sum() // 3, len(gc) // 20)
    middles = np.bincount(step, gc)[used] / size[used]
    for _ in range(_GC_ROUNDS if degree else 0):
        local = expected * near / bins.sums(expected * bias, _GC_WINDOW)
        ratios = np.log(reads[used] / np.bincount(step, local)[used])
        curve = np.polynomial.Polynomial.fit(middles, ratios, degree, w=np.sqrt(size[used]))
        bias = np.exp(curve(gc).clip(ratios.min(), ratios.max()))
    return bias


def _control_level(
    control: Floats, usual: Floats, counts: Floats, expected: Floats, bins: _Selection
) -> Floats:
    """The control's observed over expected reads, denoised by multiscale shrinkage.

    The difference between each window's ratio and that of the next wider window is multiplied by
    the share of its variance that counting noise does not explain (a Wiener filter). So a deeply
    sequenced control is used bin by bin, and a shallow one is smoothed.
    """
    ratio = control / usual
    dispersion = _control_dispersion(ratio, usual, counts[bins.kept] / expected[bins.kept])
    wide_total = bins.sums(usual, len(usual))
    wide = bins.sums(control, len(usual)) / wide_total
    level = wide.copy()
    for reach in reversed(_CONTROL_WINDOWS):
        total = bins.sums(usual, reach)
        narrow = bins.sums(control, reach) / total
        noise = dispersion * wide * (1 / total - 1 / wide_total)
        chi2 = (narrow - wide) ** 2 / np.maximum(noise, 1e-12)
        mean_chi2 = np.minimum(chi2, max(_SIGNIFICANT_Z**2, np.quantile(chi2, 0.99))).mean()
        noise_share = np.minimum(1 / max(mean_chi2, 1), _SIGNIFICANT_Z**2 / np.maximum(chi2, 1e-12))
        level += (1 - noise_share) * (narrow - wide)
        wide, wide_total = narrow, total
    return level


def _control_dispersion(ratio: Floats, usual: Floats, sample_ratio: Floats) -> float:
    """The control's overdispersion: its variance not shared with the sample, over Poisson's."""
    if len(ratio) < 100:
        return 1.0
    steps, sample_steps = np.diff(ratio), np.diff(sample_ratio)
    usable = abs(steps) <= np.quantile(abs(steps), 0.999)
    usable &= abs(sample_steps) <= np.quantile(abs(sample_steps), 0.999)
    own = (steps * (steps - sample_steps))[usable].mean()
    return max(float(own / (2 / usual).mean()), 1.0)
