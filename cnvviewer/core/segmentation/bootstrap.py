"""How sure each call is, by the noise bootstrap: add noise to the data and segment it again."""

from dataclasses import replace

import numpy as np

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.segmentation.calls import describe
from cnvviewer.core.segmentation.fit import Fit
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.segments import Confidence
from cnvviewer.core.segmentation.solver.cells import Cells

# A break at a step of Δσ strays by about 1/Δ² probes. These are the distances that are offered.
_DISTANCES = np.array([0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30])
# A smaller replicate is mostly Python, where threads gain nothing and hold up the window.
_CELLS_WORTH_THREADS = 5000


def confidence(
    fit: Fit, found: Cells, removed: Ints, floor: float, replicates: int, job: Job
) -> Confidence:
    """Of the calls among what `fit.segment` gave."""
    segments, shown = describe(fit, found, removed, floor)
    columns, rows = np.full((5, len(segments)), np.nan), np.flatnonzero(segments.call)
    if len(rows):
        trials = _Trials(fit, found, shown[rows], segments.call[rows], floor)

        def run(first: int, stop: int) -> list[tuple[Ints, Ints, Ints]]:
            return [trials.run(seed, job) for seed in range(first, stop)]

        if len(trials.cells) < _CELLS_WORTH_THREADS:
            runs = [run(0, replicates)]
        else:
            runs = in_parallel(run, np.arange(replicates + 1) * len(trials.cells))
        recurs, first, stop = np.array([trial for run in runs for trial in run]).transpose(1, 0, 2)
        columns[0, rows] = recurs.mean(axis=0)
        for column, sites, edge in ((1, first, shown[rows]), (3, stop, shown[rows] + 1)):
            low, high = map(fit.evidence.probe_at, _percentiles(sites, recurs, found.edges[edge]))
            low, high = _bases(fit.evidence.profile, segments.chromosome[rows], low, high)
            point = (segments.start if column == 1 else segments.end)[rows]
            columns[column : column + 2, rows] = np.minimum(low, point), np.maximum(high, point)
    return Confidence(*columns)


def _bases(profile: Profile, chromosome: Ints, low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """From the end of the probe before `low` to the start of probe `high`, on the chromosome."""
    first, last = profile.offsets[chromosome], profile.offsets[chromosome + 1] - 1
    return (
        np.where(low > first, profile.end[low - 1], profile.start[first]),
        np.where(high <= last, profile.start[np.minimum(high, last)], profile.end[last]),
    )


class _Trials:
    """Replicates over cells that are fine near the breaks and long elsewhere.

    The noise of a long cell is drawn at once, so a replicate costs by breaks, not by probes.
    """

    def __init__(self, fit: Fit, found: Cells, rows: Ints, calls: Ints, floor: float) -> None:
        self._floor = floor
        self._fit, self._found, self._rows, self._calls = fit, found, rows, calls
        self.cells = fit.cells.pooled(_places(fit.cells, self._found))
        self._segment = np.searchsorted(found.edges, self.cells.edges[:-1], side="right") - 1
        self._spread = np.sqrt(1 / np.maximum(self.cells.weight, 1e-12))
        by_channel = zip(found.weight.T.clip(1), fit.evidence.survey.waves, strict=True)
        self._waves = np.sqrt([(waves.variance(w) - 1 / w).clip(0) for w, waves in by_channel]).T

    def run(self, seed: int, job: Job) -> tuple[Ints, Ints, Ints]:
        """Whether each call recurs, and the sites at which it then starts and stops."""
        random, fit, cells = np.random.default_rng(seed), self._fit, self.cells
        noise = self._spread * random.standard_normal(self._spread.shape)
        noise += (self._waves * random.standard_normal(self._waves.shape))[self._segment]
        noisy = replace(cells, mean=fit.model.cost.perturbed(cells.mean, noise))
        again = fit.model.solve(noisy, job)
        again = fit.merge(again) if fit.settings.merge else again
        calls = fit.judge(again, self._floor).call
        first, stop = self._found.edges[[self._rows, self._rows + 1]]
        recurs = np.zeros(len(first), np.int64)
        for kind in np.unique(self._calls):
            covered = np.r_[0, np.cumsum(np.diff(again.edges) * (calls == kind))]
            inside = np.interp(stop, again.edges, covered) - np.interp(first, again.edges, covered)
            recurs |= (self._calls == kind) & (2 * inside >= stop - first)
        return recurs, self._match(again, self._rows), self._match(again, self._rows + 1)

    def _match(self, again: Cells, breaks: Ints) -> Ints:
        """Where the given breaks lie in a replicate; −1 where one is gone."""
        edges = self._found.edges
        at = edges[breaks]
        after = np.searchsorted(again.edges, at)
        left, right = again.edges[np.maximum(after - 1, 0)], again.edges[after]
        nearest = np.where(at - left < right - at, left, right)
        previous, following = (edges.take(breaks + side, mode="clip") for side in (-1, 1))
        between = (previous < nearest) & (nearest < following)
        return np.where((nearest == at) | between, nearest, -1)


def _places(fine: Cells, found: Cells) -> Ints:
    limits = np.searchsorted(fine.edges, found.edges)
    breaks = np.setdiff1d(np.arange(len(found)), found.spans)
    cells_per_weight = len(fine) / found.weight.sum(axis=0).clip(1e-12)
    information = (np.diff(found.mean, axis=0)[breaks - 1] ** 2 / cells_per_weight).sum(axis=1)
    distances = np.ceil(np.minimum(_DISTANCES / information.clip(1e-12)[:, None], len(fine)))
    near = limits[breaks, None] + np.c_[-distances, distances].astype(np.int64)
    near = near.clip(limits[breaks - 1, None], limits[breaks + 1, None])
    return np.unique(np.r_[limits, near.flat])[:-1]


def _percentiles(places: Ints, recurs: Ints, found: Ints) -> tuple[Ints, Ints]:
    """Places are discrete, so one counts as inside if the middle of its share of replicates is."""
    low, high = found.copy(), found.copy()
    for row, counted in enumerate(((places >= 0) & (recurs > 0)).T):
        if counted.any():
            values, counts = np.unique(places[counted, row], return_counts=True)
            middle = (np.cumsum(counts) - counts / 2) / counts.sum()
            low[row], high[row] = values[abs(middle - 0.5) <= 0.4][[0, -1]]
    return low, high
