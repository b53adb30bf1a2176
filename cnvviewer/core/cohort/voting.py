"""Weighted voting (Golub et al. 1999) and its leave-one-out accuracy.

Values are samples × features. A feature's weight is its signal-to-noise ratio,
(mean₁ − mean₀) / (sd₁ + sd₀), and its vote is weight × (value − midpoint of the two means).
"""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel

# Keeps the weight finite where a feature is constant within both classes.
LEAST_SPREAD = 1e-6
# Below this, a sum of votes is rounding error and the sample is undecided.
LEAST_VOTE = 1e-8


@dataclass(frozen=True, eq=False)
class Voters:
    """The chosen features, strongest first. A positive vote is for the second class."""

    features: Ints
    weight: Floats
    midpoint: Floats

    def vote(self, values: Floats) -> tuple[Ints, Floats]:
        """The class (0, 1, or −1 if undecided) and prediction strength of each row.

        `values` has one column a voter. A missing value abstains.
        """
        votes = np.nan_to_num(self.weight * (values - self.midpoint))
        total = votes.sum(axis=1)
        winner = np.where(np.abs(total) < LEAST_VOTE, -1, total > 0)
        return winner, np.abs(total) / np.maximum(np.abs(votes).sum(axis=1), LEAST_VOTE)


def choose_voters(values: Floats, second: Flags, count: int) -> Voters:
    """The `count` features with the largest signal-to-noise ratio, of either sign."""
    classes = values[~second], values[second]
    means = [rows.mean(axis=0) for rows in classes]
    spread = sum(rows.std(axis=0, ddof=1) for rows in classes)
    weight = (means[1] - means[0]) / np.maximum(spread, LEAST_SPREAD)
    features = np.argsort(-np.abs(weight), kind="stable")[:count]
    return Voters(features, weight[features], (means[0] + means[1])[features] / 2)


@kernel
def leave_one_out(values: Floats, second: Flags, rows: Ints, most: int) -> Floats:
    """Accuracy over `rows` with 1 … `most` voters, which are chosen again without each row.

    Leaving x out of a class of n with mean m and sum of squares Q gives the mean m − d/(n − 1)
    and the sum Q − d²·n/(n − 1), where d = x − m. So a fold is one pass over the features.
    The smallest |weight| among the previous fold's voters is a lower bound for this fold's top
    `most`, so only the features that reach it need sorting.
    """
    size, mean, squares = _class_moments(values, second, rows)
    deviation = np.sqrt(squares / (size.reshape(2, 1) - 1))
    features = values.shape[1]
    weight, candidates = np.empty(features), np.empty(features, np.int64)
    voters = np.argsort(
        -np.abs(mean[1] - mean[0]) / np.maximum(deviation[0] + deviation[1], LEAST_SPREAD)
    )[:most]
    correct = np.zeros(most)
    for row in rows:
        own = int(second[row])
        x, n = values[row], size[own]
        own_mean, own_squares = mean[own], squares[own]
        other_mean, other_deviation = mean[1 - own], deviation[1 - own]
        mean_factor, squares_factor, scale = 1 / (n - 1), n / (n - 1), 1 / (n - 2)
        for j in range(features):
            d = x[j] - own_mean[j]
            spread = (
                np.sqrt(max(own_squares[j] - d * d * squares_factor, 0.0) * scale)
                + other_deviation[j]
            )
            weight[j] = (own_mean[j] - d * mean_factor - other_mean[j]) / max(spread, LEAST_SPREAD)
        bound = np.abs(weight[voters]).min()
        count = 0
        for j in range(features):
            if abs(weight[j]) >= bound:
                candidates[count] = j
                count += 1
        voters = candidates[
            np.argsort(-np.abs(weight[candidates[:count]]), kind="mergesort")[:most]
        ]
        total = 0.0
        for p, j in enumerate(voters):
            midpoint = (own_mean[j] - (x[j] - own_mean[j]) * mean_factor + other_mean[j]) / 2
            total += weight[j] * (x[j] - midpoint)
            correct[p] += total >= LEAST_VOTE
    return correct / len(rows)


@kernel
def _class_moments(values: Floats, second: Flags, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """Size, mean and sum of squared deviations of each class."""
    features = values.shape[1]
    size, mean, squares = np.zeros(2), np.zeros((2, features)), np.zeros((2, features))
    for row in rows:
        own = int(second[row])
        size[own] += 1
        x, running_mean, running_squares = values[row], mean[own], squares[own]
        share = 1 / size[own]
        for j in range(features):
            d = x[j] - running_mean[j]
            running_mean[j] += d * share
            running_squares[j] += d * (x[j] - running_mean[j])
    return size, mean, squares
