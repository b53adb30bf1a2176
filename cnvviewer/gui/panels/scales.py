"""How a slider's travel, from 0 to 1, maps to a value."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class SliderScale:
    value: Callable[[float], float]
    place: Callable[[float], float]


def linear(low: float, high: float, decimals: int) -> SliderScale:
    return SliderScale(
        lambda place: round(low + place * (high - low), decimals) + 0.0,
        lambda value: (value - low) / (high - low),
    )


def logarithmic(low: float, high: float, digits: int = 3) -> SliderScale:
    return SliderScale(
        lambda place: float(f"{low * (high / low) ** place:.{digits}g}"),
        lambda value: math.log(value / low) / math.log(high / low),
    )


def counting(high: float) -> SliderScale:
    """Whole numbers from 0, in steps that grow."""
    return SliderScale(
        lambda place: int(float(f"{round(math.expm1(place * math.log1p(high))):.2g}")),
        lambda value: math.log1p(value) / math.log1p(high),
    )


def _p_r(place: float) -> float:
    excess = 1 / (1 + math.exp(-4.6 * place**4)) - 0.5
    return round(0.5 + float(f"{excess:.2g}"), 7) if excess < 0.01 else round(0.5 + excess, 4)


P_R = SliderScale(_p_r, lambda p_r: (max(math.log(p_r / (1 - p_r)), 0) / 4.6) ** 0.25)
"""From 0.5 to 0.99. The band grows with the square of the travel, for fine steps near 0.5."""

_PRICE = logarithmic(30, 1, digits=6)
P_B = SliderScale(
    lambda place: float(f"{10 ** -_PRICE.value(place):.2g}"),
    lambda p_b: _PRICE.place(-math.log10(p_b)),
)
"""From 1e-30 to 0.1. Equal steps multiply a break's price, −log p_b, by equal factors."""
