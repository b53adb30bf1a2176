"""What holds for a whole sample: the platform's response, the purity and the baseline's copies."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import SampleFacts
from cnvviewer.core.results.copies.likelihood import Observed, log_likelihood, response_prior
from cnvviewer.core.results.copies.states import MOST_COPIES, States, states_from
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, LOSS, REGULAR, Segments

RESPONSES = np.arange(7, 23) / 20
# The response varies between segments by this share: gains are compressed more than losses.
_SLACK = 0.12
_MOST_SEGMENTS = 40
_THIRD = 0.5 - 1 / 3  # The distance of the BAF from ½ at three copies.


class Copies(NamedTuple):
    """Of some segments, in the tumour cells if there is a purity. NaN is unknown.

    estimate is not rounded. A share `fraction` of the cells has `whole` copies, `minor` of them
    of the rarer allele; the fraction is NaN where nothing has changed.
    """

    estimate: Floats
    whole: Floats
    minor: Floats
    fraction: Floats


@dataclass(frozen=True)
class CopyModel:
    """`baseline` is the mean copies of all cells at μ. With no purity, the sample is
    constitutional: only calls differ from the baseline, and ploidy is None.
    """

    response: float
    purity: float | None
    ploidy: float | None
    baseline: float
    mu: float

    @property
    def usual(self) -> int:
        """The whole copies at the baseline."""
        return max(round(float(self._in_tumour(self.baseline, 2))), 1)

    def level(self, copies: Floats) -> Floats:
        """The log2 ratio of each copy number on an autosome; −inf at none in a pure sample."""
        with np.errstate(divide="ignore"):
            return self.mu + self.response * np.log2(self._mixed(copies, 2) / self.baseline)

    def copies(self, segments: Segments, rows: Ints, calls: Ints, normal: Floats) -> Copies:
        """`normal` is each segment's copies in a normal cell: 2, 1, or NaN if unknown."""
        total = (
            self.baseline
            * normal
            / 2
            * 2 ** (segments.amplitude[rows] / self.response).clip(max=30)
        )
        found = Copies(self._in_tumour(total, normal).clip(0), *np.full((3, len(rows)), np.nan))
        for copies in (1, 2):
            here = np.flatnonzero(normal == copies)
            seen = Observed.of(segments, rows[here])
            states, score = self.scores(seen, calls[here], copies)
            best = score.argmax(axis=1)
            whole, minor, fraction = (column[best] for column in states[:3])
            is_high = found.estimate[here] > MOST_COPIES + 0.5
            found.whole[here] = np.where(is_high, np.rint(found.estimate[here]), whole)
            is_told = ~np.isnan(seen.distance) | (seen.homozygous_snps > 0) & (minor == 0)
            minor = np.where(calls[here] == HOMOZYGOUS, 0, minor)
            found.minor[here] = np.where((is_told & ~is_high) | (whole <= 1), minor, np.nan)
            found.fraction[here] = np.where(calls[here] == REGULAR, np.nan, fraction)
        return found

    def scores(self, seen: Observed, calls: Ints, normal: int) -> tuple[States, Floats]:
        """The log posterior of each state (columns) of each segment (rows)."""
        baseline = self.baseline * normal / 2
        usual = min(max(round(float(self._in_tumour(baseline, normal))), 1), MOST_COPIES)
        states = states_from(usual, usual // 2 if normal == 2 else 0)
        total, minor = (
            self._mixed(states.mean_whole, normal),
            self._mixed(states.mean_minor, normal // 2),
        )
        score = log_likelihood(seen.as_column(), total, minor, baseline, self.response, _SLACK)
        # A state must agree with the call. In a tumour, levels with no call are counted too.
        side, call = np.sign(states.whole - usual), calls[:, None]
        is_plain = (side == 0) & (states.minor == usual // 2 * (normal == 2))
        allowed = np.select(
            [(call == GAIN) | (call == LOSS), call == REGULAR, call == HOMOZYGOUS],
            [
                side == call,
                (states.fraction == 1) if self.purity else is_plain,
                (side == 0) & (states.fraction == 1),
            ],
            (side == 0) | bool(self.purity),
        )
        return states, np.where(allowed, score + states.log_prior, -1e30)

    def _mixed(self, copies: Floats, normal: Floats | int) -> Floats:
        purity = self.purity or 1.0
        return purity * copies + (1 - purity) * normal

    def _in_tumour(self, total: Floats | float, normal: Floats | int) -> Floats:
        purity = self.purity or 1.0
        return np.asarray((total - (1 - purity) * normal) / purity)


def learn_model(
    profile: Profile,
    segments: Segments,
    facts: SampleFacts,
    mu: float,
    normal: Floats,
    measured_response: float | None,
) -> CopyModel:
    """Unless it is set, the response is the one under which the longest calls are most likely."""
    responses = np.array([facts.response]) if facts.response else RESPONSES
    autosomal = np.flatnonzero(profile.on_autosomes(segments.chromosome))
    if facts.ploidy is None and (facts.purity is None or isinstance(facts.purity, str)):
        baseline = 3.0 if _is_triploid(segments, autosomal) else 2.0
        models = [CopyModel(float(one), None, None, baseline, mu) for one in responses]
    else:
        models = [_of_tumour(segments, autosomal, facts, mu, float(one)) for one in responses]
    score = response_prior(profile, responses, measured_response)
    called = np.flatnonzero(segments.call != REGULAR if len(models) > 1 else [])
    longest = called[np.argsort(-segments.probes[called], kind="stable")[:_MOST_SEGMENTS]]
    for copies in (1, 2):
        rows = longest[normal[longest] == copies]
        seen = Observed.of(segments, rows)
        for index, model in enumerate(models if len(rows) else ()):
            score[index] += (
                model.scores(seen, segments.call[rows], copies)[1].max(axis=1).clip(-15).sum()
            )
    return models[score.argmax()]


def mean_ratio(segments: Segments, rows: Ints, response: float) -> float:
    """The mean copies of the rows over those at the baseline."""
    ratios = 2 ** (segments.amplitude[rows] / response).clip(-30, 6)
    return float(np.average(ratios, weights=segments.probes[rows]))


def _of_tumour(
    segments: Segments, autosomal: Ints, facts: SampleFacts, mu: float, response: float
) -> CopyModel:
    given = None if isinstance(facts.purity, str) else facts.purity
    purity, ratio = given or 1.0, mean_ratio(segments, autosomal, response)
    model = CopyModel(response, purity, facts.ploidy, 2.0, mu)
    if facts.ploidy is None:  # The baseline is two copies.
        return replace(model, ploidy=2 + 2 * (ratio - 1) / purity)
    return replace(model, baseline=(purity * facts.ploidy + 2 * (1 - purity)) / ratio)


def _is_triploid(segments: Segments, autosomal: Ints) -> bool:
    """Nearly all of several autosomes lie at the baseline, with their alleles at thirds."""
    seen = Observed.of(segments, autosomal)
    at_thirds = (abs(seen.distance - _THIRD) < 0.03) & (abs(seen.amplitude) < 0.1)
    is_wide = len(np.unique(segments.chromosome[autosomal])) >= 3
    return is_wide and float(np.average(at_thirds, weights=segments.probes[autosomal])) > 0.8
