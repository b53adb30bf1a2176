"""The scale of stored values, and their conversion to log2 ratios."""

import math
import re

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers.columns import Plan
from cnvviewer.core.readers.options import SCALES, NeedsAnswer, ReadOptions

LINEAR = ("ratio", "copies", "counts")
NOT_RATIOS = ("fractions", "large", "counts")
_LOGS = {"log2": 1.0, "log10": math.log2(10), "ln": math.log2(math.e)}
_BASE = r"\blog[ _(]?{0}(?!\d)|\blog.{{0,25}}\bbase[ _-]?{0}\b|\bbase[ _-]?{0}\W+log"
_IN_PROSE = {
    "log2": "(?i)" + _BASE.format(2),
    "log10": "(?i)" + _BASE.format(10),
    "ln": r"(?i)\bnatural[ -]log|\bln[ _(]ratio|\blog.{0,25}\bbase[ _-]e\b",
}
# Fewer values may all be positive by chance, or by coming from one gained region.
_FEWEST_TO_JUDGE = 100
_DESCRIPTIONS = {
    "fractions": "lie between 0 and 1, like B-allele frequencies",
    "large": "are large, like raw intensities",
    "counts": "are whole numbers, like read counts or intensities",
    "ratio": "are positive and near 1, like linear ratios",
    "copies": "are positive and near 2, like copy numbers",
    "unclear": "are neither near 0, 1 nor 2",
}


def appearance(values: Floats) -> str | None:
    """What the values look like: `signed` (log ratios), a key of _DESCRIPTIONS, or None."""
    negative = np.count_nonzero((values < 0) & (values > -4) & (values != -1))
    if 5 * negative > len(values):
        return "signed"
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    middle = float(np.median(values[values != 0])) if values.any() else 0.0
    if 20 * negative > len(values) and abs(middle) < 1.5:
        return "signed"
    if values.min() >= 0 and values.max() <= 1 and values.max() > 0.6 and np.ptp(values) > 0.5:
        return "fractions" if len(values) >= 20 else "signed"
    if middle > 3.5:
        return "counts" if (values == np.rint(values)).all() else "large"
    if middle >= 0.7:
        return "ratio" if middle <= 1.4 else "copies" if middle >= 1.6 else "unclear"
    return "signed" if -4 < middle < 0.4 or negative else "unclear"


def head_appearance(plan: Plan) -> str | None:
    """The appearance of the first rows; `counts` for any whole numbers."""
    numbers = [plan.table.head_numbers(column) for column in list(plan.values)[:5]]
    values = np.concatenate([np.empty(0), *numbers])
    return "counts" if are_counts(values) else appearance(values)


def choose_scale(
    plan: Plan, samples: dict[str, Floats], options: ReadOptions, notes: list[str]
) -> str:
    """The scale that the user gave, else the format's or header's, else one from the values."""
    if options.scale:
        return options.scale
    if plan.format.scale in SCALES:
        return plan.format.scale
    stated = plan.scale or _scale_in_preamble(plan)
    looks = {name: look for name, values in samples.items() if (look := appearance(values))}
    if (
        not stated
        and plan.format.wide
        and (calls := [name for name in looks if _are_calls(samples[name])])
    ):
        raise InputError(
            f"{plan.table.path}: the values of {cell_listing(calls)} are whole numbers from −2 to "
            "2, like calls of gains and losses. Export the bins' log ratios instead"
        )
    if plan.format.unsigned and "signed" not in looks.values():
        stated = plan.format.unsigned
    if plan.format.whole_numbers_are_counts and all(map(are_counts, samples.values())):
        stated = "counts"
    if stated in (*_LOGS, "log"):
        _check_logarithms(plan, samples, looks, options)
        if stated in _LOGS and plan.scale:
            return stated
        scale = stated if stated in _LOGS else plan.format.signed
    elif stated in ("ratio", "counts") and "signed" not in looks.values():
        scale = stated
    else:
        scale = _scale_from_values(plan, set(looks.values()), options)
    notes.append(f"Took the values as {SCALES[scale]} (--scale changes this).")
    return scale


def to_log2(values: Floats, scale: str) -> Floats:
    """NaN where a linear value is not positive. Counts are divided by their median."""
    if scale in _LOGS:
        with np.errstate(over="ignore"):
            return values if scale == "log2" else values * _LOGS[scale]
    positive = (values > 0) & np.isfinite(values)
    ratios = np.log2(values, out=np.full_like(values, np.nan), where=positive)
    if scale == "counts" and positive.any():
        ratios -= np.log2(np.median(values[positive]))
    elif scale == "copies":
        ratios -= 1
    return ratios


def are_counts(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    return bool(known.min(initial=0) >= 0 and known.any() and (known == np.rint(known)).all())


def _are_calls(values: Floats) -> bool:
    known = values[np.isfinite(values)]
    if len(known) < _FEWEST_TO_JUDGE or not -2 <= known.min() < known.max() <= 2:
        return False
    return bool((known == np.rint(known)).all() and np.median(known) == 0)


def _scale_in_preamble(plan: Plan) -> str | None:
    """GEO describes its values in prose, and so do some titles."""
    if plan.format.scale or not plan.format.wide:
        return None
    named = [scale for scale, words in _IN_PROSE.items() if re.search(words, plan.table.preamble)]
    return named[0] if len(named) == 1 else None


def _check_logarithms(
    plan: Plan, samples: dict[str, Floats], looks: dict[str, str], options: ReadOptions
) -> None:
    odd = [
        name
        for name, look in looks.items()
        if look not in ("signed", "unclear")
        and name in (options.samples or looks)
        and _cannot_be_logarithms(samples[name])
    ]
    if odd:
        whose = "its values" if len(odd) == len(looks) else f"the values of {cell_listing(odd)}"
        finding = f"{whose} are named as log ratios but {_DESCRIPTIONS[looks[odd[0]]]}"
        if len(odd) < len(looks):
            finding += ". Choose samples of one scale with --sample"
        raise _question(plan, options, finding)


def _cannot_be_logarithms(values: Floats) -> bool:
    """Many noisy values of which hardly any is negative, and which are not just one gain."""
    known = values[np.isfinite(values)].clip(-1e30, 1e30)
    if len(known) < _FEWEST_TO_JUDGE or 100 * np.count_nonzero(known < 0) >= len(known):
        return False
    is_noisy = len(np.unique(known)) > 10 and np.diff(known).std() > 0.05 * known.std()
    return bool(is_noisy and (np.median(known) >= 0.7 or np.ptp(known) > 0.94))


def _scale_from_values(plan: Plan, looks: set[str], options: ReadOptions) -> str:
    clear = looks - {"unclear"} or looks
    if clear <= {"signed"}:
        return plan.format.signed
    if clear in ({"ratio"}, {"copies"}):
        return clear.pop()
    if plan.scale == "copies":
        return "copies"
    if len(clear) > 1:
        raise _question(plan, options, "its samples seem to be on different scales")
    columns = cell_listing([plan.names[column] for column in plan.values])
    raise _question(plan, options, f"its values ({columns}) {_DESCRIPTIONS[clear.pop()]}")


def _question(plan: Plan, options: ReadOptions, finding: str) -> NeedsAnswer:
    advice = f"If they measure copy number, add --scale with one of {', '.join(SCALES)}"
    if "B-allele" in finding:
        advice = f"Open the file together with its file of log ratios. {advice}"
    return NeedsAnswer.about(plan.table.path, options, "scale", f"{finding}. {advice}")
