"""Where the table starts in a text, and what separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cnvviewer.core.readers.numbers import MISSING, is_number
from cnvviewer.core.readers.vocabulary import is_known_column

HEAD_ROWS = 200
SPACE, GAP = " ", "  "
"""As separators: any run of blanks, and a run of two or more."""

TitleTest = Callable[[str], bool]
"""Tells the title of a column that the caller expects."""

_SEPARATORS = ("\t", ";", ",", "|", SPACE, GAP)
_COMMENT = re.compile(r'"?(?:#|!|\^|@[A-Z]{2}\b|track\s+\w+=|browser )')
_BLANK = re.compile(r'[\s,;|"]*')
_WORD = re.compile(r'"[^"]*"|\S+')
_FIRST_HEADER_CELLS = ("", "gene", "genes", "symbol")
_BEGINS_TABLE = re.compile(r'"?(?:\[data\]|!\w+_table_begin)', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`names` is None without a header. `first_row` counts lines from 0."""

    separator: str
    names: list[str] | None
    preamble: str
    first_row: int
    rows: list[list[str]]


def is_row(line: str) -> bool:
    return not (_COMMENT.match(line) or _BLANK.fullmatch(line))


def split(line: str, separator: str) -> list[str]:
    if separator == SPACE:
        cells = _WORD.findall(line)
    elif separator == GAP:
        cells = re.split(r"\s{2,}|\t", line.strip())
    elif '"' in line and len(line) < csv.field_size_limit():
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    else:
        cells = line.split(separator)
    return [cell.strip().strip('"') for cell in cells]


def find_layout(lines: Sequence[str], expected: TitleTest | None = None) -> Layout:
    """By a header with `expected` or known names if there is one, else by the shape of the rows."""
    rows = [index for index, line in enumerate(lines) if is_row(line)]
    marks = [index for index, line in enumerate(lines) if _BEGINS_TABLE.match(line)]
    rows = [index for index in rows if index > max(marks, default=-1)]
    found = _expected_header(lines, rows, expected) if expected else None
    separator, header = found or _known_header(lines, rows) or _header_by_shape(lines, rows)
    body = [index for index in rows if header is None or index > header]
    cells = [split(lines[index], separator) for index in body[:HEAD_ROWS]]
    if header is None:
        first = _first_of_usual_width(cells)
        start = body[first] if body else len(lines)
        return Layout(separator, None, "\n".join(lines[:start]), start, cells[first:])
    names = _with_row_names(_names(lines[header], separator), cells)
    return Layout(separator, names, "\n".join(lines[:header]), header + 1, cells)


def _names(line: str, separator: str) -> list[str]:
    return split(line.removeprefix("#"), separator)


def _header_candidates(lines: Sequence[str], rows: list[int]) -> list[int]:
    if not rows:
        return []
    # The header may be written as the last comment line.
    comments = [index for index in range(rows[0]) if lines[index].startswith("#")]
    return comments[-1:] + rows[: HEAD_ROWS // 2]


def _expected_header(
    lines: Sequence[str], rows: list[int], expected: TitleTest
) -> tuple[str, int] | None:
    """The first line with an expected title, unless the next has one too: then it is a heading."""
    candidates = _header_candidates(lines, rows)
    for separator in _SEPARATORS:
        cells = (_names(lines[index], separator) for index in candidates)
        titled = [len(names) > 1 and any(map(expected, names)) for names in cells]
        for place, index in enumerate(candidates):
            if titled[place] and not any(titled[place + 1 : place + 2]):
                return separator, index
    return None


def _known_header(lines: Sequence[str], rows: list[int]) -> tuple[str, int] | None:
    candidates = _header_candidates(lines, rows)
    for separator in _SEPARATORS:
        for place, index in enumerate(candidates):
            if separator not in lines[index]:
                continue
            names = _names(lines[index], separator)
            if sum(map(is_known_column, names[:100])) < 2:
                continue
            below = [split(lines[row], separator) for row in candidates[place + 1 : place + 6]]
            if _is_header_of(names, below, separator):
                return separator, index
    return None


def _is_header_of(names: list[str], below: list[list[str]], separator: str) -> bool:
    """False for a title that happens to hold the words of a header."""
    if not below:
        return True
    if sum(map(is_known_column, below[0][:100])) >= 2 and not any(map(is_number, below[0])):
        return False
    if separator in (SPACE, GAP):
        below = [row for row in below if len(row) - len(names) in (0, 1)]
    return any(len(row) > 1 and any(map(is_number, row)) for row in below)


def _header_by_shape(lines: Sequence[str], rows: list[int]) -> tuple[str, int | None]:
    if not rows:
        return "\t", None
    separator = _usual_separator([lines[index] for index in rows[-30:]])
    cells = [split(lines[index], separator) for index in rows[:HEAD_ROWS]]
    first = _first_of_usual_width(cells)
    if len(cells) > first + 2 and _groups_columns(*cells[first : first + 2]):
        first += 1
    return separator, rows[first] if _is_header(cells[first], cells[first + 1 :]) else None


def _groups_columns(upper: list[str], lower: list[str]) -> bool:
    """True for the upper of two header rows, whose merged cells leave blanks."""
    if all(upper[1:]) or any(map(is_known_column, upper[:100])) or any(map(is_number, lower)):
        return False
    return any(map(is_known_column, lower[:100]))


def _usual_separator(lines: list[str]) -> str:
    def regularity(separator: str) -> float:
        widths = Counter(len(split(line, separator)) for line in lines)
        if separator == "\t":
            return 1 - widths[1] / len(lines)
        return max((count for width, count in widths.items() if width > 1), default=0) / len(lines)

    scores = {separator: regularity(separator) for separator in _SEPARATORS}
    good = (separator for separator, score in scores.items() if score >= 0.6)
    return next(good, max(scores, key=scores.__getitem__))


def _first_of_usual_width(rows: list[list[str]]) -> int:
    """Titles above the table fill fewer cells than its rows do."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) // 2] if filled else 0
    enough = max(min(2, usual), usual // 2 + (usual > 3))
    return next((index for index, count in enumerate(filled) if count >= enough), 0)


def _is_header(first: list[str], below: list[list[str]]) -> bool:
    """True if the row has no numbers, or has labels above most of the numeric columns."""
    if (
        not any(map(is_number, first))
        or is_known_column(first[0])
        or first[0].casefold() in _FIRST_HEADER_CELLS
    ):
        return True
    unlike = []
    for column, cell in enumerate(first[:50]):
        cells = [row[column] for row in below[:30] if column < len(row) and row[column]]
        if cells and all(map(is_number, cells)):
            # The first row may be the only one on chromosome X, and samples may have numbers.
            is_word = len(cell) > 1 and not is_number(cell) and cell.casefold() not in MISSING
            is_label = cell.isdigit() and not any(other.isdigit() for other in cells)
            unlike.append(is_word or is_label)
    return 2 * sum(unlike) > len(unlike)


def _with_row_names(names: list[str], rows: list[list[str]]) -> list[str]:
    """R writes no header cell above its row names."""
    shifted = all(len(row) == len(names) + 1 for row in rows) and any(row[-1] for row in rows)
    if shifted and len({row[0] for row in rows}) == len(rows):
        return ["", *names]
    return names
