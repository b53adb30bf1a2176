"""How a file counts positions: in which unit, and from 0 or from 1."""

import re

import numpy as np

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.numbering import has_human_lengths, position_ranges
from cnvviewer.core.readers.columns import Plan
from cnvviewer.core.readers.options import UNITS, ReadOptions
from cnvviewer.core.readers.places import Fields
from cnvviewer.core.readers.vocabulary import key, unit_of


def bases_per_unit(
    plan: Plan, parts: list[Fields], spellings: list[str], options: ReadOptions, notes: list[str]
) -> int:
    """`spellings` names the chromosome of each code in the `parts`."""
    named = "start" in plan.roles and unit_of(plan.names[plan.roles["start"]])
    unit = options.unit or named or _likely_unit(plan, parts, spellings)
    if not options.unit and (
        unit not in (None, "bp") or (not unit and plan.format.first_base is None)
    ):
        notes.append(f"Took positions as {unit or 'base pairs'} (--unit changes this).")
    plan.reading["unit"] = unit or "bp"
    return UNITS[unit or "bp"]


def _likely_unit(plan: Plan, parts: list[Fields], spellings: list[str]) -> str | None:
    largest = max(np.fmax.reduce(part["start"], initial=0) for part in parts)
    if largest >= 1e6:
        return None
    unit = _fractional_unit(plan, [part["start"] for part in parts], largest)
    return unit or ("kb" if _is_human_in_kilobases(parts, spellings) else None)


def _is_human_in_kilobases(parts: list[Fields], spellings: list[str]) -> bool:
    starts = ((part["chromosome"], part["start"]) for part in parts)
    return has_human_lengths(position_ranges(spellings, starts), UNITS["kb"])


def _fractional_unit(plan: Plan, starts: list[Floats], largest: float) -> str | None:
    """Positions with fractions, other than the halves of midpoints, are not in bases."""
    known = np.concatenate([part[np.isfinite(part)] for part in starts])
    if 4 * np.count_nonzero(known % 0.5) <= len(known):
        return _grouped_unit(plan) if largest < 1e3 else None
    return "Mb" if largest < 1e3 else "kb"


def _grouped_unit(plan: Plan) -> str | None:
    """In 1.000 and 12.000 the point separates thousands, so the parsed numbers are in kb."""
    if "start" not in plan.roles or plan.table.decimal_comma:
        return None
    cells = plan.table.cells(plan.roles["start"])
    return "kb" if cells and all(re.fullmatch(r"\d{1,3}\.000", cell) for cell in cells) else None


def first_base(plan: Plan, fields: Fields, notes: list[str]) -> int:
    """Whether the file counts from 0 or from 1."""
    if "coords=1" in plan.table.preamble:
        return 1
    if plan.format.first_base is not None:
        return plan.format.first_base
    if "end" not in fields or "start" not in plan.roles:
        return 1
    if key(plan.names[plan.roles["start"]]) != "chromstart" and not _bins_touch(fields):
        return 1
    notes.append("Took starts as 0-based, as in BED.")
    return 0


def _bins_touch(fields: Fields) -> bool:
    """True if most rows of the commonest chromosome end where another starts."""
    rows = fields["chromosome"] == np.bincount(fields["chromosome"]).argmax()
    start, end = fields["start"][rows], fields["end"][rows]
    return bool(2 * np.count_nonzero(np.isin(end, start) & (end > start)) > len(start))
