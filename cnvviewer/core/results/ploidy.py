"""Purity and ploidy: the level of each copy number, and the fits that a sample supports.

A share `purity` of the cells has `ploidy` copies on average, and the rest have two. The average
ratio over the autosomes then stands for purity · ploidy + 2 · (1 − purity) copies.
"""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.results.result import Result

_PURITIES, _PLOIDIES = np.arange(15, 101) / 100, np.arange(140, 550, 2) / 100
# Standard deviations of real segments about the model, in log2 ratio and in allele frequency.
_LEVEL_SCATTER, _BAF_SCATTER = 0.025, 0.02
_SUBCLONAL = 0.1  # The share of the genome that is expected between whole numbers.
# The prior on copy number: a factor for each copy away from the ploidy, and one more at 0 copies.
_STEP_ODDS, _ZERO_COPY_ODDS = 0.4, 0.01
# The effective number of independent observations: in the genome (about one for each chromosome
# arm), and at most in one segment. They weight the segments' log-likelihoods.
_OBSERVATIONS, _OBSERVATIONS_PER_SEGMENT = 40, 2
_MOST_SEGMENTS = 150
# How far the log-likelihood of a fit may lie below the best, to tie with it and to be listed.
_TIE_MARGIN, _LISTING_MARGIN = 3.0, 15.0
_CLONAL_TOLERANCE = 0.15  # A copy number this near a whole one is taken to be in every tumour cell.


@dataclass(frozen=True)
class Mixture:
    """centre is the log2 of the sample's average ratio."""

    purity: float
    ploidy: float
    centre: float

    @classmethod
    def of(cls, result: Result) -> "Mixture | None":
        """From the result's settings; None if neither purity nor ploidy is set.

        Without a ploidy, the baseline μ is two copies.
        """
        purity, ploidy = result.settings.purity, result.settings.ploidy
        if purity is None and ploidy is None:
            return None
        purity, centre = purity or 1.0, _centre(result)
        if ploidy is None:
            ploidy = 2 + 2 * (2 ** (centre - (result.settings.mu or 0.0)) - 1) / purity
        return cls(purity, ploidy, centre)

    def level(self, copies: Floats | float) -> Floats:
        """The log2 ratio expected at a copy number; −inf at none in a pure sample."""
        with np.errstate(divide="ignore"):
            return self.centre + np.log2(self._mixed(copies) / self._mixed(self.ploidy))

    def copies(self, level: Floats | float) -> Floats:
        mixed = np.exp2(np.minimum(level - self.centre, 60)) * self._mixed(self.ploidy)
        return np.maximum((mixed - self._mixed(0)) / self.purity, 0)

    def _mixed(self, copies: Floats | float) -> Floats:
        return np.asarray(self.purity * copies + 2 * (1 - self.purity))


def whole_copies(copies: Floats, usual: Floats) -> tuple[Floats, Floats]:
    """The least whole change from `usual` that explains each number, and the share of tumour
    cells that would carry it (NaN where there is no change).
    """
    change = copies - usual
    steps = np.sign(change) * np.ceil(abs(change) - _CLONAL_TOLERANCE)
    with np.errstate(invalid="ignore", divide="ignore"):
        return usual + steps, np.where(steps != 0, np.minimum(change / steps, 1), np.nan)


@dataclass(frozen=True)
class Suggestion:
    """fits are (purity, ploidy), best first. `undecided` says why the data cannot choose."""

    fits: tuple[tuple[float, float], ...]
    undecided: str


def suggest(result: Result) -> Suggestion:
    from scipy.ndimage import maximum_filter  # slow to import

    segments, rows = result.segments, _autosomal_rows(result)
    if segments.probes[rows][segments.call[rows] != 0].sum() < 0.02 * segments.probes[rows].sum():
        return Suggestion((), "Too little of the genome has changed to show purity or ploidy.")
    score = _log_likelihood(result, rows[np.argsort(-segments.probes[rows])[:_MOST_SEGMENTS]])
    peaks = np.argwhere(score == maximum_filter(score, (9, 21), mode="nearest"))
    deficit = score.max() - score[*peaks.T]
    best = [i for i in np.argsort(deficit, kind="stable")[:4] if deficit[i] <= _LISTING_MARGIN]
    fits = tuple(
        (round(float(_PURITIES[i]), 2), round(float(_PLOIDIES[j]), 2)) for i, j in peaks[best]
    )
    rivals = int((deficit[best] <= _TIE_MARGIN).sum())
    if rivals > 1:
        advice = "" if segments.baf is not None else " B-allele frequencies may settle it."
        return Suggestion(fits, f"The data cannot tell the first {rivals} fits apart.{advice}")
    return Suggestion(fits, "")


def _autosomal_rows(result: Result) -> np.ndarray:
    return np.flatnonzero(result.profile.on_autosomes(result.segments.chromosome))


def _centre(result: Result) -> float:
    rows, segments = _autosomal_rows(result), result.segments
    ratios = np.exp2(segments.mean[rows].clip(-60, 60))
    return float(np.log2(np.average(ratios, weights=segments.probes[rows])))


def _log_likelihood(result: Result, rows: np.ndarray) -> Floats:
    """For each purity and ploidy: every segment is near a whole copy number, or subclonal."""
    segments, centre = result.segments, _centre(result)
    level, probes = segments.mean[rows], segments.probes[rows]
    spread = np.sqrt(_LEVEL_SCATTER**2 + (result.settings.sigma or 0.0) ** 2 / probes)
    weights = np.minimum(_OBSERVATIONS * probes / probes.sum(), _OBSERVATIONS_PER_SEGMENT)
    score = np.empty((len(_PURITIES), len(_PLOIDIES)))
    for row, purity in zip(score, _PURITIES, strict=True):
        mixture = Mixture(purity, _PLOIDIES[:, None], centre)  # type: ignore[arg-type]
        copies, commonest = np.rint(mixture.copies(level)), np.rint(_PLOIDIES[:, None])
        residual = (np.maximum(mixture.level(copies), -60) - level) / spread
        odds = _STEP_ODDS ** abs(copies - commonest) * np.where(copies == 0, _ZERO_COPY_ODDS, 1)
        clonal = odds * np.exp(-(residual**2) / 2) / (spread * np.sqrt(2 * np.pi))
        if segments.baf is not None:
            clonal *= _baf_likelihood(segments.baf[rows], copies, purity)
        row[:] = np.log((1 - _SUBCLONAL) * clonal + _SUBCLONAL) @ weights
    # Whole-genome doubling fits any profile equally well, so the prior penalises high ploidy.
    return score - np.maximum(_PLOIDIES - 2, 0)


def _baf_likelihood(baf: Floats, copies: Floats, purity: float) -> Floats:
    """Likelihood ratio of the nearest major/minor split against a BAF uniform on ½ to 1."""
    total = np.maximum(purity * copies + 2 * (1 - purity), 1e-9)
    major = np.clip(np.rint((baf * total - (1 - purity)) / purity), np.ceil(copies / 2), copies)
    residual = ((purity * major + 1 - purity) / total - baf) / _BAF_SCATTER
    density = np.exp(-(residual**2) / 2) / (
        _BAF_SCATTER * np.sqrt(2 * np.pi) * 2 * (copies // 2 + 1)
    )
    return np.where(np.isnan(baf), 1, density)
