"""What a user types into a locus box: `chr8`, `8:127,000,000-129,000,000`, `8q24` or `MYC`."""

import re
from itertools import islice

from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.chromosomes import POSITION_BITS, bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile

_NUMBER = r"(\d{1,15}(?:\.\d+)?)\s*([kmg]?)b?p?"
_RANGE = re.compile(rf"(.+?)[:\s]\s*{_NUMBER}(?:\s*(?:[-–—_\s]|\.\.)\s*{_NUMBER})?", re.IGNORECASE)
_BANDS = re.compile(r"(.+?)\s*([pq][a-h]?[\d.]*)(?:\s*[-–]?\s*([pq][a-h]?[\d.]*))?", re.IGNORECASE)
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def parse_locus(text: str, profile: Profile, genome: Genome | None) -> Region:
    """The region meant, on a chromosome of the profile. Typed positions are 1-based."""
    text = text.strip()
    if name := _chromosome(text, profile):
        return whole_chromosome(name, profile, genome)
    region = find_gene(text, genome) or _range(text) or _bands(text, genome)
    if region is None:
        raise InputError(_not_found(text, genome))
    name = _chromosome(region.chromosome, profile)
    if not name:
        raise InputError(f"{text}: {profile.name} has no probes on chromosome {region.chromosome}")
    length = whole_chromosome(name, profile, genome).end
    if region.start >= length:
        raise InputError(f"{text} lies beyond the end of chromosome {name} ({length:,})")
    return Region(name, region.start, min(region.end, length))


def whole_chromosome(name: str, profile: Profile, genome: Genome | None) -> Region:
    last = profile.probes_of(profile.chromosomes.index(name)).stop - 1
    length = genome.length(name) if genome else None
    return Region(name, 0, max(int(profile.end[last]), length or 0))


def around(region: Region, profile: Profile, probes: int = 30) -> Region:
    """The region with half its length, or that many probes if it is more, on each side."""
    start = profile.start[profile.probes_of(profile.chromosomes.index(region.chromosome))]
    first, stop = start.searchsorted([region.start, region.end])
    reach = region.start - start[max(first - probes, 0)], start[: stop + probes][-1] - region.end
    flank = int(max(*reach, (region.end - region.start) // 2))
    return Region(region.chromosome, max(region.start - flank, 0), region.end + flank)


def format_locus(region: Region) -> str:
    return f"{region.chromosome}:{region.start + 1:,}-{region.end:,}"


def format_size(bases: float) -> str:
    """Such as `1.25 Mb`."""
    for unit, size in (("Gb", 1e9), ("Mb", 1e6), ("kb", 1e3)):
        if bases >= 0.9995 * size:
            return f"{bases / size:.3g} {unit}"
    return f"{bases:.0f} bp"


def complete(text: str, profile: Profile, genome: Genome | None, limit: int = 12) -> list[str]:
    """Chromosomes, bands and genes that start with the text, the likeliest first."""
    typed = text.strip().upper()
    if not typed:
        return []
    found = [name for name in profile.chromosomes if name.upper().startswith(typed)]
    if genome:
        if (match := _BANDS.fullmatch(typed)) and not match[3]:
            bands = genome.bands.on(match[1]).name
            prefix = bare_name(match[1])
            found += [prefix + band for band in bands if band.upper().startswith(match[2])]
        for symbol in islice(_symbols(typed, genome), limit):
            chromosome, row = genome.gene_index[symbol]
            found.append(genome.genes.on(chromosome).name[row])
    return list(dict.fromkeys(found))[:limit]


def _symbols(typed: str, genome: Genome) -> list[str]:
    index = genome.gene_index
    exact = typed if typed in index else genome.aliases.get(typed, "")
    # The index lists coding genes first, so they win when there are too many to sort.
    longer = islice((symbol for symbol in index if symbol.startswith(typed)), 2000)
    by_length = sorted(longer, key=lambda symbol: (len(symbol), symbol))
    return [exact, *by_length] if exact in index else by_length


def _chromosome(text: str, profile: Profile) -> str | None:
    wanted = bare_name(text).casefold()
    return next(
        (name for name in profile.chromosomes if bare_name(name).casefold() == wanted), None
    )


def find_gene(text: str, genome: Genome | None) -> Region | None:
    gene = gene_named(text, genome) if genome else None
    return gene[1] if gene else None


def gene_named(text: str, genome: Genome) -> tuple[str, Region] | None:
    """Its current symbol, and its place."""
    symbol = text.strip().upper()
    # Some informal gene names, such as XP22, read as bands: the band is meant.
    if symbol not in genome.gene_index and not re.match(r"[XY][PQ][\d.]*$", symbol):
        symbol = genome.aliases.get(symbol, "")
    if symbol not in genome.gene_index:
        return None
    chromosome, row = genome.gene_index[symbol]
    genes = genome.genes.on(chromosome)
    return genes.name[row], Region(chromosome, int(genes.start[row]), int(genes.end[row]))


def _range(text: str) -> Region | None:
    match = _RANGE.fullmatch(re.sub(r"(?<=\d)[,'’](?=\d{3})", "", text))
    if not match:
        return None
    name, first, first_unit, last, last_unit = match.groups()
    if last is None:
        last, last_unit = first, first_unit
    # In `127-129Mb` the unit serves both numbers.
    if not first_unit and float(first) <= float(last):
        first_unit = last_unit
    low, high = sorted(
        min(round(float(number) * _UNITS[unit.lower()]), 1 << POSITION_BITS)
        for number, unit in ((first, first_unit), (last, last_unit))
    )
    return Region(name.strip(), max(low - 1, 0), max(high, 1))


def _bands(text: str, genome: Genome | None) -> Region | None:
    match = _BANDS.fullmatch(text)
    if not match or genome is None:
        return None
    bands = genome.bands.on(match[1])
    rows: list[int] = []
    for prefix in filter(None, match.groups()[1:]):
        named = [
            row for row, name in enumerate(bands.name) if name.lower().startswith(prefix.lower())
        ]
        if not named:
            return None
        rows += named
    return Region(match[1], int(bands.start[min(rows)]), int(bands.end[max(rows)]))


def _not_found(text: str, genome: Genome | None) -> str:
    if genome is None:
        return f"“{text}” is no chromosome or range; bands and genes need a genome build"
    if not genome.genes:
        return f"“{text}” is no chromosome, range or band; genes of {genome.name} need a gene file"
    return f"“{text}” is no chromosome, range, band or gene of {genome.name}"
