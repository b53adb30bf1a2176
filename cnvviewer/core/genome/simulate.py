"""Profiles with known segments: the paper's simulator, and a human sample for the demo."""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.numbering import HUMAN_MEGABASES
from cnvviewer.core.model.profile import Origin, Profile

_NAMES = tuple(f"chr{name}" for name in (*range(1, 23), "X"))
_MOST_PROBES = 50_000_000


@dataclass(frozen=True, eq=False)
class Simulation:
    """`truth` is the true level of each probe; regular probes are at exactly μ."""

    profile: Profile
    truth: Floats

    @property
    def edges(self) -> Ints:
        """True segment i holds the probes edges[i]:edges[i + 1]."""
        return np.union1d(self.profile.offsets, np.flatnonzero(np.diff(self.truth)) + 1)


def simulate(
    probes: int = 100_000,
    seed: int = 0,
    p_r: float = 0.55,
    p_b: float | None = None,
    mu: float = 0.0,
    sigma: float = 0.15,
    chromosomes: int = 22,
) -> Simulation:
    """An event begins at each probe with probability p_b (by default, 30 in the genome).

    Its length is geometric, such that about p_r of the probes stay regular. Its ratio is the
    square root of a gamma variate of shape 3, scaled to a mean square of 1.3.
    """
    p_b = min(30 / max(probes, 1), 0.02) if p_b is None else p_b
    for name, value, low, high in (
        ("probes", probes, 1, _MOST_PROBES),
        ("seed", seed, 0, 2**63),
        ("p_r", p_r, 0, 1),
        ("p_b", p_b, 0, 1),
        ("mu", mu, -10, 10),
        ("sigma", sigma, 0, 10),
        ("chromosomes", chromosomes, 1, len(HUMAN_MEGABASES)),
    ):
        if not low <= value <= high:
            raise SettingError(f"{name} must be from {low:,} to {high:,}, not {value}")
    random = np.random.default_rng(seed)
    truth = np.full(probes, float(mu))
    starts = np.flatnonzero(random.random(probes) < p_b) if p_r < 1 else np.empty(0, np.int64)
    if len(starts):
        # An event also ends where the next begins, which this rate allows for.
        lengths = random.geometric(np.clip(p_b * p_r / (1 - p_r), 1e-12, 1), len(starts))
        levels = mu + 0.5 * np.log2(random.gamma(3, 1.3 / 3, len(starts)))
        for start, length, level, following in zip(
            starts, lengths, levels, np.r_[starts[1:], probes], strict=True
        ):
            truth[start : min(start + length, following)] = level
    values = truth + sigma * random.standard_normal(probes)
    layout = _layout(probes, chromosomes, random)
    return Simulation(Profile(f"simulated_{seed}", *layout, values, source=_SIMULATED), truth)


_SIMULATED = Origin(format="simulated", notes=("Simulated data, not a real sample.",))
# Chromosome, from and to in Mb, and the copies of the two parental alleles.
_DEMO_EVENTS = (
    ("chr1", 144, 248, 1, 2),  # 1q gain
    ("chr3", 0, 88, 0, 1),  # 3p loss
    ("chr7", 54.4, 55.7, 1, 11),  # EGFR
    ("chr8", 0, 43, 0, 1),  # 8p loss
    ("chr8", 47, 145, 1, 2),  # 8q gain
    ("chr8", 126.5, 129.2, 1, 7),  # MYC
    ("chr9", 0, 38, 0, 1),  # 9p loss
    ("chr9", 21.6, 22.4, 0, 0),  # CDKN2A
    ("chr10", 86.9, 89.1, 0, 1),  # PTEN
    ("chr11", 0, 45, 0, 2),  # copy-neutral loss of heterozygosity
    ("chr12", 0, 133, 1, 1.25),  # trisomy in a quarter of the tumour's cells
    ("chr13", 40, 62, 0, 1),  # RB1
    ("chr16", 3.74, 3.86, 0, 1),  # a few probes within CREBBP
    ("chr17", 0, 22, 0, 1),  # TP53
    ("chr17", 39.3, 40.2, 1, 9),  # ERBB2
    ("chr20", 0, 64, 1, 2),  # trisomy
)


def demo(probes: int = 200_000, purity: float = 0.75) -> Profile:
    """A tumour on a SNP array of GRCh38, with well-known events and mild waves."""
    random = np.random.default_rng(2004)
    names, offsets, start, end = _layout(probes, len(HUMAN_MEGABASES), random)
    copies = np.ones((2, probes))
    for name, low, high, *alleles in _DEMO_EVENTS:
        first, stop = offsets[names.index(name) :][:2]
        inside = first + np.searchsorted(start[first:stop], (low * 1e6, high * 1e6))
        copies[:, slice(*inside)] = purity * np.array(alleles)[:, None] + 1 - purity
    waves = np.convolve(random.standard_normal(probes), np.hanning(200), "same") * 0.0015
    values = np.log2(copies.sum(axis=0) / 2) + waves + 0.18 * random.standard_normal(probes)
    carries_b = random.random((2, probes)) < random.uniform(0.1, 0.9, probes)
    baf = (copies * carries_b).sum(axis=0) / copies.sum(axis=0)
    baf = np.clip(baf + 0.03 * random.standard_normal(probes), 0, 1)
    layout = names, offsets, start, end
    return Profile("Simulated tumour", *layout, values, baf=baf, build="GRCh38", source=_SIMULATED)


def _layout(
    probes: int, chromosomes: int, random: np.random.Generator
) -> tuple[tuple[str, ...], Ints, Ints, Ints]:
    """Probes at distinct, roughly even positions on human chromosomes."""
    lengths = np.array(HUMAN_MEGABASES[:chromosomes]) * 1_000_000
    offsets = np.r_[0, np.cumsum(lengths) * probes // lengths.sum()]
    counts, used = np.diff(offsets), np.flatnonzero(np.diff(offsets))
    pieces = []
    for count, length in zip(counts[used], lengths[used], strict=True):
        step = length // count
        pieces.append(np.arange(count) * step + random.integers(0, step, count))
    start = np.concatenate(pieces)
    return tuple(_NAMES[i] for i in used), np.unique(offsets), start, start + 1
