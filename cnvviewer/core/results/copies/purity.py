"""The purity and ploidy of a tumour: those at which its segments lie at whole copy numbers."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.response import is_sequenced
from cnvviewer.core.results.copies.likelihood import Observed, log_likelihood, response_prior
from cnvviewer.core.results.copies.model import mean_ratio
from cnvviewer.core.segmentation.segments import Segments, WhyNot

PURITIES = np.r_[3:30, 30:101:2] / 100
PLOIDIES = np.arange(140, 551, 4) / 100
_ARRAY_RESPONSES = np.array([0.45, 0.55, 0.7, 0.85, 1.0])
_SLACK = 0.08
_SUBCLONAL = 0.015  # The share of the genome that is expected between whole numbers.
# The prior of a copy number falls by e for each such share of the ploidy that it lies away from it.
_SPREAD, _NO_COPY = 0.4, 0.06
# The observations that this prior is worth. Without alleles it alone speaks against half the
# purity with every step doubled, so it must count for more.
_PRIOR_WITH_BAF, _PRIOR_WITHOUT_BAF = 50.0, 200.0
_SUBCLONES = 0.04  # They scatter the levels by this much in log2, at full purity and response.
# Log odds against each copy of ploidy above 2, as a doubled genome fits as well, and below 1.8.
_PER_PLOIDY, _HAPLOID = 1.0, 15.0
_RESPONSE_WEIGHT = 5.0  # A free response would mostly fit noise, so its prior counts many times.
# The genome counts as this many independent observations, and a segment as at most two.
_OBSERVATIONS, _MOST_SEGMENTS = 120, 70
# How far the log-likelihood of a fit may lie below the best, to tie with it and to be listed.
_TIE, _LISTED = 12.0, 40.0
# A tumour shows as changes of this many bases and standard errors on two chromosomes, with
# half as many more on one of them.
_LONG, _CLEAR = 5_000_000, 3.0


class PurityFit(NamedTuple):
    """`score` is the log-likelihood, less that of a sample without tumour."""

    purity: float
    ploidy: float
    response: float
    score: float

    @property
    def step(self) -> float:
        """The log2 ratio of one more copy than the mean."""
        mean = self.purity * self.ploidy + 2 * (1 - self.purity)
        return self.response * math.log2(1 + self.purity / mean)


@dataclass(frozen=True, eq=False)
class Landscape:
    """score[i, j] belongs to PURITIES[i] and PLOIDIES[j]. `fits` are its peaks, best first.

    A sample that shows no tumour has neither.
    """

    score: Floats | None
    fits: tuple[PurityFit, ...]
    doubt: str


def fit_purity(
    profile: Profile, segments: Segments, response: float | None, ploidy: float | None = None
) -> Landscape:
    """A response or ploidy that is given is kept."""
    from scipy.ndimage import maximum_filter  # slow to import

    autosomal = np.flatnonzero(profile.on_autosomes(segments.chromosome))
    if not _shows_tumour(segments, autosomal):
        return Landscape(None, (), "Too little of the genome has changed to show a tumour.")
    rows = autosomal[np.argsort(-segments.probes[autosomal], kind="stable")[:_MOST_SEGMENTS]]
    weights = np.minimum(_OBSERVATIONS * segments.probes[rows] / segments.probes[rows].sum(), 2)
    seen = Observed.of(segments, rows)
    responses = (
        np.array([response or 1.0]) if response or is_sequenced(profile) else _ARRAY_RESPONSES
    )
    prior = response_prior(profile, responses)
    planes = [
        _plane(seen, weights, one, mean_ratio(segments, autosomal, one)) + _RESPONSE_WEIGHT * odds
        for one, odds in zip(responses, prior - prior.max(), strict=True)
    ]
    unchanged = _or_subclonal(seen, np.exp(log_likelihood(seen, 2.0, 1.0, 2.0, 1.0, 0.0))) @ weights
    unusual = _PER_PLOIDY * np.maximum(PLOIDIES - 2, 0) + _HAPLOID * np.maximum(1.8 - PLOIDIES, 0)
    score = np.max(planes, axis=0) - unusual - unchanged
    allowed = abs(PLOIDIES - ploidy) == abs(PLOIDIES - ploidy).min() if ploidy else True
    searched = np.where(allowed, score, -np.inf)
    peaks = np.argwhere((searched == maximum_filter(searched, (9, 13), mode="nearest")) & allowed)
    fits = [
        PurityFit(
            float(PURITIES[i]),
            ploidy or float(PLOIDIES[j]),
            float(responses[np.argmax([plane[i, j] for plane in planes])]),
            round(float(score[i, j]), 1),
        )
        for i, j in peaks
    ]
    fits = sorted(fits, key=lambda fit: -fit.score)[:4]
    listed = tuple(fit for fit in fits if fit.score >= fits[0].score - _LISTED)
    return Landscape(score, listed, _doubt(listed, has_baf=segments.baf is not None))


def _shows_tumour(segments: Segments, rows: Ints) -> bool:
    seen = Observed.of(segments, rows)
    of_alleles = np.nan_to_num(seen.distance / np.hypot(seen.distance_error, 0.01))
    errors = np.maximum(abs(seen.amplitude) / seen.error.clip(0.005), of_alleles)
    errors *= (segments.why_not[rows] != WhyNot.ALLELES) & (segments.end - segments.start >= _LONG)[
        rows
    ]
    by_chromosome = np.zeros(segments.chromosome.max() + 1)
    np.maximum.at(by_chromosome, segments.chromosome[rows], errors)
    strongest = np.sort(by_chromosome)[::-1][: min(2, len(np.unique(segments.chromosome[rows])))]
    return bool(strongest[0] > 1.5 * _CLEAR and strongest[-1] > _CLEAR)


def _plane(seen: Observed, weights: Floats, response: float, ratio: float) -> Floats:
    """The log-likelihood at each purity and ploidy, with each segment in its likeliest state."""
    # Single precision halves the time.
    purity, ploidy = _single(PURITIES[:, None, None]), _single(PLOIDIES[:, None])
    error = np.hypot(seen.error, _SUBCLONES * purity * response)
    seen = Observed(*map(_single, seen._replace(error=error)))
    normal, response = 1 - purity, float(response)
    baseline = (purity * ploidy + 2 * normal) / ratio
    copies = (baseline * 2 ** (seen.amplitude / response).clip(max=8) - 2 * normal) / purity
    distance = np.where(seen.homozygous_snps > 0, 0.5, np.nan_to_num(seen.distance))
    options = []
    for whole in (np.floor(copies).clip(0) + step for step in (0, 1)):
        total = purity * whole + 2 * normal
        minor = np.rint(((0.5 - distance) * total - normal) / purity).clip(0, np.floor(whole / 2))
        fit = log_likelihood(seen, total, purity * minor + normal, baseline, response, _SLACK)
        options.append((fit, whole, minor))
    fit, whole, minor = np.where(options[0][0] >= options[1][0], *options)
    has_alleles = ~np.isnan(seen.distance) | (seen.homozygous_snps > 0)
    prior = _prior(whole, ploidy) / np.where(has_alleles, np.floor(whole / 2) + 1, 1)
    state = (np.minimum(whole, 15) * 8 + np.minimum(minor, 7)).astype(np.int64)
    worth = _PRIOR_WITH_BAF if has_alleles.any() else _PRIOR_WITHOUT_BAF
    probability = _state_probability(state, prior, worth, weights)
    return _or_subclonal(seen, np.exp(fit) * probability) @ weights


def _single(values: Floats) -> Any:
    return values.astype(np.float32)


def _state_probability(state: Ints, prior: Floats, worth: float, weights: Floats) -> Floats:
    """Of each segment's state, given the states of the others (a Dirichlet process).

    Levels that lie close together fit anything, but only by using many states, which this prices.
    """
    cell = 128 * np.arange(state[..., 0].size).reshape(*state.shape[:2], 1) + state
    shared = np.bincount(cell.ravel(), np.broadcast_to(weights, cell.shape).ravel())[cell] - weights
    return (shared.clip(0) + worth * prior) / (weights.sum() - weights + worth)


def _prior(whole: Floats, ploidy: Floats) -> Floats:
    def odds(copies: Floats | Ints) -> Floats:
        return np.exp(-abs(copies - ploidy) / (_SPREAD * ploidy)) * np.where(copies, 1, _NO_COPY)

    return odds(whole) / odds(np.arange(20)).sum(axis=-1, keepdims=True)


def _or_subclonal(seen: Observed, likelihood: Floats) -> Floats:
    """A subclonal segment may have any level near the baseline, and any BAF."""
    level = 1 / (np.pi * 0.3 * (1 + (seen.amplitude / 0.3) ** 2))
    alleles = np.where(np.isnan(seen.distance), 1, 0.07)
    return np.log((1 - _SUBCLONAL) * likelihood + _SUBCLONAL * level * alleles)


def _doubt(fits: tuple[PurityFit, ...], has_baf: bool) -> str:
    best = fits[0]
    rivals = [
        fit
        for fit in fits[1:]
        if fit.score >= best.score - _TIE
        and (abs(fit.purity - best.purity) > 0.05 or abs(fit.ploidy - best.ploidy) > 0.3)
    ]
    if not rivals:
        return ""
    advice = "" if has_baf else " B-allele frequencies may settle it."
    others = " or ".join(f"purity {fit.purity:.0%} with ploidy {fit.ploidy:g}" for fit in rivals)
    return f"The data cannot tell the first fit from {others}.{advice}"
