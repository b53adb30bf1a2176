"""An exact screen of the places where a break can lie, valid for every setting.

Moving an optimal break cannot lower the cost. So a step up has a level c such that every run that
ends at the break, inside the left segment, has a mean ≤ c, and every run that starts there,
inside the right segment, has a mean ≥ c. Scanning outwards, let U be the largest left mean so far
and D the least right mean: the shorter segment ends before U > D.

That segment, of weight w, must also gain at least the break penalty:
we²/2 + we√(2δ) ≥ β, where e is either the step between the two means or twice the segment's
distance from c. A step down is the mirror image.
"""

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined, kernel

_NEAR = 6  # Even, so that the last step writes to the first of its two arrays.
_REACH = 20
_BLOCK = 192
# Without it, rounding could reject each of two equally good places.
_TOLERANCE = 1e-9
# Rows of flat arrays: at fixed offsets the compiler sees that they do not overlap. Each step
# writes to a second array, since an update in place compiles to slow masked stores.
_UPPER, _LOWER, _SQUARE, _LINEAR, _END = range(0, 5 * _BLOCK, _BLOCK)
_LEAST, _MOST = _SQUARE, _LINEAR


@kernel
def screen(weight: Floats, mean: Floats, spans: Ints, out: NDArray) -> None:
    """For a break before each cell: out[0] = max we²/2 and out[1] = max we. The noise is about 1.

    A place that survives the whole scan, or is too near an end to scan, gets infinite bounds.
    """
    sign, ahead, states = np.zeros(_BLOCK), np.zeros((2, _END)), np.zeros((2, _END))
    run_weight = np.zeros((_NEAR + 1, _BLOCK + _NEAR))
    run_mean, survivors = np.zeros_like(run_weight), np.empty(_BLOCK, np.int64)
    for span in range(len(spans) - 1):
        first, stop = spans[span], spans[span + 1]
        w, x = weight[first:stop], mean[first:stop]
        for i in range(min(_NEAR, len(x))):
            out[0, first + i] = out[1, first + i] = np.inf
            out[0, stop - 1 - i] = out[1, stop - 1 - i] = np.inf
        for block in range(_NEAR, len(x) - _NEAR, _BLOCK):
            size = min(_BLOCK, len(x) - _NEAR - block)
            _average_runs(w[block - _NEAR :], x[block - _NEAR :], size, run_weight, run_mean)
            _begin(run_mean[1], sign, ahead[0], states[0])
            _look_ahead(run_mean, sign, ahead)
            _scan_near(run_weight, run_mean, sign, ahead[0], states)
            state, near_w, near_x = states[0], run_weight[_NEAR], run_mean[_NEAR]
            for i in survivors[: _list_survivors(state, size, survivors)]:
                left = (near_w[i], near_w[i] * near_x[i] * sign[i])
                right = (near_w[i + _NEAR], near_w[i + _NEAR] * near_x[i + _NEAR] * sign[i])
                limits = (state[_UPPER + i], state[_LOWER + i], sign[i])
                far = _scan_far(w, x, block + i, left, right, limits)
                state[_SQUARE + i] = max(state[_SQUARE + i], 4 * far[0])
                state[_LINEAR + i] = max(state[_LINEAR + i], 2 * far[1])
            square, linear = out[0, first + block :], out[1, first + block :]
            for i in range(size):
                square[i], linear[i] = state[_SQUARE + i] / 2, state[_LINEAR + i]


@inlined
def _average_runs(w: Floats, x: Floats, size: int, run_weight: Floats, run_mean: Floats) -> None:
    """Weight and mean of the run of each length up to _NEAR that starts at each cell."""
    sums = run_mean[0]
    sums[:] = 0.0
    for length in range(1, _NEAR + 1):
        added_w, added_x = w[length - 1 :], x[length - 1 :]
        shorter, weights, means = run_weight[length - 1], run_weight[length], run_mean[length]
        for i in range(size + _NEAR):
            total, run_w = sums[i] + added_w[i] * added_x[i], shorter[i] + added_w[i]
            sums[i], weights[i], means[i] = total, run_w, total / run_w


@inlined
def _begin(x: Floats, sign: Floats, ahead: Floats, state: Floats) -> None:
    for i in range(_BLOCK):
        step = x[_NEAR + i] - x[_NEAR - 1 + i]
        sign[i] = 1.0 if step > 0 else -1.0
        # Between equal values the step can go either way.
        state[_SQUARE + i], state[_LINEAR + i] = np.inf if abs(step) <= _TOLERANCE else 0.0, 0.0
    for i in range(_BLOCK):
        state[_UPPER + i] = ahead[_UPPER + i] = ahead[_MOST + i] = -np.inf
        state[_LOWER + i] = ahead[_LOWER + i] = ahead[_LEAST + i] = np.inf


@inlined
def _look_ahead(run_mean: Floats, sign: Floats, ahead: Floats) -> None:
    """The range of the means on both sides, out to _NEAR cells."""
    for length in range(1, _NEAR + 1):
        lefts, rights = run_mean[length, _NEAR - length :], run_mean[length, _NEAR:]
        old, new = ahead[1 - length % 2], ahead[length % 2]
        for i in range(_BLOCK):
            left, right = sign[i] * lefts[i], sign[i] * rights[i]
            upper, least = max(left, old[_UPPER + i]), min(left, old[_LEAST + i])
            new[_UPPER + i], new[_LEAST + i] = upper, least
            lower, most = min(right, old[_LOWER + i]), max(right, old[_MOST + i])
            new[_LOWER + i], new[_MOST + i] = lower, most


@inlined
def _scan_near(
    run_weight: Floats, run_mean: Floats, sign: Floats, ahead: Floats, states: Floats
) -> None:
    """The first steps, for a whole block at once: with no branch they run in SIMD lanes.

    The longer segment either ends within _NEAR cells, so that its mean is one of those seen
    ahead, or goes on past them, so that all of them bound c.
    """
    for length in range(1, _NEAR + 1):
        lefts, rights = run_mean[length, _NEAR - length :], run_mean[length, _NEAR:]
        left_w, right_w = run_weight[length, _NEAR - length :], run_weight[length, _NEAR:]
        old, new = states[1 - length % 2], states[length % 2]
        for i in range(_BLOCK):
            left, right = sign[i] * lefts[i], sign[i] * rights[i]
            upper, lower = max(left, old[_UPPER + i]), min(right, old[_LOWER + i])
            top = min(2 * lower - left, max(ahead[_MOST + i], 2 * ahead[_LOWER + i] - left))
            bottom = max(2 * upper - right, min(ahead[_LEAST + i], 2 * ahead[_UPPER + i] - right))
            alive = 1.0 if upper <= lower + _TOLERANCE else 0.0
            bounds = (old[_SQUARE + i], old[_LINEAR + i])
            bounds = _update_bounds(
                bounds, alive * left_w[i], top - left, alive * right_w[i], right - bottom
            )
            new[_UPPER + i], new[_LOWER + i] = upper, lower
            new[_SQUARE + i], new[_LINEAR + i] = bounds


@inlined
def _list_survivors(state: Floats, size: int, survivors: Ints) -> int:
    count = 0
    for i in range(size):
        survivors[np.uint64(count)] = i
        count += (state[_UPPER + i] <= state[_LOWER + i] + _TOLERANCE) & (
            state[_SQUARE + i] < np.inf
        )
    return count


@inlined
def _scan_far(
    w: Floats, x: Floats, at: int, left: tuple, right: tuple, limits: tuple
) -> tuple[float, float]:
    """Go on from _NEAR for a step up: max we² and max we, with e the distance from c."""
    (left_w, left_sum), (right_w, right_sum), (upper, lower, sign) = left, right, limits
    square = linear = 0.0
    for length in range(_NEAR + 1, min(at, len(x) - at, _REACH) + 1):
        a, b = np.uint64(at - length), np.uint64(at + length - 1)
        left_w, left_sum = left_w + w[a], left_sum + w[a] * x[a] * sign
        right_w, right_sum = right_w + w[b], right_sum + w[b] * x[b] * sign
        left_mean, right_mean = left_sum / left_w, right_sum / right_w
        upper, lower = max(upper, left_mean), min(lower, right_mean)
        if upper > lower + _TOLERANCE:
            return square, linear
        square, linear = _update_bounds(
            (square, linear), left_w, lower - left_mean, right_w, right_mean - upper
        )
    return np.inf, np.inf


@inlined
def _update_bounds(
    bounds: tuple[float, float], left_w: float, rise: float, right_w: float, fall: float
) -> tuple[float, float]:
    left, right = left_w * rise, right_w * fall
    return max(bounds[0], max(left * rise, right * fall)), max(bounds[1], max(left, right))
