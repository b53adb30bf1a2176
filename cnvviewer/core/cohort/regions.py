"""The table of significant regions, with their bands and genes."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.scales import ARM
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.results.hits import key_genes

_POSITIONS = ("start", "end", "peak_start", "peak_end")


def region_table(cohort: Cohort, rows: Sequence[tuple], figures: Mapping[str, Any]) -> pl.DataFrame:
    """A row is a Peak, `gain` or `loss`, and its `figures`. Positions become 1-based, inclusive."""
    schema = {
        "change": pl.String,
        "chromosome": pl.String,
        **dict.fromkeys(_POSITIONS, pl.Int64),
        **figures,
        "q": pl.Float64,
    }
    cells = []
    for peak, change, *values in sorted(rows, key=lambda row: row[0].start):
        whole = cohort.region(peak.start, peak.end)
        top = cohort.region(peak.top_start, peak.top_end)
        place = whole.chromosome, whole.start + 1, whole.end, top.start + 1, top.end
        cells.append((change, *place, *map(_rounded, (*values, peak.q))))
    return annotated(pl.DataFrame(cells, schema, orient="row"), cohort.genome)


def _rounded(cell: Any) -> Any:
    return float(f"{cell:.4g}") if isinstance(cell, float) else cell


def regions_of(table: pl.DataFrame, prefix: str = "") -> list[Region]:
    """The regions of a table, or with the prefix `peak_` their peaks."""
    rows = table.select("chromosome", f"{prefix}start", f"{prefix}end").rows()
    return [Region(chromosome, start - 1, end) for chromosome, start, end in rows]


def annotated(table: pl.DataFrame, genome: Genome | None) -> pl.DataFrame:
    if genome is None:
        return table
    regions, peaks = regions_of(table), regions_of(table, "peak_")
    genes = [_genes(genome, region) for region in regions]
    key = [
        ",".join(_likely_targets(genome, peak, change))
        for peak, change in zip(peaks, table["change"], strict=True)
    ]
    return table.with_columns(
        band=pl.Series([genome.band_of(region) for region in regions], dtype=pl.String),
        gene_count=pl.Series([len(names) for names in genes], dtype=pl.Int64),
        key_genes=pl.Series(key, dtype=pl.String),
        peak_genes=pl.Series([",".join(_genes(genome, peak)) for peak in peaks], dtype=pl.String),
        genes=pl.Series([",".join(names) for names in genes], dtype=pl.String),
    )


def _likely_targets(genome: Genome, peak: Region, change: str) -> list[str]:
    """A change that recurs in a cohort is most often somatic, so cancer genes come first."""
    key = key_genes(genome, genome.key_genes, peak, change, is_somatic=True)
    return [name for name in key if genome.curation.weight(name, change) > 1]


def _genes(genome: Genome, region: Region) -> list[str]:
    genes = genome.coding_genes.on(region.chromosome)
    return list(dict.fromkeys(genes.name[genes.within(region.start, region.end)].tolist()))


def peak_labels(table: pl.DataFrame, genome: Genome | None) -> list[str]:
    """Such as `17q11.2 NF1`; without a build, `17:29 Mb`."""
    labels = []
    for row, peak in zip(table.iter_rows(named=True), regions_of(table, "peak_"), strict=True):
        middle = (peak.start + peak.end) // 2
        band = genome and genome.band_of(Region(peak.chromosome, middle, middle + 1))
        if band and row.get("scale") == ARM:
            labels.append(
                bare_name(peak.chromosome) + "".join(dict.fromkeys(re.findall("[pq]", row["band"])))
            )
        elif band:
            genes = row["peak_genes"] if row["peak_genes"].count(",") < 2 else ""
            labels.append(f"{band} {', '.join((row['key_genes'] or genes).split(',')[:2])}".strip())
        else:
            labels.append(f"{peak.chromosome}:{middle / 1e6:.0f} Mb")
    return labels
