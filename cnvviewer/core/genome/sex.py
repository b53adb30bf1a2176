"""The sex of a sample, and the levels at which its X and Y are unchanged.

References differ, so the level of X or Y alone does not give its count. Heterozygous SNPs on X, the
presence of Y, and the pseudo-autosomal region (PAR), whose copies are X plus Y, do. A shift that a
normal man or woman would show against some reference is no change, unless those say otherwise.
"""

import math
from dataclasses import dataclass, replace

from cnvviewer.core.genome.builds import Stretches, build_of
from cnvviewer.core.genome.sex_signals import SexSignals, Signals, sex_signals
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.response import SEQUENCING, usual_response
from cnvviewer.core.model.settings import FitSettings, SampleFacts

FEMALE, MALE = "female", "male"
_X_COPIES = {MALE: 1.0, FEMALE: 2.0}
_CHROMOSOME_END = 1 << 39
# In log2. Arrays compress ratios, so one X against two measures anywhere in this range.
_ONE_X = (0.2, 1.25)
_Y_AGAINST_NONE = 0.5  # Y against no Y is a ratio over background: at least this far from 0.
ABSENT = -1.75  # A chromosome that lies this low has only stray reads, as a woman's Y has.
_SHIFTED_PAR = 0.07
# Each counts like a misfit of this much in log2.
_SHORTER_PART, _OTHER_PLATFORM, _POOLED_REFERENCE = 0.02, 0.04, 0.05
_FEW_HETEROZYGOUS = 0.35  # Of the autosomes' share: the rest are errors of genotyping.
_UNEVEN = 1.6  # Times the autosomes' distance of the BAF from ½.
_LIKE_TURNER = "With no probes on Y, 45,X looks the same."
_NOISY_BAF = 0.045  # A larger median distance on the autosomes is no noise, but imbalance.


@dataclass(frozen=True)
class Sexes:
    """`sample` is stated or inferred, and None where it cannot be told.

    The shifts are the log2 offsets from μ at which X and Y are unchanged. `response` is that of the
    platform, where a change of X or Y has measured it. `doubt` says what the data cannot tell.
    """

    sample: str | None = None
    x_shift: float = 0.0
    y_shift: float = 0.0
    y_absent: bool = False
    basis: str = ""
    doubt: str = ""
    response: float | None = None
    par: tuple[tuple[str, Stretches], ...] = ()
    is_human: bool = False

    def shifts(self, profile: Profile) -> tuple[tuple[Region, float], ...]:
        """The stretches that are judged against a level other than μ, each with its offset."""
        shifts = []
        for (name, pars), shift in zip(self.par, (self.x_shift, self.y_shift), strict=False):
            if shift and (spelled := profile.spelling_of(name)):
                edges = [0, *(edge for par in pars for edge in par), _CHROMOSOME_END]
                pieces = zip(edges[::2], edges[1::2], strict=True)
                shifts += [(Region(spelled, a, b), shift) for a, b in pieces if a < b]
        return tuple(shifts)


def judge_sexes(profile: Profile, facts: SampleFacts, mu: float, fit: FitSettings) -> Sexes:
    signals = sex_signals(profile, build_of(profile, facts), fit.use_counts, fit.use_baf)
    if not signals.x_parts or signals.autosomes is None:
        return _judge(profile, signals, facts, mu)
    # X has several levels. Each in turn stands for all of it, and the likeliest outcome is taken.
    response = facts.response or usual_response(profile)
    outcomes = []
    for rank, part in enumerate(signals.x_parts):
        found = _judge(profile, replace(signals, x=part), facts, mu)
        # A plain table may come from a platform that does not compress its ratios.
        misfit = min(
            _oddness(found, response, facts.reference_sex),
            _oddness(found, facts.response or SEQUENCING, facts.reference_sex) + _OTHER_PLATFORM,
        )
        misfit += 0.1 * abs(part.level - mu - found.x_shift)
        misfit += 0.1 * (found.sample == MALE and (_level(signals.y, mu) or 0) < ABSENT)
        is_balanced = bool(part.heterozygous) and _Alleles(signals, mu, response).is_balanced(part)
        outcomes.append((not is_balanced, misfit + _SHORTER_PART * rank, found))
    return min(outcomes, key=lambda outcome: outcome[:2])[2]


def _oddness(sexes: Sexes, response: float, reference: str | None) -> float:
    """How far X's shift lies from that against a man, a woman or, less often, a pool of both."""
    copies = _X_COPIES.get(sexes.sample or "")
    if copies is None:
        return abs(sexes.x_shift)
    rarities = {_X_COPIES[reference]: 0.0} if reference else {1: 0, 2: 0, 1.5: _POOLED_REFERENCE}
    return min(
        abs(sexes.x_shift - response * math.log2(copies / against)) + rarity
        for against, rarity in rarities.items()
    )


def _judge(profile: Profile, signals: SexSignals, facts: SampleFacts, mu: float) -> Sexes:
    # With nothing but X and Y, μ is their own level and no shift can be measured.
    if signals.autosomes is None or signals.x is None:
        found = _without_x(signals, facts, mu)
    elif signals.x.heterozygous is not None and signals.autosomes.heterozygous:
        found = _Alleles(signals, mu, facts.response or usual_response(profile)).judge(facts.sex)
    else:
        x, y = _level(signals.x, mu) or 0.0, _level(signals.y, mu)
        has_reference = facts.reference_sex or profile.source.options.get("reference")
        if profile.counts is not None and not has_reference:
            found = _by_reads(x, y, facts.sex)
        else:
            found = _by_levels(x, y, facts.sex, facts.reference_sex)
    return replace(found, par=tuple(signals.stretches.items()), is_human=bool(signals.is_human))


def _level(signals: Signals | None, mu: float) -> float | None:
    """From the baseline: 0 if that is within its error, and None without enough probes."""
    if signals is None or math.isinf(signals.error):
        return None
    return signals.level - mu if abs(signals.level - mu) > 2 * signals.error else 0.0


def _without_x(signals: SexSignals, facts: SampleFacts, mu: float) -> Sexes:
    y = _level(signals.y, mu) if signals.autosomes else None
    is_absent = y is not None and y < ABSENT and facts.sex != MALE
    return Sexes(facts.sex, 0.0, (y or 0.0) if is_absent else 0.0, is_absent, _basis(facts.sex, ""))


def _basis(stated: str | None, evidence: str) -> str:
    return "as stated" if stated else evidence


def _by_reads(x: float, y: float | None, stated: str | None) -> Sexes:
    """Reads without a control count copies: one X or one Y lies at -1."""
    one_x = _ONE_X[0] <= -x <= _ONE_X[1]
    has_y = one_x if y is None else y > ABSENT
    basis = _basis(stated, "from the reads on X and Y")
    if (stated or (MALE if has_y else FEMALE)) == FEMALE:
        lacks_y = y is not None and not has_y
        return Sexes(FEMALE, 0.0, (y or 0.0) if lacks_y else ABSENT, lacks_y, basis)
    y_shift = y if y is not None and ABSENT < y < -_Y_AGAINST_NONE else -1.0
    doubt = _LIKE_TURNER if y is None and not stated else ""
    return Sexes(MALE, x if one_x else -1.0, y_shift, False, basis, doubt)


def _by_levels(x: float, y: float | None, stated: str | None, reference: str | None) -> Sexes:
    low, high = x <= -_ONE_X[0], x >= _ONE_X[0]
    lacks_y = y is not None and y < (-_Y_AGAINST_NONE if high or reference == MALE else ABSENT)
    has_y = y is not None and y > _Y_AGAINST_NONE and reference != MALE
    sample, doubt = stated, ""
    if stated:
        if stated == FEMALE and high and not (reference or lacks_y):
            doubt = "If the reference is female, X is gained."
    elif lacks_y and (high or reference != MALE):
        sample = FEMALE
    elif has_y and (low or reference == FEMALE):
        sample = MALE
    elif low and reference != MALE:
        sample = MALE
        if y is None:
            doubt = _LIKE_TURNER
        elif abs(y) < _Y_AGAINST_NONE:
            doubt = "With Y at the level of the reference, 45,X can look the same."
    elif high and y is None and reference != FEMALE:
        sample, doubt = FEMALE, "With no probes on Y, XXY and XXX can look the same."
    else:
        sample = reference
    if sample is None:
        return Sexes(doubt="X and Y do not tell the sex, so they are judged like autosomes.")
    if reference is None:  # The one that explains X, if either does.
        is_other = low if sample == MALE else high
        reference = _other(sample) if is_other or (has_y and sample == MALE) else sample
        reference = MALE if sample == FEMALE and lacks_y and (y or 0) > ABSENT else reference
    direction = (sample == FEMALE) - (reference == FEMALE)
    x_shift = x if direction and _ONE_X[0] <= direction * x <= _ONE_X[1] else float(direction)
    y_shift, y_absent = _unchanged_y(sample, reference, y)
    return Sexes(sample, x_shift, y_shift, y_absent, _basis(stated, "from X and Y"), doubt)


def _other(sex: str) -> str:
    return MALE if sex == FEMALE else FEMALE


def _unchanged_y(sample: str, reference: str, y: float | None) -> tuple[float, bool]:
    """Y's shift, and whether the sample has no Y to make calls on."""
    if y is None:
        return 0.0, False
    if sample == MALE:
        # A reference without Y gives no scale for a whole Y: only changes within it show.
        return (y if reference == FEMALE and y > ABSENT else 0.0), False
    if y < (-_Y_AGAINST_NONE if reference == MALE else _Y_AGAINST_NONE):
        return y, True
    return (ABSENT if reference == MALE else 0.0), False


class _Alleles:
    """The judgement where X has SNPs. `response` is assumed where the PAR does not measure it."""

    def __init__(self, signals: SexSignals, mu: float, response: float) -> None:
        assert signals.x and signals.autosomes
        self._autosomes, self._signals, self._response = signals.autosomes, signals, response
        self._x, self._y = signals.x.level - mu, _level(signals.y, mu)
        has_par = signals.par and signals.par.heterozygous is not None
        self._par = _level(signals.par, mu) if has_par else None
        self._one_x = self._is_homozygous(signals.x)

    def judge(self, stated: str | None) -> Sexes:
        has_y = self._has_y()
        sample = stated or (MALE if (self._one_x if has_y is None else has_y) else FEMALE)
        doubt = ""
        if has_y is None and not stated:
            doubt = f"With no probes on Y, {'45,X' if self._one_x else 'XXY'} looks the same."
        x_change, y_change, response = self._male() if sample == MALE else self._female()
        y, y_absent = self._y or 0.0, self._y is not None and not has_y and sample == FEMALE
        y_shift = y - y_change if y_absent or (has_y and sample == MALE) else 0.0
        if sample == FEMALE and has_y:
            y_shift = ABSENT
        basis = _basis(stated, "from the levels and alleles of X and Y")
        return Sexes(sample, self._x - x_change, y_shift, y_absent, basis, doubt, response)

    def is_balanced(self, signals: Signals) -> bool:
        """Whether the alleles are those of two different copies."""
        return not (self._is_homozygous(signals) or self._is_uneven(signals))

    def _is_homozygous(self, signals: Signals | None) -> bool:
        usual = self._autosomes.heterozygous or 0.0
        share = signals.heterozygous if signals else None
        return share is not None and share < _FEW_HETEROZYGOUS * usual

    def _is_uneven(self, signals: Signals | None) -> bool:
        noise = min(self._autosomes.distance or 0.0, _NOISY_BAF)
        return bool(signals and signals.distance and signals.distance > _UNEVEN * noise)

    def _has_y(self) -> bool | None:
        """Where there is no Y, its probes are dark and their BAF is noise."""
        y, par = self._signals.y, self._par
        if par is not None and self._one_x and self._y is None:
            return not self._is_homozygous(self._signals.par)
        if self._y is None or y is None:
            return (
                None if par is None else par > _SHIFTED_PAR and not self._is_uneven(self._signals.x)
            )
        if self._y < ABSENT or (
            self._one_x and (par or 0) < -_SHIFTED_PAR and self._is_homozygous(self._signals.par)
        ):
            return False
        if self._one_x or self._y > _Y_AGAINST_NONE:
            return True
        return self._is_homozygous(y) and (par is None or self._is_uneven(self._signals.par))

    def _female(self) -> tuple[float, float, float | None]:
        """The log2 changes of X and Y, and the response if they measure it."""
        is_tumour = (self._autosomes.distance or 0.0) > _NOISY_BAF
        if not (self._one_x or is_tumour or self._is_uneven(self._signals.x)):
            is_plausible = -_SHIFTED_PAR < self._x <= _ONE_X[1]
            return (0.0 if is_plausible else self._x), 0.0, None
        if self._par is not None:  # Without a Y, the PAR has as many copies as X.
            return self._par, 0.0, None
        return (min(self._x, -self._response) if self._one_x else self._x), 0.0, None

    def _male(self) -> tuple[float, float, float | None]:
        par, signals = self._par or 0.0, self._signals.par
        if not self._one_x:
            response = par / math.log2(1.5) if par > _SHIFTED_PAR else None
            return response or self._response, 0.0, response
        # Above the autosomes, one X is too high for any reference.
        x_change = self._x if self._x > _ONE_X[0] else 0.0
        if not (abs(par) > _SHIFTED_PAR and self._is_uneven(signals)) or x_change:
            y = self._y or 0.0
            return x_change, (y if y < -0.75 else 0.0), None
        assert signals and signals.distance
        # The PAR has one copy from X, so its alleles count the copies of Y.
        ratio = (0.5 + signals.distance) / max(0.5 - signals.distance, 0.01)
        copies = ratio if par > 0 else 1 / ratio
        response = min(max(par / math.log2((1 + copies) / 2), 0.3), 1.1)
        return 0.0, response * math.log2(copies), response
