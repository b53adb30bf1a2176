"""An exact screen of the places where a break can lie, valid for every setting.

Moving an optimal break cannot lower the cost. So a step up has a level c such that every run that
ends at the break, inside the left segment, has a mean ≤ c, and every run that starts there,
inside the right segment, has a mean ≥ c. Scanning outwards, let U be the largest left mean so far
and D the least right mean: the shorter segment ends before U > D.

That segment, of weight w, must also gain at least the break penalty:
we²/2 + we√(2δ) ≥ β, where e is either the step between the two means or twice the segment's
distance from c. A step down is the mirror image.

The scan is short and has no branch, so it runs in SIMD lanes, in single precision. To reach
further, pool the cells between the places that pass, and screen those.
"""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.segmentation.kernel import inlined, kernel

Singles = NDArray[np.float32]

_REACH = 6
_BLOCK = 256
# The rows of one flat array, as at fixed offsets the compiler sees that they do not overlap:
# weights and means of the runs of each length, the two bounds, and the cells themselves.
_ROW = _BLOCK + 48
_MEANS = _ROW * _REACH
_SQUARE, _LINEAR, _WEIGHTS, _VALUES, _END = range(2 * _MEANS, 2 * _MEANS + 5 * _ROW, _ROW)
# Twice the most that rounding moves a mean, as a share of the block's range of values.
_ROUNDING, _LEAST_TOLERANCE, _WIDEST_RANGE = 2e-6, 1e-9, 1e6
_ZERO, _ONE, _INFINITY = np.float32(0), np.float32(1), np.float32(np.inf)


@kernel
def screen(weight: Floats, mean: Floats, square: Singles, linear: Singles) -> None:
    """For a break before each cell of a span, write in max we²/2 and max we.

    A place that survives the whole scan, or is too near an end to scan, gets infinite bounds.
    """
    rows, count = np.ones(_END, np.float32), len(mean)
    for i in range(min(_REACH, count)):
        square[i] = linear[i] = square[count - 1 - i] = linear[count - 1 - i] = np.inf
    for block in range(_REACH, count - _REACH, _BLOCK):
        size = min(_BLOCK, count - _REACH - block)
        around = slice(block - _REACH, block + size + _REACH)
        spread = _load(weight[around], mean[around], rows)
        _average_runs(rows, size)
        _scan(rows, size, np.float32(_ROUNDING * spread + _LEAST_TOLERANCE))
        squares, linears = square[block:], linear[block:]
        for i in range(size):
            squares[i] = rows[_SQUARE + i] if spread < _WIDEST_RANGE else _INFINITY
            linears[i] = rows[_LINEAR + i]


@inlined
def _load(w: Floats, x: Floats, rows: Singles) -> float:
    """Copy the cells in, relative to the first, and return the largest distance from that."""
    origin = x[0]
    for i in range(len(x)):
        rows[_WEIGHTS + i], rows[_VALUES + i] = w[i], x[i] - origin
    # The bits of positive numbers order as the numbers do, and an integer maximum vectorises.
    bits, most = rows.view(np.int32), np.int32(0)
    for i in range(len(x)):
        most = max(most, np.int32(bits[_VALUES + i] & np.int32(0x7FFFFFFF)))
    bits[_SQUARE] = most
    return rows[_SQUARE]


@inlined
def _average_runs(rows: Singles, size: int) -> None:
    """Weight and mean of the run of each length that starts at each cell."""
    for i in range(size + _REACH):
        run_weight = total = _ZERO
        for length in range(_REACH):
            added, value = rows[_at(_WEIGHTS + length, i)], rows[_at(_VALUES + length, i)]
            run_weight, total = run_weight + added, total + added * value
            rows[_at(length * _ROW, i)] = run_weight
            rows[_at(_MEANS + length * _ROW, i)] = total / run_weight


@inlined
def _at(row: int, i: int) -> np.uint64:
    # Unsigned, so that numba adds no test for a negative index.
    return np.uint64(row) + np.uint64(i)


@inlined
def _runs(rows: Singles, first_row: int, length: int, i: int) -> tuple[float, float]:
    """The entries of the runs of `length` + 1 cells, left and right of the block's place i."""
    right = first_row + length * _ROW + _REACH
    return rows[_at(right - length - 1, i)], rows[_at(right, i)]


@inlined
def _scan(rows: Singles, size: int, tolerance: np.float32) -> None:
    """The longer segment either ends within reach, so that its mean is one of those seen ahead,
    or goes on further, so that all of them bound c.
    """
    for i in range(size):
        left, right = _runs(rows, _MEANS, 0, i)
        sign, is_step = _ONE if right > left else -_ONE, abs(right - left) > tolerance
        last_upper = most = -_INFINITY
        last_lower = least = _INFINITY
        for length in range(_REACH):
            left, right = _runs(rows, _MEANS, length, i)
            last_upper, least = max(last_upper, sign * left), min(least, sign * left)
            last_lower, most = min(last_lower, sign * right), max(most, sign * right)
        upper, lower, square, linear = -_INFINITY, _INFINITY, _ZERO, _ZERO
        for length in range(_REACH):
            left, right = _runs(rows, _MEANS, length, i)
            left, right = sign * left, sign * right
            upper, lower = max(upper, left), min(lower, right)
            top = min(lower + lower - left, max(most, last_lower + last_lower - left))
            bottom = max(upper + upper - right, min(least, last_upper + last_upper - right))
            slack = tolerance + tolerance
            rise, fall = top - left + slack, right - bottom + slack
            left_w, right_w = _runs(rows, 0, length, i)
            alive = _ONE if upper <= lower + tolerance else _ZERO
            left_gain, right_gain = alive * left_w * rise, alive * right_w * fall
            square = max(square, max(left_gain * rise, right_gain * fall))
            linear = max(linear, max(left_gain, right_gain))
        # Between equal values the step can go either way.
        ends = is_step & (upper > lower + tolerance)
        rows[_SQUARE + i] = square * np.float32(0.5) if ends else _INFINITY
        rows[_LINEAR + i] = linear
