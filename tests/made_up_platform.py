"""A made-up platform, with probe effects that all its samples share and waves that they vary in."""

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d

from cnvviewer import Profile

PROBES, NOISE = 6000, 0.08
CHROMOSOME = np.repeat(["1", "2", "3", "4", "5", "X"], 1000)
POSITION = 1 + 10_000 * np.tile(np.arange(1000), 6)


class Platform:
    """`changes` gives the log2 ratio of each (first, stop) of probes."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.effects = self.random.normal(0, 0.2, PROBES)
        self.waves = 0.35 * gaussian_filter1d(self.random.normal(size=(2, PROBES)), 8)

    def truth(self, changes):
        levels = self.random.normal(0, 1, 2) @ self.waves
        for (first, stop), level in (changes or {}).items():
            levels[first:stop] += level
        return levels

    def values(self, changes):
        return self.random.normal(self.effects + self.truth(changes), NOISE).round(4)

    def array(self, name, changes=None):
        return Profile.from_arrays(CHROMOSOME, POSITION, self.values(changes), name=name)

    def write(self, path, changes=None):
        columns = {"chrom": CHROMOSOME, "pos": POSITION, "log2ratio": self.values(changes)}
        pl.DataFrame(columns).write_csv(path, separator="\t")
        return path

    def write_counts(self, path, changes=None):
        """Exons, of which ten in a row are never captured."""
        expected = 300 * 2 ** (3 * self.effects + 0.3 * self.truth(changes) + 0.7 * _steps(changes))
        expected[4100:4110] = 0
        columns = {"chromosome": CHROMOSOME, "start": POSITION, "end": POSITION + 199}
        table = pl.DataFrame(columns | {"count": self.random.poisson(expected)})
        table.write_csv(path, separator="\t")
        return path


def _steps(changes):
    levels = np.zeros(PROBES)
    for (first, stop), level in (changes or {}).items():
        levels[first:stop] = level
    return levels
