"""One row for each protein-coding gene in each call: 1-based and inclusive."""

import numpy as np
import polars as pl

from cnvviewer.core.genome.features import Features, Spans
from cnvviewer.core.results.gaps import split_genes
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import spelled, table_text, write_texts
from cnvviewer.core.writers.options import ExportOptions

write = write_texts

_OF_THE_CALL = (
    *("call", "mean", "copy_number", "whole_copies", "mosaic_fraction", "baf", "alleles"),
    *("support", "edited", "class", "note"),
)
_OF_THE_GENE = {
    "row": pl.Int64,
    "gene": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "share_in_call": pl.Float64,
    "probes_in_gene": pl.Int64,
}


def render(result: Result, options: ExportOptions) -> str:
    result.genome_with("genes")
    return table_text(spelled(gene_table(result), options))


def gene_table(result: Result) -> pl.DataFrame:
    """A gene that lies wholly in a gap between probes is left out: it was not measured."""
    measured = split_genes(result.profile, result.genome)[0] if result.genome else Features({})
    found = [
        hit
        for row in result.call_rows.tolist()
        for hit in _hits(result, row, measured.on(result.region(row).chromosome))
    ]
    genes = pl.DataFrame(found, _OF_THE_GENE, orient="row")
    calls = segment_table(
        result, ("sample", "chromosome", "start", "end", *_OF_THE_CALL), genes["row"].to_numpy()
    )
    calls = calls.rename({"start": "call_start", "end": "call_end"})
    first = ("sample", "gene", "chromosome", "start", "end", "call")
    return genes.drop("row").hstack(calls).select(*first, pl.exclude(first))


def _hits(result: Result, row: int, genes: Spans) -> list[tuple]:
    region, profile = result.region(row), result.profile
    genes = genes[genes.within(region.start, region.end)]
    shared = np.minimum(genes.end, region.end) - np.maximum(genes.start, region.start)
    share = np.round(shared / (genes.end - genes.start), 3)
    probes = slice(result.segments.first[row], result.segments.stop[row])
    inside = Spans.plain(profile.start[probes], profile.end[probes]).count(genes.start, genes.end)
    columns = (genes.name, genes.start + 1, genes.end, share, inside)
    return [(row, *hit) for hit in zip(*(column.tolist() for column in columns), strict=True)]
