"""The exact MAP segmentation: Eq. 4's recursion over the places that the screen keeps.

In z = (x − μ)/σ, a segment of weight w costs β plus Σz²/2 if regular, or β plus δw plus half its
sum of squares about its own mean if deviated.
"""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import fused, kernel
from cnvviewer.core.segmentation.solver.monotone import is_monotone, solve_monotone
from cnvviewer.core.segmentation.solver.pruning import INITIAL_CAPACITY, prune
from cnvviewer.core.segmentation.solver.screen import screen

_SAFETY = 1 - 1e-5  # The screen's bounds are stored in single precision.
_FEW, _WORTH_A_ROUND = 40, 0.7

Setting = tuple[float, float, float, float]  # μ, σ, the regular band's half-width, the least gain


@kernel
def solve(
    weight: Floats,
    mean: Floats,
    bounds: NDArray,
    spans: Ints,
    expected_breaks: Floats,
    continues: Flags,
    model: tuple[float, float, float, float],
    stop_flag: Flags,
) -> tuple[Ints, Floats, Floats]:
    """First cell, weight and mean of each segment of the spans; model is (μ, σ, δ, β).

    Where expected_breaks (p_b·N) of a span is positive, the printed prior holds, and a span
    that `continues` a chromosome takes over its count of segments.
    """
    mu, sigma, delta, beta = model
    longest = 0
    for span in range(len(spans) - 1):
        longest = max(longest, spans[span + 1] - spans[span])
    kept, back = np.empty(longest + 1, np.int64), np.empty(longest + 1, np.int64)
    counts = np.empty(longest + 1, np.int64)
    w, x = np.empty(longest + 1), np.empty(longest + 1)
    capacity = spans[-1] - spans[0]
    firsts, weights, means = np.empty(capacity, np.int64), np.empty(capacity), np.empty(capacity)
    pieces = np.empty(INITIAL_CAPACITY)
    room = np.empty((2, longest), np.float32), np.empty(longest + 1, np.int64)
    found = segment_count = 0
    for span in range(len(spans) - 1):
        a, b, expected = spans[span], spans[span + 1], expected_breaks[span]
        floor = -np.inf if expected > 0 else beta * _SAFETY * sigma**2
        setting = mu, sigma, np.sqrt(2 * max(delta, 0.0)) * sigma, floor
        n = _pool_kept(weight[a:b], mean[a:b], bounds[0, a:b], bounds[1, a:b], setting, kept, w, x)
        n = _thin(n, (0.0, 1.0, setting[2] / sigma, floor / sigma**2), kept, w, x, room)
        counts[0] = segment_count if continues[span] else 0
        prior = (delta, beta, expected)
        while not prune(w[:n], x[:n], prior, pieces, back, counts, stop_flag):
            if is_monotone(x[:n]):
                solve_monotone(w[:n], x[:n], prior, back, counts)
                break
            pieces = np.empty(8 * len(pieces))
        if stop_flag[0]:
            break
        segment_count = counts[n]
        found += segment_count - counts[0]
        row = found
        while n > 0:
            row -= 1
            firsts[row] = a + kept[back[n]]
            weights[row], level = _weighted_mean(w[back[n] : n], x[back[n] : n])
            means[row] = mu + sigma * level
            n = back[n]
    return firsts[:found], weights[:found], means[:found]


@kernel
def _thin(n: int, setting: Setting, kept: Ints, w: Floats, x: Floats, room: tuple) -> int:
    """Screen the n pooled cells again while that pays: each round reaches further."""
    (bounds, chosen), before = room, 2 * n
    while n > _FEW and n < _WORTH_A_ROUND * before and setting[3] > 0:
        screen(w[:n], x[:n], bounds[0], bounds[1])
        before, n = n, _pool_kept(w[:n], x[:n], bounds[0], bounds[1], setting, chosen, w, x)
        for i in range(n + 1):
            kept[i] = kept[np.uint64(chosen[i])]
    return n


@fused
def _pool_kept(
    weight: Floats,
    mean: Floats,
    square: NDArray,
    linear: NDArray,
    setting: Setting,
    kept: Ints,
    w: Floats,
    x: Floats,
) -> np.int64:
    """List the candidate breaks that pass the screen, and pool the cells between.

    It has no branch, and w and x may be the arrays that it reads.
    """
    mu, sigma, band, floor = setting
    runs, total_w, total, one = np.uint64(0), 0.0, 0.0, np.uint64(1)
    for cell in range(len(weight)):
        # A NaN, from ∞ · 0, compares as False, so that place stays a candidate.
        no_break = square[cell] + band * linear[cell] < floor
        kept[runs] = cell
        runs += np.uint64(not no_break)
        total = total * no_break + weight[cell] * (mean[cell] - mu)
        total_w = total_w * no_break + weight[cell]
        w[runs - one], x[runs - one] = total_w, total
    kept[runs] = len(weight)
    for i in range(runs):
        x[i] /= w[i] * sigma
    return np.int64(runs)


@kernel
def _weighted_mean(w: Floats, x: Floats) -> tuple[float, float]:
    total_w = total = 0.0
    for i in range(len(w)):
        total_w += w[i]
        total += w[i] * x[i]
    return total_w, total / total_w
