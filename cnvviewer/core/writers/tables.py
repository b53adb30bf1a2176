"""Write a cohort's tables."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from cnvviewer.core.files.atomic import atomic_path
from cnvviewer.core.writers.common import table_text


def write_table(table: pl.DataFrame, path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """As tab-separated text. The titles can be sample names, so they too must not be formulas."""
    titles = {name: f"'{name}" for name in table.columns if name.startswith(tuple("=+@-"))}
    with atomic_path(path, inputs) as temporary, temporary.open("wb") as stream:
        stream.write(table_text(table.rename(titles)).encode())


def cell_text(value: object) -> str:
    """A value as people read it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3g}"
    return "" if value is None else str(value)
