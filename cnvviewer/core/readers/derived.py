"""Tables whose ratios or frequencies must first be worked out from their columns."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from cnvviewer.core.model.job import Job
from cnvviewer.core.readers.table import Batch, Table
from cnvviewer.core.readers.vocabulary import key

_FEWEST_READS = 8  # Fewer give too coarse a ratio or frequency.
_GENS_LEVELS = "oabcd"  # From the coarsest to the finest.
_GENS_NAME = re.compile(rf"[{_GENS_LEVELS}]_(?:chr)?(?:\d+|[XY]|MT?)")


class DerivedTable(Table):
    """`columns` are expressions over the source's columns, which are named by their numbers."""

    def __init__(self, source: Table, format_name: str, columns: dict[str, pl.Expr]) -> None:
        self._source, self._columns, self.format_name = source, columns, format_name
        self._used = sorted({int(n) for one in columns.values() for n in one.meta.root_names()})
        rows = [row for row in source.head if len(row) > self._used[-1]]
        head = self._convert(
            {n: pl.Series([row[n] for row in rows], dtype=pl.String) for n in self._used}
        )
        cells = head.cast(pl.String).fill_null("").rows()
        super().__init__(source.path, list(columns), list(map(list, cells)), source.preamble)
        self.skipped = source.skipped

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for batch in self._source_batches(job):
            frame = self._convert(batch)
            yield {column: frame.to_series(column) for column in columns}

    def _source_batches(self, job: Job) -> Iterator[Batch]:
        return self._source.batches(self._used, job)

    def _convert(self, batch: Batch) -> pl.DataFrame:
        return pl.DataFrame({str(n): cells for n, cells in batch.items()}).select(**self._columns)


class _GensTable(DerivedTable):
    """Gens stores the genome several times, with a letter for the zoom before each chromosome."""

    def __init__(self, source: Table) -> None:
        columns = {"chromosome": _text(0).str.slice(2), "start": _text(1), "end": _text(2)}
        super().__init__(source, "Gens", columns | {"value": _text(3)})

    def _source_batches(self, job: Job) -> Iterator[Batch]:
        levels: set[str] = set()
        for batch in self._source.batches([0], job):
            levels.update(batch[0].str.head(1).drop_nulls().unique())
        finest = max(levels, key=_GENS_LEVELS.find)
        for batch in super()._source_batches(job):
            if (wanted := batch[0].str.starts_with(finest)).any():
                yield {n: cells.filter(wanted) for n, cells in batch.items()}


def with_derived_columns(table: Table) -> Table:
    """The table itself, unless it has one of the formats of this module."""
    at = {key(name): n for n, name in enumerate(table.names)}
    if at.keys() >= {"chromosome", "position", "file1r", "file1a"}:
        return DerivedTable(table, "FACETS pileup", _pileup(at))
    if at.keys() >= {"contig", "position", "refcount", "altcount"}:
        place = {"chromosome": _text(at["contig"]), "position": _text(at["position"])}
        baf = _frequency(_number(at["refcount"]), _number(at["altcount"]))
        return DerivedTable(table, "GATK allele counts", place | {"baf": baf})
    is_bedgraph = not table.has_header and len(table.names_in_file) == 4
    if is_bedgraph and table.head and all(map(_GENS_NAME.fullmatch, table.cells(0))):
        return _GensTable(table)
    return table


def _pileup(at: dict[str, int]) -> dict[str, pl.Expr]:
    """The first file is the normal sample, and each other one a tumour."""
    files = [int(found[1]) for name in at if (found := re.fullmatch(r"file(\d+)a", name))]
    normal, *tumours = (
        (_number(at[f"file{n}r"]), _number(at[f"file{n}a"])) for n in files if f"file{n}r" in at
    )
    columns = {name: _text(at[name]) for name in ("chromosome", "position")}
    depth = normal[0] + normal[1]
    if not tumours:
        return columns | {"count": depth, "baf": _frequency(*normal)}
    for number, (ref, alt) in enumerate(tumours, start=2):
        sample = f"File{number}." if len(tumours) > 1 else ""
        columns[f"{sample}ratio"] = pl.when(depth >= _FEWEST_READS).then((ref + alt) / depth)
        columns[f"{sample}baf"] = _frequency(ref, alt)
    return columns | {"baf_normal": _frequency(*normal)}


def _frequency(ref: pl.Expr, alt: pl.Expr) -> pl.Expr:
    return pl.when(ref + alt >= _FEWEST_READS).then(alt / (ref + alt))


def _text(column: int) -> pl.Expr:
    return pl.col(str(column))


def _number(column: int) -> pl.Expr:
    return _text(column).str.strip_chars().cast(pl.Float64, strict=False)
