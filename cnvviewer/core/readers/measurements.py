"""Whether columns of unknown name are samples. They are only if their values show it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers.columns import Plan
from cnvviewer.core.readers.formats import PLAIN
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.rows import Rows
from cnvviewer.core.readers.scale import appearance

_FEWEST_TO_JUDGE = 20
_FEWEST_LEVELS = 6
_MOST_NOISE = 0.8  # In log2. Scores such as z and t scatter by 1 or more.
_MOST_DEPTH_RATIO = 10  # Between the samples of one table.
_RATIOS = ("signed", "ratio", "copies")
_SAMPLE_NAME = re.compile(r"\d|tumou?r|normal(?!i)|sample|patient|case|control", re.IGNORECASE)


@dataclass(frozen=True)
class _Column:
    """`kind` is one of _RATIOS, `depth` or `fractions`; empty if it is no measurement."""

    rows: Rows
    kind: str
    median: float


def measured_samples(
    plan: Plan, samples: list[Rows], options: ReadOptions, notes: list[str]
) -> list[Rows]:
    """The columns that look alike as measurements, if most do. Otherwise the user is asked."""
    if plan.values_are_named:
        return samples
    known = [rows for rows in samples if np.isfinite(rows.columns["value"]).any()]
    if "sample" in plan.roles and known:  # A long table has one column to judge.
        longest = max(known, key=lambda rows: len(rows.places.start))
        known = [replace(longest, name=plan.names[next(iter(plan.values))])]
    if max(len(rows.places.start) for rows in samples) < _FEWEST_TO_JUDGE or not known:
        return samples
    columns = [_judged(rows) for rows in known]
    alike = _largest_group(columns)
    if plan.format is not PLAIN:  # The format says that its further columns are samples.
        ratios = [
            c for c in columns if c.kind in _RATIOS or np.nanstd(c.rows.columns["value"]) == 0
        ]
        alike = ratios if alike and alike[0].kind in _RATIOS else columns
    elif not _is_convincing(alike, len(columns), plan, options):
        names = cell_listing([*(rows.name for rows in known), *plan.unused_numbers()])
        raise NeedsAnswer.about(
            plan.table.path, options, "columns",
            "no column is named as a log ratio, and the values do not show which is one. To choose "
            f"one, add --column value=NAME. The columns of numbers are {names}",
        )  # fmt: skip
    odd = [column.rows for column in columns if not any(column is other for other in alike)]
    if odd:
        names = cell_listing([rows.name for rows in odd])
        notes.append(f"Left out the columns {names}, which do not look like ratios.")
    return [rows for rows in samples if not any(rows is other for other in odd)]


def _judged(rows: Rows) -> _Column:
    values = rows.columns["value"]
    known = values[np.isfinite(values)]
    return _Column(rows, _kind(known), float(np.median(known[:: 1 + len(known) // 10_000])))


def _kind(values: Floats) -> str:
    some = values[:: 1 + len(values) // 10_000]
    steps, look = np.diff(some), appearance(some)
    if len(np.unique(some)) < min(_FEWEST_LEVELS, len(some)) or (steps >= 0).mean() > 0.95:
        # A column of a few levels may still be a profile without noise, if they are not whole.
        return "signed" if look == "signed" and (some != np.rint(some)).any() else ""
    if look in ("counts", "large"):
        return "depth"
    if look == "fractions" or (some == np.rint(some)).all():
        return "fractions" if look == "fractions" else ""
    noise = 1.05 * np.median(abs(steps))  # The σ of normal noise.
    is_ratio = (
        (noise <= _MOST_NOISE) if look == "signed" else (0 < noise <= _MOST_NOISE * some.mean())
    )
    return look if look in _RATIOS and is_ratio else ""


def _largest_group(columns: list[_Column]) -> list[_Column]:
    """Ratios on several scales stay together, so that the question about the scale is asked."""
    groups = ["ratios" if column.kind in _RATIOS else column.kind for column in columns]
    sizes = Counter(filter(None, groups))
    largest = max(sizes, key=lambda group: (sizes[group], group == "ratios"), default=None)
    return [column for column, group in zip(columns, groups, strict=True) if group == largest]


def _is_convincing(alike: list[_Column], total: int, plan: Plan, options: ReadOptions) -> bool:
    is_alone = total == 1 and not plan.unused_numbers()
    if not alike:
        return is_alone and bool(options.scale)
    named = all(_SAMPLE_NAME.search(column.rows.name) for column in alike)
    if alike[0].kind not in _RATIOS:
        # Depths have no level of their own by which to know them.
        medians = [column.median for column in alike]
        is_even = max(medians) <= _MOST_DEPTH_RATIO * min(medians)
        return len(alike) == total and is_even and (named or is_alone)
    is_signed = all(column.kind == "signed" for column in alike)
    if len(alike) == 1:
        return (total == 1 or named) if is_signed else (is_alone and named)
    return 2 * len(alike) >= total and (is_signed or named or len(alike) == total > 2)
