"""From a score along the genome and its permutations to regions, with the FDR controlled.

The unit of discovery is a chromosome in one direction, scored by its highest peak. If every
piece counted, one broad true change would add so many discoveries that many small false ones would
pass within the false discovery rate.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cnvviewer.core.cohort.frequency import Frequencies
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.errors import SettingError

# A region is not split where the score stays above this share of the significance threshold.
_DIP = 0.75
_LONGEST_GAP = 5_000_000


@dataclass(frozen=True)
class PermutationTest:
    """X and Y are left out unless asked for: in a mixed cohort they differ by sex alone."""

    fdr: float = 0.05
    permutations: int = 2000
    seed: int = 0
    sex_chromosomes: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.fdr < 1:
            raise SettingError(f"fdr must be above 0 and below 1, not {self.fdr}")
        if not 2 / self.fdr <= self.permutations <= 1_000_000:
            raise SettingError(
                f"for an fdr of {self.fdr:g}, permutations must be from "
                f"{np.ceil(2 / self.fdr):,.0f} to 1,000,000"
            )
        if self.seed < 0:
            raise SettingError("seed must be 0 or more")


@dataclass(frozen=True)
class Peak:
    """A significant stretch of the axis, and its top, which starts with the piece `piece`."""

    start: int
    end: int
    top_start: int
    top_end: int
    piece: int
    q: float


@dataclass(frozen=True, eq=False)
class Scan:
    """A score on each piece. `null` holds the highest score of each permutation (rows) on each
    chromosome (columns). A region needs at least one significant piece that is `allowed`.
    """

    pieces: Frequencies
    score: Floats
    null: Floats
    allowed: Flags | bool = True

    def by_chance(self, levels: Floats) -> Floats:
        """How many chromosomes are expected to reach each score."""
        return (_count_at_least(self.null.ravel(), levels) + 1) / (len(self.null) + 1)

    @property
    def chromosomes(self) -> Floats:
        """`by_chance` of the best score of each that has one."""
        best = np.maximum.reduceat(self.score * self.allowed, self.pieces.chromosome_starts)
        return self.by_chance(best[best > 0])


def significant_peaks(
    scan: Scan, fdr: float, tests: int, others: Sequence[Scan] = ()
) -> list[Peak]:
    """The rate is controlled over so many `tests`; the discoveries of `others` count towards it."""
    pieces, score, counted = scan.pieces, scan.score, scan.score * scan.allowed
    levels = np.unique(score[(score > 0) & (score <= counted.max())])
    q = _q_values(
        scan.by_chance(levels), np.concatenate([s.chromosomes for s in (scan, *others)]), tests
    )
    if not (q <= fdr).any():
        return []
    peaks = []
    for run in _runs(pieces, score, levels[np.argmax(q <= fdr)]):
        if not (best := counted[run].max()):
            continue
        top = run[score[run] == score[run].max()]
        top = top[top - top[0] == np.arange(len(top))]
        starts, ends = pieces.start[[run[0], top[0]]], pieces.end[[run[-1], top[-1]]]
        edges = map(int, (starts[0], ends[0], starts[1], ends[1], top[0]))
        peaks.append(Peak(*edges, float(q[np.searchsorted(levels, best)])))  # type: ignore[call-arg]
    return peaks


def _q_values(by_chance: Floats, observed: Floats, tests: int) -> Floats:
    """The FDR at each of rising scores: expected over observed chromosomes that reach it."""
    reaching = np.searchsorted(np.sort(observed), by_chance, "right").clip(1)
    return np.minimum.accumulate(np.minimum(tests * by_chance / reaching, 1))


def _count_at_least(scores: Floats, levels: Floats) -> Ints:
    return len(scores) - np.searchsorted(np.sort(scores), levels)


def _runs(pieces: Frequencies, score: Floats, threshold: float) -> Iterator[Ints]:
    """The significant pieces of each region."""
    parted = score < _DIP * threshold
    parted[1:] |= pieces.start[1:] - pieces.end[:-1] > _LONGEST_GAP
    parted[pieces.chromosome_starts] = True
    high = np.flatnonzero(score >= threshold)
    yield from np.split(high, np.flatnonzero(np.diff(np.cumsum(parted)[high])) + 1)
