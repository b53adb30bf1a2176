"""What is learnt from a signal once, before any setting: candidate breaks, waves and levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import DEFAULT_STRICTNESS
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.noise.breaktest import BreakTest
from cnvviewer.core.segmentation.noise.probes import weighted_quantile
from cnvviewer.core.segmentation.noise.signal import Signal, channel
from cnvviewer.core.segmentation.noise.waves import SCALES, BlockMeans, Waves
from cnvviewer.core.segmentation.solver.cells import Cells, concatenate
from cnvviewer.core.segmentation.solver.model import Model

_LIBERAL_P_B = 0.01
# Waves are measured within segments, and segments depend on the waves: a few rounds settle it.
# They merge leniently, or each faint break that is lost would pass for a wave and cost others.
_ROUNDS = (1.0, 1.0, 1.0, DEFAULT_STRICTNESS)
# The drift of whole chromosomes is at most this many times the waves seen within them, and at most
# a third of σ. More scatter than that is aneuploidy.
_MOST_DRIFT, _LARGEST_DRIFT = 4, (1 / 3) ** 2
# The quadratic recursion is offered every place on a chromosome of up to this many, and on longer
# ones the breaks that any channel shows at a very low strictness.
EXACT_UP_TO = 1000
_LENIENT = -6.0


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

    def test(self, strictness: float) -> BreakTest:
        return BreakTest.of(self.signal, self.waves, strictness, self.drift)


def survey(signal: Signal, job: Job) -> Survey:
    """Of one Gaussian channel."""
    fine = _fine_cells(signal)
    levels = candidates = _liberal_fit(signal, fine.screened(), job)
    blocks = BlockMeans(signal.value[:, 0], signal.weight[:, 0])
    for strictness in _ROUNDS:
        job.check()
        waves = (blocks.measure_waves(levels.edges),)
        levels = BreakTest.of(signal, waves, strictness, np.zeros(1)).merge(candidates)
    return Survey(signal, fine, None, candidates, waves, levels, _drift(levels, waves[0]))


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
    ceiling: Floats | None = None,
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
    signal = Signal(
        offsets, breakable, value, weight, unit, residuals, local_variance, ceiling=ceiling
    )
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


def _fine_cells(signal: Signal) -> Cells:
    sites = Cells(np.arange(len(signal.value) + 1), signal.weight, signal.value, signal.offsets)
    return sites if signal.breakable.all() else sites.pooled(np.flatnonzero(signal.breakable))


def _liberal_fit(signal: Signal, cells: Cells, job: Job) -> Cells:
    """At p_r = ½ nothing is regular, so any μ will do. Each further channel adds to β."""
    p_b, mu = _LIBERAL_P_B * np.exp(1 - len(signal.unit)), np.ones(len(signal.unit))
    model = Model(signal.offsets, 0.5, p_b, mu, cost=signal.cost)
    runs = in_parallel(lambda a, b: model.solve(cells, job, slice(a, b + 1)), signal.offsets)
    return concatenate(runs)


def _drift(levels: Cells, waves: Waves) -> Floats:
    """The variance between whole chromosomes, from waves too long to see within one.

    It is the scatter of the levels, up to what the waves that were seen make believable.
    """
    weight, mean = levels.weight[:, 0], levels.mean[:, 0]
    away = abs(mean - weighted_quantile(mean, weight, 0.5))
    scatter = (1.4826 * weighted_quantile(away, weight, 0.5)) ** 2
    chromosome = weight.sum() / (len(levels.spans) - 1)
    seen = np.interp(chromosome, SCALES, waves.excess)
    return np.array([min(scatter, _MOST_DRIFT * seen, _LARGEST_DRIFT)])
