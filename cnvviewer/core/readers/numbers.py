"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Floats

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "---", ".", "?", "error"}
NUMBER = r"[-+−–]?(?:\d[\d.,'’ \u00a0\u202f]*|[.,]\d+)(?:[eE][-+−]?\d+)?"
_IS_NUMBER = re.compile(rf"{NUMBER}-?|\({NUMBER}\)|[-+]?inf(?:inity)?", re.IGNORECASE)


def _decimal_evidence(mark: str, group: str) -> str:
    """Matches the numbers that only make sense with this decimal mark."""
    return (
        rf"^[-+]?(?:0|\d{{4,}})?{mark}\d|^[-+]?\d+{mark}(?:\d{{1,2}}|\d{{4,}}|\d+[eE].*)$"
        rf"|^[-+]?\d{{1,3}}{group}\d{{3}}(?:{group}\d{{3}}|{mark}\d)"
    )


_COMMA, _POINT = _decimal_evidence(",", r"\."), _decimal_evidence(r"\.", ",")


def is_number(cell: str) -> bool:
    return bool(_IS_NUMBER.fullmatch(cell))


def has_decimal_comma(cells: Iterable[str], default: bool) -> bool:
    numbers = "\n".join(cell for cell in cells if ("," in cell or "." in cell) and is_number(cell))
    commas, points = (len(re.findall(mark, numbers, re.MULTILINE)) for mark in (_COMMA, _POINT))
    return commas > points if commas != points else default


def to_numbers(cells: pl.Series, decimal_comma: bool = False) -> Floats:
    """NaN where a cell is no number. `decimal_comma` decides ambiguous cells such as 1,234."""
    if cells.dtype != pl.String:
        return cells.cast(pl.Float64).to_numpy(writable=True)
    grouped = decimal_comma and cells.str.contains(".", literal=True).any()
    plain = cells.str.replace(",", ".", literal=True) if decimal_comma else cells
    numbers = plain.cast(pl.Float64, strict=False)
    failed = numbers.null_count() > cells.null_count()
    if grouped or (failed and cells.filter(numbers.is_null()).str.contains(r"\d").any()):
        numbers = _cleaned(cells, decimal_comma).cast(pl.Float64, strict=False)
    return numbers.to_numpy(writable=True)


def misspelt(cells: pl.Series, numbers: Floats) -> pl.Series:
    """The cells that hold digits but gave no number. #DIV/0! and 1.#INF are missing values."""
    failed = cells.filter(np.isnan(numbers)).cast(pl.String)
    return failed.filter(failed.str.contains(r"^[^#]*\d[^#]*$"))


def _cleaned(cells: pl.Series, decimal_comma: bool) -> pl.Series:
    cells = cells.str.normalize("NFKC").str.strip_chars().str.replace_many(["−", "–"], ["-", "-"])
    if cells.str.contains(r"[-)]$").any():
        cells = cells.str.replace(r"^\((\d.*)\)$|^(\d.*)-$", "-${1}${2}")
    spaced = cells.str.contains(r"^[-+]?\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?$")
    if spaced.any():
        cells = cells.str.replace_all(r"[\s'’]", "").zip_with(spaced, cells)
    commas, points = (cells.str.contains(mark).sum() for mark in (_COMMA, _POINT))
    mark, group = ",." if (commas > points if commas != points else decimal_comma) else ".,"
    grouped = cells.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{mark}]\d*)?$")
    if grouped.any():
        cells = cells.str.replace_all(group, "", literal=True).zip_with(grouped, cells)
    return cells.str.replace(",", ".", literal=True)
