"""The least of some values that keep changing: quicker than a heap, as it hardly branches."""

from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import inlined


class Tournament(NamedTuple):
    """Match i is between the winners of 2i and 2i + 1, so winners[1] is the place of the least.

    For n values, `values` needs room for 2n and `winners` for 4n. Of equal values the first wins.
    """

    values: Floats
    winners: Ints


@inlined
def begin(tournament: Tournament, size: int) -> int:
    """Play every match among the first `size` values. Return the number of leaves."""
    values, winners = tournament
    leaves = 2
    while leaves < size:
        leaves *= 2
    for place in range(leaves):
        winners[leaves + place] = place
        values[place] = values[place] if place < size else np.inf
    for match in range(leaves - 1, 0, -1):
        _play(values, winners, np.uint64(match))
    return leaves


@inlined
def replay(tournament: Tournament, leaves: int, place: int, value: float) -> None:
    """Change one value."""
    values, winners = tournament
    if values[place] != value:
        values[place], match = value, np.uint64((leaves + place) >> 1)
        while match:
            _play(values, winners, match)
            match >>= np.uint64(1)


@inlined
def _play(values: Floats, winners: Ints, match: np.uint64) -> None:
    left, right = winners[match + match], winners[match + match + np.uint64(1)]
    winners[match] = left + (right - left) * (values[np.uint64(right)] < values[np.uint64(left)])
