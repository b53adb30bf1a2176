"""Draft ISCN strings, such as `arr[GRCh38] 7q11.23(73330452_74728172)x1`."""

import math

import numpy as np

from cnvviewer.core.model.chromosomes import bare_name, chromosome_key
from cnvviewer.core.results.copies import estimated_copies, normal_copies, whole_and_mosaic
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, IMBALANCE, LOSS

DRAFT = (
    "Draft for review: copy numbers are estimated from log2 ratios, for a pure sample unless a "
    "purity is set."
)
_IN_EVERY_CELL = 0.9


def iscn(result: Result) -> str:
    """All the calls of a sample: sex chromosomes first, then by number."""
    names = [bare_name(result.region(row).chromosome) for row in result.call_rows]
    terms = sorted(
        zip(names, iscn_terms(result), strict=True),
        key=lambda term: (term[0] not in ("X", "Y"), chromosome_key(term[0])),
    )
    prefix = f"arr[{result.build}]" if result.build else "arr"
    # A normal karyotype is for the reviewer to state: no call is not proof of one.
    return f"{prefix} {','.join(term for _, term in terms) or 'no calls'}"


def iscn_terms(result: Result) -> list[str]:
    """One term for each call."""
    rows, chromosome = result.call_rows, result.segments.chromosome
    table = segment_table(result, ("chromosome", "band", "start", "end"), rows)
    changes = map(_copies, estimated_copies(result, rows), normal_copies(result, rows))
    neutral = map(_zygosity, result.calls[rows], *whole_and_mosaic(result, rows))
    copies = [
        change if call in (GAIN, LOSS) else zygosity
        for call, change, zygosity in zip(result.calls[rows], changes, neutral, strict=True)
    ]
    terms, segments_on = [], np.bincount(chromosome)
    for row, (name, band, start, end), count in zip(rows, table.iter_rows(), copies, strict=True):
        alone = segments_on[chromosome[row]] == 1
        length = result.genome.length(name) if result.genome else None
        # Write a whole chromosome only if the probes span most of it.
        if alone and length and end - start >= 0.6 * length:
            terms.append(f"({bare_name(name)})x{count}")
        else:
            terms.append(f"{band or bare_name(name)}({start}_{end})x{count}")
    return terms


def _zygosity(call: int, whole: float, share: float) -> str:
    """At two copies, an imbalance is homozygosity in some of the cells."""
    count = "?" if math.isnan(whole) else f"{whole:.0f}"
    if call == HOMOZYGOUS or share >= _IN_EVERY_CELL:
        return f"{count} hmz"
    return count if call == IMBALANCE and whole != 2 else f"{count} mos hmz"


def _copies(estimate: float, normal: float) -> str:
    """A change of less than half a copy is written as mosaic."""
    if math.isnan(estimate):
        return "?"
    whole = round(estimate)
    if whole != normal or estimate == normal:
        return str(whole)
    return f"{whole}~{whole + 1}" if estimate > normal else f"{whole - 1}~{whole}"
