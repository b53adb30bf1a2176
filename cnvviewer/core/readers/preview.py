"""What the import dialog shows: the first rows, how they would be read, and the outcome."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer.core.model.chromosomes import bare_name, is_numbered_or_lettered
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.readers.columns import Plan, column_roles, columns_option, make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.profiles import read_profiles
from cnvviewer.core.readers.scale import head_appearance

_BATCHES = 3
_LIKELY_SCALES = {"large": "counts", "counts": "counts", "copies": "copies", "ratio": "ratio"}


@dataclass(frozen=True)
class Preview:
    """`roles` gives the role of each column, or "". With a `problem` there are no profiles."""

    options: dict[str, Any]
    format: str
    names: list[str]
    rows: list[list[str]]
    roles: list[str]
    profiles: list[Profile]
    problem: InputError | None
    is_partial: bool


def preview(path: Path, options: dict[str, Any], job: Job, guess: bool = False) -> Preview:
    """Of a large file only the start is read. With `guess`, open questions get a likely answer."""
    chosen = ReadOptions(**options)
    table = open_table(path, chosen.sheet)
    table.batch_limit = _BATCHES
    plan, profiles, problem = make_plan(table, ReadOptions()), [], None
    try:
        plan = make_plan(table, chosen)
        profiles = read_profiles(table, chosen, job)
    except InputError as error:
        problem = error
    if guess and isinstance(problem, NeedsAnswer) and problem.missing not in options:
        answer = {"columns": _likely_columns, "scale": _likely_scale}.get(problem.missing)
        if answer and (value := answer(plan)):
            return preview(path, options | {problem.missing: value}, job, guess)
    names = table.names_in_file
    roles = column_roles(plan)[: len(names)]
    return Preview(
        options, plan.format.name, names, table.head, roles, profiles, problem, table.is_partial
    )


def _likely_scale(plan: Plan) -> str | None:
    return _LIKELY_SCALES.get(head_appearance(plan) or "")


def _likely_columns(plan: Plan) -> dict[str, Any]:
    """Guess roles by content: chromosome names, large integers (positions), decimals (values)."""
    roles = column_roles(plan)
    if not plan.has_places:
        roles = ["" if role == "value" else role for role in roles]
    for column in range(min(len(roles), 200)):
        if not roles[column] and (role := _role_by_content(plan, column)):
            several = role == "value" and "sample" not in roles and column in plan.values
            if role not in roles or several:
                roles[column] = role
    if "sample" in roles and roles.count("value") > 1:
        first = roles.index("value")
        roles = ["" if role == "value" and n > first else role for n, role in enumerate(roles)]
    return columns_option(plan.table.names, roles)


def _role_by_content(plan: Plan, column: int) -> str | None:
    cells = plan.table.cells(column)
    if not cells:
        return None
    repeats = 2 * len(set(cells)) <= len(cells)
    if repeats and all(is_numbered_or_lettered(c) and len(bare_name(c)) < 3 for c in cells):
        return "chromosome"
    if not plan.table.is_numeric(column):
        return "sample" if repeats and plan.has_places and plan.values else None
    numbers = plan.table.head_numbers(column)
    if (numbers == np.rint(numbers)).all():
        return "position" if numbers.max(initial=0) > 2 * len(cells) else None
    return "value"
