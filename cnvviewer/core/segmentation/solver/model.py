"""One setting of the model, in the units of a Signal, and the MAP segments under it."""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.segmentation.solver import exact
from cnvviewer.core.segmentation.solver.cells import SHORTLIST_BAND, SHORTLIST_FLOOR, Cells
from cnvviewer.core.segmentation.solver.cost import GAUSSIAN, Cost, Gaussian
from cnvviewer.core.segmentation.solver.partition import Noise, partition
from cnvviewer.core.segmentation.solver.prior import break_cost, deviation_cost, regular_band


@dataclass(frozen=True, eq=False)
class Model:
    """mu has an entry a channel; sigma is a multiple of the estimated noise."""

    offsets: Ints
    p_r: float
    p_b: float
    mu: Floats
    sigma: float = 1.0
    printed: bool = False
    cost: Cost = GAUSSIAN

    @property
    def _is_prunable(self) -> bool:
        return isinstance(self.cost, Gaussian) and len(self.mu) == 1

    @property
    def is_strict(self) -> bool:
        """Whether the break penalty is high enough for Cells.shortlist to contain the optimum."""
        wider = max(regular_band(self.p_r, self.sigma) / SHORTLIST_BAND, 1)
        floor = break_cost(self.p_b) * self.sigma**2
        return self._is_prunable and not self.printed and floor >= SHORTLIST_FLOOR * wider

    def solve(self, cells: Cells, job: Job, spans: slice = slice(None)) -> Cells:
        """The exact optimum with breaks between the cells, for a run of whole chromosomes."""
        limits = cells.spans[spans]
        sites = cells.edges[limits[:-1]]
        chromosome = np.searchsorted(self.offsets, sites, side="right") - 1
        start = self.offsets[chromosome]
        expected_breaks = self.p_b * self.printed * (self.offsets[chromosome + 1] - start)
        method = self._prune if self._is_prunable else self._partition
        segments = method(cells, limits, expected_breaks, sites != start, job)
        job.check()
        return segments

    def deviated(self, segments: Cells) -> Flags:
        """Whether each segment costs less with a mean of its own than at μ."""
        gain = (segments.weight * self.cost.divergence(segments.mean, self.mu)).sum(axis=1)
        size = segments.weight[:, 0] if self._is_prunable else np.diff(segments.edges)
        return gain > deviation_cost(self.p_r) * size * self.sigma**2

    def _prune(
        self, cells: Cells, limits: Ints, expected_breaks: Floats, continues: Flags, job: Job
    ) -> Cells:
        costs = (self.mu[0], self.sigma, deviation_cost(self.p_r), break_cost(self.p_b))
        channel = cells.weight[:, 0], cells.mean[:, 0], cells.bounds
        first, weight, mean = exact.solve(
            *channel, limits, expected_breaks, continues, costs, job.stop_flag
        )
        return cells.joined(first, weight[:, None].copy(), mean[:, None].copy(), limits)

    def _partition(
        self, cells: Cells, limits: Ints, expected_breaks: Floats, continues: Flags, job: Job
    ) -> Cells:
        a, b = limits[0], limits[-1]
        channels = cells.weight[a:b], cells.mean[a:b], cells.edges[a:]
        spans = limits - a, expected_breaks, continues
        noise = Noise(self.cost, self.mu, 1 / self.sigma**2)
        prior = deviation_cost(self.p_r), break_cost(self.p_b)
        first = partition(*channels, *spans, noise, prior, job.stop_flag)
        job.check()
        return cells.pooled(a + first, limits)
