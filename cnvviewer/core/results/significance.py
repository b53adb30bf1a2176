"""The evidence on each call of a result, and the order of their gravity. The user gives classes."""

import numpy as np

from cnvviewer.core.genome import population
from cnvviewer.core.genome.curation import Dosage
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS
from cnvviewer.core.model.edits import Region
from cnvviewer.core.results import hits
from cnvviewer.core.results.gaps import measured_key_genes
from cnvviewer.core.results.karyotype import states
from cnvviewer.core.results.notes import CLASSES
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, IMBALANCE, LOSS, REGULAR

_COMMON = 0.01
_UNCLASSED = CLASSES.index("uncertain significance") + 0.5


def change_of(result: Result, row: int) -> str:
    """A loss of heterozygosity unmasks what a loss would."""
    return "gain" if result.calls[row] == GAIN else "loss"


def known_regions(result: Result, row: int) -> list[Dosage]:
    """The regions stand for inborn syndromes, which say nothing of a tumour."""
    if not result.genome or _is_tumour(result) or result.calls[row] not in (GAIN, LOSS):
        return []
    return hits.known_regions(result.genome, result.region(row), change_of(result, row))


def known_region_text(result: Result, row: int) -> str:
    change = change_of(result, row)
    return "; ".join(hits.region_text(region, change) for region in known_regions(result, row))


def key_genes(result: Result, row: int) -> list[str]:
    if not result.genome or result.calls[row] == REGULAR:
        return []
    genes = measured_key_genes(result.profile, result.genome)
    call, change = result.region(row), change_of(result, row)
    return hits.key_genes(result.genome, genes, call, change, _is_tumour(result))


def cut_exons(result: Result, row: int) -> list[str]:
    if not result.genome or result.calls[row] not in (GAIN, LOSS):
        return []
    segments, offsets, region = result.segments, result.profile.offsets, result.region(row)
    # A call that runs to the last probe of its chromosome is not seen to end there.
    start = 0 if segments.first[row] in offsets else region.start
    end = 1 << POSITION_BITS if segments.stop[row] in offsets else region.end
    return hits.cut_exons(result.genome, Region(region.chromosome, start, end))


def frequencies(result: Result, rows: Ints) -> Floats:
    """In the population; NaN for other calls than gains and losses, or on other builds."""
    found, build = np.full(len(rows), np.nan), result.build or ""
    for place, row in enumerate(rows.tolist() if population.has_frequencies(build) else ()):
        if result.calls[row] in (GAIN, LOSS):
            found[place] = population.frequency(build, result.region(row), change_of(result, row))
    return found


def by_gravity(result: Result) -> Ints:
    """The calls by the user's class, then by what is known of them, then by size."""
    rows, segments = result.call_rows, result.segments
    common = frequencies(result, rows) >= _COMMON
    extreme = np.isin(states(result, rows), ("amplification", "homozygous deletion"))
    is_allelic = ~np.isin(result.calls[rows], (GAIN, LOSS))
    evidence = np.array([_evidence(result, row) for row in rows.tolist()], np.float64)
    evidence = np.where(is_allelic, evidence / 4, evidence * (1 + extreme))
    evidence[result.calls[rows] == IMBALANCE] = 0
    classes = np.array([_class_rank(result, row) for row in rows.tolist()])
    return rows[np.lexsort((segments.start[rows] - segments.end[rows], -evidence, common, classes))]


def _is_tumour(result: Result) -> bool:
    return result.requested.purity is not None


def _class_rank(result: Result, row: int) -> float:
    note = result.notes_by_row.get(row)
    given = note.classification.split(" | ") if note else []
    return min((CLASSES.index(one) for one in given if one in CLASSES), default=_UNCLASSED)


def _evidence(result: Result, row: int) -> float:
    if not result.genome:
        return 0
    change, curation = change_of(result, row), result.genome.curation
    genes = [curation.weight(name, change) for name in key_genes(result, row)[:1]]
    # A named syndrome comes before a region that only has a score.
    regions = [
        region.scores[change] + 0.5 + bool(region.diseases.get(change))
        for region in known_regions(result, row)
        if region.is_sensitive(change)
    ]
    return max([*genes, *regions], default=0)
