"""A cohort as a matrix of mean log2 ratios: by region, by gene or by bin."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.matrix import Matrix
from cnvviewer.core.cohort.regions import regions_of
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import distinct

BIN_SIZE = 5_000_000


@dataclass(frozen=True, eq=False)
class Loci:
    """Named regions: the rows of a matrix. The same loci serve to measure another cohort."""

    regions: dict[str, Region]

    def matrix(self, cohort: Cohort) -> Matrix:
        """Loci that no sample measures are left out."""
        spans = np.array([cohort.span(region) for region in self.regions.values()], np.int64)
        values = cohort.means(*spans.reshape(-1, 2).T)
        measured = np.flatnonzero(~np.isnan(values).all(axis=1))
        names = list(self.regions)
        return Matrix(
            tuple(names[row] for row in measured), cohort.samples, values[measured], "the cohort"
        )


def region_loci(table: pl.DataFrame) -> Loci:
    return Loci({locus_name(region): region for region in regions_of(table)})


def bin_loci(cohort: Cohort) -> Loci:
    regions = [
        Region(name, start, start + BIN_SIZE)
        for name, length in zip(cohort.chromosomes, np.diff(cohort.origins), strict=True)
        for start in range(0, length, BIN_SIZE)
    ]
    return Loci({locus_name(region): region for region in regions})


def gene_loci(cohort: Cohort) -> Loci:
    """The protein-coding genes."""
    if cohort.genome is None or not len(cohort.genome.genes):
        raise InputError("genes need a genome build that has them, such as GRCh37 or GRCh38")
    names, regions = [], []
    for chromosome in cohort.chromosomes:
        genes = cohort.genome.coding_genes.on(chromosome)
        names += genes.name.tolist()
        spans = zip(genes.start.tolist(), genes.end.tolist(), strict=True)
        regions += [Region(chromosome, start, end) for start, end in spans]
    return Loci(dict(zip(distinct(names), regions, strict=True)))


def locus_name(region: Region) -> str:
    return f"{region.chromosome}:{region.start + 1}-{region.end}"
