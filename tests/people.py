"""SNP arrays of made-up people and tumours, on GRCh38, with the true copies of each haplotype."""

import numpy as np

from cnvviewer import Profile
from cnvviewer.core.model.numbering import HUMAN_MEGABASES

LENGTHS = dict(zip([*map(str, range(1, 23)), "X", "Y"], [*HUMAN_MEGABASES, 26], strict=True))
ACROCENTRIC = {"13": 19, "14": 19, "15": 20, "21": 13, "22": 16, "Y": 3}


def _positions(name):
    regular = np.arange(ACROCENTRIC.get(name, 0.1) * 1e6, LENGTHS[name] * 1e6, 60_000)
    return np.union1d(regular, np.arange(1e5, 2.3e6, 12_000)) if name == "X" else regular


CHROMOSOME = np.concatenate([[name] * len(_positions(name)) for name in LENGTHS])
MEGABASE = np.concatenate([_positions(name) for name in LENGTHS]) / 1e6
X, Y = CHROMOSOME == "X", CHROMOSOME == "Y"
PAR = X & ((MEGABASE < 2.781) | (MEGABASE > 155.701))


def at(name, low=0, high=300):
    return (name == CHROMOSOME) & (low <= MEGABASE) & (high > MEGABASE)


class Person:
    """Row 0 of `copies` is the maternal haplotype, row 1 the paternal, and row 2 a third."""

    def __init__(self, sex, seed=0):
        self.random = np.random.default_rng(seed)
        self.is_b = self.random.random((3, len(X))) < 0.5
        self.copies = np.array([~Y, ~X | PAR if sex == "male" else ~Y, 0 * Y], float)

    def add(self, where, haplotype, copies):
        self.copies[haplotype, where] += copies
        return self

    def array(self, response=0.55, reference_x=2.0, purity=1.0, ploidy=2.0, name="person"):
        copies = purity * self.copies + (1 - purity) * np.array([~Y, ~Y, 0 * Y])
        total, reference = copies.sum(axis=0), np.where(Y, 1, np.where(X & ~PAR, reference_x, 2))
        is_dark = total < 0.01
        ratio = response * np.log2(np.where(is_dark, 1, total) / reference * 2 / ploidy)
        ratio = self.random.normal(np.where(is_dark, -4, ratio), np.where(is_dark, 0.8, 0.12))
        baf = (copies * self.is_b).sum(axis=0) / np.where(is_dark, 1, total)
        baf = self.random.normal(baf, np.where(baf % 1 == 0, 0.008, 0.028)).clip(0, 1)
        baf = np.where(is_dark, self.random.random(len(baf)), baf)
        place = CHROMOSOME, (MEGABASE * 1e6).round()
        return Profile.from_arrays(*place, ratio, baf=baf, build="GRCh38", name=name)
