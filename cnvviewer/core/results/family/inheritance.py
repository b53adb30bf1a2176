"""Where each of a child's calls came from, uniparental disomy, and parents who are none."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cnvviewer.core.genome.locus import format_locus, format_size
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.results.family.carriers import carries
from cnvviewer.core.results.family.genotypes import SharedSnps, heterozygous
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, LOH, LOSS

DE_NOVO = "de novo"
_ADJECTIVES = {"mother": "maternal", "father": "paternal"}
_OTHER = {"mother": "father", "father": "mother"}
_SEXES = {"mother": "female", "father": "male"}
_MOST_OF_IT = 0.85
_MOST_LOSSES_NAMED = 5


@dataclass(frozen=True)
class Disomy:
    """Both copies are `origin`. In `isodisomic` bases they are the same copy."""

    region: Region
    origin: str
    is_whole: bool
    isodisomic: int
    is_isodisomy: bool

    def __str__(self) -> str:
        place = format_locus(self.region)
        place = f"chromosome {bare_name(self.region.chromosome)}" if self.is_whole else place
        kind = "isodisomy" if self.is_isodisomy else "heterodisomy"
        if self.isodisomic and not self.is_isodisomy:
            kind += f", with {format_size(self.isodisomic)} of isodisomy"
        return f"{self.origin.capitalize()} uniparental disomy of {place}: {kind}."


@dataclass(frozen=True)
class Family:
    """`snps` has the roles of the true parents; with None where there are no alleles to tell."""

    snps: dict[str, SharedSnps | None]
    cautions: tuple[str, ...] = ()
    disomies: tuple[Disomy, ...] = ()


_families: WeakKeyDictionary[Result, Family] = WeakKeyDictionary()


def family_of(child: Result) -> Family:
    if child not in _families:
        _families[child] = _examined(child)
    return _families[child]


def inheritance(child: Result, row: int) -> str:
    """`de novo`, `maternal`, `paternal`, `both`, or empty where it cannot be told."""
    if not child.parents:
        return ""
    family, region = family_of(child), child.region(row)
    if child.calls[row] not in (GAIN, LOSS):
        inside = (one for one in family.disomies if _share(region, one.region) >= 0.5)
        return next((disomy.origin for disomy in inside), "")
    found = {
        role: carries(child.parents[role], child, row) if role in family.snps else None
        for role in _givers(child, row)
    }
    carriers = [_ADJECTIVES[role] for role, does in found.items() if does]
    if carriers:
        return "both" if carriers[1:] else carriers[0]
    return "" if None in found.values() else DE_NOVO


def family_findings(child: Result) -> Iterator[str]:
    family = family_of(child)
    yield from map(str, family.disomies)
    segments, losses = child.segments, np.flatnonzero(child.calls == LOSS)
    losses = losses[(child.normal_copies[losses] == 2) & (segments.amplitude[losses] > -2)]
    for row in losses[np.argsort(-segments.probes[losses])[:_MOST_LOSSES_NAMED]].tolist():
        probes = int(segments.first[row]), int(segments.stop[row])
        lacking = [role for role, snps in family.snps.items() if snps and snps.lacks_copy(*probes)]
        if len(lacking) == 1 and inheritance(child, row) == DE_NOVO:
            place = format_locus(child.region(row))
            yield f"The de novo loss at {place} is of the {lacking[0]}'s copy."


def _givers(child: Result, row: int) -> tuple[str, ...]:
    """A son has his X from his mother, and his Y from his father."""
    if child.normal_copies[row] != 1:
        return "mother", "father"
    return ("father",) if bare_name(child.region(row).chromosome) == "Y" else ("mother",)


def _examined(child: Result) -> Family:
    snps, cautions, name = {}, [], child.profile.name
    for role, parent in child.parents.items():
        own = parent.profile.name
        if child.build and parent.build and child.build != parent.build:
            cautions.append(f"The {role}, {own}, is on {parent.build}, and is not compared.")
            continue
        shared = SharedSnps.of(child, parent)
        if objection := shared and shared.objection(child):
            cautions.append(f"{own} is not the {role} of {name}: {objection}.")
        elif parent.sexes.sample not in (None, _SEXES[role]) and not parent.sexes.doubt:
            cautions.append(f"The sample of the {role}, {own}, is {parent.sexes.sample}: swapped?")
        else:
            snps[role] = shared
    disomies = (
        _disomy(child, *probes, _OTHER[role])
        for role, shared in snps.items()
        for probes in (shared.stretches_without_copy(child) if shared else ())
        # What is missing from both parents is a fault of the data, or of the pedigree.
        if not ((other := snps.get(_OTHER[role])) and other.lacks_copy(*probes))
    )
    return Family(snps, tuple(cautions), tuple(disomies))


def _disomy(child: Result, first: int, stop: int, role: str) -> Disomy:
    profile, segments = child.profile, child.segments
    assert profile.baf is not None
    index = int(profile.chromosome_of(np.array([first]))[0])
    on = profile.probes_of(index)
    if is_whole := stop - first >= _MOST_OF_IT * (on.stop - on.start):
        first, stop = on.start, on.stop
    region = Region(
        profile.chromosomes[index], int(profile.start[first]), int(profile.end[stop - 1])
    )
    rows = child.rows_in(region)
    rows = rows[np.isin(segments.call[rows], (HOMOZYGOUS, LOH))]
    bases = np.minimum(segments.end[rows], region.end) - np.maximum(
        segments.start[rows], region.start
    )
    is_isodisomy = heterozygous(profile.baf[first:stop]).mean() < 0.01
    return Disomy(region, _ADJECTIVES[role], is_whole, int(bases.sum()), bool(is_isodisomy))


def _share(region: Region, other: Region) -> float:
    shared = min(region.end, other.end) - max(region.start, other.start)
    return shared / (region.end - region.start) if region.chromosome == other.chromosome else 0.0
