"""Train the Percentile10 classifier on a matrix, and predict other samples with it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.matrix import Matrix
from cnvviewer.core.cohort.percentile10 import (
    SMALLEST_CLASS,
    Bootstrap,
    Curve,
    accuracy_curve,
    nested_accuracy,
)
from cnvviewer.core.cohort.voting import Voters, choose_voters
from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import listing

# Golub et al. make no call below this prediction strength.
LEAST_STRENGTH = 0.3


@dataclass(frozen=True, eq=False)
class Classifier:
    """`markers` names the voting features. `nested` is the nested cross-validation accuracy."""

    classes: tuple[str, str]
    sizes: tuple[int, int]
    sigma: float
    curve: Curve
    nested: float | None
    voters: Voters
    markers: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def beats_guessing(self) -> bool:
        """False if the nested estimate is no better than always naming the larger class."""
        return self.nested is None or self.nested > max(self.sizes) / sum(self.sizes)

    def curve_table(self) -> pl.DataFrame:
        return pl.DataFrame({"p": np.arange(len(self.curve.p10)) + 1, **vars(self.curve)})

    def marker_table(self) -> pl.DataFrame:
        return pl.DataFrame(
            {
                "marker": self.markers,
                "higher_in": [self.classes[int(weight > 0)] for weight in self.voters.weight],
                "signal_to_noise": np.abs(self.voters.weight).round(4),
                "midpoint": self.voters.midpoint.round(4),
            }
        )

    def predict(self, matrix: Matrix, known: Groups | None = None) -> pl.DataFrame:
        """A row a sample of `matrix`, which is on the training scale and has most markers."""
        rows = {name: row for row, name in enumerate(matrix.features)}
        absent = [name for name in self.markers if name not in rows]
        if 2 * len(absent) > len(self.markers):
            raise InputError(f"{matrix.source}: most markers are missing: {listing(absent)}")
        blank = np.full(len(matrix.samples), np.nan)
        values = [matrix.values[rows[name]] if name in rows else blank for name in self.markers]
        winner, strength = self.voters.vote(np.transpose(values))
        labels = np.array([*self.classes, None])
        table = {
            "sample": matrix.samples,
            "predicted": pl.Series(labels[winner].tolist(), dtype=pl.String),
            "strength": strength.round(4),
            "confident": (strength >= LEAST_STRENGTH) & self.beats_guessing,
            "markers_used": np.isfinite(values).sum(axis=0),
        }
        if known:
            truth = np.where(known.first, 0, np.where(known.second, 1, -1))
            table["known"] = pl.Series(labels[truth].tolist(), dtype=pl.String)
        return pl.DataFrame(table)

    def summary(self) -> list[str]:
        p, curve, largest = len(self.markers), self.curve, max(self.sizes) / sum(self.sizes)
        lines = [
            f"{self.sizes[0]} samples of class “{self.classes[0]}” against {self.sizes[1]} of "
            f"“{self.classes[1]}”, with noise of σ = {self.sigma:.3g}. "
            f"The 10th percentile is highest at p = {curve.best_p}.",
            f"Leave-one-out accuracy at p = {p}: {curve.accuracy[p - 1]:.1%} (10th percentile "
            f"{curve.p10[p - 1]:.1%})",
        ]
        if p == curve.best_p:
            lines[-1] += ", which is optimistic."
        if self.nested is not None:
            lines.append(
                f"Nested estimate for new samples: {self.nested:.1%}. "
                f"Always naming the larger class gives {largest:.1%}."
            )
        if not self.beats_guessing:
            lines.append("These markers do no better than guessing: no prediction is confident.")
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "classes": dict(zip(self.classes, self.sizes, strict=True)),
            "sigma": self.sigma,
            "best_p": self.curve.best_p,
            "accuracy": float(self.curve.accuracy[self.curve.best_p - 1]),
            "nested_accuracy": self.nested,
            "curve": self.curve_table().to_dicts(),
            "markers": self.marker_table().to_dicts(),
        }


def train(
    matrix: Matrix,
    groups: Groups,
    bootstrap: Bootstrap | None = None,
    p: int | None = None,
    nested: bool = True,
    job: Job | None = None,
) -> Classifier:
    """Train on the samples of the two groups, with `p` markers or else the best number."""
    bootstrap, job = bootstrap or Bootstrap(), job or Job()
    sizes = int(groups.first.sum()), int(groups.second.sum())
    for name, size in zip(groups.names, sizes, strict=True):
        if size < SMALLEST_CLASS:
            raise InputError(f"class {name} has {size} samples, and needs {SMALLEST_CLASS} or more")
    # In the order of their names, so that the table's own order changes no noise, fold or tie.
    rows, members = np.argsort(matrix.features), np.argsort(matrix.samples)
    members = members[(groups.first | groups.second)[members]]
    values, usable, notes = _imputed(matrix.values[np.ix_(rows, members)])
    if not usable.any():
        raise InputError(f"{matrix.source}: no feature is measured in half of the samples")
    most = min(bootstrap.max_p, values.shape[1])
    if p is not None and not 1 <= p <= most:
        raise SettingError(f"the number of markers must be from 1 to {most}, not {p}")
    second = groups.second[members]
    curve = accuracy_curve(values, second, bootstrap, job)
    voters = choose_voters(values, second, p or curve.best_p)
    markers = tuple(matrix.features[row] for row in rows[usable][voters.features])
    estimate = nested_accuracy(values, second, bootstrap, job) if nested else None
    if nested and estimate is None:
        notes.append(f"a nested estimate needs {SMALLEST_CLASS + 1} samples of each class")
    sigma = bootstrap.sigma_for(values)
    return Classifier(groups.names, sizes, sigma, curve, estimate, voters, markers, tuple(notes))


def _imputed(values: Floats) -> tuple[Floats, Flags, list[str]]:
    """Samples × usable features, with missing values imputed by the median over both classes."""
    missing = np.isnan(values)
    usable = missing.mean(axis=1) <= 0.5
    values, missing = values[usable], missing[usable]
    notes = []
    if not usable.all():
        notes.append(f"left out {(~usable).sum():,} features that most samples lack")
    if missing.any():
        notes.append(f"{missing.sum():,} missing values took their feature's median")
        values = np.where(missing, np.nanmedian(values, axis=1, keepdims=True), values)
    return np.ascontiguousarray(values.T), usable, notes
