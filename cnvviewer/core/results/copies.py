"""Copy numbers and allelic states. Without purity and ploidy, μ is two copies in every cell."""

import numpy as np

from cnvviewer.core.genome.sex import FEMALE, MALE, pseudo_autosomal
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import autosomal, bare_name
from cnvviewer.core.results.ploidy import Mixture, whole_copies
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, IMBALANCE, LOH, LOSS

_NORMAL = {("X", FEMALE): 2.0, ("X", MALE): 1.0, ("Y", MALE): 1.0}
_GAIN_OF_ONE_ALLELE = 0.9  # Below this BAF, a gain may well have kept the other allele.


def mixture_of(result: Result) -> Mixture:
    return Mixture.of(result) or Mixture(1.0, 2.0, result.settings.mu or 0.0)


def normal_copies(result: Result, rows: Ints) -> Floats:
    """The copies of an unchanged segment; NaN where that depends on a sex that is not known."""
    profile, segments = result.profile, result.segments
    sex = result.sexes.sample or result.sexes.reference or ""
    copies = np.full(len(rows), 2.0)
    is_autosome = autosomal(profile.chromosomes)
    for index, name in enumerate(profile.chromosomes):
        if not is_autosome[index]:
            here = np.flatnonzero(segments.chromosome[rows] == index)
            middle = (segments.start[rows[here]] + segments.end[rows[here]]) // 2
            single = here[~pseudo_autosomal(profile, result.settings.facts, name, middle)]
            copies[single] = _NORMAL.get((bare_name(name), sex), np.nan)
    return copies


def estimated_copies(result: Result, rows: Ints) -> Floats:
    """In the tumour cells, if a purity is set."""
    return _copies_at(result, rows, _change(result, rows))


def whole_and_mosaic(result: Result, rows: Ints) -> tuple[Floats, Floats]:
    """The whole copy number, and the share of (tumour) cells that would carry the change."""
    segments, settings, calls = result.segments, result.settings, result.calls[rows]
    change, usual = _change(result, rows), np.rint(_copies_at(result, rows, np.zeros(len(rows))))
    copies = _copies_at(result, rows, change)
    # Within two standard errors of a whole copy number, a segment is not taken for a mosaic.
    error = 2 * (settings.sigma or 0.0) / np.sqrt(segments.probes[rows])
    nearest = np.rint(copies)
    close = abs(copies - nearest) <= _copies_at(result, rows, change + error) - copies
    copies = np.where(close & (nearest != usual), nearest, copies)
    changed = np.isin(calls, (GAIN, LOSS))
    whole, share = whole_copies(np.where(changed, copies, usual), usual)
    if settings.ploidy is None:
        slight = changed & (whole == usual)
        whole, share = whole + slight * calls, np.where(slight, abs(copies - usual), share)
    if segments.baf is not None:
        lost = np.minimum((2 * segments.baf[rows] - 1) / (settings.purity or 1.0), 1)
        share = np.where(np.isin(calls, (LOH, IMBALANCE)) & (whole == 2), lost, share)
    return whole, share


def allelic_states(result: Result, rows: Ints) -> list[str]:
    """LOH, homozygous, imbalance or balanced; empty without informative heterozygous SNPs."""
    segments = result.segments
    if segments.alleles is None:
        return [""] * len(rows)
    baf, state = result.baf[rows], segments.alleles[rows]
    gained = _change(result, rows) >= result.floor
    lost = (state == LOH) & (~gained | (baf >= _GAIN_OF_ONE_ALLELE))
    return np.select(
        [lost, (state == HOMOZYGOUS) | (baf == 1), baf > 0.5, baf == 0.5],
        ["LOH", "homozygous", "imbalance", "balanced"],
        "",
    ).tolist()


def _change(result: Result, rows: Ints) -> Floats:
    return result.segments.mean[rows] - result.segments.expected[rows]


def _copies_at(result: Result, rows: Ints, change: Floats) -> Floats:
    """Copies at a log2 `change` from the expected level, halved where one copy is normal."""
    level = (result.settings.mu or 0.0) + np.minimum(change, 30)
    return normal_copies(result, rows) / 2 * mixture_of(result).copies(level)
