"""Eq. 4's recursion by PELT, for several channels or a cost that is not Gaussian."""

from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel
from cnvviewer.core.segmentation.solver.cost import Cost, divergence, entry_cost

_NO_WEIGHT = 1e-9  # Keeps a channel with no value in a segment from dividing 0 by 0.


class Noise(NamedTuple):
    """mu has an entry a channel, and precision is 1/σ²."""

    cost: Cost
    mu: Floats
    precision: float


@kernel
def partition(
    weight: Floats,
    mean: Floats,
    edges: Ints,
    spans: Ints,
    expected_breaks: Floats,
    continues: Flags,
    noise: Noise,
    costs: tuple[float, float],
    stop_flag: Flags,
) -> Ints:
    """The first cell of each segment; costs is (δ, β), and the rest is as in exact.solve."""
    firsts, found, so_far = np.empty(len(weight), np.int64), 0, 0
    for span in range(len(spans) - 1):
        a, b, prior = spans[span], spans[span + 1], (*costs, expected_breaks[span])
        so_far = so_far if continues[span] else 0
        for cell in _partition(weight[a:b], mean[a:b], edges[a:], noise, prior, so_far, stop_flag):
            firsts[found] = a + cell
            found, so_far = found + 1, so_far + 1
    return firsts[:found]


@kernel
def _partition(
    weight: Floats,
    mean: Floats,
    edges: Ints,
    noise: Noise,
    prior: tuple[float, float, float],
    segments_before: int,
    stop_flag: Flags,
) -> Ints:
    """One span.

    Against being regular, a deviated segment of n sites costs β + δn less its gain in every
    channel. Splitting a segment never lowers its gain, so a start that costs more than the best
    prefix plus β can never win again (Killick et al. 2012).
    """
    cells, channels = weight.shape
    back, counts = np.zeros(cells + 1, np.int64), np.full(cells + 1, segments_before)
    starts, base, cost = np.empty(cells, np.int64), np.empty(cells), np.empty(cells)
    weights, totals = np.empty((channels, cells)), np.empty((channels, cells))
    live, best, regular, regular_start = 0, 0.0, np.inf, 0
    for t in range(cells):
        if stop_flag[0]:
            break
        limit = best + entry_cost(prior, counts[t])
        if regular > limit:
            regular, regular_start = limit, t
        live = _prune_starts(starts, base, cost, weights, totals, live, limit)
        starts[live], base[live] = t, limit - prior[0] * edges[t]
        for c in range(channels):
            weights[c, live], totals[c, live] = _NO_WEIGHT, _NO_WEIGHT * noise.mu[c]
        live += 1
        for i in range(live):
            cost[i] = base[i] + prior[0] * edges[t + 1]
        for c in range(channels):
            _add_cell(weights[c], totals[c], cost[:live], weight[t, c], mean[t, c], noise, c)
        cheapest = np.argmin(cost[:live])
        best = min(regular, cost[cheapest])
        back[t + 1] = regular_start if regular <= cost[cheapest] else starts[cheapest]
        counts[t + 1] = counts[back[t + 1]] + 1
    first = np.empty(counts[cells] - segments_before, np.int64)
    for row in range(len(first) - 1, -1, -1):
        first[row] = cells = back[cells]
    return first


@inlined
def _add_cell(
    weights: Floats, totals: Floats, cost: Floats, weight: float, mean: float, noise: Noise, c: int
) -> None:
    """Extend each segment in channel c, and take its gain there off its cost."""
    mu, total = noise.mu[c], weight * mean
    for i in range(len(cost)):
        weights[i] += weight
        totals[i] += total
    for i in range(len(cost)):
        cost[i] -= noise.precision * weights[i] * divergence(noise.cost, totals[i] / weights[i], mu)


@inlined
def _prune_starts(
    starts: Ints,
    base: Floats,
    cost: Floats,
    weights: Floats,
    totals: Floats,
    live: int,
    limit: float,
) -> int:
    for i in range(live - 1, -1, -1):
        if cost[i] > limit:
            live -= 1
            starts[i], base[i] = starts[live], base[live]
            for c in range(len(weights)):
                weights[c, i], totals[c, i] = weights[c, live], totals[c, live]
    return live
