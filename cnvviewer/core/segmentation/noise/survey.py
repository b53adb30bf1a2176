"""What is learnt from a signal once, before any setting: candidate breaks, waves and levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import DEFAULT_STRICTNESS
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.noise.breaktest import BreakTest
from cnvviewer.core.segmentation.noise.drift import measure_drift
from cnvviewer.core.segmentation.noise.signal import Roles, Signal, channel
from cnvviewer.core.segmentation.noise.waves import BlockMeans, Waves
from cnvviewer.core.segmentation.solver.cells import Cells, concatenate
from cnvviewer.core.segmentation.solver.model import Model

_LIBERAL_P_B = 0.01
# Waves are measured within segments, and segments depend on the waves: a few rounds settle it.
_ROUNDS = 4
# The quadratic recursion is offered every place on a chromosome of up to this many, and on longer
# ones the breaks that any channel shows at a very low strictness.
EXACT_UP_TO = 1000
_LENIENT = -8.0
_MERGE_COST = 20  # Merging a segment takes as long as solving this many probes.


@dataclass(frozen=True, eq=False)
class Survey:
    """fine has a cell for each place where a break may lie, and offered marks the sites among
    them that the solver tries (None: all). candidates are the segments of a liberal fit, and
    levels those that are left when it is merged at the default strictness.
    """

    signal: Signal
    fine: Cells
    offered: Flags | None
    candidates: Cells
    waves: tuple[Waves, ...]
    levels: Cells
    drift: Floats

    @cached_property
    def solvable(self) -> Cells:
        return self.restrict(self.fine)

    def restrict(self, fine: Cells) -> Cells:
        """The cells that the solver is given, out of some with every place for a break."""
        return fine.screened() if self.offered is None else fine.only(self.offered)

    def test(self, strictness: float) -> BreakTest:
        test = BreakTest.of(self.signal, self.waves, strictness, self.drift)
        return test._replace(breaks=self.levels.breaks)


def survey(signal: Signal, job: Job) -> Survey:
    """Of one Gaussian channel."""
    fine = _fine_cells(signal)
    levels = candidates = _liberal_fit(signal, fine.screened(), job)
    blocks = BlockMeans(signal.value[:, 0], signal.weight[:, 0])
    for _ in range(_ROUNDS):
        job.check()
        waves = (blocks.measure_waves(levels.edges, levels.breaks),)
        test = BreakTest.of(signal, waves, DEFAULT_STRICTNESS, np.zeros(1))
        before, levels = levels, _merged(candidates, test)
        if np.array_equal(before.edges, levels.edges):
            break
    drift = np.array([measure_drift(levels, waves[0])])
    return Survey(signal, fine, None, candidates, waves, levels, drift)


def survey_at(
    at: Ints,
    value: Floats,
    weight: Floats,
    offsets: Ints,
    breakable: Flags,
    keep_outliers: bool,
    job: Job,
    sigma: float | None = None,
) -> Survey:
    """Of a channel that has values at some of the sites only."""
    own_offsets = np.unique(np.searchsorted(at, offsets))
    own_breakable = np.diff(np.cumsum(breakable)[at], prepend=0) > 0
    return survey(channel(value, weight, own_offsets, own_breakable, keep_outliers, sigma), job)


def stack(
    parts: Sequence[tuple[Survey, Ints]],
    offsets: Ints,
    breakable: Flags,
    job: Job,
    roles: Roles | None = None,
) -> Survey:
    """Of several channels, each given by its own survey and the sites that it has values at."""
    value, weight = np.zeros((2, offsets[-1], len(parts)))
    local_variance = np.ones((*value.shape, 2), np.uint8)
    for index, (part, at) in enumerate(parts):
        own = part.signal.local_variance[:, 0]
        local_variance[: at[-1] + 1, index] = own.repeat(np.diff(at, prepend=-1), axis=0)
        value[at, index], weight[at, index] = part.signal.value[:, 0], part.signal.weight[:, 0]
    unit = np.concatenate([part.signal.unit for part, _ in parts])
    residuals = np.concatenate([part.signal.residuals for part, _ in parts])
    signal = Signal(offsets, breakable, value, weight, unit, residuals, local_variance, roles=roles)
    return combine(signal, parts, job)


def combine(signal: Signal, parts: Sequence[tuple[Survey, Ints]], job: Job) -> Survey:
    """Of a signal that needs the quadratic recursion, from a survey of each channel."""
    fine = _fine_cells(signal)
    offered = np.repeat(np.diff(fine.spans) <= EXACT_UP_TO, np.diff(signal.offsets))
    for part, at in parts:
        sites = at[part.test(_LENIENT).merge(part.candidates).edges[:-1]]
        offered[fine.edges[np.searchsorted(fine.edges, sites, side="right") - 1]] = True
    candidates = _liberal_fit(signal, fine.only(offered), job)
    waves = tuple(part.waves[0] for part, _ in parts)
    drift = np.concatenate([part.drift for part, _ in parts])
    levels = BreakTest.of(signal, waves, DEFAULT_STRICTNESS, drift).merge(candidates)
    return Survey(signal, fine, offered, candidates, waves, levels, drift)


def _merged(segments: Cells, test: BreakTest) -> Cells:
    runs = in_parallel(lambda a, b: test.merge(segments.part(a, b)), _MERGE_COST * segments.spans)
    return concatenate(runs)


def _fine_cells(signal: Signal) -> Cells:
    sites = Cells(np.arange(len(signal.value) + 1), signal.weight, signal.value, signal.offsets)
    return sites if signal.breakable.all() else sites.pooled(np.flatnonzero(signal.breakable))


def _liberal_fit(signal: Signal, cells: Cells, job: Job) -> Cells:
    """At p_r = ½ nothing is regular, so any μ will do. Each further channel adds to β."""
    p_b, mu = _LIBERAL_P_B * np.exp(1 - len(signal.unit)), np.ones(len(signal.unit))
    model = Model(signal.offsets, 0.5, p_b, mu, cost=signal.cost)
    runs = in_parallel(lambda a, b: model.solve(cells, job, slice(a, b + 1)), signal.offsets)
    return concatenate(runs)
