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
    """`columns` are expressions over the source's columns, made with `_text` and `_number`."""

    def __init__(self, source: Table, format_name: str, columns: dict[str, pl.Expr]) -> None:
        self._source, self._columns, self.format_name = source, columns, format_name
        self._roots = {name for one in columns.values() for name in one.meta.root_names()}
        self._used = sorted({int(name.removeprefix("#")) for name in self._roots})
        rows = [row for row in source.head if len(row) > self._used[-1]]
        head = self._convert(
            {n: pl.Series([row[n] for row in rows], dtype=pl.String) for n in self._used}
        )
        cells = head.cast(pl.String).fill_null("").rows()
        super().__init__(source.path, list(columns), list(map(list, cells)), source.preamble)
        self.skipped = source.skipped
        self.count_rows = source.count_rows  # type: ignore[method-assign]

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for batch in self._source_batches(job):
            frame = self._convert(batch)
            yield {column: frame.to_series(column) for column in columns}

    def _source_batches(self, job: Job) -> Iterator[Batch]:
        return self._source.batches(self._used, job)

    def _convert(self, batch: Batch) -> pl.DataFrame:
        columns = {str(n): cells for n, cells in batch.items()} | {
            f"#{n}": pl.Series(self._source.numbers(cells), nan_to_null=True)
            for n, cells in batch.items()
            if f"#{n}" in self._roots
        }
        return pl.DataFrame(columns).select(**self._columns)


class _GensTable(DerivedTable):
    """Gens stores the genome several times, with a letter for the zoom before each chromosome."""

    def __init__(self, source: Table) -> None:
        columns = {"chromosome": _text(0).str.strip_chars().str.slice(2)}
        columns |= {"start": _number(1), "end": _number(2)}
        values = source.head_numbers(3)
        is_baf = len(values) > 20 and values.min() >= 0 and 0.6 < values.max() <= 1
        name, role = ("Gens allele frequencies", "baf") if is_baf else ("Gens", "value")
        super().__init__(source, name, columns | {role: _number(3)})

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
        place = _place(at | {"chromosome": at["contig"]})
        baf = allele_frequency(_number(at["refcount"]), _number(at["altcount"]))
        return DerivedTable(table, "GATK allele counts", place | {"baf": baf})
    if at.keys() >= {"chromosome", "position", "depthratio", "bf", "zygositynormal"}:
        return DerivedTable(table, "Sequenza", _seqz(at))
    is_bedgraph = not table.has_header and len(table.names_in_file) == 4
    if is_bedgraph and table.head and all(map(_GENS_NAME.fullmatch, table.cells(0))):
        return _GensTable(table)
    return table


def _place(at: dict[str, int]) -> dict[str, pl.Expr]:
    return {"chromosome": _text(at["chromosome"]), "position": _number(at["position"])}


def _seqz(at: dict[str, int]) -> dict[str, pl.Expr]:
    """Bf tells of the tumour's alleles only where the normal sample is heterozygous."""
    zygosity = _text(at["zygositynormal"]).str.strip_chars().str.to_lowercase()
    normal = pl.when(zygosity == "het").then(0.5).otherwise(0.0)
    measures = {"ratio": _number(at["depthratio"]), "baf": _number(at["bf"]), "baf_normal": normal}
    return _place(at) | measures


def _pileup(at: dict[str, int]) -> dict[str, pl.Expr]:
    """The first file is the normal sample, and each other one a tumour."""
    files = [int(found[1]) for name in at if (found := re.fullmatch(r"file(\d+)a", name))]
    normal, *tumours = (
        (_number(at[f"file{n}r"]), _number(at[f"file{n}a"])) for n in files if f"file{n}r" in at
    )
    columns = _place(at)
    depth = normal[0] + normal[1]
    if not tumours:
        return columns | {"count": depth, "baf": allele_frequency(*normal)}
    for number, (ref, alt) in enumerate(tumours, start=2):
        sample = f"File{number}." if len(tumours) > 1 else ""
        columns[f"{sample}ratio"] = pl.when(depth >= _FEWEST_READS).then((ref + alt) / depth)
        columns[f"{sample}baf"] = allele_frequency(ref, alt)
    return columns | {"baf_normal": allele_frequency(*normal)}


def allele_frequency(ref: pl.Expr, alt: pl.Expr) -> pl.Expr:
    return pl.when(ref + alt >= _FEWEST_READS).then(alt / (ref + alt))


def _text(column: int) -> pl.Expr:
    return pl.col(str(column))


def _number(column: int) -> pl.Expr:
    return pl.col(f"#{column}")
