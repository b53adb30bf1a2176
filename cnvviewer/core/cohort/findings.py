"""The findings of a cohort analysis, and their files. Positions are 1-based and inclusive."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.comparison import compare_groups
from cnvviewer.core.cohort.features import bin_loci, gene_loci, region_loci
from cnvviewer.core.cohort.frequency import CHANGES, frequencies
from cnvviewer.core.cohort.loading import LoadedCohort
from cnvviewer.core.cohort.peaks import PermutationTest
from cnvviewer.core.cohort.recurrence import recurrent_regions
from cnvviewer.core.files.atomic import check_target, make_folder, together
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.chromosomes import bare_name, is_numbered_or_lettered
from cnvviewer.core.model.job import Job
from cnvviewer.core.writers.tables import write_table


@dataclass(frozen=True, eq=False)
class Findings:
    loaded: LoadedCohort
    regions: pl.DataFrame
    comparison: pl.DataFrame | None = None

    @property
    def cohort(self) -> Cohort:
        return self.loaded.cohort

    def write(self, folder: str | Path, job: Job | None = None) -> list[Path]:
        """Write every table into `folder`, which is made if need be."""
        folder, job, inputs = Path(folder), job or Job(), self.loaded.inputs
        make_folder(folder)
        tables = {folder / name: make for name, (has, make) in _TABLES.items() if has(self)}
        for path in tables:
            check_target(path, inputs)
        with together():
            for done, (path, make) in enumerate(tables.items()):
                job.report(done / len(tables), f"Writing {path.name}")
                write_table(make(self), path, inputs)
        return list(tables)

    def leftovers(self, folder: str | Path) -> list[str]:
        """A note on the tables in `folder` that another analysis wrote and this one lacks."""
        lacking = [name for name, (has, _) in _TABLES.items() if not has(self)]
        names = ", ".join(name for name in lacking if (Path(folder) / name).exists())
        return [f"{folder} also has {names}, from an earlier analysis"] if names else []


def _always(found: Findings) -> bool:
    return True


# By file name: whether an analysis has the table, and how to make it.
_TABLES: dict[str, tuple[Callable[[Findings], object], Callable[[Findings], Any]]] = {
    "regions.tsv": (_always, lambda found: found.regions),
    "comparison.tsv": (lambda found: found.comparison is not None, lambda found: found.comparison),
    "frequencies.tsv": (_always, lambda found: frequency_table(found.cohort)),
    "region_matrix.tsv": (
        _always,
        lambda found: region_loci(found.regions).matrix(found.cohort).table("region"),
    ),
    "bin_matrix.tsv": (
        _always,
        lambda found: bin_loci(found.cohort).matrix(found.cohort).table("bin"),
    ),
    "gene_matrix.tsv": (
        lambda found: found.cohort.genome and found.cohort.genome.genes,
        lambda found: gene_loci(found.cohort).matrix(found.cohort).table("Hugo_Symbol"),
    ),
    "cohort.seg": (_always, lambda found: seg_table(found.cohort)),
    "quality.tsv": (lambda found: len(found.loaded.quality), lambda found: found.loaded.quality),
}
FILE_NAMES = tuple(_TABLES)


def examine(
    loaded: LoadedCohort,
    test: PermutationTest | None = None,
    groups: Groups | None = None,
    job: Job | None = None,
) -> Findings:
    """The recurrent regions and, with `groups`, the regions where those differ."""
    comparison = compare_groups(loaded.cohort, groups, test, job) if groups else None
    return Findings(loaded, recurrent_regions(loaded.cohort, test, job), comparison)


def frequency_table(cohort: Cohort) -> pl.DataFrame:
    """The share of all samples that have a gain, and a loss, along the measured genome."""
    pieces = frequencies(cohort)
    shares = {
        change: (pieces.events[direction].counts() / len(cohort.samples)).round(4)
        for direction, change in CHANGES.items()
    }
    return _places(cohort, pieces.start, pieces.end).with_columns(**shares)


def seg_table(cohort: Cohort) -> pl.DataFrame:
    """As GISTIC and cBioPortal want it: centred, without `chr`, contigs or the mitochondrion."""
    names = {name: bare_name(name) for name in cohort.chromosomes if is_numbered_or_lettered(name)}
    places = _places(cohort, cohort.start, cohort.end)
    table = pl.DataFrame(
        {
            "ID": pl.Series(cohort.samples).gather(cohort.sample),
            "chrom": places["chromosome"].replace_strict(names, default="MT"),
            "loc.start": places["start"],
            "loc.end": places["end"],
            "num.mark": np.maximum(cohort.probes, 1),
            "seg.mean": cohort.value.round(4) + 0.0,
        }
    )
    return table.filter(pl.col("chrom") != "MT")


def _places(cohort: Cohort, start: Ints, end: Ints) -> pl.DataFrame:
    chromosome = cohort.chromosome_at(start)
    origin = cohort.origins[chromosome]
    names = pl.Series(cohort.chromosomes).gather(chromosome)
    return pl.DataFrame({"chromosome": names, "start": start - origin + 1, "end": end - origin})
