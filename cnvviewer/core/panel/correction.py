"""Take the noise that a panel predicts out of a sample."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import expected_reads
from cnvviewer.core.model.regression import haar_details, robust_slopes, stretches
from cnvviewer.core.model.words import counted
from cnvviewer.core.panel import prediction
from cnvviewer.core.panel.building import LEAST_SHARED
from cnvviewer.core.panel.panel import (
    STEP,
    Panel,
    distinct_positions,
    position_keys,
    with_empty_bins,
)

_BLOCK, _LONG_STRETCH = 32, 1024  # probes
_FEWEST_PROBES = 64
# A probe's variance is estimated as if this many more samples had shown the usual one.
_PRIOR_SAMPLES = 6
_OTHER_SEX = 1.5  # In log2. Further apart, one of two samples has no such chromosome.
_READABLE, _FAINT = 3, 0.25  # A bin needs this many reads, or this share of the usual ones.


class _Mixture(NamedTuple):
    """How the panel's samples add up to one sample's bias."""

    others: Flags  # The panel's samples that are not this one.
    weights: Floats
    wave_weights: Floats
    pattern: Floats  # The sum, which does not hold for X and Y.
    middle: float  # The sample's median.
    noise_left: float  # As a share of σ.


def corrected(read: Profile, panel: Panel) -> Profile:
    """The sample without the panel's pattern, and with less weight on its unreliable probes.

    If the sample is in the panel, it is left out.
    """
    check_platform(read, panel)
    profile = with_empty_bins(read) if read.counts is not None else _with_deletions(read, panel)
    columns = panel.columns_of(profile)
    inside = columns >= 0
    shared, values = distinct_positions(columns[inside], profile.log2ratio[inside])
    on_autosomes = panel.autosomal[shared]
    mixture = _mixture(read, panel, shared[on_autosomes], values[on_autosomes])
    pattern, precision = mixture.pattern, _precision(panel, mixture)
    for name, on in panel.sex_chromosomes.items():
        here = slice(*np.searchsorted(shared, (on.start, on.stop)))
        pattern[on] = _sex_pattern(panel, name, mixture, shared[here] - on.start, values[here])
        precision[on] = 1.0
    known = inside & ~np.isnan(pattern[columns])
    log2ratio = profile.log2ratio - np.where(known, pattern[columns], 0)
    # A probe that the panel says nothing about keeps the noise that the others have lost.
    weight = np.where(known, precision[columns], mixture.noise_left**2)
    weight *= 1 if profile.weight is None else profile.weight
    used = counted(int(mixture.others.sum()), "sample")
    notes = (*profile.source.notes, f"Corrected by {used} of the panel “{panel.title}”.")
    source = replace(profile.source, notes=notes)
    profile = replace(profile, log2ratio=log2ratio, weight=weight, source=source, uncorrected=read)
    return profile if profile.counts is None else _readable(profile, panel, mixture.others)


def _with_deletions(read: Profile, panel: Panel) -> Profile:
    """With its unmeasured runs as deep losses, where the panel's samples have values."""
    if not len(read.after_unmeasured):
        return read
    profile = with_empty_bins(read)
    every, own = _keys_of(profile, read)
    in_run = np.isin(own.searchsorted(every), read.after_unmeasured)
    kept = np.isin(every, own) | (in_run & (panel.columns_of(profile) >= 0))
    return profile.subset(np.flatnonzero(kept))


def _keys_of(filled: Profile, read: Profile) -> tuple[Ints, Ints]:
    """The positions of a sample with its empty bins and without, as numbers that compare."""
    names = tuple(map(bare_name, filled.chromosomes))
    every, own = (position_keys(names, p.chromosomes, p.offsets, p.start) for p in (filled, read))
    return every, own


def _mixture(read: Profile, panel: Panel, columns: Ints, values: Floats) -> _Mixture:
    """From the sample's `values` at the panel's `columns`, which lie on autosomes."""
    at, details = prediction.sampled_details(panel.values, columns)
    own = haar_details(values[at])
    others = ~prediction.is_same_sample(own, details)
    if not others.any():
        raise InputError(f"{_name(read)}: the panel {panel.title} holds no other sample")
    weights = prediction.mixing_weights(own, details, others)
    pattern = prediction.weighted_sum(panel.values, weights)
    left = values - pattern[columns]
    wave_weights = _wave_weights(panel, columns, left, others)
    waves = np.split(prediction.weighted_sum(panel.values, wave_weights), panel.offsets[1:-1])
    pattern += np.concatenate(list(map(_smoothed, waves)))
    after, before = (np.median(abs(steps)) for steps in (haar_details(left[at])[0], own[0]))
    noise_left = float(np.clip(after / max(before, 1e-12), 0.01, 1))
    middle = float(np.median(values[at]))
    return _Mixture(others, weights, wave_weights, pattern, middle, noise_left)


def _wave_weights(panel: Panel, columns: Ints, left: Floats, others: Flags) -> Floats:
    """Of a second regression, of block means alone, on what the first has `left`.

    The first holds its weights small, as they also bring in the other samples' noise. In means of
    many probes that noise is little, so stronger waves than any in the panel can be followed.
    """
    blocks = stretches(len(columns), _LONG_STRETCH)
    blocks = blocks.reshape(len(blocks), -1, _BLOCK)
    at = columns[blocks]
    sums = np.array([row[at].sum(axis=-1) for row in panel.values]) * STEP
    own = haar_details(left[blocks].sum(axis=-1))
    return prediction.mixing_weights(own, haar_details(sums), others)


def _smoothed(values: Floats) -> Floats:
    from scipy.ndimage import uniform_filter1d  # slow to import

    return uniform_filter1d(values, _BLOCK + 1)


def _name(profile: Profile) -> str:
    return f"{profile.source.path}: sample {profile.name}" if profile.source.path else profile.name


def check_platform(profile: Profile, panel: Panel) -> None:
    columns = panel.columns_of(profile)
    share, shared = np.mean(columns >= 0), np.zeros(len(panel.start), np.bool_)
    shared[columns[columns >= 0]] = True
    if (profile.counts is not None) != panel.holds_counts:
        kinds = ("log ratios", "read counts")
        theirs, own = kinds[::-1] if panel.holds_counts else kinds
        cause = f"it holds {theirs}, and the sample {own}"
    elif share < LEAST_SHARED:
        cause = f"it has only {share:.0%} of the sample's positions"
    elif np.count_nonzero(shared & panel.autosomal) < _FEWEST_PROBES:
        cause = f"they share fewer than {_FEWEST_PROBES} positions on autosomes"
    else:
        return
    raise InputError(
        f"{_name(profile)}: the panel {panel.title} is not of the same platform and build: {cause}"
    )


def _precision(panel: Panel, mixture: _Mixture) -> Floats:
    """Each position's inverse variance in the other samples, shrunk towards the usual one."""
    scatter, others = panel.scatter, mixture.others
    if others.sum() <= _PRIOR_SAMPLES or not scatter.any():
        return np.ones(len(scatter))  # So few would mostly show their own variants.
    for row in np.flatnonzero(~others)[:1]:
        scatter = np.maximum(scatter - prediction.own_scatter(panel, row, mixture.weights), 0)
    variance = scatter + _PRIOR_SAMPLES * scatter.mean() / others.sum()
    return variance.mean() / variance


def _sex_pattern(panel: Panel, name: str, mixture: _Mixture, places: Ints, own: Floats) -> Floats:
    """The mean of the samples with the nearest number of copies, plus the waves that all samples
    with the chromosome predict; NaN if none has about as many copies. The sample has the values
    `own` at the chromosome's `places`.
    """
    on, rows = panel.sex_chromosomes[name], np.flatnonzero(mixture.others)
    level = np.median(own) - mixture.middle if len(own) else 0.0
    weights = np.array([mixture.weights, mixture.wave_weights])
    values = panel.values[:, on]
    levels = np.median(values[:, :: 1 + values.shape[1] // 5000], axis=1) * STEP
    groups = [rows[group] for group in prediction.by_copies(levels[rows])]
    distance = [abs(levels[group].mean() - level) for group in groups]
    if min(distance) > _OTHER_SEX:
        return np.full(values.shape[1], np.nan)
    typical = values[groups[np.argmin(distance)]].mean(axis=0) * STEP
    contrasts = np.zeros(weights.shape)  # They sum to 0 within each sex, so its level cancels.
    for group, away in zip(groups, distance, strict=True):
        if away <= _OTHER_SEX:
            contrasts[:, group] = weights[:, group] - weights[:, group].mean(axis=1, keepdims=True)
    fine, coarse = (prediction.weighted_sum(np.ascontiguousarray(values), row) for row in contrasts)
    level_free = prediction.without_sex(typical, name, panel.start[on])
    waves = fine + _smoothed(coarse + mixture.wave_weights.sum() * level_free)
    share = mixture.weights.sum()
    if len(own) >= _FEWEST_PROBES:
        # The samples of one sex may be few and noisy, so the chromosome decides how much they tell.
        at = stretches(len(own), _FEWEST_PROBES)
        left = haar_details((own - (waves + share * level_free)[places])[at])
        share += robust_slopes(left, haar_details(level_free[None, places[at]]), 1.0)[0]
    return waves - np.median(waves) + share * level_free


def _readable(profile: Profile, panel: Panel, others: Flags) -> Profile:
    """Without the bins in which the panel has next to no reads.

    A run of empty bins is now a finding, but only where the panel shows that there should be reads.
    """
    assert profile.counts is not None
    expected, read = expected_reads(profile.counts, profile.log2ratio), profile.as_read
    readable = expected >= min(_FAINT * np.median(expected), _READABLE)
    columns = panel.columns_of(profile)
    added = ~np.isin(*_keys_of(profile, read))
    ratio = 2 ** (panel.values[:, columns[added]][others].mean(axis=0) * STEP)
    has_reads = (ratio >= _FAINT) | (ratio * np.median(panel.depths) >= _READABLE)
    readable[added] &= (columns[added] >= 0) & has_reads
    kept = np.flatnonzero(readable)
    skipped = Counter(profile.source.skipped)
    skipped["without reads"] -= len(profile) - len(read)
    skipped["with few reads in the panel"] = len(profile) - len(kept)
    return profile.subset(kept, source=replace(profile.source, skipped=dict(+skipped)))
