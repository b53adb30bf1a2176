"""Solve, merge and call at one setting."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import FitSettings
from cnvviewer.core.segmentation.evidence.constraints import Constraints, Shifts
from cnvviewer.core.segmentation.evidence.ratios import Alleles, Evidence
from cnvviewer.core.segmentation.kernel import in_parallel
from cnvviewer.core.segmentation.segments import REGULAR
from cnvviewer.core.segmentation.solver.cells import Cells, concatenate
from cnvviewer.core.segmentation.solver.model import Model
from cnvviewer.core.segmentation.solver.placement import place_breaks


class Problem:
    """The cells of the evidence, under a user's constraints."""

    def __init__(self, evidence: Evidence, edits: Edits, shifts: Shifts) -> None:
        survey, rules = evidence.survey, Constraints.locate(evidence.sites, edits, shifts)
        fine = rules.cells(survey.signal, evidence.remove_shift) if rules else survey.fine
        self.constraints, self.fine = rules, fine
        self._offered = survey.restrict(fine) if rules else survey.solvable
        self._solved_before = False

    def cells_to_try(self, model: Model) -> Cells:
        """The shortlist takes longer to build than one solve, so it is used from the second on."""
        again, self._solved_before = self._solved_before, True
        return self._offered.shortlist if again and model.is_strict else self._offered


class Verdicts(NamedTuple):
    """Of each segment: its fitted log2 distance from the expected level, whether the evidence
    for that distance suffices, whether the alleles speak against it, and its call.
    """

    amplitude: Floats
    evident: Flags
    contradicted: Flags
    call: Ints


class Fit:
    def __init__(self, evidence: Evidence, problem: Problem, settings: FitSettings) -> None:
        self.evidence, self.settings = evidence, settings
        self.constraints, self.cells = problem.constraints, problem.fine
        self.problem, self._known = problem, LatestCache()
        self.model, self.own_model = evidence.model(settings), evidence.own_model(settings)
        self.significance = evidence.break_test(settings)
        self.test = self.significance.at_p_b(self.model.p_b)
        self._call_test = evidence.call_test(settings, own=True)
        self.mu = evidence.mu_and_sigma(settings)[0]

    def segment(self, job: Job, chromosome: int | None = None) -> tuple[Cells, Ints]:
        """The segments, and the sites at which merging removed a break."""
        offsets, cells = self.model.offsets, self.problem.cells_to_try(self.model)
        if chromosome is not None:
            sites_before = self.evidence.probe_at(offsets)
            first = np.searchsorted(
                sites_before, self.evidence.profile.offsets[chromosome], "right"
            )
            offsets = offsets[first - 1 : first + 1]
        span_of = np.searchsorted(cells.edges[cells.spans], offsets)

        def work(first: int, stop: int) -> tuple[Cells, Ints]:
            spans = slice(span_of[first], span_of[stop] + 1)
            return self._refine(self.model.solve(cells, job, spans))

        segments, merged = zip(*in_parallel(work, offsets), strict=True)
        return concatenate(segments), np.concatenate(merged)

    def judge(self, segments: Cells, floor: float) -> Verdicts:
        """A gain or loss is a deviated segment with both evidence and size."""
        own, first, stop = (
            self.evidence.own_cells(segments),
            segments.edges[:-1],
            segments.edges[1:],
        )
        amplitude = self.evidence.log2(own.mean[:, 0]) - self.mu
        deviated = self.deviated(segments)
        is_usual = floor <= self.evidence.floor  # A higher floor of the user's always holds.
        confirmed = self.evidence.confirmed(self.settings, segments, amplitude) & is_usual
        large = deviated & ((abs(amplitude) >= floor) | confirmed)
        side = np.where(large, np.sign(amplitude), REGULAR).astype(np.int64)
        evident = self._evident(own, side)
        evident |= self.evidence.supported_by_others(self.settings, segments)
        evident &= ~(contradicted := self.evidence.contradicted(self.settings, segments, amplitude))
        # A segment that the user cut out needs no more evidence than that.
        evident |= self.constraints.pinned(first, stop) & (own.weight[:, 0] > 1e-6)
        calls = side * evident
        if alleles := self.alleles(segments):
            # A gain that only the user's higher floor hides does not turn copy-neutral.
            changed = evident & deviated & (abs(amplitude) >= min(floor, self.evidence.floor))
            settled = changed | (calls != REGULAR) | self.constraints.forced_regular(first)
            calls = np.where(settled, calls, alleles.call)
        return Verdicts(amplitude, evident, contradicted, calls)

    def alleles(self, segments: Cells) -> Alleles | None:
        measure = partial(self.evidence.alleles, self.settings, segments)
        return self._known.recall("alleles", segments, measure)

    def deviated(self, segments: Cells) -> Flags:
        forced = self.constraints.forced_regular(segments.edges[:-1])
        return self.own_model.deviated(self.evidence.own_cells(segments)) & ~forced

    def merge(self, segments: Cells) -> Cells:
        """Pinned breaks stay, but are no limit to the test: a pin must not weaken a real break."""
        if not self.constraints:
            return self.test.merge(segments)
        chromosomes = np.isin(segments.edges[segments.spans], self.model.offsets)
        free = self.test.merge(replace(segments, spans=segments.spans[chromosomes]))
        kept = np.union1d(np.searchsorted(segments.edges, free.edges), segments.spans)
        return segments.pooled(kept[:-1])

    def _evident(self, own: Cells, side: Ints) -> Flags:
        own = replace(own, weight=own.weight / self.evidence.noisiness(own.edges)[:, None])
        evident = self._call_test.level_margins(own, self.own_model.mu) >= 0
        if self.settings.merge:
            return evident
        # Without merging, one event may lie in many pieces: they share their evidence.
        begins = np.diff(side, prepend=0) != 0
        begins[own.spans[:-1]] = True
        runs = self._call_test.level_margins(own.pooled(np.flatnonzero(begins)), self.own_model.mu)
        return evident | (runs >= 0)[np.cumsum(begins) - 1]

    def _refine(self, solved: Cells) -> tuple[Cells, Ints]:
        if not self.settings.merge:
            return solved, np.empty(0, np.int64)
        merged = self.merge(solved)
        placed = place_breaks(merged, self.cells, self.test.cost)
        final = self.merge(placed)
        return final, np.sort(np.r_[_missing(solved, merged), _missing(placed, final)])


def _missing(before: Cells, after: Cells) -> Ints:
    return np.delete(before.edges, np.searchsorted(before.edges, after.edges))
