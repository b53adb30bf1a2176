"""Tell homozygous deletions from missing data, among log ratios at a floor."""

import numpy as np

from cnvviewer.core.genome.sex import ABSENT
from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.assembly import Places, placeholders
from cnvviewer.core.readers.gaps import equal_runs
from cnvviewer.core.readers.rows import Rows

# Lower values, such as -999 and -1022, are codes for a bin that cannot be read.
_LOWEST_FLOOR = -50.0
_DELETED = -8.0  # The log2 ratio that is given to a deletion: deep, but still a measurement.
_FEWEST_BINS, _FAMILYWISE_ERROR = 3, 0.01


def keep_deletions(rows: Rows) -> int:
    """Turn runs at a floor into deep losses, skip other bins without reads, and count the runs."""
    values = rows.columns["log2ratio"]
    empty = (
        rows.columns.pop("reads") == 0 if "reads" in rows.columns else np.zeros(len(values), bool)
    )
    floored = placeholders(values) & (values < 0) & ((values > _LOWEST_FLOOR) | np.isinf(values))
    runs = 0
    if np.count_nonzero(floored) >= _FEWEST_BINS:
        deleted, runs = _long_runs(floored, values, rows.places)
        if runs:
            rows.columns["log2ratio"] = np.where(deleted, _DELETED, values)
            # The lone ones go now, as too few may be left to be recognised later.
            lone = floored & ~deleted & ~empty
            rows.drop(lone, "with a placeholder value")
            empty = (empty & ~deleted)[~lone]
    rows.drop(empty, "without reads")
    return runs


def _long_runs(floored: Flags, values: Floats, places: Places) -> tuple[Flags, int]:
    """Those too long for chance, between measured probes of a chromosome that is there."""
    order = np.lexsort((floored, places.start, places.chromosome))
    flags, chromosome = floored[order], places.chromosome[order]
    first, run = equal_runs(flags, chromosome)
    length, on = np.bincount(run), chromosome[first]
    follows = np.diff(on) == 0
    is_inner = np.r_[False, follows] & np.r_[follows, False] & (on >= 0)
    rate = int(flags[first].sum()) / max(int((~flags).sum()), 1)
    is_long = (length >= _FEWEST_BINS) & (len(flags) * min(rate, 1) ** length < _FAMILYWISE_ERROR)
    chosen = flags[first] & is_inner & is_long
    for code in np.unique(on[chosen]):
        others = values[(places.chromosome == code) & ~floored & np.isfinite(values)]
        if not len(others) or np.median(others) < ABSENT:
            chosen &= on != code
    deleted = np.empty_like(floored)
    deleted[order] = chosen[run]
    return deleted, int(chosen.sum())
