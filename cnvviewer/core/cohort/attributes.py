"""A table of sample attributes, and the two groups that one of its columns makes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Flags
from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import listing
from cnvviewer.core.readers import read_table
from cnvviewer.core.readers.sample_names import folded, is_unknown, match_names, mismatch_notes


@dataclass(frozen=True, eq=False)
class Groups:
    """Two named groups, as one flag a sample. A sample may be in neither."""

    names: tuple[str, str]
    first: Flags
    second: Flags
    column: str = ""


@dataclass(frozen=True, eq=False)
class Attributes:
    """Each column has one value a sample, or None. `notes` name what could not be matched."""

    path: Path
    columns: dict[str, list[str | None]]
    notes: tuple[str, ...]

    def column(self, name: str) -> list[str | None]:
        """A column's values. Those that differ only in letter case take the commonest spelling."""
        values = self.columns[find_column(self.path, name, list(self.columns))]
        spellings = {folded(v): v for v, _ in Counter(values).most_common()[::-1] if v}
        return [value and spellings[folded(value)] for value in values]

    def levels(self, name: str) -> list[str]:
        return sorted({value for value in self.column(name) if value}, key=natural_key)

    def having(self, name: str, value: str) -> Flags:
        level = _spelling(value, self.levels(name))
        if level is None:
            raise InputError(
                f"{self.path}: no sample has {value!r} in column {name!r}, "
                f"which holds {listing(self.levels(name))}"
            )
        return np.array([own == level for own in self.column(name)])

    def groups(self, name: str, chosen: Sequence[str] | None = None) -> Groups:
        """The samples with each of two values, which may be left out if there are only two."""
        levels = list(chosen or self.levels(name))
        if len({folded(level) for level in levels}) != 2:
            hint = "; choose two with --groups A B" if len(levels) > 2 else ""
            raise InputError(
                f"{self.path}: two groups are needed, but column {name!r} gives "
                f"{listing(levels) or 'no value'}{hint}"
            )
        first, second = levels
        return Groups((first, second), self.having(name, first), self.having(name, second), name)


def read_attributes(path: str | Path, samples: Sequence[str]) -> Attributes:
    return match_attributes(read_table(path), path, samples)


def match_attributes(table: pl.DataFrame, path: str | Path, samples: Sequence[str]) -> Attributes:
    """Match the rows of the table from `path` to `samples`, by the column that names most."""
    if not len(table):
        raise InputError(f"{path}: the table has no rows")
    cells = {column.name: column.to_list() for column in table}
    matches = {title: match_names(names, samples) for title, names in cells.items()}
    key = max(matches, key=lambda title: len(set(matches[title]) - {None}))
    rows: dict[str, int] = {}
    for row, sample in enumerate(matches[key]):
        if sample is not None and table.row(rows.setdefault(sample, row)) != table.row(row):
            raise InputError(f"{path}: sample {sample!r} has two rows that differ")
    if not rows:
        raise InputError(f"{path}: no column names any of the samples ({listing(samples, 3)})")
    unmatched = [
        name for name, own in zip(cells[key], matches[key], strict=True) if name and not own
    ]
    absent = [sample for sample in samples if sample not in rows]
    columns = {
        title: _known([values[rows[sample]] if sample in rows else None for sample in samples])
        for title, values in cells.items()
        if title != key
    }
    return Attributes(Path(path), columns, tuple(mismatch_notes(path, absent, unmatched)))


def find_column(path: Path, name: str, titles: list[str]) -> str:
    """The one of the table's `titles` that the user means by `name`, in any letter case."""
    title = name if name in titles else _spelling(name, titles)
    if title is None:
        raise InputError(f"{path}: no column {name!r}; it has {listing(titles, 40)}")
    return title


def _spelling(text: str, known: Iterable[str]) -> str | None:
    return next((name for name in known if folded(name) == folded(text.strip())), None)


def _known(values: list[str | None]) -> list[str | None]:
    """Missing values as None. `-` is a value if the column also has `+`, as in ER status."""
    signs = {"-"} if any(value and not value.strip("+") for value in values) else set()
    return [None if is_unknown(value) and value not in signs else value for value in values]
