"""Eq. 4's recursion for one span, with functional pruning (Maidstone et al. 2017)."""

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel
from cnvviewer.core.segmentation.solver.cost import entry_cost

_LOW, _HIGH, _WEIGHT, _MEAN, _COST, _START, _FIELDS = range(7)
INITIAL_CAPACITY = 2048 * _FIELDS  # Of `pieces`; their number must be a power of two.


@kernel
def prune(
    w: Floats,
    x: Floats,
    prior: tuple[float, float, float],
    pieces: Floats,
    back: Ints,
    counts: Ints,
    stop_flag: Flags,
) -> bool:
    """Fill in, for each prefix, the start of its last segment and its number of segments.

    Invariant: the pieces partition the levels that a last, deviated segment can have, each naming
    the start that is cheapest at those levels. A new start takes over the levels at which that
    costs more than the best prefix plus β; a start left with no level can never win again.
    Costs are kept relative to the best prefix and means are updated in place, so huge values lose
    no precision. Returns False if the pieces outgrow their array.
    """
    delta, capacity = prior[0], len(pieces) // _FIELDS // 2
    first = stop = capacity // 2
    best, regular, regular_start = 0.0, np.inf, 0
    for t in range(len(w)):
        if 4 * (stop - first) + 8 > capacity:
            return False
        if (t & 1023) == 0 and stop_flag[0]:
            return True
        limit = best + entry_cost(prior, counts[t])
        first, stop = _admit(pieces, first, stop, capacity, limit, t)
        if regular > limit:
            regular, regular_start = limit, t
        regular = regular - best + 0.5 * w[t] * x[t] * x[t]
        cheapest, start = _extend(pieces, first, stop, w[t], x[t], delta * w[t], best)
        best, last = (regular, regular_start) if regular <= cheapest else (cheapest, start)
        back[t + 1], counts[t + 1] = last, counts[np.uint64(last)] + 1
    return True


@inlined
def _extend(
    pieces: Floats, first: int, stop: int, w: float, x: float, added: float, best: float
) -> tuple[float, int]:
    """Add a cell to every piece; return the least cost and its start."""
    cheapest, start = np.inf, 0.0
    for p in range(first, stop):
        weight, step = pieces[_at(p, _WEIGHT)], x - pieces[_at(p, _MEAN)]
        share = w / (weight + w)
        cost = pieces[_at(p, _COST)] - best + added + 0.5 * step * step * weight * share
        pieces[_at(p, _WEIGHT)], pieces[_at(p, _COST)] = weight + w, cost
        pieces[_at(p, _MEAN)] += step * share
        start = pieces[_at(p, _START)] if cost < cheapest else start
        cheapest = cost if cost < cheapest else cheapest
    return cheapest, int(start)


@inlined
def _admit(
    pieces: Floats, first: int, stop: int, capacity: int, limit: float, t: int
) -> tuple[int, int]:
    """Give start t the levels that cost more than `limit`. Mostly these are the two tails."""
    while first < stop and _least_cost(pieces, first) > limit:
        first += 1
    while first < stop and _least_cost(pieces, stop - 1) > limit:
        stop -= 1
    rebuild = first == stop or (first & (capacity - 1)) == 0 or ((stop + 1) & (capacity - 1)) == 0
    for p in range(first + 1, stop):
        rebuild |= _cost_at(pieces, p, pieces[_at(p, _LOW)]) > limit
    if rebuild:
        return _rebuild(pieces, first, stop, capacity, limit, t)
    low, high = _levels_within(pieces, first, limit)[0], _levels_within(pieces, stop - 1, limit)[1]
    pieces[_at(first, _LOW)], pieces[_at(stop - 1, _HIGH)] = low, high
    _open(pieces, first - 1, -np.inf, low, limit, t)
    _open(pieces, stop, high, np.inf, limit, t)
    return first - 1, stop + 1


@inlined
def _rebuild(
    pieces: Floats, first: int, stop: int, capacity: int, limit: float, t: int
) -> tuple[int, int]:
    """Cut every piece, and copy what is left to the middle of the array's other half."""
    start = row = (capacity if first < capacity else 0) + capacity // 2 - (stop - first)
    reached = -np.inf
    for p in range(first, stop):
        if _least_cost(pieces, p) <= limit:
            low, high = _levels_within(pieces, p, limit)
            _open(pieces, row, reached, low, limit, t)
            row += low > reached
            for field in range(_WEIGHT, _FIELDS):
                pieces[_at(row, field)] = pieces[_at(p, field)]
            pieces[_at(row, _LOW)], pieces[_at(row, _HIGH)] = low, high
            row, reached = row + 1, high
    _open(pieces, row, reached, np.inf, limit, t)
    return start, row + 1


@inlined
def _open(pieces: Floats, p: int, low: float, high: float, cost: float, start: int) -> None:
    pieces[_at(p, _LOW)], pieces[_at(p, _HIGH)] = low, high
    pieces[_at(p, _WEIGHT)] = pieces[_at(p, _MEAN)] = 0.0
    pieces[_at(p, _COST)], pieces[_at(p, _START)] = cost, start


@inlined
def _levels_within(pieces: Floats, p: int, limit: float) -> tuple[float, float]:
    radius = np.sqrt(2 * (limit - pieces[_at(p, _COST)]) / pieces[_at(p, _WEIGHT)])
    mean = pieces[_at(p, _MEAN)]
    return _clip(pieces, p, mean - radius), _clip(pieces, p, mean + radius)


@inlined
def _least_cost(pieces: Floats, p: int) -> float:
    return _cost_at(pieces, p, _clip(pieces, p, pieces[_at(p, _MEAN)]))


@inlined
def _cost_at(pieces: Floats, p: int, level: float) -> float:
    away = level - pieces[_at(p, _MEAN)]
    return pieces[_at(p, _COST)] + 0.5 * pieces[_at(p, _WEIGHT)] * away * away


@inlined
def _clip(pieces: Floats, p: int, level: float) -> float:
    low, high = pieces[_at(p, _LOW)], pieces[_at(p, _HIGH)]
    level = level if level > low else low
    return level if level < high else high


@inlined
def _at(piece: int, field: int) -> np.uint64:
    # Unsigned, so that numba adds no test for a negative index.
    return np.uint64(piece * _FIELDS + field)
