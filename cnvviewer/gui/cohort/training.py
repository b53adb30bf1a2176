"""What the classifier page asks for, and the work that answers it. No widgets."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from cnvviewer.core.batch.quality import quality_remarks
from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.classifier import Classifier, train
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.features import Loci, bin_loci, gene_loci, region_loci
from cnvviewer.core.cohort.loading import load_cohort
from cnvviewer.core.cohort.matrix import Matrix, Scale, read_matrix
from cnvviewer.core.cohort.peaks import PermutationTest
from cnvviewer.core.cohort.percentile10 import Bootstrap
from cnvviewer.core.cohort.recurrence import recurrent_regions
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job

KINDS = ("5 Mb bins", "Recurrent regions", "Genes")


@dataclass(frozen=True, eq=False)
class Trained:
    """`predictions` are of samples outside the training; `loci` are there for a cohort only."""

    classifier: Classifier
    predictions: pl.DataFrame
    scale: Scale
    loci: Loci | None

    def predict(
        self, paths: list[Path], recipe: Recipe, job: Job
    ) -> tuple[pl.DataFrame, list[str]]:
        """From files of the kind trained on: tables of features, or else arrays and SEG."""
        if self.loci is None:
            matrices, errors = [self.scale.apply(read_matrix(path, job)) for path in paths], []
        else:
            loaded = load_cohort(paths, recipe, job=job)
            matrices, errors = [self.loci.matrix(loaded.cohort)], quality_remarks(loaded.quality)
        return pl.concat(map(self.classifier.predict, matrices)), errors


def cohort_loci(cohort: Cohort, kind: str, test: PermutationTest, job: Job) -> Loci:
    if kind != "Recurrent regions":
        return gene_loci(cohort) if kind == "Genes" else bin_loci(cohort)
    regions = recurrent_regions(cohort, test, job)
    if not len(regions):
        raise InputError("this cohort has no recurrent region: train on bins or genes")
    return region_loci(regions)


def train_on(
    matrix: Matrix, loci: Loci | None, scale: Scale, groups: Groups, bootstrap: Bootstrap, job: Job
) -> Trained:
    matrix = scale.apply(matrix)
    classifier = train(matrix, groups, bootstrap, job=job)
    others = classifier.predict(matrix).filter(~(groups.first | groups.second))
    return Trained(classifier, others, scale, loci)
