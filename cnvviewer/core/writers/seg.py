"""SEG, as DNAcopy writes and IGV reads it: every segment, 1-based and inclusive."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import polars as pl

from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import require_one_build, spelled, table_text, write_lines
from cnvviewer.core.writers.options import ExportOptions

_COLUMNS = {
    "sample": "ID",
    "chromosome": "chrom",
    "start": "loc.start",
    "end": "loc.end",
    "probes": "num.mark",
    "mean": "seg.mean",
}


def render(result: Result, options: ExportOptions) -> dict[str, Any]:
    piece = render_table(segment_table(result, _COLUMNS), options)
    return piece | {"sample": result.profile.name, "build": result.build}


def render_table(table: pl.DataFrame, options: ExportOptions) -> dict[str, Any]:
    return {"text": table_text(spelled(table.select(*_COLUMNS), options), header=False, decimals=4)}


def write(pieces: Iterable[dict[str, Any]], stream: BinaryIO, options: ExportOptions) -> None:
    write_lines(stream, ["\t".join(_COLUMNS.values())])
    builds = {}
    for piece in pieces:
        builds[piece.get("build")] = piece.get("sample", "")
        require_one_build(builds)
        stream.write(piece["text"].encode())
