"""Bands and genes from the user's own files, for any genome."""

import re
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import CODING
from cnvviewer.core.genome.stains import darkness
from cnvviewer.core.model.chromosomes import POSITION_BITS
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import read_intervals, read_table, text, to_numbers

_GFF_ROW = re.compile(r"^(?:[^\t\n]*\t){3}\d+\t\d+\t[^\t\n]*\t[-+.?]\t[012.]\t", re.MULTILINE)
_GFF_GENE = (
    r"(?m)^[^#\t\n][^\t\n]*\t[^\t\n]*\t(?:\w*gene|transcript|mRNA|exon)\t\d+\t\d+(?:\t[^\t\n]*){4}"
)
_BAND_COLUMNS = ("#?chr(om(osome)?)?", ".*start", ".*(end|stop)", "name|.*band", ".*stain")
# Rows that share a name are merged into one gene, unless they lie further apart than this.
_LONGEST_INTRON = 2_000_000


def read_bands(path: Path) -> Features:
    """UCSC's cytoBand table: chromosome, start (0-based), end, band and, if known, stain."""
    table = read_table(path)
    if table.width < 4 or not table.height:
        raise InputError(f"{path}: bands need the columns chromosome, start, end, band and stain")
    table = _by_header(table).filter(pl.any_horizontal(pl.all().is_not_null())).fill_null("")
    chromosome, start, end, name, *rest = table.filter(pl.nth(0).str.to_lowercase() != "total")
    first, last = to_numbers(start), to_numbers(end)
    sound = (first >= 0) & (first < last) & (last < 2.0**POSITION_BITS)
    for row in np.flatnonzero(~sound)[:1].tolist():
        raise InputError(f"{path}: band {row + 1} runs from “{start[row]}” to “{end[row]}”")
    stains = [darkness(stain) for stain in rest[0]] if rest else np.zeros(len(name))
    return Features.of(chromosome.to_list(), first, last, name.to_list(), stains)


def _by_header(table: pl.DataFrame) -> pl.DataFrame:
    """The columns in UCSC's order, if a header names them."""
    found = [
        next((name for name in table.columns if re.fullmatch(role, name, re.IGNORECASE)), None)
        for role in _BAND_COLUMNS
    ]
    return table.select(filter(None, found)) if all(found[:4]) else table


def read_genes(path: Path) -> Features:
    """GTF, GFF3, or BED and any other table of chromosome, start, end and name."""
    with closing(text.blocks(path, Job())) as blocks:
        is_gff = _GFF_ROW.search(next(blocks, ""))
    genes = _gff_genes(path) if is_gff else _listed_genes(path)
    genes = genes.filter(pl.col("name") != "", pl.col("start") < pl.col("end"))
    if not genes.height:
        raise InputError(f"{path}: no gene has a name; BED needs one in its fourth column")
    columns = _merged(genes).select("chromosome", "start", "end", "name", "value")
    return Features.of(*(column.to_list() for column in columns))


def _listed_genes(path: Path) -> pl.DataFrame:
    types = {"chromosome": pl.String, "start": pl.Int64, "end": pl.Int64, "name": pl.String}
    parts = read_intervals(path)
    for reason, count in parts[0].source.skipped.items():
        raise InputError(f"{path}: it has genes {reason} ({count:,}): correct or remove them")
    return pl.concat(
        pl.DataFrame({name: getattr(rows, name) for name in types}, types) for rows in parts
    ).with_columns(value=CODING)


def _gff_genes(path: Path) -> pl.DataFrame:
    """Its gene rows; in a file without any, its transcripts and exons."""
    with closing(text.blocks(path, Job())) as blocks:
        rows = pl.concat(_gff_rows(block) for block in blocks)
    genes = rows.filter(pl.col("kind").str.ends_with("gene"))
    return genes if genes.height else rows


def _gff_rows(block: str) -> pl.DataFrame:
    lines = pl.Series([block]).str.extract_all(_GFF_GENE).item().str.split("\t")
    cell = pl.col("cells").list.get

    def attribute(*keys: str) -> pl.Expr:
        return pl.coalesce(cell(8).str.extract(rf'(?:^|;) *{key}[ =]"?([^";]+)') for key in keys)

    kind = attribute("gene_type", "gene_biotype", "biotype").fill_null("protein_coding")
    return pl.DataFrame({"cells": lines}).select(
        chromosome=cell(0),
        kind=cell(2),
        start=cell(3).cast(pl.Int64, strict=False) - 1,
        end=cell(4).cast(pl.Int64, strict=False),
        name=attribute("gene_name", "gene", "Name", "gene_id", "ID"),
        value=pl.when(kind == "protein_coding").then(CODING).otherwise(0.0),
    )


def _merged(genes: pl.DataFrame) -> pl.DataFrame:
    gene = ("chromosome", "name")
    space = pl.col("start") - pl.col("end").cum_max().shift().over(gene)
    return (
        genes.sort(*gene, "start")
        .with_columns(copy=(space > _LONGEST_INTRON).fill_null(True).cum_sum())
        .group_by(*gene, "copy", maintain_order=True)
        .agg(pl.min("start"), pl.max("end"), pl.max("value"))
    )
