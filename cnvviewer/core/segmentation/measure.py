"""Measured means, and the paper's F-test (Eq. 5), on the values as they were read."""

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import reduction


@reduction
def moments(value: Floats, weight: Floats, edges: Ints) -> Floats:
    """Rows of weight, mean and sum of squares about the mean, with a column a segment."""
    out = np.empty((3, len(edges) - 1))
    for row in range(len(edges) - 1):
        x, w = value[edges[row] : edges[row + 1]], weight[edges[row] : edges[row + 1]]
        origin, total_w, total, squares = x[0], 0.0, 0.0, 0.0
        for i in range(len(x)):
            total_w += w[i]
            total += w[i] * (x[i] - origin)
        mean = origin + total / total_w
        for i in range(len(x)):
            squares += w[i] * (x[i] - mean) ** 2
        out[0, row], out[1, row], out[2, row] = total_w, mean, squares
    return out


def f_test(weight: Floats, mean: Floats, squares: Floats, probes: Ints) -> tuple[Floats, Floats]:
    """t² and its degrees of freedom, for the break before each segment but the first."""
    freedom = (probes[1:] + probes[:-1] - 2).astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        variance = (squares[1:] + squares[:-1]) / np.where(freedom > 0, freedom, np.nan)
        t2 = np.diff(mean) ** 2 / (1 / weight[1:] + 1 / weight[:-1]) / variance
        return t2, freedom
