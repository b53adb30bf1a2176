"""Tables of features × samples: those of a cohort, and any other."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import distinct, listing
from cnvviewer.core.readers import read_table, to_numbers
from cnvviewer.core.readers.numbers import has_decimal_comma, is_number
from cnvviewer.core.readers.sample_names import is_unknown

# Columns that describe a feature although they hold numbers, as in GISTIC and cBioPortal.
_DESCRIPTIONS = {
    *("chrom", "chromosome", "chr", "start", "end", "pos", "position", "length"),
    *("entrez_gene_id", "entrez", "gene id", "gene_id", "locus id"),
}
# No log2 ratio or log2 intensity comes near this.
_LARGEST_LOG = 40


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` has a row a feature and a column a sample, and NaN where one is missing."""

    features: tuple[str, ...]
    samples: tuple[str, ...]
    values: Floats
    source: str = "the matrix"
    notes: tuple[str, ...] = ()

    def table(self, title: str = "feature") -> pl.DataFrame:
        while title in self.samples:
            title += "_"
        columns = zip(self.samples, np.round(self.values.T, 4) + 0.0, strict=True)
        numbers = [pl.Series(name, values, nan_to_null=True) for name, values in columns]
        return pl.DataFrame([pl.Series(title, self.features, pl.String), *numbers])


@dataclass(frozen=True)
class Scale:
    """Clip the values to `clip`, then take logs if `log2`. `keep` accepts large values as is."""

    log2: bool = False
    clip: tuple[float, float] | None = None
    keep: bool = False

    def __post_init__(self) -> None:
        if self.clip and not self.clip[0] < self.clip[1]:
            raise SettingError("clip needs a low value and then a higher one")

    def apply(self, matrix: Matrix) -> Matrix:
        values = matrix.values.clip(*self.clip) if self.clip else matrix.values
        if self.log2:
            if (values <= 0).any():
                raise InputError(
                    f"{matrix.source}: values down to {np.nanmin(values):g} have no logarithm; "
                    "clip them first, as in --clip 100 16000"
                )
            return replace(matrix, values=np.log2(values))
        if not self.keep and looks_raw(matrix):
            raise InputError(
                f"{matrix.source}: values reach {np.nanmax(np.abs(matrix.values)):,.0f}, so they "
                "look like raw intensities, not logs, and the added noise would mean nothing. "
                "Add --log2, with --clip LOW HIGH if some are 0 or less (Golub et al. used 100 "
                "16000); or give --keep-scale with a --sigma in the values' own unit"
            )
        return replace(matrix, values=values)


def looks_raw(matrix: Matrix) -> bool:
    return bool((np.abs(matrix.values) > _LARGEST_LOG).mean() > 0.001)


def fitting_scale(matrix: Matrix) -> Scale:
    """Log2 for raw intensities, floored at the noise level: the median size of negative values."""
    if not looks_raw(matrix):
        return Scale()
    negative, high = matrix.values[matrix.values < 0], float(np.nanmax(matrix.values))
    floor = -np.median(negative) if len(negative) else np.nanmin(matrix.values) or 1
    return Scale(log2=True, clip=(float(f"{floor:.1g}"), max(high, 2 * floor)))


def read_matrix(path: str | Path, job: Job | None = None) -> Matrix:
    """A column of text, or else a first column of whole numbers, names the features."""
    table = _headed_table(path, job)
    cells = [cell for row in table.head(20).rows() for cell in row[1:] if cell and is_number(cell)]
    # 1,234 is ambiguous. If every number has a comma, it is taken as a decimal comma.
    comma = has_decimal_comma(cells, default=all("," in cell for cell in cells))
    numbers = {column.name: to_numbers(column, comma) for column in table}
    words = {column.name: _non_numbers(column, numbers[column.name]) for column in table}
    texts = [name for name in numbers if np.isfinite(numbers[name]).sum() <= len(words[name])]
    first = table.columns[0]
    key: str | None = first
    if first not in texts and (np.modf(numbers[first])[0] > 0).any():
        key = next((name for name in texts if words[name]), None)
    if key is None:
        raise InputError(f"{path}: no column names the features")
    features = distinct([name or f"row {row + 1}" for row, name in enumerate(table[key])])
    others = [name for name in numbers if name != key]
    unused = [name for name in others if name in texts or name.casefold() in _DESCRIPTIONS]
    if not (samples := [name for name in others if name not in unused]):
        raise InputError(f"{path}: expected a column of feature names, then a column a sample")
    for sample in (sample for sample in samples if words[sample]):
        word = words[sample][0]
        feature = features[table[sample].to_list().index(word)]
        raise InputError(f"{path}: {word!r} is not a number (feature {feature}, sample {sample})")
    values = np.column_stack([numbers[sample] for sample in samples])
    values[np.isinf(values)] = np.nan
    notes = (f"columns that are not samples: {listing(unused)}",) if unused else ()
    # Our own tables put a quote before a name that a spreadsheet would take for a formula.
    names = tuple(sample.removeprefix("'") for sample in samples)
    return Matrix(tuple(features), names, values, str(path), notes)


def _headed_table(path: str | Path, job: Job | None) -> pl.DataFrame:
    table = read_table(path, job)
    if table.columns[:2] == ["column 1", "column 2"] and len(table):
        # Samples named by numbers make the header look like one more row.
        titles = distinct([title or "" for title in table.row(0)])
        table = table[1:].rename(dict(zip(table.columns, titles, strict=True)))
    if not len(table):
        raise InputError(f"{path}: the table has no rows")
    return table


def _non_numbers(column: pl.Series, numbers: Floats) -> list[str]:
    """The cells that are neither numbers nor a way to say that one is missing."""
    return [cell for cell in column.filter(np.isnan(numbers)).drop_nulls() if not is_unknown(cell)]
