"""Any file as a Table, by its content."""

from functools import partial
from pathlib import Path

import polars as pl

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import distinct
from cnvviewer.core.readers import bigwig, soft, text, variants, wiggle, workbook
from cnvviewer.core.readers.derived import with_derived_columns
from cnvviewer.core.readers.layout import TitleTest, find_layout
from cnvviewer.core.readers.table import Blocks, Table, TextTable, head_lines
from cnvviewer.core.readers.vocabulary import is_known_column


def open_table(path: Path, sheet: str | None = None, expected: TitleTest | None = None) -> Table:
    magic = text.first_bytes(path)
    if magic.startswith(bigwig.MAGIC):
        return bigwig.BigWigTable(path)
    if variants.is_bcf(path, magic):
        return variants.BcfTable(path)
    if workbook.is_workbook(path, magic):
        return _sheet_table(path, sheet, expected)
    return _text_table(path, partial(text.blocks, path), expected)


def read_table(
    path: str | Path, job: Job | None = None, expected: TitleTest | None = None
) -> pl.DataFrame:
    """Every column of a plain table as trimmed text; an empty cell is null.

    An `expected` title marks the header, and the sheet of a workbook.
    """
    table = open_table(Path(path), expected=expected)
    names = distinct(table.names_in_file)
    columns = range(len(names))
    frames = [
        pl.DataFrame({names[column]: batch[column].cast(pl.String) for column in columns})
        for batch in table.batches(columns, job or Job())
    ]
    if ragged := +table.skipped:
        raise InputError(f"{path}: there is a row {next(iter(ragged))}")
    frame = pl.concat(frames or [pl.DataFrame(schema=dict.fromkeys(names, pl.String))])
    cells = [column.str.strip_chars().replace("", None) for column in frame]
    return pl.DataFrame({
        name: column
        for name, written, column in zip(names, table.names, cells, strict=False)
        if written or column.null_count() < len(column)
    })  # fmt: skip


def _text_table(path: Path, blocks: Blocks, expected: TitleTest | None) -> Table:
    lines = head_lines(path, blocks)
    if wiggle.is_wiggle(lines):
        return wiggle.WiggleTable(path, blocks, lines)
    if variants.is_vcf(lines):
        return variants.VcfTable(path, blocks, lines)
    if soft.is_soft(lines) and soft.has_samples(blocks):
        return soft.SoftTable(path, blocks)
    return with_derived_columns(TextTable(path, blocks, lines, find_layout(lines, expected)))


def _sheet_table(path: Path, sheet: str | None, expected: TitleTest | None) -> Table:
    """The sheet asked for, else the first with a known header, else the longest."""
    tables = {name: _text_table(path, blocks, expected) for name, blocks in workbook.sheets(path)}
    if not tables:
        raise InputError(f"{path}: the workbook is empty")
    if sheet is None:
        known = (name for name, table in tables.items() if _has_header(table, expected))
        sheet = next(known, max(tables, key=lambda name: len(tables[name].head)))
    if sheet not in tables:
        raise InputError(f"{path}: there is no sheet {sheet}, only {', '.join(tables)}")
    if others := [name for name in tables if name != sheet]:
        note = f"Read the sheet {sheet}, not {', '.join(others)} (--sheet chooses)."
        tables[sheet].notes.append(note)
    tables[sheet].sheet = sheet
    return tables[sheet]


def _has_header(table: Table, expected: TitleTest | None) -> bool:
    if expected:
        return any(map(expected, table.names))
    return sum(map(is_known_column, table.names)) > 1
