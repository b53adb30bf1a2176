"""Turn raw rows into probes: skip and count the unusable ones, and sort the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS, unify
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.numbering import likely_numbering

# Programs write such log2 ratios as -20, -1022 or 999 for "no data"; no measurement gets there.
_MEASURABLE = (-15.0, 99.0)
# Measurements this low scatter widely, so one value repeated there is a code, such as -9.99.
_MISSING_CODES_BELOW = -9.0
_TIE_BREAKS = ("log2ratio", "weight", "baf", "baf_normal", "counts")


@dataclass(frozen=True, eq=False)
class Places:
    """Where rows lie. A row has `chromosome` -1 or `start` -1 where that is unknown."""

    chromosomes: Sequence[str]
    chromosome: NDArray[np.int32]
    start: Ints
    end: Ints

    def __getitem__(self, rows: Flags | Ints | slice) -> "Places":
        return Places(self.chromosomes, self.chromosome[rows], self.start[rows], self.end[rows])


def extents(start: Floats, end: Floats | None, first_base: int = 1) -> tuple[Ints, Ints]:
    """A file's positions as 0-based start and excluded end. The start is -1 if unknown."""
    known = (start >= 0) & (start < 2.0**POSITION_BITS - 1)
    if end is not None:
        # Clones on the reverse strand may be written end first.
        end = np.where((end > 0) & (end < 2.0**POSITION_BITS), end, np.nan)
        start, end = np.where(end < start, end, start), np.where(end < start, start, end)
    first = np.where(known, np.maximum(np.rint(start) - first_base, 0), -1).astype(np.int64)
    if end is None:
        return first, first + 1
    return first, np.fmax(np.rint(np.where(known, end, 0)), first + 1).astype(np.int64)


def rows_from_arrays(
    chrom: ArrayLike, given: Mapping[str, ArrayLike | None]
) -> tuple[Places, dict[str, Floats]]:
    """Check a caller's arrays, which are keyed by the arguments of Profile.from_arrays."""
    size = np.size(given["log2ratio"])  # type: ignore[arg-type]
    columns = {
        key: _floats(key, column, size) for key, column in given.items() if column is not None
    }
    spellings, codes = _factorise(chrom, size)
    positions = ((codes, columns[key]) for key in ("pos", "end") if key in columns)
    chromosomes, index = unify(spellings, likely_numbering(spellings, positions))
    start, stop = extents(columns.pop("pos"), columns.pop("end", None))
    places = Places(chromosomes, np.array(index, np.int32)[codes], start, stop)
    return places, columns


def sorted_probes(places: Places, columns: dict[str, Floats], usable: Flags) -> dict[str, Any]:
    """The usable rows in genome order, keyed by the fields of a Profile."""
    if not usable.all():
        places = places[usable]
        columns = {label: column[usable] for label, column in columns.items()}
    # Adding 0 turns -0.0 into 0.0, which sort as equals but differ in the checksum.
    columns["log2ratio"] += 0.0
    order = _order(places, [columns[label] for label in sorted(columns, key=_TIE_BREAKS.index)])
    if order is not None:
        places = places[order]
        columns = {label: column[order] for label, column in columns.items()}
    bounds = np.searchsorted(places.chromosome, np.arange(len(places.chromosomes) + 1, dtype="i4"))
    present = np.flatnonzero(np.diff(bounds))
    arrays = {"start": places.start, "end": places.end, **columns}
    return {
        "chromosomes": tuple(places.chromosomes[index] for index in present.tolist()),
        "offsets": np.append(bounds[present], bounds[-1]).astype(np.int64),
        **{label: _contiguous(column) for label, column in arrays.items()},
    }


def _contiguous(column: NDArray) -> NDArray:
    return np.require(column, requirements=["C_CONTIGUOUS", "WRITEABLE", "ALIGNED"])


def _floats(label: str, column: ArrayLike, size: int) -> Floats:
    try:
        floats = np.array(column, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{label} must hold numbers: {error}") from None
    if floats.shape != (size,):
        raise InputError(f"{label} has the shape {floats.shape}, but there are {size} values")
    floats[np.ma.getmask(column)] = np.nan
    return floats


def _factorise(chrom: ArrayLike, size: int) -> tuple[list[str], Ints]:
    if isinstance(chrom, np.ma.MaskedArray):
        chrom = np.ma.filled(chrom.astype(str), "")
    names = np.asarray(chrom)
    if names.ndim == 0:
        return [str(names)], np.zeros(size, np.int64)
    if names.shape != (size,):
        raise InputError(f"chrom has the shape {names.shape}, but there are {size} values")
    # Probes mostly come grouped by chromosome, so only the first name of each run is sorted.
    runs = np.flatnonzero(np.append(size > 0, names[1:] != names[:-1]))
    spellings, codes = np.unique(names[runs].astype(str), return_inverse=True)
    return spellings.tolist(), np.repeat(codes, np.diff(runs, append=size))


def usable_rows(places: Places, columns: Mapping[str, Floats]) -> tuple[Flags, Counter[str]]:
    """Each skipped row is counted once, for the first reason that applies."""
    values = columns["log2ratio"]
    faults = {
        "without a chromosome": places.chromosome < 0,
        "without a position": places.start < 0,
        "without a value": ~np.isfinite(values),
        "with a placeholder value": placeholders(values),
    }
    if "weight" in columns:
        faults["without weight"] = ~(np.isfinite(columns["weight"]) & (columns["weight"] > 0))
    usable = np.ones(len(values), np.bool_)
    skipped: Counter[str] = Counter()
    for reason, rows in faults.items():
        if count := int(np.count_nonzero(rows & usable)):
            skipped[reason] = count
            usable &= ~rows
    return usable, skipped


def placeholders(values: Floats) -> Flags:
    """Flag missing-value codes, such as -1022. Flags none if the sample is not on a log2 scale."""
    beyond = (values <= _MEASURABLE[0]) | (values >= _MEASURABLE[1])
    low, counts = np.unique(values[(values <= _MISSING_CODES_BELOW) & ~beyond], return_counts=True)
    if counts.max(initial=0) > max(2, counts.sum() / 2):
        beyond |= values == low[counts.argmax()]
    if beyond.any():
        rest = np.abs(values[~beyond & np.isfinite(values)])
        if rest.size == 0 or np.median(rest) > 4:
            return np.zeros_like(beyond)
    return beyond


def _order(places: Places, columns: Sequence[Floats]) -> Ints | None:
    """The rows by chromosome, start, end and each column in turn; None if they are so already."""
    key = places.chromosome.astype(np.int64)
    key <<= POSITION_BITS
    key |= places.start
    if (key[1:] > key[:-1]).all():
        return None
    order = np.arange(len(key)) if (key[1:] >= key[:-1]).all() else np.argsort(key)
    key = key[order]
    same = key[1:] == key[:-1]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    rows = order[tied]
    keys = [key[tied], places.end[rows], *(column[rows] for column in columns)]
    order[tied] = rows[np.lexsort(keys[::-1])]
    return order
