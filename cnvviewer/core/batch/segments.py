"""What a cohort keeps of a segmented sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.result import Result

_LONG_GAP = 2_000_000


@dataclass(frozen=True, eq=False)
class SampleSegments:
    """One sample's part of a cohort, in order along each chromosome. Holds no probes."""

    name: str
    chromosome: Sequence[str]
    start: Ints
    end: Ints
    probes: Ints
    value: Floats
    call: Ints
    build: str | None = None
    centred: bool = False


def from_result(result: Result) -> SampleSegments:
    """Segments are cut at long gaps, so that the genes there are not taken as measured."""
    segments, profile = result.segments, result.profile
    first = np.union1d(segments.first, _after_long_gaps(profile))
    stop = np.r_[first[1:], segments.stop[-1]]
    row = np.searchsorted(segments.first, first, side="right") - 1
    return SampleSegments(
        profile.name,
        [profile.chromosomes[index] for index in segments.chromosome[row]],
        np.where(first == segments.first[row], segments.start[row], profile.start[first]),
        np.where(stop == segments.stop[row], segments.end[row], profile.end[stop - 1]),
        stop - first,
        (segments.mean - segments.expected)[row],
        np.where(np.abs(result.calls) == 1, result.calls, 0)[row],
        result.build,
    )


def _after_long_gaps(profile: Profile) -> Ints:
    probes = []
    for index, name in enumerate(profile.chromosomes):
        gaps, own = probe_gaps(profile).on(name), profile.probes_of(index)
        ends = gaps.end[gaps.end - gaps.start >= _LONG_GAP]
        probes.append(own.start + profile.start[own].searchsorted(ends))
    return np.concatenate(probes)
