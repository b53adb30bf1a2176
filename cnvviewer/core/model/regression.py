"""Regress log ratios on tracks of bias, in such a way that real changes do not sway the fit."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints

_MOST_PROBES = 32_768
_ROUNDS = 3
_CAUCHY_WIDTH = 2.385  # In standard deviations: 95% efficient on normal noise.


def stretches(probes: int, length: int) -> Ints:
    """Rows of consecutive indices, spread evenly. `length` is a power of two, at most."""
    length = min(length, 1 << max(probes.bit_length() - 1, 0))
    count = min(probes // length, max(_MOST_PROBES // length, 128))
    return np.linspace(0, probes - length, count).astype(np.int64)[:, None] + np.arange(length)


def haar_details(values: Floats) -> list[Floats]:
    """The differences of adjacent blocks of 1, 2, 4, … values within each stretch.

    The last two axes are those of `stretches`. A break disturbs one difference at each scale, and
    a segment's level none.
    """
    details = []
    while values.shape[-1] > 1:
        left, right = values[..., ::2], values[..., 1::2]
        details.append((left - right).reshape(*values.shape[:-2], -1))
        values = left + right
    return details


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """For small matrices: on a busy computer, BLAS's threads take 50 times as long."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@on_one_thread()
def robust_slopes(
    response: list[Floats], predictors: list[Floats], prior_variance: float
) -> Floats:
    """Ridge regression of `haar_details`, by reweighted least squares with Cauchy weights.

    Each scale is weighed by its own noise, since waves make the coarse ones noisier.
    """
    count = len(predictors[0]) if predictors else 0
    slopes: Floats = np.zeros(count)
    for _ in range(_ROUNDS if count else 0):
        gram, moment = np.eye(count) / prior_variance, np.zeros(count)
        for y, x in zip(response, predictors, strict=True):
            squares = (y - slopes @ x) ** 2
            variance = max(np.median(squares) / 0.455, 0.01 * squares.mean(), 1e-12)
            weighted = x / (variance + squares / _CAUCHY_WIDTH**2)
            gram += weighted @ x.T
            moment += weighted @ y
        gram += np.eye(count) * np.trace(gram) * 1e-12  # Predictors may be copies of each other.
        slopes = np.linalg.solve(gram, moment).astype(np.float64)
    # The last digits of the solution may depend on the processor.
    return slopes.round(6)
