"""How well a number of copies explains a segment's log ratio and B-allele frequency.

A mixture of cells with on average `total` copies, `minor` of them of the rarer allele, has

    log2 ratio = response · log2(total / baseline)        BAF = ½ ± (½ − minor / total)

Arrays compress the ratio but not the BAF, so segments with uneven alleles measure the response.
"""

from typing import Any, NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.response import ARRAY, SEQUENCING, is_sequenced
from cnvviewer.core.segmentation.segments import Segments

# Real segments stray from the model by this much: in log2 ratio, and in BAF.
_LEVEL_SCATTER, _BAF_SCATTER = 0.01, 0.01
_BACKGROUND = 0.12  # With no copy, the ratio is anything up to that of this share of the baseline.
_LOOKS_HOMOZYGOUS = 0.38  # Heterozygous SNPs this far from ½ cannot be told from the others.
# The log odds against an inborn run of homozygosity: for each SNP, and at most.
_RUN_PER_SNP, _RUN = 0.2, 4.0
_WORST_BAF = 12.0  # The alleles of one segment weigh no more than this.


class Observed(NamedTuple):
    """The columns of Segments that the model explains, for some rows."""

    amplitude: Floats
    error: Floats
    distance: Floats
    distance_error: Floats
    homozygous_snps: Floats

    @classmethod
    def of(cls, segments: Segments, rows: Ints) -> "Observed":
        if segments.allele_measures is None:
            unknown = np.full(len(rows), np.nan)
            alleles = unknown, unknown, np.zeros(len(rows))
        else:
            alleles = tuple(segments.allele_measures[rows].T)
        return cls(segments.amplitude[rows].clip(-30, 30), segments.error[rows], *alleles)

    def as_column(self) -> "Observed":
        return Observed(*(part[:, None] for part in self))


def log_likelihood(
    seen: Observed, total: Any, minor: Any, baseline: Any, response: Any, slack: float
) -> Floats:
    """All arguments broadcast. `slack` is the relative error of the response between segments."""
    is_empty = total < _BACKGROUND * baseline
    level = response * np.log2(np.maximum(total / baseline, _BACKGROUND))
    residual = np.where(is_empty & (seen.amplitude < level), 0, seen.amplitude - level)
    variance = seen.error**2 + _LEVEL_SCATTER**2 + (slack * level) ** 2
    of_level = -0.5 * (residual**2 / variance + np.log(2 * np.pi * variance))
    if np.isnan(seen.distance).all() and not seen.homozygous_snps.any():
        return of_level
    distance = 0.5 - minor / np.maximum(total, 1e-9)
    misfit = 0.5 * (seen.distance - distance) ** 2 / (seen.distance_error**2 + _BAF_SCATTER**2)
    by_chance = np.minimum(_RUN_PER_SNP * seen.homozygous_snps, _RUN)
    of_alleles = np.minimum(np.nan_to_num(misfit), _WORST_BAF) + by_chance * (
        distance < _LOOKS_HOMOZYGOUS
    )
    return of_level - np.where(is_empty, 0, of_alleles)


def response_prior(profile: Profile, responses: Floats, measured: float | None = None) -> Floats:
    """The log prior of each response, from the platform and from a `measured` one if there is."""
    if measured:
        return -0.5 * ((responses - measured) / 0.05) ** 2
    if is_sequenced(profile):
        return -0.5 * ((responses - SEQUENCING) / 0.05) ** 2
    # SNP arrays lie near one value, but a plain table may come from any platform.
    typical = np.exp(-0.5 * ((responses - ARRAY) / 0.08) ** 2)
    full = np.exp(-0.5 * ((responses - SEQUENCING) / 0.08) ** 2)
    return np.log(typical + 0.5 * full + 0.2 * (responses > ARRAY - 0.11) + 0.01)
