"""Take the waves that follow GC content out of log ratios."""

from dataclasses import replace

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.regression import haar_details, robust_slopes, stretches
from cnvviewer.core.readers.bins import Bins

# Bases added on each side of a probe. Labelling and amplification act on stretches of all sizes.
_FLANKS = (0, 5_000, 50_000, 500_000)
_STRETCH = 1024
_TYPICAL_SLOPE = 0.1  # In log2, for one standard deviation of GC content.


def without_gc_waves(profile: Profile, gc: Bins, path: str) -> Profile:
    """Regress on the GC content around each probe and its square, and subtract the fit."""
    windows = [
        gc.over(replace(profile, start=profile.start - flank, end=profile.end + flank))
        for flank in _FLANKS
    ]
    if np.isnan(windows[-1]).mean() > 0.5:
        raise InputError(f"{path} has no value for most probes of {profile.source.path}")
    linear = np.array([_standardised(window) for window in windows])
    terms = np.r_[linear, linear**2 - (linear**2).mean(axis=1, keepdims=True)]
    # The step to X or Y is no wave, but the regression is robust to steps.
    at = stretches(len(profile), _STRETCH)
    details = haar_details(profile.log2ratio[at]), haar_details(terms[:, at])
    waves = np.zeros(len(profile))
    for slope, term in zip(robust_slopes(*details, _TYPICAL_SLOPE**2), terms, strict=False):
        waves += slope * term
    return replace(profile, log2ratio=profile.log2ratio - waves)


def _standardised(values: Floats) -> Floats:
    """0 where there is no value. Extremes are cut, as a polynomial would overshoot there."""
    known = values[values > 0]
    if len(known) == 0 or known.std() < 1e-9:
        return np.zeros(len(values))
    return np.where(values > 0, (values - known.mean()) / known.std(), 0).clip(-3, 3)
