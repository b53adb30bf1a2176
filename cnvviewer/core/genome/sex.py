"""The sexes of sample and reference, and the levels of X and Y that follow from them.

A shift of X alone proves nothing: a male against a female reference and 45,X look the same.
So a shift of X is put down to sex, and not called, only when Y or a stated sex agrees.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cnvviewer.core.genome.builds import BUILDS, Stretches, build_of
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import is_autosome, x_is_ten
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import expected_reads, log_ratio
from cnvviewer.core.model.settings import SampleFacts

FEMALE, MALE = "female", "male"
_CHROMOSOME_END = 1 << 39
_FEWEST_PROBES = 3
# Arrays compress ratios, so one X against two measures anywhere in this range, not just at 1.
_ONE_X_SHIFT = (0.3, 1.25)
# If only one of sample and reference has a Y, its log2 ratio is at least this far from 0.
_Y_MISMATCH_SHIFT = 0.5
_ABSENT_Y = -2.0
_POOLED_READS = 100  # A median of fewer reads is too coarse.

_level_cache: WeakKeyDictionary[Profile, dict[tuple, "_Levels"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Sexes:
    """Stated or inferred; None where unknown. The shifts are log2 offsets from μ."""

    sample: str | None
    reference: str | None
    x_shift: float
    y_shift: float
    y_absent: bool
    message: str


@dataclass(frozen=True)
class _Chromosome:
    """X or Y: its median outside the pseudo-autosomal regions, and that median's error."""

    name: str
    level: float
    error: float
    par: Stretches


@dataclass(frozen=True)
class _Levels:
    autosomes: float | None
    x: _Chromosome | None
    y: _Chromosome | None


def expected_shifts(
    profile: Profile, facts: SampleFacts, mu: float, use_counts: bool
) -> tuple[tuple[Region, float], ...]:
    """The stretches of X and Y that are judged against a level other than μ, with its offset."""
    sexes, levels = (
        judge_sexes(profile, facts, mu, use_counts),
        _measured(profile, facts, use_counts),
    )
    shifts = []
    for chromosome, shift in ((levels.x, sexes.x_shift), (levels.y, sexes.y_shift)):
        if chromosome and shift:
            edges = [0, *(edge for par in chromosome.par for edge in par), _CHROMOSOME_END]
            shifts += [
                (Region(chromosome.name, start, end), shift)
                for start, end in zip(edges[::2], edges[1::2], strict=True)
                if start < end
            ]
    return tuple(shifts)


def pseudo_autosomal(profile: Profile, facts: SampleFacts, name: str, positions: Ints) -> Flags:
    """Which positions on the named chromosome have two copies in either sex."""
    levels = _measured(profile, facts, use_counts=False)
    par = [known.par for known in (levels.x, levels.y) if known and known.name == name]
    return _inside(positions, par[0] if par else ())


def judge_sexes(profile: Profile, facts: SampleFacts, mu: float, use_counts: bool) -> Sexes:
    levels = _measured(profile, facts, use_counts)
    if levels.autosomes is None:
        # With nothing but X and Y, μ is their own level and no shift can be measured.
        return Sexes(facts.sex, facts.reference_sex, 0.0, 0.0, False, "")
    x, y = (chromosome.level - mu if chromosome else None for chromosome in (levels.x, levels.y))
    x_side, y_side = (
        _direction(levels.x, mu, _ONE_X_SHIFT[0]),
        _direction(levels.y, mu, _Y_MISMATCH_SHIFT),
    )
    controlled = facts.reference_sex or profile.source.options.get("reference")
    counted = profile.counts is not None and not controlled
    if counted and (sample := facts.sex or _sex_by_reads(x, x_side, y)):
        # Reads without a control count copies, as if against two X.
        how = "as stated" if facts.sex else "inferred from X and Y"
        shifts = _expected_x(sample, FEMALE, x), *_expected_y(sample, FEMALE, y)
        return Sexes(sample, FEMALE, *shifts, f"Judged as the reads of a {sample} ({how}).")
    sample, reference = _infer(facts.sex, facts.reference_sex, x_side, y_side)
    y_shift, y_absent = _expected_y(sample, reference, y)
    x_shift = _expected_x(sample, reference, x)
    message = _explain(facts, sample, reference, x, x_side, y_side)
    return Sexes(sample, reference, x_shift, y_shift, y_absent, message)


def _direction(chromosome: _Chromosome | None, mu: float, least: float) -> int:
    """1 or -1 if the chromosome is clearly above or below μ, else 0."""
    if not chromosome or abs(chromosome.level - mu) < max(least, 3 * chromosome.error):
        return 0
    return 1 if chromosome.level > mu else -1


def _infer(
    sample: str | None, reference: str | None, x_side: int, y_side: int
) -> tuple[str | None, str | None]:
    """Fill in a mismatch of sexes where two pieces of evidence agree on it."""
    if sample != FEMALE and reference != MALE:
        evidence = (x_side < 0) + (y_side > 0) + (sample == MALE)
        if evidence >= 2 or (reference == FEMALE and y_side > 0):
            return MALE, FEMALE
    if sample != MALE and reference != FEMALE and x_side > 0 and y_side < 0:
        return FEMALE, MALE
    return sample, reference


def _sex_by_reads(x: float | None, x_side: int, y: float | None) -> str | None:
    """One X with a Y, or two without. Anything else may be an aneuploidy."""
    if x is None or y is None:
        return None
    if y < _ABSENT_Y:
        return FEMALE if x_side == 0 else None
    return MALE if x_side < 0 and y < -_ONE_X_SHIFT[0] else None


def _expected_x(sample: str | None, reference: str | None, x: float | None) -> float:
    if sample is None or reference is None or sample == reference:
        return 0.0
    direction = 1.0 if sample == FEMALE else -1.0
    return x if x is not None and _ONE_X_SHIFT[0] <= direction * x <= _ONE_X_SHIFT[1] else direction


def _expected_y(sample: str | None, reference: str | None, y: float | None) -> tuple[float, bool]:
    """Y's shift, and whether the sample has no Y to make calls on."""
    if y is None:
        return 0.0, False
    if sample == MALE:
        # A reference without Y gives no scale for a whole Y: only changes within it show.
        return (y if reference == FEMALE else 0.0), False
    if sample == FEMALE:
        if y < (-_Y_MISMATCH_SHIFT if reference == MALE else _Y_MISMATCH_SHIFT):
            return y, True
        return (_ABSENT_Y if reference == MALE else 0.0), False
    return 0.0, False


def _explain(
    facts: SampleFacts,
    sample: str | None,
    reference: str | None,
    x: float | None,
    x_side: int,
    y_side: int,
) -> str:
    if sample and reference:
        how = "as stated" if facts.sex and facts.reference_sex else "inferred from X and Y"
        level = "" if x is None else f" X lies at {x:+z.2f} from the baseline."
        return f"Judged as a {sample} sample against a {reference} reference ({how}).{level}"
    advice = "It is judged like an autosome until both sexes are set."
    if x_side:
        direction, change, mismatch = (
            ("above", "gain of X (as in XXY or XXX)", "a female sample against a male")
            if x_side > 0
            else ("below", "loss of X (as in 45,X)", "a male sample against a female")
        )
        return f"X lies {direction} the baseline: a {change}, or {mismatch} reference. {advice}"
    if y_side and sample != FEMALE:
        direction = "above" if y_side > 0 else "below"
        return f"Y lies {direction} the baseline: an aneuploidy, or a sex mismatch. {advice}"
    return ""


def _measured(profile: Profile, facts: SampleFacts, use_counts: bool) -> _Levels:
    build = build_of(profile, facts)
    known = _level_cache.setdefault(profile, {})
    pooled = use_counts and profile.counts is not None
    if (build, pooled) not in known:
        # A thinned sample gives the median closely enough, in constant time.
        step = 1 + len(profile) // 100_000
        parts = [
            profile.log2ratio[profile.probes_of(index)][::step]
            for index, name in enumerate(profile.chromosomes)
            if is_autosome(name)
        ]
        level = float(np.median(np.concatenate(parts))) if parts else None
        x, y = (_measure(profile, name, build, level or 0.0, pooled) for name in "XY")
        known[build, pooled] = _Levels(level, x, y)
    return known[build, pooled]


def _measure(
    profile: Profile, bare: str, build: str | None, diploid_level: float, pooled: bool
) -> _Chromosome | None:
    """The level of X or Y. `diploid_level` is the log2 ratio of two copies."""
    index = profile.index_of(bare)
    if index is None or x_is_ten(profile.chromosomes):
        return None
    probes = profile.probes_of(index)
    start, values = profile.start[probes], profile.log2ratio[probes]
    if build in BUILDS:
        par = BUILDS[build].par_x if bare == "X" else BUILDS[build].par_y
    else:
        # With no build, try each build's pseudo-autosomal regions, and none. Take those whose
        # probes lie nearest the diploid level, compared with the chromosome's median.
        gain = np.abs(values - np.median(values)) - np.abs(values - diploid_level)
        layouts = [(), *(known.par_x if bare == "X" else known.par_y for known in BUILDS.values())]
        par = max(layouts, key=lambda layout: gain[_inside(start, layout)].sum())
    single = probes.start + np.flatnonzero(~_inside(start, par))
    if not len(single):
        return None
    values = _pooled(profile, single) if pooled else profile.log2ratio[single]
    level = float(np.median(values))
    # The standard error of a median, from the median absolute deviation.
    error = 1.86 * float(np.median(np.abs(values - level))) / len(values) ** 0.5
    enough = len(single) >= _FEWEST_PROBES
    return _Chromosome(profile.chromosomes[index], level, error if enough else np.inf, par)


def _pooled(profile: Profile, bins: Ints) -> Floats:
    """The log ratios of runs of bins, each with many reads expected."""
    assert profile.counts is not None
    counts = profile.counts[bins]
    expected = expected_reads(counts, profile.log2ratio[bins])
    first = np.arange(0, len(bins), int(np.ceil(_POOLED_READS / expected.mean())))
    return log_ratio(np.add.reduceat(counts, first), np.add.reduceat(expected, first))


def _inside(positions: Ints, stretches: Stretches) -> Flags:
    return np.searchsorted(np.ravel(stretches), positions, side="right") % 2 == 1
