"""Tell homozygous deletions from missing data, among values at a floor and bins without reads."""

import numpy as np

from cnvviewer.core.genome.sex import ABSENT
from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.assembly import Places, placeholders
from cnvviewer.core.model.reads import DELETED, FEWEST_EMPTY_BINS
from cnvviewer.core.readers.gaps import equal_runs
from cnvviewer.core.readers.rows import Rows

# Lower values, such as -999 and -1022, are codes for a bin that cannot be read.
_LOWEST_FLOOR = -50.0
_FAMILYWISE_ERROR = 0.01
# What a log ratio of −inf was in the file.
_NOTHING = {"counts": "without reads"} | dict.fromkeys(
    ("ratio", "copies"), "with a value of 0 or less"
)


def keep_deletions(samples: list[Rows], are_ratios: bool, scale: str) -> int:
    """Turn runs at a floor into deep losses, set the other empty bins aside, and count the runs.

    A ratio exists only where its reference has reads, so the platform can read that place; a bare
    depth does not tell. Where several samples share their probes, it is the others that tell.
    """
    floors = [_at_floor(rows.columns["log2ratio"]) for rows in samples]
    readable: Flags | bool = are_ratios
    if len(samples) > 1 and all(rows.places is samples[0].places for rows in samples):
        readable = np.zeros(len(floors[0]), np.bool_)
        for rows, floored in zip(samples, floors, strict=True):
            readable |= ~floored & np.isfinite(rows.columns["log2ratio"])
    reason = _NOTHING.get(scale, "without a value")
    return sum(_sort_out(*pair, readable, reason) for pair in zip(samples, floors, strict=True))


def _at_floor(values: Floats) -> Flags:
    return placeholders(values) & (values < 0) & (values > _LOWEST_FLOOR) | (values == -np.inf)


def _sort_out(rows: Rows, floored: Flags, readable: Flags | bool, reason: str) -> int:
    values, runs = rows.columns["log2ratio"], 0
    no_reads = values == -np.inf
    if "reads" in rows.columns:
        no_reads, reason = rows.columns.pop("reads") == 0, "without reads"
    empty = floored | no_reads
    if np.count_nonzero(floored & readable) >= FEWEST_EMPTY_BINS:
        deleted, runs = _long_runs(floored, values, rows.places, floored & readable)
        rows.columns["log2ratio"] = np.where(deleted, DELETED, values)
        empty &= ~deleted
    if empty.any():
        rows.empty = rows.places[empty]
        rows.drop(empty & no_reads, reason)
        rows.drop(empty[~(empty & no_reads)], "with a placeholder value")
    return runs


def _long_runs(
    floored: Flags, values: Floats, places: Places, readable: Flags
) -> tuple[Flags, int]:
    """Those too long for chance, between measured probes of a chromosome that is there."""
    order = np.lexsort((floored, places.start, places.chromosome))
    order = order[~np.isnan(values[order])]
    flags, chromosome = floored[order], places.chromosome[order]
    first, run = equal_runs(flags, chromosome)
    length, on = np.bincount(run, readable[order]), chromosome[first]
    follows = np.diff(on) == 0
    is_inner = np.r_[False, follows] & np.r_[follows, False] & (on >= 0)
    rate = min(int(flags[first].sum()) / max(int((~flags).sum()), 1), 1)
    is_long = (length >= FEWEST_EMPTY_BINS) & (len(flags) * rate**length < _FAMILYWISE_ERROR)
    chosen = flags[first] & is_inner & is_long
    for code in np.unique(on[chosen]):
        others = values[(places.chromosome == code) & ~floored & np.isfinite(values)]
        if not len(others) or np.median(others) < ABSENT:
            chosen &= on != code
    deleted = np.zeros_like(floored)
    deleted[order] = chosen[run]
    return deleted & readable, int(chosen.sum())
