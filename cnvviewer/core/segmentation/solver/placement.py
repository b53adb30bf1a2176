"""After merging, refine the position of each break given the segments on its two sides."""

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.cost import Cost, divergence

_NEGLIGIBLE = 14.0  # Log-likelihood below the best place at which the search stops.


def place_breaks(segments: Cells, fine: Cells, cost: Cost) -> Cells:
    """Move each break to the median of its posterior, which errs less than the mode."""
    limits = np.searchsorted(fine.edges, segments.edges)
    weight, mean = segments.weight.copy(), segments.mean.copy()
    _place(fine.weight, fine.mean, limits, weight, mean, segments.spans, cost)
    return Cells(fine.edges[limits], weight, mean, segments.spans)


@kernel
def _place(
    fine_weight: Floats,
    fine_mean: Floats,
    limits: Ints,
    weight: Floats,
    mean: Floats,
    spans: Ints,
    cost: Cost,
) -> None:
    likelihood = np.empty(limits[-1] - limits[0] + 1)
    for span in range(len(spans) - 1):
        for row in range(spans[span] + 1, spans[span + 1]):
            now, origin = limits[row], limits[row - 1]
            low = high = now
            likelihood[now - origin] = best = 0.0
            while low > origin + 1 and likelihood[low - origin] > best - _NEGLIGIBLE:
                low -= 1
                gain = _log_likelihood_ratio(fine_weight, fine_mean, low, weight, mean, row, cost)
                likelihood[low - origin] = likelihood[low + 1 - origin] + gain
                best = max(best, likelihood[low - origin])
            while high < limits[row + 1] - 1 and likelihood[high - origin] > best - _NEGLIGIBLE:
                gain = _log_likelihood_ratio(fine_weight, fine_mean, high, weight, mean, row, cost)
                high += 1
                likelihood[high - origin] = likelihood[high - 1 - origin] - gain
                best = max(best, likelihood[high - origin])
            place = low + _median_place(likelihood[low - origin : high + 1 - origin], best)
            donor, target = (row - 1, row) if place < now else (row, row - 1)
            for cell in range(min(place, now), max(place, now)):
                _shift(fine_weight, fine_mean, cell, weight, mean, donor, -1.0)
                _shift(fine_weight, fine_mean, cell, weight, mean, target, 1.0)
            limits[row] = place


@inlined
def _log_likelihood_ratio(
    fine_weight: Floats,
    fine_mean: Floats,
    cell: int,
    weight: Floats,
    mean: Floats,
    row: int,
    cost: Cost,
) -> float:
    """Log-likelihood of a cell at the level of segment `row`, less that at the level before."""
    gain = 0.0
    for c in range(weight.shape[1]):
        w, x, left, right = fine_weight[cell, c], fine_mean[cell, c], mean[row - 1, c], mean[row, c]
        if weight[row - 1, c] > 0 and weight[row, c] > 0:
            gain += w * (divergence(cost, x, left) - divergence(cost, x, right))
    return gain


@inlined
def _median_place(likelihood: Floats, best: float) -> int:
    total = 0.0
    for i in range(len(likelihood)):
        total += np.exp(likelihood[i] - best)
        likelihood[i] = total
    place = 0
    while likelihood[place] < total / 2:
        place += 1
    return place


@inlined
def _shift(
    fine_weight: Floats,
    fine_mean: Floats,
    cell: int,
    weight: Floats,
    mean: Floats,
    row: int,
    sign: float,
) -> None:
    for c in range(weight.shape[1]):
        moved = sign * fine_weight[cell, c]
        weight[row, c] += moved
        if weight[row, c] > 1e-9 * abs(moved):
            mean[row, c] += (fine_mean[cell, c] - mean[row, c]) * (moved / weight[row, c])
        else:
            weight[row, c] = 0.0
