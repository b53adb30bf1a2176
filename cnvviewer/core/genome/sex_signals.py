"""What a sample shows of X and Y: their levels, their alleles and the pseudo-autosomal region."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cnvviewer.core.genome.builds import BUILDS, Stretches
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import is_autosome, x_is_ten
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import expected_reads, log_ratio

# Xq21.3 and Yp11.2 are so alike that probes see both. These hold them in every human build.
X_TRANSPOSED = {"X": (88_000_000, 93_500_000), "Y": (2_650_000, 7_000_000)}
_COMMON_PAR = ((60_000, 2_394_410),)  # Pseudo-autosomal in every human build.
_TELOMERE = 100_000
_HUMAN_X = (140_000_000, 157_000_000)  # Where its last probe lies.
_FEWEST_PROBES, _FEWEST_SNPS = 3, 40
_BLOCKS, _FEWEST_IN_BLOCK, _SAME_LEVEL = 24, 5, 0.1
_POOLED_READS = 100  # A median of fewer reads is too coarse.
_HETEROZYGOUS = 0.3  # The BAF of such a SNP lies within this of ½.

_known: WeakKeyDictionary[Profile, dict[tuple, "SexSignals"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Signals:
    """Of one stretch: the median log2 ratio and its error, and, with enough SNPs, the share that
    is heterozygous and the median distance of those from ½.
    """

    level: float
    error: float
    heterozygous: float | None
    distance: float | None


@dataclass(frozen=True)
class SexSignals:
    """x and y are outside the pseudo-autosomal regions, whose places `stretches` has by name.

    If a long stretch of X has changed, x_parts has each of its levels, the longest first.
    """

    autosomes: Signals | None
    x: Signals | None
    y: Signals | None
    par: Signals | None
    stretches: dict[str, Stretches]
    is_human: bool
    x_parts: tuple[Signals, ...]


def sex_signals(profile: Profile, build: str | None, use_counts: bool, use_baf: bool) -> SexSignals:
    known = _known.setdefault(profile, {})
    key = build, use_counts and profile.counts is not None, use_baf and profile.baf is not None
    if key not in known:
        known[key] = _measure(profile, *key)
    return known[key]


def inside(positions: Ints, stretches: Stretches) -> Flags:
    return np.searchsorted(np.ravel(stretches), positions, side="right") % 2 == 1


def _measure(profile: Profile, build: str | None, pooled: bool, use_baf: bool) -> SexSignals:
    def signals(probes: Ints) -> Signals | None:
        return _signals(profile, probes, pooled, use_baf) if len(probes) else None

    def probes_of(name: str) -> Ints:
        index = None if x_is_ten(profile.chromosomes) else profile.index_of(name)
        return np.arange(0) if index is None else np.arange(*profile.offsets[index : index + 2])

    # A thinned sample gives the medians closely enough, in constant time.
    thinned = np.arange(0, len(profile), 1 + len(profile) // 100_000)
    is_auto = np.array(list(map(is_autosome, profile.chromosomes)))
    autosomes = signals(thinned[is_auto[profile.chromosome_of(thinned)]])
    on = {name: probes_of(name) for name in "XY"}
    last_of_x = profile.start[on["X"]].max(initial=0)
    is_human = (
        BUILDS[build].species == "human"
        if build in BUILDS
        else _HUMAN_X[0] < last_of_x < _HUMAN_X[1]
    )
    par = signals(on["X"][inside(profile.start[on["X"]], _COMMON_PAR)]) if is_human else None
    like_par = par if par and par.heterozygous is not None else autosomes
    two = like_par.level if like_par else 0.0
    stretches, own = {}, {}
    for name, probes in on.items():
        start = profile.start[probes]
        layout = _par_of(name, build, start, profile.log2ratio[probes], two)
        # The telomere goes with the first region, or a bin in it would be judged all alone.
        stretches[name] = tuple((0 if low < _TELOMERE else low, high) for low, high in layout)
        single = ~inside(start, stretches[name])
        plain = single & ~(inside(start, (X_TRANSPOSED[name],)) & is_human)
        own[name] = probes[plain if plain.any() else single]
    parts = tuple(filter(None, map(signals, _long_levels(profile, own["X"]))))
    x, y = signals(own["X"]), signals(own["Y"])
    return SexSignals(autosomes, x, y, par, stretches, is_human, parts)


def _long_levels(profile: Profile, probes: Ints) -> list[Ints]:
    """The probes at each level that holds a fifth of them or more, unless one holds all."""
    size = len(probes) // _BLOCKS
    if size < _FEWEST_IN_BLOCK:
        return []
    blocks = probes[: size * _BLOCKS].reshape(_BLOCKS, size)
    levels = np.median(profile.log2ratio[blocks], axis=1)
    reach = max(4 * float(np.median(abs(np.diff(levels)))), _SAME_LEVEL)
    left = np.ones(_BLOCKS, np.bool_)
    found: list[Ints] = []
    while True:
        near = (abs(levels[:, None] - levels) <= reach) & left & left[:, None]
        commonest = near[near.sum(axis=1).argmax()]
        if commonest.all() or 5 * commonest.sum() < _BLOCKS:
            return found
        found.append(blocks[commonest].ravel())
        left &= ~commonest


def _par_of(name: str, build: str | None, start: Ints, values: Floats, level: float) -> Stretches:
    """With no build the probes decide: of the known layouts, or none, the best fit to `level`."""
    layouts = {key: known.par_x if name == "X" else known.par_y for key, known in BUILDS.items()}
    if build in BUILDS or not len(start):
        return layouts.get(build or "", ())
    gain = np.abs(values - np.median(values)) - np.abs(values - level)
    # The second region ends the chromosome, so no probe lies beyond it.
    possible = [layout for layout in layouts.values() if layout and layout[-1][1] >= start[-1]]
    return max([(), *possible], key=lambda layout: gain[inside(start, layout)].sum())


def _signals(profile: Profile, probes: Ints, pooled: bool, use_baf: bool) -> Signals:
    values = _pooled(profile, probes) if pooled else profile.log2ratio[probes]
    level = float(np.median(values))
    # The standard error of a median, from the median absolute deviation.
    error = 1.86 * float(np.median(np.abs(values - level))) / len(values) ** 0.5
    error = error if len(probes) >= _FEWEST_PROBES else np.inf
    if not use_baf or profile.baf is None:
        return Signals(level, error, None, None)
    baf = profile.baf[probes]
    germline = baf if profile.baf_normal is None else profile.baf_normal[probes]
    snps = np.count_nonzero(~np.isnan(baf + germline))
    distances = abs(baf - 0.5)[(abs(germline - 0.5) < _HETEROZYGOUS) & ~np.isnan(baf)]
    share = len(distances) / snps if snps >= _FEWEST_SNPS else None
    distance = float(np.median(distances)) if len(distances) >= _FEWEST_SNPS // 4 else None
    return Signals(level, error, share, distance)


def _pooled(profile: Profile, bins: Ints) -> Floats:
    """The log ratios of runs of bins, each with many reads expected."""
    assert profile.counts is not None
    counts = profile.counts[bins]
    expected = expected_reads(counts, profile.log2ratio[bins])
    first = np.arange(0, len(bins), int(np.ceil(_POOLED_READS / expected.mean())))
    return log_ratio(np.add.reduceat(counts, first), np.add.reduceat(expected, first))
