"""Eq. 4's recursion in O(n log n) for monotone data, on which pruning discards no start."""

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel
from cnvviewer.core.segmentation.solver.cost import entry_cost


@kernel
def is_monotone(x: Floats) -> bool:
    sign, rounding = 1.0 if x[-1] >= x[0] else -1.0, 1e-12 * max(abs(x[0]), abs(x[-1]))
    i = 1
    while i < len(x) and sign * (x[i] - x[i - 1]) >= -rounding:
        i += 1
    return i == len(x)


@kernel
def solve_monotone(
    w: Floats, x: Floats, prior: tuple[float, float, float], back: Ints, counts: Ints
) -> None:
    """Fill in `back` and `counts` as pruning.prune does.

    On sorted values the sum of squares obeys the quadrangle inequality: once a later start beats
    an earlier one it always will. A queue holds the starts, each with the prefix it wins from.
    """
    n, delta, centre = len(w), prior[0], x[len(x) // 2]
    sums = np.zeros((n + 1, 3))  # Weight, sum, and the cost of entering less the sum of squares.
    for t in range(n):
        sums[t + 1, 0], sums[t + 1, 1] = sums[t, 0] + w[t], sums[t, 1] + w[t] * (x[t] - centre)
    starts, wins_from = np.empty(n, np.int64), np.empty(n, np.int64)
    head = tail = regular_start = 0
    best, regular = 0.0, np.inf
    for t in range(n):
        entry = best + entry_cost(prior, counts[t])
        sums[t, 2] = entry - delta * sums[t, 0]
        if regular > entry:
            regular, regular_start = entry, t
        regular += w[t] * centre * (x[t] - 0.5 * centre)
        while tail > head and _beats(sums, t, starts[tail - 1], max(wins_from[tail - 1], t + 1)):
            tail -= 1
        low, high = t + 1, n + 1 if tail > head else t + 1
        while low < high:
            middle = (low + high) // 2
            if _beats(sums, t, starts[tail - 1], middle):
                high = middle
            else:
                low = middle + 1
        if low <= n:
            starts[tail], wins_from[tail] = t, low
            tail += 1
        while head + 1 < tail and wins_from[head + 1] <= t + 1:
            head += 1
        deviated = _deviated_cost(sums, starts[head], t + 1) + delta * sums[t + 1, 0]
        best, last = (regular, regular_start) if regular <= deviated else (deviated, starts[head])
        back[t + 1], counts[t + 1] = last, counts[last] + 1


@kernel
def _deviated_cost(sums: Floats, start: int, stop: int) -> float:
    total = sums[stop, 1] - sums[start, 1]
    return sums[start, 2] - 0.5 * total * total / (sums[stop, 0] - sums[start, 0])


@kernel
def _beats(sums: Floats, later: int, earlier: int, stop: int) -> bool:
    return _deviated_cost(sums, later, stop) < _deviated_cost(sums, earlier, stop)
