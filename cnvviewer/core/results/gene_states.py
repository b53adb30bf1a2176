"""Is this gene changed? A row for each gene, whether it is called, regular or not measured."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.genome.features import Spans
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.genome.locus import gene_named
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.karyotype import states
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, LOSS, REGULAR

NOT_MEASURED = "not measured"
_SCHEMA = {
    **dict.fromkeys(("sample", "gene", "chromosome"), pl.String),
    **dict.fromkeys(("start", "end"), pl.Int64),
    "state": pl.String,
    "probes": pl.Int64,
    "mean": pl.Float64,
    "copy_number": pl.Float64,
    **dict.fromkeys(("whole_copies", "minor_copies"), pl.Int64),
    **dict.fromkeys(("mosaic_fraction", "segment_mean", "share_in_segment"), pl.Float64),
    **dict.fromkeys(("exons", "known"), pl.String),
}


def find_genes(names: Iterable[str], genome: Genome) -> dict[str, Region]:
    """By current symbol."""
    found = {}
    for name in names:
        if (gene := gene_named(name, genome)) is None:
            near = get_close_matches(name.upper(), genome.gene_index, 1, 0.75)
            advice = f". Did you mean {near[0]}?" if near else ""
            raise InputError(f"there is no gene “{name}” in {genome.name}{advice}")
        found[gene[0]] = gene[1]
    return found


def gene_states(result: Result, names: Iterable[str]) -> pl.DataFrame:
    """`probes` and `mean` are the gene's own. The rest is of its most changed segment."""
    genome = result.genome_with("genes")
    rows = [_row(result, genome, *gene) for gene in find_genes(names, genome).items()]
    return pl.DataFrame(
        [[row.get(name) for name in _SCHEMA] for row in rows], _SCHEMA, orient="row"
    )


def _row(result: Result, genome: Genome, symbol: str, gene: Region) -> dict[str, Any]:
    profile = result.profile
    cells: dict[str, Any] = {
        "sample": profile.name,
        "gene": symbol,
        "chromosome": profile.spelling_of(gene.chromosome) or gene.chromosome,
        "start": gene.start + 1,
        "end": gene.end,
        "state": NOT_MEASURED,
        "known": genome.curation.about(symbol),
        **_own_probes(result, gene),
    }
    rows = result.rows_in(gene)
    rows = rows[~result.on_absent_y[rows]]
    in_gap = probe_gaps(profile).on(gene.chromosome).covered(*np.array([[gene.start], [gene.end]]))
    if not len(rows) or (not cells["probes"] and in_gap[0]):
        return cells
    calls, amplitude = result.calls[rows], abs(result.segments.amplitude[rows])
    ranks = np.where(np.isin(calls, (GAIN, LOSS)), 2 + amplitude, calls != REGULAR)
    return cells | _segment(result, genome, symbol, gene, int(rows[ranks.argmax()]))


def _own_probes(result: Result, gene: Region) -> dict[str, Any]:
    profile, index = result.profile, result.profile.index_of(gene.chromosome)
    if index is None:
        return {"probes": 0}
    on = profile.probes_of(index)
    inside = on.start + Spans.plain(profile.start[on], profile.end[on]).within(gene.start, gene.end)
    if not len(inside):
        return {"probes": 0}
    weights = None if profile.weight is None else profile.weight[inside]
    mean = float(np.average(profile.log2ratio[inside], weights=weights))
    return {"probes": len(inside), "mean": round(mean, 4) + 0.0}


def _segment(result: Result, genome: Genome, symbol: str, gene: Region, row: int) -> dict[str, Any]:
    segment, rows = result.region(row), np.array([row])
    estimate, whole, minor, fraction = (
        None if np.isnan(column[0]) else float(column[0]) for column in result.copies(rows)
    )
    shared = min(segment.end, gene.end) - max(segment.start, gene.start)
    transcript = result.calls[row] != REGULAR and genome.transcript(symbol, gene.chromosome)
    return {
        "state": states(result, rows)[0],
        "copy_number": estimate and round(estimate, 2),
        "whole_copies": None if whole is None else int(whole),
        "minor_copies": None if minor is None else int(minor),
        "mosaic_fraction": fraction and round(fraction, 2),
        "segment_mean": round(float(result.segments.mean[row]), 4) + 0.0,
        "share_in_segment": round(shared / (gene.end - gene.start), 3),
        "exons": transcript.part_in(segment.start, segment.end) if transcript else "",
    }
