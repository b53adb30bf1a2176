"""How precise probes of each weight really are.

A file's weights rank its probes but seldom give their precision: in CNVkit's, bins with a weight of
0.8 can have ten times the variance of those with 0.98.
"""

from itertools import pairwise

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints

# Shares of the probes, by weight. The classes are narrow where the variance changes fastest.
_CLASSES = np.linspace(0, 1, 9) ** 2
_FEWEST_PROBES = 1000
_MOST_PROBES = 50_000
_NEIGHBOURS = np.r_[-6:0, 1:7]
# Low weights also mark copy-number polymorphisms, whose scatter is no noise. So the weights move
# only this share of the way, on a log scale, to the measured precision.
_TRUST = 0.6
_TWO_KINDS = 20  # Bins that differ this much in width are on and off target.


def calibrated(value: Floats, weight: Floats, width: Ints) -> Floats:
    """Weights nearer to the inverse variances that the values show, with a mean of 1."""
    at = np.arange(6, len(value) - 6, 1 + len(value) // _MOST_PROBES)
    if len(at) < _FEWEST_PROBES or weight.min() == weight.max():
        return weight
    residual = abs(value[at] - np.median(value[at[:, None] + _NEIGHBOURS], axis=1))
    residual *= np.sqrt(weight[at])
    usual, factor = np.quantile(residual, 0.75), np.ones(len(value))
    for kind in _kinds(width, at):
        sampled = np.flatnonzero(kind[at])
        ranked = sampled[np.argsort(weight[at[sampled]], kind="stable")]
        classes = [ranked[a:b] for a, b in pairwise((_CLASSES * len(ranked)).astype(int))]
        spread = np.array([np.quantile(residual[members], 0.75) for members in classes])
        if spread.all():  # Otherwise most values are equal, and tell nothing.
            middles = [np.median(weight[at[members]]) for members in classes]
            factor[kind] = np.interp(weight[kind], middles, (usual / spread) ** (2 * _TRUST))
    factor *= weight
    return factor / factor.mean()


def _kinds(width: Ints, sampled: Ints) -> list[Flags]:
    """Narrow and wide bins apart, if there are enough of both; else all together."""
    narrow, wide = np.quantile(width[sampled], (0.05, 0.95))
    is_wide = width > np.sqrt(narrow * wide)
    fewer = min(is_wide[sampled].sum(), (~is_wide[sampled]).sum())
    if wide > _TWO_KINDS * narrow and fewer >= _FEWEST_PROBES:
        return [is_wide, ~is_wide]
    return [np.ones(len(width), np.bool_)]
