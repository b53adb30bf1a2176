"""Take the noise that a panel predicts out of a sample."""

from collections import Counter
from dataclasses import replace

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import expected_reads
from cnvviewer.core.model.regression import haar_details
from cnvviewer.core.model.words import counted
from cnvviewer.core.panel import prediction
from cnvviewer.core.panel.building import LEAST_SHARED
from cnvviewer.core.panel.panel import STEP, Panel, distinct_positions, with_empty_bins

_BLOCK, _LONG_STRETCH = 32, 1024  # probes
_FEWEST_PROBES = 64
# A probe's variance is estimated as if this many more samples had shown the usual one.
_PRIOR_SAMPLES = 6
_OTHER_SEX = 1.5  # In log2. Further apart, one of two samples has no such chromosome.
_READABLE = 3  # reads


def corrected(read: Profile, panel: Panel) -> Profile:
    """The sample without the panel's pattern, and with less weight on its unreliable probes.

    If the sample is in the panel, it is left out.
    """
    profile = with_empty_bins(read)
    columns = panel.columns_of(profile)
    inside = columns >= 0
    _check_platform(read, panel)
    shared, values = distinct_positions(columns[inside], profile.log2ratio[inside])
    autosomal = panel.autosomal[shared]
    at, details = prediction.sampled_details(panel.values, shared[autosomal])
    own = haar_details(values[autosomal][at])
    others = ~prediction.is_same_sample(own, details)
    if not others.any():
        raise InputError(f"{_name(read)}: the panel {panel.title} holds no other sample")
    weights = prediction.mixing_weights(own, details, others)
    pattern = prediction.weighted_sum(panel.values, weights)
    precision = _precision(panel, weights, others)
    left = values[autosomal] - pattern[shared[autosomal]]
    wave_weights = _wave_weights(panel, shared[autosomal], left, others)
    waves = np.split(prediction.weighted_sum(panel.values, wave_weights), panel.offsets[1:-1])
    pattern += np.concatenate(list(map(_smoothed, waves)))
    middle = np.median(values[autosomal][at])
    for name, on in panel.sex_chromosomes.items():
        here = values[slice(*np.searchsorted(shared, (on.start, on.stop)))]
        level = np.median(here) - middle if len(here) else 0.0
        pattern[on] = _sex_pattern(panel, name, np.array([weights, wave_weights]), others, level)
        precision[on] = 1.0
    known = inside & ~np.isnan(pattern[columns])
    log2ratio = profile.log2ratio - np.where(known, pattern[columns], 0)
    # A probe that the panel says nothing about keeps the noise that the others have lost.
    remaining = np.median(abs(own[0] - weights @ details[0])) / max(np.median(abs(own[0])), 1e-12)
    weight = np.where(known, precision[columns], np.clip(remaining, 0.01, 1) ** 2)
    weight *= 1 if profile.weight is None else profile.weight
    note = f"Corrected by {counted(int(others.sum()), 'sample')} of the panel “{panel.title}”."
    source = replace(profile.source, notes=(*profile.source.notes, note))
    profile = replace(profile, log2ratio=log2ratio, weight=weight, source=source, uncorrected=read)
    return profile if profile.counts is None else _readable(profile)


def _wave_weights(panel: Panel, columns: Ints, left: Floats, others: Flags) -> Floats:
    """Of a second regression, of block means alone, on what the first has `left`.

    The first holds its weights small, as they also bring in the other samples' noise. In means of
    many probes that noise is little, so stronger waves than any in the panel can be followed.
    """
    at, details = prediction.sampled_details(panel.values, columns, _LONG_STRETCH)
    coarse = slice(_BLOCK.bit_length() - 1, None)
    return prediction.mixing_weights(haar_details(left[at])[coarse], details[coarse], others)


def _smoothed(values: Floats) -> Floats:
    from scipy.ndimage import uniform_filter1d  # slow to import

    return uniform_filter1d(values, _BLOCK + 1)


def _name(profile: Profile) -> str:
    return f"{profile.source.path}: sample {profile.name}" if profile.source.path else profile.name


def _check_platform(profile: Profile, panel: Panel) -> None:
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


def _precision(panel: Panel, weights: Floats, others: Flags) -> Floats:
    """Each position's inverse variance in the other samples, shrunk towards the usual one."""
    scatter = panel.scatter
    if others.sum() <= _PRIOR_SAMPLES or not scatter.any():
        return np.ones(len(scatter))  # So few would mostly show their own variants.
    for row in np.flatnonzero(~others)[:1]:
        scatter = np.maximum(scatter - prediction.own_scatter(panel, row, weights), 0)
    variance = scatter + _PRIOR_SAMPLES * scatter.mean() / others.sum()
    return variance.mean() / variance


def _sex_pattern(panel: Panel, name: str, weights: Floats, others: Flags, level: float) -> Floats:
    """The mean of the samples with the nearest number of copies, plus the waves that all samples
    with the chromosome predict; NaN if none has about as many copies. `weights` has a row
    for each regression.
    """
    on, rows = panel.sex_chromosomes[name], np.flatnonzero(others)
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
    waves = fine + _smoothed(coarse)
    level_free = prediction.without_sex(typical, name, panel.start[on])
    return waves - np.median(waves) + weights[0].sum() * level_free


def _readable(profile: Profile) -> Profile:
    """Without the bins in which the panel has next to no reads. An empty bin is now a finding."""
    assert profile.counts is not None
    expected, read = expected_reads(profile.counts, profile.log2ratio), profile.as_read
    kept = np.flatnonzero(expected >= min(np.median(expected) / 4, _READABLE))
    skipped = Counter(profile.source.skipped)
    skipped["without reads"] -= len(profile) - len(read)
    skipped["with few reads in the panel"] = len(profile) - len(kept)
    return profile.subset(kept, source=replace(profile.source, skipped=dict(+skipped)))
