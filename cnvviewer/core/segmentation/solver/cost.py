"""A segment's cost: the negative log-likelihood of its values, plus the prior's penalty.

A Cost is a NamedTuple without fields, so that numba compiles each kernel once for each cost.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numba.extending import overload

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.segmentation.kernel import inlined


class Cost(Protocol):
    def divergence(self, value: Any, level: Any) -> Any:
        """The log-likelihood that a value of weight 1 loses when its mean is taken to be `level`.

        Write it for numbers and arrays alike, in what numba can compile.
        """

    def perturbed(self, mean: Floats, noise: Floats) -> Floats:
        """A bootstrap replicate of the means. `noise` is normal error on the scale of weight 1."""


class Gaussian(NamedTuple):
    """Values in multiples of their standard deviation."""

    def divergence(self, value: Any, level: Any) -> Any:
        return 0.5 * (value - level) ** 2

    def perturbed(self, mean: Floats, noise: Floats) -> Floats:
        return mean + noise


GAUSSIAN = Gaussian()


def divergence(self: Cost, value: Any, level: Any) -> Any:
    """`self.divergence`, in the form that a kernel can call."""
    return self.divergence(value, level)


@overload(divergence, strict=False, jit_options={"forceinline": True, "error_model": "numpy"})
def _compiled_divergence(self: Any, value: Any, level: Any) -> Any:
    return self.instance_class.divergence


@inlined
def entry_cost(prior: tuple[float, float, float], segments: int) -> float:
    """β for the segment that follows the given number of them; prior is (δ, β, p_b·N or 0)."""
    _, beta, expected = prior
    return np.log((segments + 1) / expected) if expected > 0 else beta
