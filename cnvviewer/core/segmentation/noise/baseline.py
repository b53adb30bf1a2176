"""μ: the level at which most of the autosomes sit, and the other levels that it could be."""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.segmentation.noise.probes import weighted_quantile

# Segments of one copy number differ by about this much in log2, however long they are.
_SCATTER = 0.025
_PLAUSIBLE = 0.15  # Of the highest peak.
_REACH = 2.5
_STEPS = 1001


@dataclass(frozen=True, eq=False)
class Baselines:
    """The density of segment levels over the probes, and its plausible peaks, best first."""

    level: Floats
    density: Floats
    peaks: tuple[float, ...]


def find_baselines(mean: Floats, weight: Floats, variance: Floats) -> Baselines:
    """From the mean, weight and variance of each segment."""
    centre = weighted_quantile(mean, weight, 0.5)
    level = centre + np.linspace(-_REACH, _REACH, _STEPS)
    width = np.sqrt(_SCATTER**2 + variance)
    density = _density(level, mean, weight, width)
    rises = np.diff(density, prepend=0, append=0) > 0
    tops = np.flatnonzero(rises[:-1] & ~rises[1:] & (density >= _PLAUSIBLE * density.max()))
    tops = tops[np.argsort(-density[tops], kind="stable")]
    peaks = tuple(_climb(level[top], mean, weight, width) for top in tops[:6]) or (centre,)
    shown = np.flatnonzero(density >= 0.002 * density.max())
    view = slice(max(shown[0] - 20, 0), shown[-1] + 21)
    return Baselines(level[view], density[view], peaks)


def _density(level: Floats, mean: Floats, weight: Floats, width: Floats) -> Floats:
    """Segments of about equal width share one convolution, so that many cost no more than few."""
    step = level[1] - level[0]
    place = np.clip(np.rint((mean - level[0]) / step), -1, len(level)).astype(int) + 1
    group = np.rint(4 * np.log2(width / _SCATTER))
    density = np.zeros(len(level))
    for value in np.unique(group):
        counts = np.bincount(place[group == value], weight[group == value], len(level) + 2)[1:-1]
        spread = _SCATTER * 2 ** (value / 4)
        reach = int(min(5 * spread / step, _STEPS // 2))
        bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) * step / spread) ** 2) / spread
        density += np.convolve(counts, bell, mode="same")
    return density / (weight.sum() * np.sqrt(2 * np.pi))


def _climb(level: float, mean: Floats, weight: Floats, width: Floats) -> float:
    for _ in range(5):
        pull = weight / width**3 * np.exp(-0.5 * ((mean - level) / width) ** 2)
        level = (pull * mean).sum() / pull.sum()
    return float(level)
