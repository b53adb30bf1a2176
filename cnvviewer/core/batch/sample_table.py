"""Each sample's sex, reference sex, purity and ploidy, from a table with a row a sample."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers import read_table, to_numbers
from cnvviewer.core.readers.sample_names import folded, is_unknown, match_names, mismatch_notes
from cnvviewer.core.readers.vocabulary import key, role_of

# For each field of Settings, the keys of the titles that its column may have.
_TITLES = {
    "sex": r"(?:sample|patient)?(?:sex|gender)",
    "reference_sex": r"ref(?:erence)?(?:sex|gender)|(?:sex|gender)(?:of)?(?:the)?ref(?:erence)?",
    "purity": r"(?:tumou?r)?(?:purity|cellularity)(?:in)?(?:percent|pct)?|tumou?rfraction",
    "ploidy": r"(?:tumou?r)?ploidy",
}
# 1 and 2 are the codes of PED files, in which 0 and -9 are unknown.
_SEXES = {
    **dict.fromkeys(("male", "m", "man", "xy", "46,xy", "1"), "male"),
    **dict.fromkeys(("female", "f", "woman", "xx", "46,xx", "2"), "female"),
    **dict.fromkeys(("u", "0", "-9"), None),
}


@dataclass(frozen=True)
class SampleTable:
    """For each sample's name, the fields of Settings that its row fills. Empty by default."""

    path: Path | None = None
    rows: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def apply(self, sample: str, settings: Settings) -> Settings:
        (row,) = match_names([sample], list(self.rows))
        return replace(settings, **self.rows[row]) if row else settings

    def notes(self, samples: Sequence[str]) -> list[str]:
        """At most one, about the samples without a row and the rows without a sample."""
        if not self.path:
            return []
        rows = match_names(samples, list(self.rows))
        absent = [sample for sample, row in zip(samples, rows, strict=True) if not row]
        used = set(rows)
        notes = mismatch_notes(self.path, absent, [row for row in self.rows if row not in used])
        return ["; ".join(notes)] if notes else []


def read_sample_table(path: Path) -> SampleTable:
    """Every cell is checked here, so that a bad one stops a batch before it starts."""
    table = read_table(path, expected=lambda title: bool(_fact_of(title)))
    if not table.width:
        raise InputError(f"{path}: the table is empty")
    titles = _fact_columns(path, table.columns)
    names = table[_sample_column(path, table.columns, list(titles.values()))].to_list()
    rows: dict[str, dict[str, Any]] = {name: {} for name in names if name}
    if not rows:
        raise InputError(f"{path}: no row names a sample")
    for fact, title in titles.items():
        column = _Column(fact, table[title])
        for row, name in enumerate(names):
            try:
                _fill(rows.get(name), fact, column.value(row))
            except SettingError as error:
                sample = f" (sample {name})" if name else ""
                place = f"row {row + 1} below the header{sample}, column “{title}”"
                raise InputError(f"{path}: {place}: {error}") from None
    return SampleTable(path.absolute(), rows)


def _fill(facts: dict[str, Any] | None, fact: str, value: Any) -> None:
    if value is None:
        return
    if facts is None:
        raise SettingError("the row names no sample")
    if facts.setdefault(fact, value) != value:
        raise SettingError(f"it says {value}, but an earlier row of this sample says {facts[fact]}")
    Settings(**facts)  # Raises if the value is out of range.


def _fact_columns(path: Path, titles: list[str]) -> dict[str, str]:
    found = {}
    for fact in _TITLES:
        own = [title for title in titles if _fact_of(title) == fact]
        if len(own) > 1:
            raise InputError(f"{path}: the columns {cell_listing(own)} say the same; keep one")
        if own:
            found[fact] = own[0]
    if not found:
        raise InputError(
            f"{path}: no column is named sex, reference sex, purity or ploidy. "
            f"The columns are {cell_listing(titles)}"
        )
    return found


def _fact_of(title: str) -> str | None:
    own = _key(title)
    return next((fact for fact, pattern in _TITLES.items() if re.fullmatch(pattern, own)), None)


def _key(title: str) -> str:
    """Without a hint in brackets, as in `Sex (M/F)`, unless that speaks of the reference."""
    return key(re.sub(r"[(\[](?!ref).*", "", folded(title)))


def _sample_column(path: Path, titles: list[str], facts: list[str]) -> str:
    """The column with the surest title for samples, or else the first."""

    def rank(title: str) -> int:
        role, own = role_of(title) or ("", 0)
        return own if role == "sample" else 10 if _key(title) in ("id", "iid", "name") else 11

    others = [title for title in titles if title not in facts]
    if not others:
        raise InputError(f"{path}: no column names the samples; add one called sample")
    return min(others, key=rank)


class _Column:
    """The cells of one fact. What a number means can depend on the rest of its column."""

    def __init__(self, fact: str, cells: pl.Series) -> None:
        self._fact, self._cells = fact, cells.to_list()
        self._words = [
            "" if is_unknown(cell) else re.sub(r"\s", "", folded(cell)) for cell in self._cells
        ]
        self._numbers = [_number(word.removesuffix("%")) for word in self._words]
        pairs = zip(self._words, self._numbers, strict=True)
        self._bare = {number for word, number in pairs if "%" not in word}
        self._has_percentages = any(1 < number <= 100 for number in self._bare)
        self._titled_percent = bool(re.search("%|percent|pct", folded(cells.name)))

    def value(self, row: int) -> str | float | None:
        cell, word, number = self._cells[row], self._words[row], self._numbers[row]
        if word in ("", "unknown", "none"):
            return None
        if self._fact.endswith("sex"):
            return self._sex(cell, word if math.isnan(number) or "%" in word else f"{number:g}")
        if self._fact == "purity":
            return word if word == "auto" else self._purity(cell, word, number)
        if math.isnan(number) or "%" in word:
            raise SettingError(f"“{cell}” is no ploidy; write a number such as 3.1")
        return number

    def _sex(self, cell: str, word: str) -> str | None:
        if word not in _SEXES:
            raise SettingError(f"“{cell}” is no sex; write female or male, or leave it empty")
        if word == "0" and 1 in self._bare and 2 not in self._bare:
            raise SettingError("a column of 0 and 1 does not say which is male; write F and M")
        return _SEXES[word]

    def _purity(self, cell: str, word: str, number: float) -> float:
        if math.isnan(number):
            raise SettingError(f"“{cell}” is no purity; write it as 0.65, 65% or auto")
        if "%" not in word and not self._has_percentages:
            return number
        if "%" not in word and 0 < number <= 1 and not self._titled_percent:
            raise SettingError(
                f"“{cell}” may be a fraction or a percentage, as the column also has numbers "
                "above 1; write % after each percentage"
            )
        return round(number / 100, 12)  # So that 65.1% is exactly 0.651.


def _number(word: str) -> float:
    """NaN for other text. No purity or ploidy has thousands, so a comma is a decimal mark."""
    return float(to_numbers(pl.Series([word.replace(",", ".")]))[0])
