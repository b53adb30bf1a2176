"""A PED file: family, person, father, mother, and further columns that are not used."""

import re
from contextlib import closing
from pathlib import Path

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.family import Parents
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import text
from cnvviewer.core.readers.layout import SPACE, is_row, split
from cnvviewer.core.readers.vocabulary import key

_UNKNOWN = {"", "0", "-9", ".", "na"}
_TITLES = (
    r"(?:individual|sample|person|subject|child|proband)(?:id|name)?|i?id",
    r"(?:father|pat|paternal|dad)(?:id)?",
    r"(?:mother|mat|maternal|mom|mum)(?:id)?",
)


def read_pedigree(path: Path) -> dict[str, Parents]:
    """By the name of each person who has a parent."""
    with closing(text.blocks(path, Job())) as blocks:
        lines = [line for block in blocks for line in block.split("\n")]
    rows = [(n, _cells(line)) for n, line in enumerate(lines, 1) if is_row(line)]
    # Without a header, the columns are where the format puts them.
    header, columns = next(
        ((n, found) for n, cells in rows if (found := _titled(cells))), (0, [1, 2, 3])
    )
    pedigree: dict[str, Parents] = {}
    for number, cells in rows:
        if number <= header:
            continue
        if len(cells) <= max(columns):
            raise InputError(
                f"{path}, line {number}: it needs four cells: family, person, father and mother"
            )
        named = (cells[column] for column in columns)
        person, father, mother = ("" if c.casefold() in _UNKNOWN else c for c in named)
        parents = Parents(mother, father)
        if person in (father, mother) or (father and father == mother):
            raise InputError(f"{path}, line {number}: person, father and mother must all differ")
        if pedigree.setdefault(person, parents) != parents:
            raise InputError(f"{path}, line {number}: {person} has other parents further up")
    if not any(pedigree.values()):
        raise InputError(f"{path}: it names no one's father (column 3) or mother (column 4)")
    return {person: parents for person, parents in pedigree.items() if parents}


def _titled(cells: list[str]) -> list[int]:
    """The columns of person, father and mother, if the row is a header."""
    found = [[i for i, c in enumerate(cells) if re.fullmatch(title, key(c))] for title in _TITLES]
    return [columns[0] for columns in found] if all(found) else []


def _cells(line: str) -> list[str]:
    return split(line, next((mark for mark in "\t;," if line.count(mark) >= 3), SPACE))
