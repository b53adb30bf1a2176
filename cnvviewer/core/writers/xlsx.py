"""An Excel workbook: the segment table, the genes in calls, and each sample's settings."""

import io
from collections.abc import Iterable
from datetime import datetime
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import PROGRAM, provenance, spelled
from cnvviewer.core.writers.genes import gene_table
from cnvviewer.core.writers.options import ExportOptions

_MOST_ROWS = 1_048_576
_LONGEST_TEXT = 32_767


def render(result: Result, options: ExportOptions) -> dict[str, list]:
    """The rows of each sheet, under its header."""
    tables = {"Segments": segment_table(result)}
    if result.genome and result.genome.genes:
        tables["Genes"] = gene_table(result)
    sheets = {
        name: [table.columns, *spelled(table, options).rows()] for name, table in tables.items()
    }
    values = {"program": PROGRAM, **provenance(result)}
    settings = [(result.profile.name, *pair) for pair in values.items()]
    return sheets | {"Settings": [("sample", "setting", "value"), *settings]}


def write(pieces: Iterable[dict[str, list]], stream: BinaryIO, options: ExportOptions) -> None:
    sheets: dict[str, list] = {}
    for piece in pieces:
        for name, rows in piece.items():
            sheets.setdefault(name, rows[:1]).extend(rows[1:])
            sheets[name][0] = max(sheets[name][0], rows[0], key=len)
            if len(sheets[name]) > _MOST_ROWS:
                raise InputError(f"an Excel sheet holds at most {_MOST_ROWS:,} rows: export TSV")
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same result gives the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        for name, rows in sheets.items():
            _add_sheet(book, name, rows)
    stream.write(content.getbuffer())


def _add_sheet(book: Workbook, name: str, rows: list) -> None:
    sheet, header = book.add_worksheet(name), rows[0]
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                if cell:
                    sheet.write_string(row, column, _fitted(cell), text if row else bold)
            elif cell is not None:
                sheet.write(row, column, cell if abs(cell) < float("inf") else str(cell))
    for column in range(len(header)):
        sheet.set_column(
            column, column, _width(cells[column] for cells in rows[:200] if column < len(cells))
        )
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows) - 1, len(header) - 1)


def _fitted(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _width(cells: Iterable[Any]) -> int:
    return min(40, 3 + max(len(str(cell)) for cell in cells))
