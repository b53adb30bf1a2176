"""The choice of p_r and p_b: maximise the least of the break scores and the fit's score.

A break scores the margin by which it passes the test. The fit scores the margin by which the
strongest thing that it hides fails: a break inside a segment, or a call taken for regular.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.measure import f_test, moments
from cnvviewer.core.segmentation.segments import log10_p
from cnvviewer.core.segmentation.solver.cells import Cells

P_R = (0.5005, 0.501, 0.502, 0.505, 0.51, 0.52, 0.55, 0.6, 0.7)
P_B = (1e-30, 1e-22, 1e-16, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1)
# The grid is finer, by these factors, around the p_b whose price is that of the test.
_NEAR_TEST = (1 / 3, 1 / 1.7, 1, 1.7, 3)
_SAME_SCORE = 1.0  # Scores this close are a tie.
# One stubborn hidden break is no reason to let in a host of false ones.
_WORST_FIT = 3.0
_BEST_SCORE = 1000.0  # Where there is nothing to test.


@dataclass(frozen=True, eq=False)
class ScoreMap:
    """Entry [i, j] belongs to p_r[i] and p_b[j]; `chosen` is Auto's p_r and p_b.

    breaks is the weakest break's score, and fit the goodness of fit. Each passes at 0.
    """

    p_r: Floats
    p_b: Floats
    breaks: Floats
    fit: Floats
    chosen: tuple[float, float]

    @property
    def score(self) -> Floats:
        return np.minimum(self.breaks, self.fit)


class _Judgement(NamedTuple):
    """Of one solution. as_calls is the margin that each segment would have as a call."""

    breaks: float
    hidden_breaks: float
    as_calls: Floats


class Scorer:
    """Scores points of the p_r × p_b plane; everything else is as in `settings`."""

    def __init__(self, evidence: Evidence, settings: FitSettings, job: Job) -> None:
        self._evidence, self._settings, self._job = evidence, settings, job
        self._model, self._test = evidence.model(settings), evidence.break_test(settings)
        self._call_test, survey = evidence.call_test(settings), evidence.survey
        # The candidates hold nearly all breaks of any p_b, but not the many of the printed prior.
        self._cells = survey.solvable if self._model.printed else survey.candidates
        self._significant = self._begin_segments(self._test.merge(survey.candidates))
        self._test_p_b = self._test.p_b
        near_test = (float(f"{self._test_p_b * factor:.2g}") for factor in _NEAR_TEST)
        self._p_b = sorted({*P_B, *(p_b for p_b in near_test if P_B[0] < p_b < P_B[-1])})
        self._known: dict[tuple[float, float], tuple[float, float]] = {}
        # Much of the plane has one solution.
        self._merged: dict[tuple[float, bytes], Cells] = {}
        self._judged: dict[bytes, _Judgement] = {}

    def score_map(self) -> ScoreMap:
        p_r = (0.5, *P_R, 0.8, 0.9)
        scores = self._scores(list(product(p_r, self._p_b))).T.reshape(2, len(p_r), -1)
        return ScoreMap(np.array(p_r), np.array(self._p_b), scores[0], scores[1], self.choose())

    def choose(self) -> tuple[float, float]:
        """Search every third point of the grid, then climb from the best to better neighbours.

        Of points that tie, take the p_b nearest to the test's, and the lowest third of p_r.
        """
        distance = abs(np.log(np.divide(self._p_b, self._test_p_b)))
        plane = np.indices((len(P_R), len(self._p_b))).reshape(2, -1).T
        searched = ((plane - np.array([0, distance.argmin()])) % 3 == 0).all(axis=1)
        if self._settings.merge:  # The test's own p_b then gives nearly the breaks that it passes.
            searched &= abs(plane[:, 1] - distance.argmin()) <= 3
        while True:
            places = plane[searched]
            breaks, fit = self._scores([(P_R[i], self._p_b[j]) for i, j in places]).T
            scores = np.minimum(breaks, fit.clip(-_WORST_FIT) if self._settings.merge else fit)
            tied = places[scores >= scores.max() - _SAME_SCORE]
            tied = tied[distance[tied[:, 1]] == distance[tied[:, 1]].min()]
            row, column = tied[abs(tied[:, 0] - tied[:, 0].max() / 3).argmin()]
            neighbours = (abs(plane - (row, column)) <= 1).all(axis=1)
            if searched[neighbours].all():
                return P_R[row], self._p_b[column]
            searched |= neighbours

    def _scores(self, points: Sequence[tuple[float, float]]) -> Floats:
        def score_run(first: int, stop: int) -> None:
            for point in points[first:stop]:
                if point not in self._known:
                    self._known[point] = self._score(*point)

        in_parallel(score_run, np.arange(len(points) + 1) * len(self._cells))
        return np.array([self._known[point] for point in points])

    def _score(self, p_r: float, p_b: float) -> tuple[float, float]:
        model = replace(self._model, p_r=p_r, p_b=p_b)
        segments = model.solve(self._cells, self._job)
        if self._settings.merge:
            if (solved := (p_b, segments.edges.tobytes())) not in self._merged:
                self._merged[solved] = self._test.at_p_b(p_b).merge(segments)
            segments = self._merged[solved]
        if (key := segments.edges.tobytes()) not in self._judged:
            self._judged[key] = self._judge(segments)
        breaks, hidden_breaks, as_calls = self._judged[key]
        return breaks, (-as_calls[~model.deviated(segments)]).min(initial=hidden_breaks)

    def _judge(self, segments: Cells) -> _Judgement:
        """A hidden break is tested between its nearest neighbours, whether shown or hidden."""
        shown = self._begin_segments(segments)
        first = np.flatnonzero(shown | self._significant)
        hidden = self._margins(self._cells.pooled(first))[~shown[first]]
        floor = self._evidence.floor * abs(self._evidence.per_log2)
        large = ((abs(segments.mean - self._model.mu) >= floor) & (floor > 0)).any(axis=1)
        return _Judgement(
            np.fmin.reduce(self._margins(segments), initial=_BEST_SCORE),
            np.fmin.reduce(-hidden, initial=_BEST_SCORE),
            np.where(large, self._call_test.level_margins(segments, self._model.mu), -np.inf),
        )

    def _begin_segments(self, segments: Cells) -> Flags:
        begins = np.zeros(len(self._cells), np.bool_)
        begins[np.searchsorted(self._cells.edges, segments.edges[:-1])] = True
        return begins

    def _margins(self, segments: Cells) -> Floats:
        """Of the break at each segment's start. The paper's procedure has Eq. 5 as printed."""
        signal = self._evidence.survey.signal
        if self._settings.merge or not self._model.printed or len(signal.unit) > 1:
            return self._test.margins(segments)
        margins = _minus_log_p(signal.value[:, 0], signal.weight[:, 0], segments.edges)
        margins[segments.spans[:-1]] = np.nan
        return margins - self._test.price


def _minus_log_p(value: Floats, weight: Floats, edges: Ints) -> Floats:
    """It rises with the cumulative probability of F, which is the paper's score."""
    total, mean, squares = moments(value, weight, edges)
    tails = log10_p(*f_test(total, mean, squares, np.diff(edges)))
    # Two lone probes have no degree of freedom, and so no evidence.
    return np.append(0, np.nan_to_num(-np.log(10) * tails))
