"""SEG, as DNAcopy writes and IGV reads it: every segment, 1-based and inclusive."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl

from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import spelled, table_text, write_lines
from cnvviewer.core.writers.options import ExportOptions

_COLUMNS = {
    "sample": "ID",
    "chromosome": "chrom",
    "start": "loc.start",
    "end": "loc.end",
    "probes": "num.mark",
    "mean": "seg.mean",
}


def render(result: Result, options: ExportOptions) -> str:
    return render_table(segment_table(result, _COLUMNS), options)


def render_table(table: pl.DataFrame, options: ExportOptions) -> str:
    return table_text(spelled(table.select(*_COLUMNS), options), header=False, decimals=4)


def write(pieces: Iterable[str], stream: BinaryIO, options: ExportOptions) -> None:
    write_lines(stream, ["\t".join(_COLUMNS.values())])
    stream.writelines(piece.encode() for piece in pieces)
