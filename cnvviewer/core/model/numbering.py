"""Guess what the chromosomes above 22 are, from their numbers and from how long they all are."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.chromosomes import bare_name, is_number

# The lengths of GRCh38's chromosomes 1 to 22 and X, rounded down.
HUMAN_MEGABASES = (
    *(248, 242, 198, 190, 181, 170, 159, 145, 138, 133, 135, 133),
    *(114, 107, 101, 90, 83, 80, 58, 64, 46, 50, 156),
)
_HUMAN_AUTOSOMES = {str(number): 1e6 * size for number, size in enumerate(HUMAN_MEGABASES[:22], 1)}
_BEYOND_Y, _BEYOND_MITOCHONDRION = 70e6, 17e3
_FEWEST_CHROMOSOMES = 15

Positions = Iterable[tuple[NDArray, NDArray]]
"""Pairs of arrays: each row's index into the spellings of the chromosomes, and its position."""

Ranges = Mapping[str, tuple[float, float]]
"""The first and last position of each chromosome, by its bare name."""


def likely_numbering(spellings: Sequence[str], positions: Positions = ()) -> str:
    """A key of NUMBERINGS. Positions are in bases; with few chromosomes the names decide."""
    names = {bare_name(spelling) for spelling in spellings}
    high = {int(name) for name in names if is_number(name) and int(name) > 22}
    if not high:
        return "human"
    if high == {24, 25} and "22" in names and "X" not in names:
        return "affymetrix"
    if max(high) > 26 or {"22", "X"} <= names:
        return "autosomes"
    ranges = position_ranges(spellings, positions)
    if has_human_lengths(ranges):
        return _human_numbering(ranges)
    if max(high) > 24 or (23 in high and _has_other_lengths(ranges)):
        return "autosomes"
    return "human"


def position_ranges(spellings: Sequence[str], positions: Positions) -> Ranges:
    """Rows without a position do not count."""
    names, merged = np.unique([bare_name(name) for name in spellings], return_inverse=True)
    first, last = np.full(len(names), np.inf), np.zeros(len(names))
    for codes, position in positions:
        known = np.isfinite(position) & (position >= 0)
        chromosome, placed = merged[codes[known]], position[known].astype(np.float64, copy=False)
        np.minimum.at(first, chromosome, placed)
        np.maximum.at(last, chromosome, placed)
    ends = zip(names.tolist(), first.tolist(), last.tolist(), strict=True)
    return {name: (low, high) for name, low, high in ends if low <= high}


def has_human_lengths(ranges: Ranges, bases_per_unit: int = 1) -> bool:
    """True if the last position of most autosomes is near their human length."""
    fits = _fit_human({name: last * bases_per_unit for name, (_, last) in ranges.items()})
    return len(fits) >= _FEWEST_CHROMOSOMES and sum(fits) >= 0.8 * len(fits)


def _has_other_lengths(ranges: Ranges) -> bool:
    """True if many autosomes are measured from their start, and few end where a human one does.

    A gene panel seldom starts there, and positions below 1 Mb may be probe numbers.
    """
    whole = {name: last for name, (first, last) in ranges.items() if last > max(10 * first, 1e6)}
    fits = _fit_human(whole)
    return len(fits) >= _FEWEST_CHROMOSOMES and 3 * sum(fits) < len(fits)


def _fit_human(lengths: Mapping[str, float]) -> list[bool]:
    known = lengths.keys() & _HUMAN_AUTOSOMES.keys()
    return [0.75 < lengths[name] / _HUMAN_AUTOSOMES[name] < 1.25 for name in known]


def _human_numbering(ranges: Ranges) -> str:
    last = {name: end for name, (_, end) in ranges.items()}
    if "23" not in last and last.get("24", 0) > _BEYOND_Y:
        return "affymetrix"
    if "25" in last:
        # Some programs give 25 to the mitochondrion, which must not be laid on X.
        return "plink" if last["25"] > _BEYOND_MITOCHONDRION else "human"
    return "plink" if "26" in last else "human"
