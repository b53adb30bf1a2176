"""Regions where two groups of samples differ in how often they are gained or lost."""

import numpy as np
import polars as pl
from scipy.special import gammaln

from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import CHANGES, frequencies
from cnvviewer.core.cohort.peaks import PermutationTest, Scan, significant_peaks
from cnvviewer.core.cohort.regions import region_table
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job


def compare_groups(
    cohort: Cohort, groups: Groups, test: PermutationTest | None = None, job: Job | None = None
) -> pl.DataFrame:
    """Fisher's exact test on every piece, with a null from permuted group labels."""
    test, job = test or PermutationTest(), job or Job()
    pieces = frequencies(cohort, test.sex_chromosomes)
    first, second = groups.first, groups.second
    members, borders = np.flatnonzero(first | second), pieces.chromosome_starts
    fisher = FisherScores(int(first.sum()), int(second.sum()))
    random, rows = np.random.default_rng(test.seed), []
    for stage, (direction, change) in enumerate(CHANGES.items()):
        events = pieces.events[direction]
        if not len(events.sample):
            continue
        in_first, in_second = events.counts(first), events.counts(second)
        scores, row_of = fisher.for_totals(in_first + in_second)
        null, shuffled = np.empty((test.permutations, len(borders))), first.copy()
        for done, maxima in enumerate(null):
            if done % 50 == 0:
                job.report((stage + done / len(null)) / len(CHANGES), "Comparing the groups")
            shuffled[members] = random.permutation(first[members])
            maxima[:] = np.maximum.reduceat(scores[row_of + events.counts(shuffled)], borders)
        score = scores[row_of + in_first]
        for peak in significant_peaks(Scan(pieces, score, null), test.fdr, len(CHANGES)):
            shares = in_first[peak.piece] / first.sum(), in_second[peak.piece] / second.sum()
            rows.append((peak, change, *shares, 10 ** -score[peak.piece]))
    columns = [*(f"frequency_{name}" for name in groups.names), "p"]
    return region_table(cohort, rows, dict.fromkeys(columns, pl.Float64))


class FisherScores:
    """−log10 of the two-sided p-value, for groups of fixed sizes."""

    def __init__(self, first: int, second: int) -> None:
        self._log_choose = _log_binomials(first), _log_binomials(second)

    def for_totals(self, totals: Ints) -> tuple[Floats, Ints]:
        """A table and offsets: k of totals[i] in the first group scores table[offsets[i] + k]."""
        distinct, which = np.unique(totals, return_inverse=True)
        table = np.concatenate([self._scores(total) for total in distinct])
        return table, which * len(self._log_choose[0])

    def _scores(self, total: int) -> Floats:
        first, second = self._log_choose
        k = np.arange(max(0, total - len(second) + 1), min(total, len(first) - 1) + 1)
        log_weight = first[k] + second[total - k]
        ranked = np.sort(log_weight)
        tails = np.logaddexp.accumulate(ranked)
        no_likelier = np.searchsorted(ranked, log_weight + 1e-7, side="right") - 1
        scores = np.zeros(len(first))
        # Rounded, so that mirrored tables tie exactly.
        scores[k] = np.round((tails[-1] - tails[no_likelier]) / np.log(10), 8)
        return scores


def _log_binomials(n: int) -> Floats:
    factorials = gammaln(np.arange(n + 1) + 1)
    return factorials[-1] - factorials - factorials[::-1]
