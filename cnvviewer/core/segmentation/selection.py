"""The choice of p_r and p_b: maximise the least of the break scores and the fit's score.

A break scores the margin by which it passes the test. The fit scores the margin by which the
strongest thing that it hides fails: a break inside a segment, or a call taken for regular.
Settings are scored with breaks at the survey's candidates only; the chosen one is solved exactly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model

# The search takes every other value first, then the neighbours of the best.
P_R = (0.5005, 0.501, 0.502, 0.505, 0.51, 0.52, 0.55, 0.6, 0.7)
P_B = (1e-30, 1e-22, 1e-16, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2)
_SAME_SCORE = 1.0
_BEST_SCORE = 1000.0  # Where there is nothing to test.


@dataclass(frozen=True, eq=False)
class ScoreMap:
    """score[i, j] belongs to p_r[i] and p_b[j]. At 0 and above, every test agrees with the fit."""

    p_r: Floats
    p_b: Floats
    score: Floats


class _Judgement(NamedTuple):
    """Of one solution. as_calls is the margin that each segment would have as a call."""

    least: float
    differences: int
    as_calls: Floats


class Scorer:
    """Scores points of the p_r × p_b plane; everything else is as in `settings`."""

    def __init__(self, evidence: Evidence, settings: FitSettings, job: Job) -> None:
        self._model, self._floor = evidence.model(settings), evidence.floor()
        self._cells, self._test = (
            evidence.survey.candidates,
            evidence.survey.test(settings.strictness),
        )
        self._evidence, self._settings, self._job = evidence, settings, job
        self._real = np.zeros(len(self._cells) + 1, np.bool_)
        self._real[np.searchsorted(self._cells.edges, self._test.merge(self._cells).edges)] = True
        self._known: dict[tuple[float, float], tuple[float, int]] = {}
        self._merged: dict[bytes, Cells] = {}
        self._judged: dict[bytes, _Judgement] = {}

    def score_map(self) -> ScoreMap:
        p_r, p_b = (0.5, *P_R, 0.8, 0.9), (*P_B, 0.1)
        score = self._scores([(r, b) for r in p_r for b in p_b])[:, 0]
        return ScoreMap(np.array(p_r), np.array(p_b), score.reshape(len(p_r), len(p_b)))

    def choose(self, solve: Callable[[FitSettings], Cells]) -> FitSettings:
        """The settings with p_r and p_b filled in. `solve` gives the exact segments of any."""
        p_r, p_b = self._settings.p_r, self._settings.p_b
        rows, columns = P_R if p_r is None else (p_r,), P_B if p_b is None else (p_b,)
        plane = np.indices((len(rows), len(columns))).reshape(2, -1).T

        def best_of(places: np.ndarray) -> np.ndarray:
            plateau = places[_plateau(self._scores([(rows[i], columns[j]) for i, j in places]))]
            return plateau[np.argmin(((plateau - plateau.mean(axis=0)) ** 2).sum(axis=1))]

        coarse = (plane % 2 == 0).all(axis=1)
        near_best = (abs(plane - best_of(plane[coarse])) <= 1).all(axis=1)
        row, column = best_of(plane[near_best])
        chosen = self._settings._replace(p_r=rows[row], p_b=columns[column])
        if p_b is None and not self._holds_exactly(chosen, solve):
            return chosen._replace(p_r=rows[0], p_b=columns[-1])
        return chosen

    def _holds_exactly(self, chosen: FitSettings, solve: Callable[[FitSettings], Cells]) -> bool:
        """Free to use every place, the solver may cut a faint event so that merging then loses it.

        Merging makes the most liberal setting safe, so that is what to fall back on.
        """
        if not chosen.merge or self._model.printed or chosen.p_b == P_B[-1]:
            return True
        promised = self._test.merge(self._evidence.model(chosen).solve(self._cells, self._job))
        return len(solve(chosen)) == len(promised)

    def _scores(self, points: Sequence[tuple[float, float]]) -> Floats:
        def score_run(first: int, stop: int) -> None:
            for p_r, p_b in points[first:stop]:
                if (p_r, p_b) not in self._known:
                    self._known[p_r, p_b] = self._score(replace(self._model, p_r=p_r, p_b=p_b))

        in_parallel(score_run, np.arange(len(points) + 1) * len(self._cells))
        return np.array([self._known[point] for point in points])

    def _score(self, model: Model) -> tuple[float, int]:
        """The least score, and how many breaks differ from those of the merged liberal fit."""
        solved = model.solve(self._cells, self._job)
        # Much of the plane has one solution, and more of it has one after merging.
        if (key := solved.edges.tobytes()) not in self._merged:
            self._merged[key] = self._test.merge(solved) if self._settings.merge else solved
        segments = self._merged[key]
        if (key := segments.edges.tobytes()) not in self._judged:
            self._judged[key] = self._judge(segments)
        least, differences, as_calls = self._judged[key]
        return (-as_calls[~model.deviated(segments)]).min(initial=least), differences

    def _judge(self, segments: Cells) -> _Judgement:
        shown = np.zeros_like(self._real)
        shown[np.searchsorted(self._cells.edges, segments.edges)] = True
        scores = np.concatenate([self._test.margins(segments), -self._hidden_breaks(shown)])
        large = (abs(segments.mean - self._model.mu) >= self._floor).any(axis=1)
        return _Judgement(
            np.fmin.reduce(scores, initial=_BEST_SCORE),
            int(np.count_nonzero(shown != self._real)),
            np.where(large, self._test.level_margins(segments, self._model.mu), -np.inf),
        )

    def _hidden_breaks(self, shown: Flags) -> Floats:
        """A hidden break is tested between its real neighbours, or a short event would be lost in
        the segment around it. A candidate that merging rejected never counts as passing.
        """
        margins = self._test.split_margins(self._cells, np.flatnonzero(shown | self._real))
        return np.where(self._real[:-1], margins, np.minimum(margins, 0))[~shown[:-1]]


def _plateau(scores: Floats) -> Flags:
    """Points tie if they all pass, or fail about equally; the closest to the liberal fit stay."""
    least, differences = scores.T
    tied = least >= (0 if least.max() >= 0 else least.max() - _SAME_SCORE)
    return tied & (differences == differences[tied].min())
