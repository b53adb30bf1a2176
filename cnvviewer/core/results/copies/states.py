"""The states that a segment can have: whole copies of each allele, in all cells or in some."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats

MOST_COPIES = 8  # Beyond this the alleles are not counted apart.
_FRACTIONS = np.arange(2, 46) / 50
# Log odds: against each copy gained or lost, against a gain that also loses an allele, and against
# a mosaic.
_PER_COPY, _LOST_ALLELE, _MOSAIC = 1.5, 1.5, 2.5


class States(NamedTuple):
    """A share `fraction` of the cells has `whole` copies, `minor` of them of the rarer allele, and
    the others are unchanged. mean_whole and mean_minor are the means over all these cells.
    """

    whole: Floats
    minor: Floats
    fraction: Floats
    mean_whole: Floats
    mean_minor: Floats
    log_prior: Floats


@cache
def states_from(usual: int, usual_minor: int) -> States:
    """Given the copies of an unchanged segment. A mosaic changes each allele by one at most."""
    clonal = [(n, m, 1.0, n, m) for n in range(MOST_COPIES + 1) for m in range(n // 2 + 1)]
    before, mosaics = np.array([usual - usual_minor, usual_minor]), []
    for step in ((1, 0), (0, -1), (-1, 0), (1, -1), (-1, -1), (1, 1), (2, 0)):
        after = before + step
        if after.min() >= 0 and (usual_minor or step[1] == 0):
            means = before + _FRACTIONS[:, None] * step
            mosaics += [
                (after.sum(), after.min(), fraction, mean.sum(), mean.min())
                for fraction, mean in zip(_FRACTIONS, means, strict=True)
            ]
    whole, minor, fraction, mean_whole, mean_minor = np.array(clonal + mosaics, np.float64).T
    log_prior = -_PER_COPY * abs(whole - usual)
    log_prior -= _LOST_ALLELE * ((minor < usual_minor) & (whole >= usual))
    # A single X or Y has no second allele to gain.
    log_prior -= 4 * _LOST_ALLELE * ((minor > 0) & (usual_minor == 0))
    log_prior -= (_MOSAIC + np.log(len(_FRACTIONS) / 10)) * (fraction < 1)
    return States(whole, minor, fraction, mean_whole, mean_minor, log_prior)
