"""Which column of a table holds what."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers import vocabulary
from cnvviewer.core.readers.formats import Format, recognise
from cnvviewer.core.readers.options import ROLES, NeedsAnswer, ReadOptions
from cnvviewer.core.readers.table import Table
from cnvviewer.core.readers.vocabulary import key, role_of, sample_beside

LOCUS = r"^\s*([\w.]+):(\d[\d,]*)(?:\s*(?:-|\.\.)\s*(\d[\d,]*))?\s*$"
_NUMBER_WITH_SUFFIX = re.compile(r"[-+]?\d*[.,]\d+\D{0,5}")


@dataclass
class Plan:
    """How a table will be read. Columns go by their number.

    roles: keys of `vocabulary.NAMES` (a position counts as `start`), and `locus`.
    values: for each column of measurements, its sample; "" if the column does not name one.
    bafs: for each sample in `values`, its column of B-allele frequencies.
    scale: as the format or the header states it.
    derived: the names of columns that repeat a measurement in another form.
    reading: the unit, first base and numbering, filled in as the rows are read.
    """

    table: Table
    format: Format
    names: list[str]
    roles: dict[str, int] = field(default_factory=dict)
    values: dict[int, str] = field(default_factory=dict)
    bafs: dict[str, int] = field(default_factory=dict)
    scale: str | None = None
    values_are_named: bool = False
    derived: list[str] = field(default_factory=list)
    reading: dict[str, Any] = field(default_factory=dict)

    @property
    def has_places(self) -> bool:
        return "locus" in self.roles or {"chromosome", "start"} <= self.roles.keys()

    @property
    def has_seg_suffix(self) -> bool:
        return self.table.path.suffix.lower() == ".seg"

    @property
    def is_seg(self) -> bool:
        """SEG by its header, or by its suffix and the order of its columns (chromosome second)."""
        has_seg_columns = "end" in self.roles and self.roles.get("chromosome") == 1
        return self.format.name == "SEG" or (self.has_seg_suffix and has_seg_columns)

    def column(self, pattern: str) -> int | None:
        """The first column whose key matches."""
        matching = (n for n, name in enumerate(self.names) if re.fullmatch(pattern, key(name)))
        return next(matching, None)

    def unused_numbers(self) -> list[str]:
        """The names of the columns of numbers that are not read."""
        used = {*self.roles.values(), *self.values, *self.bafs.values()}
        return [
            name
            for n, name in enumerate(self.names)
            if name and n not in used and self.table.cells(n) and self.table.is_numeric(n)
        ]

    def skip_rules(self) -> list[tuple[int, Callable[[Floats], Flags], str]]:
        """Those of the format whose column the table has, with that column's number."""
        rules = ((self.column(name), test, reason) for name, test, reason in self.format.skip)
        return [(column, test, reason) for column, test, reason in rules if column is not None]

    def with_role(self, role: str) -> list[int]:
        return [n for n, name in enumerate(self.names) if (role_of(name) or [""])[0] == role]


def make_plan(table: Table, options: ReadOptions) -> Plan:
    """The best guess, completed by the user's answers. It may lack places or values."""
    format = recognise(table)
    names = list(table.names)
    known = format.names[: len(names) - 1]
    names[: len(known)] = known
    plan = Plan(table, format, names)
    _find_roles(plan)
    answers = dict(options.columns or {})
    chosen = answers.pop("value", None)
    _apply_answers(plan, answers, options)
    _find_values(plan)
    if chosen:
        _choose_values(plan, [chosen] if isinstance(chosen, str) else chosen, options)
    _find_bafs(plan, answers)
    plan.scale = format.scale or plan.scale
    return plan


def columns_option(names: list[str], roles: list[str]) -> dict[str, Any]:
    """The `columns` option that gives each column its role."""
    uses = Counter(names)
    labels = [
        name if name and uses[name] == 1 else f"column {n + 1}" for n, name in enumerate(names)
    ]
    option: dict[str, Any] = dict.fromkeys(ROLES, "") | dict(zip(roles, labels, strict=True))
    option["value"] = [label for label, role in zip(labels, roles, strict=True) if role == "value"]
    if roles.count("baf") > 1:
        # Several are matched with their samples by name.
        del option["baf"]
    return {role: name for role, name in option.items() if role}


def column_roles(plan: Plan) -> list[str]:
    """For each column its role among ROLES, or ""."""
    shown = {"start": "position", "locus": "position"}
    roles = {column: shown.get(role, role) for role, column in plan.roles.items()}
    roles |= dict.fromkeys(plan.bafs.values(), "baf") | dict.fromkeys(plan.values, "value")
    return [roles[n] if roles.get(n) in ROLES else "" for n in range(len(plan.names))]


def _find_roles(plan: Plan) -> None:
    ranked = [(found, n) for n, name in enumerate(plan.names) if (found := role_of(name))]
    roles = {role: column for (role, _), column in sorted(ranked, reverse=True)}
    for role, pattern in plan.format.columns.items():
        if pattern is None:
            roles.pop(role, None)
        elif role != "value" and (column := plan.column(pattern)) is not None:
            roles[role] = column
    position = roles.pop("position", None)
    if position is not None and not {"start", "end"} <= roles.keys():
        roles["start"] = position
    if "start" in roles and not plan.table.is_numeric(roles["start"]):
        del roles["start"]
    if {"chromosome", "start"} <= roles.keys():
        roles.pop("locus", None)
    elif "locus" not in plan.format.columns and (locus := _locus_column(plan.table)) is not None:
        roles["locus"] = locus
    elif "locus" in roles and _holds_no_loci(plan, roles["locus"]):
        del roles["locus"]
    plan.roles = roles
    _check_sample_column(plan)
    if plan.is_seg and "sample" not in plan.roles and plan.roles.get("chromosome") == 1:
        _take_first_as_sample(plan)


def _take_first_as_sample(plan: Plan) -> None:
    """In SEG the sample comes first, under any name but that of a row number."""
    if key(plan.names[0]) and not vocabulary.is_annotation(plan.names[0]):
        plan.roles = {role: n for role, n in plan.roles.items() if n} | {"sample": 0}


def _holds_no_loci(plan: Plan, column: int) -> bool:
    """True if no first row has a locus. Control probes never have one, so they are ignored."""
    rows = [row for row in plan.table.head if len(row) > column]
    for number, test, _ in plan.skip_rules():
        rows = [row for row in rows if len(row) > number]
        cells = pl.Series([row[number] for row in rows], dtype=pl.String)
        rows = list(compress(rows, ~test(plan.table.numbers(cells))))
    return bool(rows) and not any(re.match(LOCUS, row[column]) for row in rows)


def _check_sample_column(plan: Plan) -> None:
    """A column called `case` may hold one sample's values, and one called `ID` samples' names."""
    if "sample" in plan.roles and _holds_measurements(plan.table, plan.roles["sample"]):
        del plan.roles["sample"]
    if "sample" not in plan.roles and plan.has_places and (ids := plan.column("id")) is not None:
        cells = plan.table.cells(ids)
        if cells and 4 * len(set(cells)) <= len(cells) and plan.format.wide:
            plan.roles = {role: n for role, n in plan.roles.items() if n != ids} | {"sample": ids}


def _holds_measurements(table: Table, column: int) -> bool:
    cells = table.cells(column)
    if 2 * len(set(cells)) <= len(cells) or not table.is_numeric(column):
        return False
    return bool(2 * np.count_nonzero(table.head_numbers(column) % 1) > len(cells))


def _locus_column(table: Table) -> int | None:
    """The first column of loci such as chr1:100-160. A quarter is enough: controls have none."""
    for column in range(min(len(table.names), 100)):
        cells = table.cells(column)
        if 4 * sum(":" in cell and bool(re.match(LOCUS, cell)) for cell in cells) > len(cells):
            return column
    return None


def _apply_answers(
    plan: Plan, answers: Mapping[str, str | Sequence[str]], options: ReadOptions
) -> None:
    for role, name in answers.items():
        role = "start" if role == "position" else role
        plan.roles.pop(role, None)
        if name:
            column = _named(plan, str(name), options)
            plan.roles = {other: n for other, n in plan.roles.items() if n != column}
            plan.roles[role] = column
    if answers.get("position") and not plan.table.is_numeric(plan.roles["start"]):
        plan.roles["locus"] = plan.roles.pop("start")
    elif {"chromosome", "start"} <= plan.roles.keys() or answers.get("position") == "":
        plan.roles.pop("locus", None)


def _named(plan: Plan, name: str, options: ReadOptions) -> int:
    """A column by its name, in any letter case, or by its number from 1."""
    names = plan.table.names
    if name in names:
        return names.index(name)
    alike = [n for n, other in enumerate(names) if key(other) == key(name)]
    number = re.fullmatch(r"(?:column )?([0-9]{1,6})", name)
    if alike or (number and 1 <= int(number[1]) <= len(names)):
        return alike[0] if alike else int(number[1]) - 1  # type: ignore[index]
    cause = f"there is no column {name}. The columns are {cell_listing(names)}"
    raise NeedsAnswer.about(plan.table.path, options, "columns", cause)


def _find_values(plan: Plan) -> None:
    if stated := plan.table.sample_columns:
        plan.values = {value: sample for sample, (value, _) in stated.items()}
        plan.roles, plan.values_are_named = {"chromosome": 0, "start": 1}, True
        return
    taken = set(plan.roles.values())
    free = {n: name for n, name in enumerate(plan.names) if n not in taken}
    if (pattern := plan.format.columns.get("value")) and (n := plan.column(pattern)) is not None:
        plan.values, plan.values_are_named = {n: ""}, True
        return
    for measure, scale in vocabulary.MEASURES:
        found = {
            n: s for n, name in free.items() if (s := sample_beside(name, measure)) is not None
        }
        plain = [s for s in found.values() if s and not vocabulary.is_derived(s)]
        named = {
            n: sample
            for n, sample in found.items()
            if not vocabulary.is_derived_beside(free[n], sample, plain)
        }
        if named:
            plan.values, plan.scale, plan.values_are_named = _samples_among(named), scale, True
            plan.derived = [free[n] for n in found if n not in plan.values]
            return
    if plan.format.wide and plan.table.has_header:
        plan.values = {n: name for n, name in free.items() if _may_be_sample(plan.table, n, name)}
    elif plan.format.wide and plan.format.shape:
        columns = [n for n in free if n < len(plan.names) - 1 and plan.table.cells(n)]
        plan.values = {n: plan.names[n] if columns[1:] else "" for n in columns}
        plan.values_are_named = True
    for pattern, hint in vocabulary.LESSER_MEASURES:
        column = plan.column(pattern)
        if column in free and set(plan.values) <= {column}:
            plan.values, plan.scale, plan.values_are_named = {column: ""}, hint, True
            return


def _samples_among(named: dict[int, str]) -> dict[int, str]:
    """`log2` or `corrected log2` names no sample. Of several such, none is chosen unasked."""
    if alone := {n: "" for n, sample in named.items() if not sample}:
        return alone
    samples = {n: sample for n, sample in named.items() if not vocabulary.is_qualifier(sample)}
    return samples or (dict.fromkeys(named, "") if len(named) == 1 else {})


def _may_be_sample(table: Table, column: int, name: str) -> bool:
    if found := role_of(name):
        return found[0] == "sample" and _holds_measurements(table, column)
    if vocabulary.is_annotation(name):
        return False
    # A column of cells like `0.31*` counts too, so that it gets an error instead of being dropped.
    return table.is_numeric(column) or all(map(_NUMBER_WITH_SUFFIX.fullmatch, table.cells(column)))


def _choose_values(plan: Plan, names: Sequence[str], options: ReadOptions) -> None:
    columns = [_named(plan, name, options) for name in names]
    if not set(columns) <= plan.values.keys():
        stated = {_stated_scale(plan.names[column]) for column in columns}
        plan.scale = stated.pop() if len(stated) == 1 else None
    lone = len(columns) == 1 and not plan.table.has_header
    plan.values = {n: plan.values.get(n, "" if lone else plan.names[n]) for n in columns}
    plan.roles = {role: n for role, n in plan.roles.items() if n not in columns}
    plan.values_are_named = True


def _stated_scale(name: str) -> str | None:
    stated = (scale for m, scale in vocabulary.MEASURES if sample_beside(name, m) is not None)
    return next(stated, None)


def _find_bafs(plan: Plan, answers: Mapping[str, object]) -> None:
    if stated := plan.table.sample_columns:
        plan.bafs = {
            sample: stated[sample][1] for sample in plan.values.values() if sample in stated
        }
    elif "baf" in plan.roles and len(plan.values) == 1:
        plan.bafs = dict.fromkeys(plan.values.values(), plan.roles["baf"])
    elif "baf" not in answers and "baf" not in plan.format.columns:
        found = {sample_beside(name, vocabulary.BAF): n for n, name in enumerate(plan.names)}
        plan.bafs = {sample: found[sample] for sample in plan.values.values() if sample in found}
