"""Long stretches without probes, about which a sample says nothing."""

from weakref import WeakKeyDictionary

import numpy as np

from cnvviewer.core.genome.features import Features, Spans
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.genome.locus import format_locus
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import listing

_SHORTEST = 250_000
# A gap is at least this many times the upper quartile of the probe spacing. Randomly placed
# probes (exponential spacing) exceed that with probability 4^-8, or once in 65,000.
_QUARTILES = 8

_gaps: WeakKeyDictionary[Profile, Features] = WeakKeyDictionary()
_key_genes: WeakKeyDictionary[Profile, tuple[Genome, Features]] = WeakKeyDictionary()
_genes: WeakKeyDictionary[Profile, tuple[Genome, Features, Features]] = WeakKeyDictionary()


def probe_gaps(profile: Profile) -> Features:
    """The spaces between neighbouring probes that are long for this sample, or not measured."""
    if profile not in _gaps:
        step = 1 + len(profile) // 50_000
        spaces = profile.start[1::step] - profile.end[:-1:step]
        shortest = max(_SHORTEST, _QUARTILES * np.quantile(spaces, 0.75) if len(spaces) else 0)
        spans = {}
        for index, name in enumerate(profile.chromosomes):
            probes = profile.probes_of(index)
            before = np.maximum.accumulate(profile.end[probes])[:-1]
            after = profile.start[probes][1:]
            long = after - before >= shortest
            own = profile.after_unmeasured - probes.start - 1
            long[own[(own >= 0) & (own < len(long))]] = True
            long &= after > before
            spans[bare_name(name)] = Spans.plain(before[long], after[long])
        _gaps[profile] = Features(spans)
    return _gaps[profile]


def unmeasured(profile: Profile) -> list[Region]:
    """Runs of bins without reads that may be homozygous deletions, or unreadable places."""
    after = profile.after_unmeasured
    return [
        Region(profile.chromosomes[index], int(start), int(end))
        for index, start, end in zip(
            profile.chromosome_of(after), profile.end[after - 1], profile.start[after], strict=True
        )
    ]


def unmeasured_note(profile: Profile, y_absent: bool) -> str:
    regions = [r for r in unmeasured(profile) if not (y_absent and bare_name(r.chromosome) == "Y")]
    if not regions:
        return ""
    regions.sort(key=lambda region: region.start - region.end)
    note = f"Not measured, for want of reads: {listing(map(format_locus, regions), 3)}."
    if profile.uncorrected or profile.source.options.get("reference"):
        return note
    return f"{note} A control or a panel of normals would tell which are homozygous deletions."


def measured_key_genes(profile: Profile, genome: Genome) -> Features:
    if profile not in _key_genes or _key_genes[profile][0] is not genome:
        _key_genes[profile] = genome, _split(profile, genome.key_genes)[0]
    return _key_genes[profile][1]


def split_genes(profile: Profile, genome: Genome) -> tuple[Features, Features]:
    """The coding genes that count as measured, and those that lie wholly in a gap."""
    if profile not in _genes or _genes[profile][0] is not genome:
        _genes[profile] = genome, *_split(profile, genome.coding_genes)
    return _genes[profile][1:]


def _split(profile: Profile, features: Features) -> tuple[Features, Features]:
    measured, in_gaps = {}, {}
    for name, genes in features:
        lost = probe_gaps(profile).on(name).covered(genes.start, genes.end)
        inside = lost == genes.end - genes.start
        measured[name], in_gaps[name] = genes[~inside], genes[inside]
    return Features(measured), Features(in_gaps)
