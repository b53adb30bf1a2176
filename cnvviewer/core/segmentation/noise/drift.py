"""How far whole chromosomes stray from the baseline with no change in copy number.

Waves longer than a chromosome cannot be measured within one, and between chromosomes they are mixed
with aneuploidy. So the levels are fitted as a mixture: a normal cluster of unchanged segments, and
a wide Cauchy distribution of changed ones. Only the width of the cluster is noise.
"""

import numpy as np

from cnvviewer.core.segmentation.noise.probes import weighted_quantile
from cnvviewer.core.segmentation.noise.waves import Waves
from cnvviewer.core.segmentation.solver.cells import Cells

# In σ: the widest cluster, and the scale of real changes.
_WIDEST, _CHANGES = 0.35, 1.5
_UNCHANGED_SHARES = np.array([0.3, 0.6, 0.9, 0.99])
_CAUTION = 0.9  # The quantile of the width's posterior that is taken.
_LONGEST = 48  # Further segments are too short to tell.


def measure_drift(levels: Cells, waves: Waves) -> float:
    """The variance of the cluster, in σ². Its centre and share are integrated out."""
    longest = np.argsort(-levels.weight[:, 0], kind="stable")[:_LONGEST]
    weight, mean = levels.weight[longest, 0], levels.mean[longest, 0]
    # The pieces of one chromosome drift together, so they count as one observation.
    chromosomes = np.minimum(weight * (len(levels.spans) - 1) / levels.weight.sum(), 1)
    widths = np.linspace(0, _WIDEST, 13)
    variance = np.maximum(waves.variance(weight), widths[:, None, None] ** 2 + 1 / weight)
    squares = (mean - mean[: _LONGEST // 2, None]) ** 2
    unchanged = np.exp(-0.5 * squares / variance) / np.sqrt(2 * np.pi * variance)
    changed = _CHANGES / np.pi / (_CHANGES**2 + squares)
    share = _UNCHANGED_SHARES[:, None, None, None]
    likelihood = (chromosomes * np.log(share * unchanged + (1 - share) * changed)).sum(axis=-1)
    posterior = np.exp(likelihood - likelihood.max()).sum(axis=(0, 2))
    return weighted_quantile(widths, posterior, _CAUTION) ** 2
