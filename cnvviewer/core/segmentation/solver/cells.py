"""Runs of probes that stay together.

Tied positions, probe weights, pinned breaks and coarser scales are all just cells to the solver,
and so are the segments that it returns.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.segmentation.kernel import in_parallel, kernel
from cnvviewer.core.segmentation.solver.screen import screen

# The shortlist holds every optimal break if the penalty β is at least SHORTLIST_FLOOR and the
# half-width of the regular band is at most SHORTLIST_BAND, both in units of the noise.
SHORTLIST_FLOOR, SHORTLIST_BAND = 8.0, 0.7


@dataclass(frozen=True, eq=False)
class Cells:
    """Cell i holds the sites edges[i]:edges[i + 1], with a weight and a mean in each channel.

    Span j holds the cells spans[j]:spans[j + 1]. No segment crosses from one span to the next.
    """

    edges: Ints
    weight: Floats
    mean: Floats
    spans: Ints

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def breaks(self) -> int:
        """The number of edges within spans."""
        return len(self) + 1 - len(self.spans)

    def pooled(self, first: Ints, spans: Ints | None = None) -> "Cells":
        """Longer cells that begin at the given cells, over all spans or over a run of them."""
        if len(first) == len(self):
            return self
        spans = self.spans if spans is None else spans
        weight, mean = _pool(self.weight, self.mean, np.append(first, spans[-1]))
        return self.joined(first, weight, mean, spans)

    def joined(self, first: Ints, weight: Floats, mean: Floats, spans: Ints) -> "Cells":
        """As `pooled`, where the weights and means are known already."""
        limits = np.append(first, spans[-1])
        return Cells(self.edges[limits], weight, mean, np.searchsorted(limits, spans))

    def part(self, first: int, stop: int) -> "Cells":
        """A run of spans."""
        spans = self.spans[first : stop + 1]
        a, b = spans[0], spans[-1]
        return Cells(self.edges[a : b + 1], self.weight[a:b], self.mean[a:b], spans - a)

    def only(self, sites: Flags) -> "Cells":
        """Pooled so that a cell begins only at the marked sites, and where a span does."""
        begins = sites[self.edges[:-1]]
        begins[self.spans[:-1]] = True
        return self.pooled(np.flatnonzero(begins))

    def screened(self) -> "Cells":
        """Compute `bounds` now, in parallel, so that solver threads do not race to do it."""
        _ = self.bounds
        return self

    def channel(self, index: int) -> "Cells":
        return Cells(
            self.edges,
            self.weight[:, index, None].copy(),
            self.mean[:, index, None].copy(),
            self.spans,
        )

    @cached_property
    def bounds(self) -> NDArray[np.float32]:
        """For the first channel, upper bounds on what a break before each cell can gain."""
        bounds = np.empty((2, len(self)), np.float32)
        weight, mean = self.weight[:, 0], self.mean[:, 0]
        in_parallel(
            lambda a, b: _screen_spans(weight, mean, self.spans[a : b + 1], bounds), self.spans
        )
        return bounds

    @cached_property
    def shortlist(self) -> "Cells":
        """Cells pooled between the candidate breaks that pass the screen at a high penalty.

        They contain the optimum of every setting for which `Model.is_strict` holds, so they can
        be screened again. As they are longer, that scan covers more probes. Each candidate keeps
        the tighter of its two bounds.
        """
        first = np.flatnonzero(~(_largest_gain(self.bounds) < 0.999 * SHORTLIST_FLOOR))
        fewer, known = replace(self.pooled(first)), self.bounds.take(first, axis=1)
        lower = _largest_gain(known) < _largest_gain(fewer.bounds)
        fewer.bounds[:] = np.where(lower, known, fewer.bounds)
        return fewer


def _largest_gain(bounds: NDArray) -> NDArray:
    with np.errstate(over="ignore"):
        return bounds[0] + SHORTLIST_BAND * bounds[1]


def concatenate(parts: Sequence[Cells]) -> Cells:
    if len(parts) == 1:
        return parts[0]
    edges = np.concatenate([part.edges[:-1] for part in parts] + [parts[-1].edges[-1:]])
    before = np.cumsum([0] + [len(part) for part in parts])
    spans = [part.spans[:-1] + count for part, count in zip(parts, before[:-1], strict=True)]
    return Cells(
        edges,
        np.concatenate([part.weight for part in parts]),
        np.concatenate([part.mean for part in parts]),
        np.concatenate([*spans, before[-1:]]),
    )


@kernel
def _screen_spans(weight: Floats, mean: Floats, spans: Ints, bounds: NDArray) -> None:
    for span in range(len(spans) - 1):
        a, b = spans[span], spans[span + 1]
        screen(weight[a:b], mean[a:b], bounds[0, a:b], bounds[1, a:b])


@kernel
def _pool(weight: Floats, mean: Floats, limits: Ints) -> tuple[Floats, Floats]:
    pooled_weight = np.empty((len(limits) - 1, weight.shape[1]))
    pooled_mean = np.empty_like(pooled_weight)
    for run in range(len(limits) - 1):
        for channel in range(weight.shape[1]):
            total_weight = total = 0.0
            for cell in range(np.uint64(limits[run]), np.uint64(limits[run + 1])):
                total_weight += weight[cell, channel]
                total += weight[cell, channel] * mean[cell, channel]
            pooled_weight[run, channel] = total_weight
            pooled_mean[run, channel] = total / total_weight if total_weight > 0 else 0.0
    return pooled_weight, pooled_mean
