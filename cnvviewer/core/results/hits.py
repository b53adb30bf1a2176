"""What a stretch of the genome hits: curated regions, key genes and exons."""

import re
from functools import lru_cache

import numpy as np

from cnvviewer.core.genome.curation import UNLIKELY, Dosage
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.edits import Region

_MOST_OF_IT = 0.6  # A call ends at its outermost probes, and repeats at a region's ends have none.
_MUCH_LONGER, _SAME_REGION = 3, 0.8


def known_regions(genome: Genome, call: Region, change: str) -> list[Dosage]:
    """The best evidence first. One that lies inside a better match is left out."""
    spans, length = _regions(genome).on(call.chromosome), call.end - call.start
    matches = []
    for row in spans.within(call.start, call.end):
        dosage, start, end = (
            genome.curation.regions[spans.name[row]],
            spans.start[row],
            spans.end[row],
        )
        shared, score = min(end, call.end) - max(start, call.start), dosage.scores.get(change, 0)
        if "population region" in dosage.name:
            fits = score == UNLIKELY and shared >= _MOST_OF_IT * length
        else:
            is_close = length <= _MUCH_LONGER * (end - start)
            fits = shared >= _MOST_OF_IT * (end - start) and (
                is_close or dosage.is_sensitive(change)
            )
        if fits:
            likeness = shared / (length + end - start - shared)
            matches.append((-(score if score <= 3 else 0), -likeness, start, end, dosage))
    kept: list[tuple] = []
    for *_, start, end, dosage in sorted(matches, key=lambda match: match[:4]):
        shares = ((min(end, last) - max(start, first)) / (end - start) for first, last, _ in kept)
        if max(shares, default=0) < _SAME_REGION:
            kept.append((start, end, dosage))
    return [dosage for _, _, dosage in kept]


def region_text(region: Dosage, change: str) -> str:
    parts = region.diseases.get(change), region.name, region.score_text(change)
    return ", ".join(filter(None, parts))


def key_genes(
    genome: Genome, genes: Features, call: Region, change: str, is_somatic: bool = False
) -> list[str]:
    """Those of `genes` that matter, the weightiest for this change first."""
    spans, curation = genes.on(call.chromosome), genome.curation
    names = dict.fromkeys(spans.name[spans.within(call.start, call.end)].tolist())
    key = (name for name in names if name.upper() in curation.key_genes)
    by_weight = sorted(key, key=lambda name: -curation.weight(name, change))
    if is_somatic:
        return sorted(
            by_weight,
            key=lambda n: not (n.upper() in curation.listed or curation.drives(n, change)),
        )
    # ClinGen names a region after its critical genes, as in “22q11.2 (includes TBX1)”.
    regions = (one for one in known_regions(genome, call, change) if one.is_sensitive(change))
    named = [
        word for one in regions for word in re.findall(r"[\w-]+", one.name.partition("includes")[2])
    ]
    coding = genome.coding_genes.on(call.chromosome)
    held = coding.name[coding.within(call.start, call.end)].tolist() if named else []
    critical = [word for word in named if word in held]
    return list(dict.fromkeys([*critical, *by_weight]))


def cut_exons(genome: Genome, call: Region) -> list[str]:
    """Such as `DMD 45-51`, for each gene that holds an end of the call."""
    genes = genome.coding_genes.on(call.chromosome)
    rows = np.union1d(
        genes.within(call.start, call.start + 1), genes.within(call.end - 1, call.end)
    )
    parts = (
        (name, transcript.part_in(call.start, call.end))
        for name in dict.fromkeys(genes.name[rows].tolist())
        if (transcript := genome.transcript(name, call.chromosome))
    )
    return [f"{name} {part}" for name, part in parts if part]


@lru_cache(maxsize=8)
def _regions(genome: Genome) -> Features:
    """Named by their identifiers."""
    regions = genome.curation.regions.items()
    places = {key: one.places[genome.name] for key, one in regions if genome.name in one.places}
    chromosome, start, end = (
        [getattr(place, part) for place in places.values()]
        for part in ("chromosome", "start", "end")
    )
    return Features.of(chromosome, start, end, list(places), np.zeros(len(places)))
