"""The segment table. Each column is computed only when asked for, and only for the rows asked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.genome.features import Features, Spans
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.words import listing
from cnvviewer.core.results import significance
from cnvviewer.core.results.family.inheritance import inheritance
from cnvviewer.core.results.gaps import probe_gaps, split_genes
from cnvviewer.core.results.karyotype import allelic_states, states
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result

Values = Callable[[Result, Ints], Any]
_MOST_NAMES = 20


@dataclass(frozen=True)
class Column:
    """`values(result, rows)` gives the cells, and decimals are rounded to `digits` places."""

    name: str
    title: str
    help: str
    dtype: type[pl.DataType]
    values: Values
    digits: int | None = None

    def series(self, result: Result, rows: Ints) -> pl.Series:
        values = self.values(result, rows)
        if self.digits is not None:
            values = np.round(values, self.digits) + 0.0
        if isinstance(values, np.ndarray) and values.dtype != object:
            return pl.Series(self.name, values, nan_to_null=True).cast(self.dtype)
        if isinstance(values, pl.Series):
            return values.alias(self.name)
        return pl.Series(self.name, list(values), self.dtype)


def _field(name: str, plus: int = 0) -> Values:
    return lambda result, rows: getattr(result.segments, name)[rows] + plus


def _confidence(name: str, plus: int = 0) -> Values:
    def values(result: Result, rows: Ints) -> Floats:
        if result.confidence is None:
            return np.full(len(rows), np.nan)
        found = getattr(result.confidence, name)[rows] + plus
        return found if name == "support" else np.minimum(found, result.furthest_ends[rows])

    return values


def _copies(name: str) -> Values:
    return lambda result, rows: getattr(result.copies(rows), name)


def _of_model(name: str) -> Values:
    return lambda result, rows: np.full(len(rows), getattr(result.copy_model, name) or np.nan)


def _noted(name: str) -> Values:
    def values(result: Result, rows: Ints) -> pl.Series:
        texts = {row: getattr(note, name) for row, note in result.notes_by_row.items()}
        return _looked_up(rows, texts)

    return values


def _looked_up(keys: Ints, texts: dict[int, str]) -> pl.Series:
    # Plain Python: polars would wait for its thread pool, and stall the window during a job.
    return pl.Series([texts.get(key, "") for key in keys.tolist()], dtype=pl.String)


def _sample(result: Result, rows: Ints) -> pl.Series:
    return pl.Series([result.profile.name] * len(rows), dtype=pl.String)


def _chromosome(result: Result, rows: Ints) -> pl.Series:
    return pl.Series(result.profile.chromosomes).gather(result.segments.chromosome[rows])


def _call(result: Result, rows: Ints) -> pl.Series:
    return _looked_up(result.calls[rows], {code: kind.name for code, kind in KINDS.items()})


def _edited(result: Result, rows: Ints) -> Flags:
    return (result.segments.edited | result.overruled)[rows]


def _each(describe: Callable[[Result, int], str | list[str]], separator: str = "") -> Values:
    """For what is worked out call by call."""

    def values(result: Result, rows: Ints) -> list[str]:
        cells = (describe(result, row) for row in rows.tolist())
        return [cell if isinstance(cell, str) else separator.join(cell) for cell in cells]

    return values


def _size(result: Result, rows: Ints) -> Ints:
    return result.segments.end[rows] - result.segments.start[rows]


def _baf(result: Result, rows: Ints) -> Floats:
    return result.baf[rows]


def _hidden_by(result: Result, rows: Ints) -> pl.Series:
    reasons = result.hidden | result.uncalled
    first = np.argmax([np.zeros(len(result.segments), bool), *reasons.values()], axis=0)
    return _looked_up(first[rows], dict(enumerate(reasons, 1)))


def _by_chromosome(result: Result, rows: Ints) -> Iterator[tuple[str, Ints, Ints, Ints]]:
    """Each chromosome's name, places among `rows`, starts and ends."""
    segments, chromosome = result.segments, result.segments.chromosome[rows]
    for index in np.unique(chromosome):
        here = np.flatnonzero(chromosome == index)
        name = result.profile.chromosomes[index]
        yield name, here, segments.start[rows[here]], segments.end[rows[here]]


def _measured(result: Result, rows: Ints, features: Features, measure: Callable) -> Ints:
    values = np.zeros(len(rows), np.int64)
    for name, here, start, end in _by_chromosome(result, rows):
        values[here] = measure(features.on(name), start, end)
    return values


def _names(result: Result, rows: Ints, features: Features) -> list[list[str]]:
    names: list[list[str]] = [[] for _ in rows]
    for name, here, start, end in _by_chromosome(result, rows):
        spans = features.on(name)
        for index in np.flatnonzero(spans.count(start, end)):
            names[here[index]] = spans.name[spans.within(start[index], end[index])].tolist()
    return names


def _band(result: Result, rows: Ints) -> np.ndarray:
    labels = np.full(len(rows), "", object)
    if genome := result.genome:
        for name, here, start, end in _by_chromosome(result, rows):
            labels[here] = genome.band_labels(name, start, end)
    return labels


def _genes_of(result: Result, unmeasured: bool = False) -> Features:
    if not result.genome:
        return Features({})
    measured, in_gaps = split_genes(result.profile, result.genome)
    return in_gaps if unmeasured else measured


def _genes(result: Result, rows: Ints, unmeasured: bool = False) -> list[str]:
    return [
        ",".join(dict.fromkeys(names))
        for names in _names(result, rows, _genes_of(result, unmeasured))
    ]


def _gene_count(result: Result, rows: Ints) -> Ints | Floats:
    if not (result.genome and result.genome.genes):
        return np.full(len(rows), np.nan)
    return _measured(result, rows, _genes_of(result), Spans.count)


def _gap(result: Result, rows: Ints) -> Ints:
    return _measured(result, rows, probe_gaps(result.profile), Spans.covered)


def _overlap(result: Result, rows: Ints) -> list[str]:
    """Such as `panel 40% (BRCA2, RB1)`: the share of the segment that each track covers."""
    cells: list[list[str]] = [[] for _ in rows]
    for track in result.tracks:
        shares = _measured(result, rows, track.features, Spans.covered) / _size(result, rows)
        for cell, share, names in zip(
            cells, shares, _names(result, rows, track.features), strict=True
        ):
            if share:
                percent = f"{share:.0%}" if share >= 0.01 else "<1%"
                cell.append(f"{track.title} {percent}{_listed(names)}")
    return ["; ".join(cell) for cell in cells]


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(filter(None, names)))
    return f" ({listing(names, _MOST_NAMES)})" if names else ""


_TEXT, _WHOLE, _REAL = pl.String, pl.Int64, pl.Float64
_LOW, _HIGH = "10th percentile of the call's", "90th percentile of the call's"
_BREAK = "the break at the segment's start"
# fmt: off
_COLUMNS = (
    Column("sample", "Sample", "Name of the sample", _TEXT, _sample),
    Column("chromosome", "Chr", "Chromosome", _TEXT, _chromosome),
    Column("start", "Start", "First base", _WHOLE, _field("start", 1)),
    Column("end", "End", "Last base", _WHOLE, _field("end")),
    Column("size", "Size", "Length in bases", _WHOLE, _size),
    Column("probes", "Probes", "Number of probes", _WHOLE, _field("probes")),
    Column("mean", "Mean", "Measured mean log2 ratio", _REAL, _field("mean"), 4),
    Column("expected", "Expected", "Level it is judged against", _REAL, _field("expected"), 4),
    Column("call", "Call", "Kind of segment, after the filters", _TEXT, _call),
    Column("copy_number", "Estimate", "Estimate, at the purity and ploidy if they are set", _REAL,
           _copies("estimate"), 2),
    Column("whole_copies", "Copies", "The most probable whole number", _WHOLE,
           _copies("whole"), 0),
    Column("mosaic_fraction", "In cells", "Share of the (tumour) cells with the change", _REAL,
           _copies("fraction"), 2),
    Column("baf", "BAF", "Frequency of the commoner allele at heterozygous SNPs", _REAL, _baf, 3),
    Column("alleles", "Alleles", "Balanced, or how they are not", _TEXT, allelic_states),
    Column("support", "Support", "Share of noisy replicates that repeat the call", _REAL,
           _confidence("support"), 3),
    Column("start_low", "Start from", f"{_LOW} start", _WHOLE, _confidence("start_low", 1), 0),
    Column("start_high", "Start to", f"{_HIGH} start", _WHOLE, _confidence("start_high", 1), 0),
    Column("end_low", "End from", f"{_LOW} end", _WHOLE, _confidence("end_low"), 0),
    Column("end_high", "End to", f"{_HIGH} end", _WHOLE, _confidence("end_high"), 0),
    Column("break_t2", "T²", f"F-test statistic of {_BREAK}", _REAL, _field("t2"), 2),
    Column("break_log10_p", "log10 p", f"F-test of {_BREAK}", _REAL, _field("log10_p"), 2),
    Column("break_margin", "Margin", f"How far {_BREAK} passes (≥ 0) the stricter break test",
           _REAL, _field("margin"), 2),
    Column("gap", "Gap", "Bases in long stretches without probes", _WHOLE, _gap),
    Column("hidden_by", "Hidden by", "What keeps it from being a call", _TEXT, _hidden_by),
    Column("edited", "Edited", "Shaped by an edit", pl.Boolean, _edited),
    Column("class", "Class", "The reviewer's class", _TEXT, _noted("classification")),
    Column("note", "Note", "The reviewer's note", _TEXT, _noted("text")),
    Column("overlap", "Tracks", "Share of the segment in each of your tracks", _TEXT, _overlap),
    Column("state", "State", "The call, or amplification or homozygous deletion", _TEXT, states),
    Column("minor_copies", "Minor copies", "Copies of the rarer allele", _WHOLE,
           _copies("minor"), 0),
    Column("purity", "Purity", "The sample's, if set or fitted", _REAL, _of_model("purity"), 3),
    Column("ploidy", "Ploidy", "The sample's, if set or fitted", _REAL, _of_model("ploidy"), 2),
    Column("inheritance", "Inheritance", "Where it came from, by the parents' probes", _TEXT,
           _each(inheritance)),
    # Those that need a genome come last, so that samples without one fit under the same header.
    Column("band", "Band", "Cytogenetic bands", _TEXT, _band),
    Column("gene_count", "No. of genes", "Protein-coding genes", _WHOLE, _gene_count),
    Column("genes", "Genes", "Protein-coding genes that it overlaps", _TEXT, _genes),
    Column("unmeasured_genes", "Unmeasured genes", "Genes in its gaps, where no probe lies", _TEXT,
           partial(_genes, unmeasured=True)),
    Column("known_region", "Known region", "ClinGen's regions that it matches", _TEXT,
           _each(significance.known_region_text)),
    Column("key_genes", "Key genes", "Dosage-sensitive genes, cancer genes, and yours", _TEXT,
           _each(significance.key_genes, ",")),
    Column("exons", "Exons", "Those that it holds, of the genes that it cuts", _TEXT,
           _each(significance.cut_exons, "; ")),
    Column("population_frequency", "Population", "Allele frequency of such a change in gnomAD",
           _REAL, significance.frequencies, 6),
)
# fmt: on
COLUMNS = {column.name: column for column in _COLUMNS}
GENOME_COLUMNS = tuple(COLUMNS)[list(COLUMNS).index("band") :]


def column_names(result: Result) -> list[str]:
    """The columns that this result can fill: bands and genes need a genome."""
    return [name for name in COLUMNS if result.genome or name not in GENOME_COLUMNS]


def segment_table(
    result: Result, columns: Iterable[str] | None = None, rows: Ints | None = None
) -> pl.DataFrame:
    rows = np.arange(len(result.segments)) if rows is None else np.asarray(rows, np.int64)
    names = list(columns or column_names(result))
    if unknown := [name for name in names if name not in COLUMNS]:
        raise KeyError(f"there is no column {unknown[0]}; the columns are {', '.join(COLUMNS)}")
    return pl.DataFrame([COLUMNS[name].series(result, rows) for name in names])
