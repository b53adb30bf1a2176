"""The user's editing actions. Each returns new Edits, so undo is to keep the old ones."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.result import Result


def add_break(result: Result, chromosome: str, position: float) -> Edits:
    """Start a segment at the first probe from `position` on."""
    probe, probes = _probe_at(result, chromosome, position), _probes(result, chromosome)
    if not probes.start < probe < probes.stop:
        raise InputError("A break needs probes on both sides.")
    pin = (chromosome, int(result.profile.start[probe]))
    return replace(result.own_edits, breaks=tuple(sorted({*result.own_edits.breaks, pin})))


def remove_break(result: Result, row: int) -> Edits:
    """Make one segment of segment `row` and the one before it."""
    chromosome, first, probe, stop = _break_bounds(result, row)
    edits = _without_pinned_break(result, chromosome, probe)
    regular = tuple(old for old in edits.regular if probe not in _bounds(result, old))
    # Both are joined whole, or the break would come back one probe further on.
    joined = _union(edits.joined, _region_of_probes(result, chromosome, first, stop))
    return replace(edits, joined=joined, regular=regular)


def move_break(result: Result, row: int, position: float) -> Edits:
    """Move the start of segment `row`; both it and the one before keep at least one probe."""
    chromosome, first, old, stop = _break_bounds(result, row)
    start = result.profile.start
    lowest = _probe_at(result, chromosome, start[first] + 1)
    new = max(_probe_at(result, chromosome, min(position, start[stop - 1])), lowest)
    edits = _without_pinned_break(result, chromosome, old)
    grown = _region_of_probes(result, chromosome, *((new, stop) if new < old else (first, new)))
    regular = [_edge_moved(result, region, old, int(start[new])) for region in edits.regular]
    return replace(
        edits,
        breaks=tuple(sorted({*edits.breaks, (chromosome, int(start[new]))})),
        joined=edits.joined if new == old else _union(_difference(edits.joined, grown), grown),
        regular=tuple(regular),
    )


def nudge_break(result: Result, row: int, step: int) -> Edits:
    """Move the start of segment `row` one position of probes to the left (−1) or right (1)."""
    probe, start = _break_bounds(result, row)[2], result.profile.start
    # move_break goes to the first probe from a position on, and keeps within the two segments.
    return move_break(result, row, start[probe] + 1 if step > 0 else start[probe - 1])


def mask(result: Result, region: Region) -> Edits:
    edits = result.own_edits
    return replace(edits, masked=tuple(sorted({*edits.masked, region})))


def force_regular(result: Result, region: Region) -> Edits:
    """Make the probes in the region a regular segment of their own."""
    region = _snapped(result, region)
    edits = release(result, region)
    return replace(edits, regular=_union(edits.regular, region))


def release(result: Result, region: Region) -> Edits:
    """Drop the edits in the region and at its edges, so that the solver decides there again."""
    try:
        region = _snapped(result, region)
    except InputError:
        return result.own_edits
    edits, (first, stop) = result.own_edits, _bounds(result, region)
    breaks = tuple(
        (name, position)
        for name, position in edits.breaks
        if name != region.chromosome or not first <= _probe_at(result, name, position) <= stop
    )
    joined, regular, masked = (
        _difference(regions, region) for regions in (edits.joined, edits.regular, edits.masked)
    )
    return replace(edits, breaks=breaks, joined=joined, regular=regular, masked=masked)


def _probes(result: Result, chromosome: str) -> slice:
    if chromosome not in result.profile.chromosomes:
        return slice(-1, -1)
    return result.profile.probes_of(result.profile.chromosomes.index(chromosome))


def _probe_at(result: Result, chromosome: str, position: float) -> int:
    probes = _probes(result, chromosome)
    return probes.start + int(result.profile.start[probes].searchsorted(int(np.ceil(position))))


def _bounds(result: Result, region: Region) -> tuple[int, int]:
    name = region.chromosome
    return _probe_at(result, name, region.start), _probe_at(result, name, region.end)


def _region_of_probes(result: Result, chromosome: str, first: int, stop: int) -> Region:
    """The smallest region that holds the probes first:stop."""
    start = result.profile.start
    return Region(chromosome, int(start[first]), int(start[stop - 1]) + 1)


def _snapped(result: Result, region: Region) -> Region:
    """The region cut to its probes. A segment's own region means exactly that segment's probes."""
    segments, (first, stop) = result.segments, _bounds(result, region)
    # Where clones overlap, a segment can begin after the start of its first probe.
    for row in np.flatnonzero((segments.start == region.start) & (segments.end == region.end)):
        if result.region(int(row)) == region:
            first, stop = segments.first[row], segments.stop[row]
    if first >= stop:
        raise InputError("There is no probe in that region.")
    return _region_of_probes(result, region.chromosome, first, stop)


def _break_bounds(result: Result, row: int) -> tuple[str, int, int, int]:
    """The chromosome of a break, and the probes that bound the segments on its two sides."""
    segments = result.segments
    if not 0 < row < len(segments) or segments.chromosome[row] != segments.chromosome[row - 1]:
        raise InputError("This segment starts its chromosome: there is no break before it.")
    if segments.expected[row] != segments.expected[row - 1]:
        raise InputError("This break is the edge of a pseudo-autosomal region, which is fixed.")
    if np.isnan(segments.t2[row]) and segments.first[row] in result.profile.after_unmeasured:
        raise InputError("This is no break, but the edge of a stretch that was not measured.")
    name = result.profile.chromosomes[segments.chromosome[row]]
    return name, int(segments.first[row - 1]), int(segments.first[row]), int(segments.stop[row])


def _without_pinned_break(result: Result, chromosome: str, probe: int) -> Edits:
    breaks = tuple(
        (name, position)
        for name, position in result.own_edits.breaks
        if name != chromosome or _probe_at(result, name, position) != probe
    )
    return replace(result.own_edits, breaks=breaks)


def _edge_moved(result: Result, region: Region, probe: int, position: int) -> Region:
    first, stop = _bounds(result, region)
    if first == probe:
        return replace(region, start=position)
    return replace(region, end=position) if stop == probe else region


def _overlap(one: Region, other: Region) -> bool:
    return one.chromosome == other.chromosome and one.start < other.end and other.start < one.end


def _union(regions: Iterable[Region], new: Region) -> tuple[Region, ...]:
    """The regions and the new one, which swallows those it overlaps."""
    apart = []
    for old in regions:
        if _overlap(old, new):
            new = Region(new.chromosome, min(old.start, new.start), max(old.end, new.end))
        else:
            apart.append(old)
    return tuple(sorted([*apart, new]))


def _difference(regions: Iterable[Region], cut: Region) -> tuple[Region, ...]:
    left: list[Region] = []
    for old in regions:
        parts = [replace(old, end=cut.start), replace(old, start=cut.end)]
        left += [part for part in parts if part.start < part.end] if _overlap(old, cut) else [old]
    return tuple(left)
