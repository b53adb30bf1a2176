"""Orders of the samples, for the rows of the heat map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cnvviewer.core.cohort.attributes import Attributes
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import frequencies
from cnvviewer.core.genome.locus import format_locus
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.edits import Region
from cnvviewer.core.readers import to_numbers

_CLUSTERING_STRETCHES = 500


@dataclass(frozen=True, eq=False)
class Order:
    """The samples from the top, and the attribute of each sample that sorted them, if one did."""

    samples: Ints
    title: str
    values: Sequence[str | None] = ()

    def label(self, sample: int) -> str:
        return (self.values[sample] or "unknown") if self.values else ""


def as_given(cohort: Cohort) -> Order:
    return Order(np.arange(len(cohort.samples)), "in the order given")


def by_attribute(attributes: Attributes, column: str) -> Order:
    """As numbers if they all are, otherwise as text; unknown values last."""
    values, title = attributes.column(column), f"sorted by {column}"
    numbers = to_numbers(pl.Series(values, dtype=pl.String))
    if np.isfinite(numbers).sum() == sum(value is not None for value in values):
        return Order(np.argsort(numbers, kind="stable"), title, values)
    keys = [(value is None, natural_key(value or "")) for value in values]
    return Order(np.array(sorted(range(len(keys)), key=keys.__getitem__)), title, values)


def by_locus(cohort: Cohort, region: Region) -> Order:
    """From the highest mean in the region to the lowest; unmeasured samples last."""
    start, end = cohort.span(region)
    (means,) = cohort.means(np.array([start]), np.array([end]))
    return Order(np.argsort(-means, kind="stable"), f"sorted by {format_locus(region)}")


def by_clustering(cohort: Cohort) -> Order:
    """Ward's clustering of the autosomes, so that samples do not merely part by sex."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    pieces = frequencies(cohort, sex_chromosomes=False)
    if len(cohort.samples) < 3 or not len(pieces.start):
        return as_given(cohort)
    edges = np.linspace(pieces.start[0], pieces.end[-1], _CLUSTERING_STRETCHES + 1).astype(np.int64)
    # Clipped, or one deep deletion would outweigh whole arms.
    values = np.nan_to_num(cohort.means(edges[:-1], edges[1:]).T).clip(-1, 1)
    squares = (values**2).sum(axis=1)
    distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * values @ values.T, 0))
    tree = linkage(distances[np.triu_indices(len(values), 1)], "ward")
    return Order(leaves_list(tree).astype(np.int64), "clustered")
