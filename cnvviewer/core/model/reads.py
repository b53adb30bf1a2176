"""Read counts beside their log ratios, which are log2(reads / expected reads)."""

import numpy as np

from cnvviewer.core.model.arrays import Floats

DELETED = -8.0  # The log2 ratio that is given to a deletion: deep, but still a measurement.
FEWEST_EMPTY_BINS = 3  # In a row, to be a finding.
_PSEUDOCOUNT = 0.5  # Stands in for 0 reads, so that the log ratio is finite.
_OUTLIER_CHI2 = 16.0  # A χ² of 4σ: a real break or a bad bin, not dispersion.


def log_ratio(reads: Floats, expected: Floats) -> Floats:
    return np.log2(np.where(reads > 0, reads, _PSEUDOCOUNT) / expected)


def expected_reads(reads: Floats, log2ratio: Floats) -> Floats:
    return np.where(reads > 0, reads, _PSEUDOCOUNT) / 2**log2ratio


def dispersion(counts: Floats, expected: Floats) -> float:
    """Variance over mean, at least 1: Pearson's χ² of each bin against its neighbour."""
    both = counts[1:] + counts[:-1]
    excess = counts[1:] * expected[:-1] - counts[:-1] * expected[1:]
    chi2 = (excess**2 / (np.maximum(both, 1e-9) * expected[1:] * expected[:-1]))[both > 0]
    if len(chi2) == 0:
        return 1.0
    estimate = max(np.median(chi2) / 0.455, 1.0)  # 0.455 is the median of χ² with 1 d.f.
    return max(float(chi2[chi2 <= _OUTLIER_CHI2 * estimate].mean()), 1.0)
