"""The bias of one sample, predicted as a weighted sum of the panel's other samples.

The weights are fitted by regression. They take in both the pattern that all samples share and the
waves that only some have, as far as each is known better than its noise.
"""

import numpy as np

from cnvviewer.core.genome.builds import BUILDS
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.regression import haar_details, robust_slopes, stretches
from cnvviewer.core.panel.panel import STEP, Packed, Panel
from cnvviewer.core.segmentation.kernel import kernel

_STRETCH = 64
_SAME_SAMPLE = 0.02  # Steps that differ by no more than this share of their size are rounding.
_ONE_COPY = 0.25  # No platform puts one copy nearer than this to two, in log2.
_OUTLYING = 25.0  # A squared residual counts as no more than this.


def sampled_details(
    values: Packed, columns: Ints, length: int = _STRETCH
) -> tuple[Ints, list[Floats]]:
    """Stretches out of the given columns, as indices into those, and each row's details there."""
    at = stretches(len(columns), length)
    return at, haar_details(values[:, columns[at]].astype(np.float64) * STEP)


def is_same_sample(own: list[Floats], members: list[Floats]) -> Flags:
    """By the values, so that neither a new name nor another file format hides it."""
    steps, others = own[0][:: 1 + len(own[0]) // 2000], members[0][:, :: 1 + len(own[0]) // 2000]
    usual = np.quantile(abs(steps), 0.7)
    return np.quantile(abs(others - steps), 0.7, axis=1) <= _SAME_SAMPLE * usual + 2 * STEP


def mixing_weights(own: list[Floats], members: list[Floats], used: Flags) -> Floats:
    weights = np.zeros(len(used))
    weights[used] = robust_slopes(own, [scale[used] for scale in members], 1 / used.sum())
    return weights


@kernel
def weighted_sum(values: Packed, weights: Floats) -> Floats:
    """Of the rows, in log2, and always in the same order."""
    total = np.zeros(values.shape[1])
    for first in range(0, len(total), 4096):  # A block of the total stays in the cache.
        block = total[first : first + 4096]
        for row in range(len(weights)):
            weight, part = weights[row] * STEP, values[row, first : first + 4096]
            for column in range(len(block) if weight else 0):
                block[column] += weight * part[column]
    return total


def own_scatter(panel: Panel, row: int, weights: Floats) -> Floats:
    """A member's squared residuals around their local level, in units of their usual variance."""
    from scipy.ndimage import uniform_filter1d  # slow to import

    pattern = weighted_sum(panel.values, weights)
    residual, weight = (
        panel.values[row] * STEP - pattern,
        read_precision(panel.depths[row], pattern),
    )
    residual -= uniform_filter1d(residual, 101)
    squares = weight * residual**2
    usual = np.median(squares[:: 1 + len(squares) // 100_000]) / 0.455
    return np.minimum(squares / max(usual, 1e-12), _OUTLYING)


def read_precision(depth: float, pattern: Floats) -> Floats:
    """The relative precision of the log ratio of each bin, from the reads that it should have.

    Beyond about a hundred reads, other noise than counting takes over.
    """
    if not depth:
        return np.ones(len(pattern))
    precision = 1 / (1 / (depth * 2**pattern) + 0.01)
    return precision / precision.mean()


def by_copies(levels: Floats) -> list[Ints]:
    """The samples in one group or, if their levels of X or Y fall apart, in two."""
    order = np.argsort(levels, kind="stable")
    gaps = np.diff(levels[order])
    return np.split(order, [gaps.argmax() + 1]) if gaps.max(initial=0) > _ONE_COPY else [order]


def without_sex(pattern: Floats, name: str, start: Ints) -> Floats:
    """A pattern of X or Y without the level that the number of copies gives it.

    A pseudo-autosomal region of any known build keeps its level if that is nearer to two copies.
    """
    level = np.median(pattern)
    pars = [build.par_x if name == "X" else build.par_y for build in BUILDS.values()]
    edges = np.unique([edge for par in pars for region in par for edge in region])
    pieces = np.split(pattern, np.searchsorted(start, edges))
    middles = [np.median(piece) if len(piece) else 0.0 for piece in pieces]
    return np.concatenate(
        [
            piece - (level if abs(middle - level) <= abs(middle) else 0)
            for piece, middle in zip(pieces, middles, strict=True)
        ]
    )
