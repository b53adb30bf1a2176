"""Choose the number of voters by the 10th percentile of accuracy over noisy copies of the data."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from cnvviewer.core.cohort.voting import choose_voters, leave_one_out
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.segmentation.kernel import thread_count

OUTER_FOLDS = 10
# One sample is left out, and a standard deviation needs two more.
SMALLEST_CLASS = 3


@dataclass(frozen=True)
class Bootstrap:
    """`replicates` copies with Gaussian noise of `sigma` (None: measured), for p up to `max_p`."""

    sigma: float | None = 0.3
    replicates: int = 100
    max_p: int = 200
    seed: int = 0

    def __post_init__(self) -> None:
        if self.sigma is not None and not 0 <= self.sigma < math.inf:
            raise SettingError(f"sigma must be 0 or more, not {self.sigma}")
        for name, low, high in (("replicates", 1, 10_000), ("max_p", 1, 10_000)):
            if not low <= getattr(self, name) <= high:
                raise SettingError(f"{name} must be from {low} to {high:,}")
        if self.seed < 0:
            raise SettingError("seed must be 0 or more")

    def sigma_for(self, values: Floats) -> float:
        """Most features carry no signal, so their typical spread measures the noise."""
        if self.sigma is not None:
            return self.sigma
        varying = values[:, np.ptp(values, axis=0) > 0]
        return float(np.median(varying.std(axis=0, ddof=1))) if varying.size else 0.0


@dataclass(frozen=True, eq=False)
class Curve:
    """Leave-one-out accuracy and its percentiles under noise. Entry i is for i + 1 voters."""

    accuracy: Floats
    p10: Floats
    p50: Floats
    p90: Floats

    @property
    def best_p(self) -> int:
        """The fewest voters that reach the highest 10th percentile."""
        return int(np.argmax(self.p10)) + 1


def accuracy_curve(values: Floats, second: Flags, bootstrap: Bootstrap, job: Job) -> Curve:
    (curve,) = _curves(values, second, [np.arange(len(second))], bootstrap, job, "Adding noise")
    return curve


def nested_accuracy(values: Floats, second: Flags, bootstrap: Bootstrap, job: Job) -> float | None:
    """Accuracy on held-out samples that had no part in choosing p or the voters.

    None if a class is too small to spare a sample.
    """
    if min(second.sum(), (~second).sum()) <= SMALLEST_CLASS:
        return None
    # Stratified folds: each has the same shares of the two classes.
    shuffled = np.random.default_rng(bootstrap.seed).permutation(len(second))
    dealt = shuffled[np.argsort(second[shuffled], kind="stable")]
    held_out = [dealt[fold::OUTER_FOLDS] for fold in range(min(OUTER_FOLDS, len(dealt)))]
    trained = [np.setdiff1d(dealt, rows) for rows in held_out]
    curves = _curves(values, second, trained, bootstrap, job, "Nested cross-validation")
    right = 0
    for train, test, curve in zip(trained, held_out, curves, strict=True):
        voters = choose_voters(values[train], second[train], curve.best_p)
        winner, _ = voters.vote(values[np.ix_(test, voters.features)])
        right += int((winner == second[test]).sum())
    return right / len(second)


def _curves(
    values: Floats, second: Flags, subsets: list[Ints], bootstrap: Bootstrap, job: Job, stage: str
) -> list[Curve]:
    """A curve for each subset of the samples. The subsets share each noisy copy."""
    values = np.ascontiguousarray(values)
    most = min(bootstrap.max_p, values.shape[1])
    sigma = bootstrap.sigma_for(values)

    def accuracies(copy: int) -> list[Floats]:
        job.check()
        noisy = values
        if copy:
            noisy = np.random.default_rng([bootstrap.seed, copy]).normal(0, sigma, values.shape)
            noisy += values
        return [leave_one_out(noisy, second, rows, most) for rows in subsets]

    copies = []
    with ThreadPoolExecutor(thread_count()) as pool:
        for copy in pool.map(accuracies, range(bootstrap.replicates + 1)):
            copies.append(copy)
            job.report(len(copies) / (bootstrap.replicates + 1), stage)
    return [
        Curve(subset[0], *np.percentile(subset[1:], [10, 50, 90], axis=0))
        for subset in np.swapaxes(copies, 0, 1)
    ]
