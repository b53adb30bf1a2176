"""The two parameters of the prior, as the costs that the solver adds up."""

import math


def deviation_cost(p_r: float) -> float:
    """δ: what each probe of a deviated segment costs."""
    return math.log(p_r / (1 - p_r))


def break_cost(p_b: float) -> float:
    """β: what each segment costs under the `process` prior."""
    return -math.log(p_b)


def regular_band(p_r: float, sigma: float) -> float:
    """A segment of any length is regular while its mean is within this distance of μ."""
    return sigma * math.sqrt(2 * max(deviation_cost(p_r), 0))
