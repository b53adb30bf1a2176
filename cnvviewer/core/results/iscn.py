"""Draft ISCN strings, such as `arr[GRCh38] 7q11.23(73330452_74728172)x1`."""

import math
from itertools import groupby

import numpy as np

from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.results.annotating import as_reported
from cnvviewer.core.results.family.inheritance import family_of
from cnvviewer.core.results.karyotype import whole_chromosome
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, LOSS

_ORIGINS = {"": "", "de novo": " dn", "maternal": " mat", "paternal": " pat", "both": " mat pat"}
DRAFT = (
    "Draft for review: copy numbers are estimated from log2 ratios and alleles, for a "
    "constitutional sample unless a purity is set."
)
_SHORT_ARM = 20_000_000  # An acrocentric chromosome's is no longer, and arrays do not read it.
_MOST_OF_IT = 0.6  # Of a chromosome's length.


def iscn(result: Result) -> str:
    """Sex chromosomes first, then by number. Contigs and the mitochondrion have no notation."""
    result = as_reported(result)
    names = [name for name in map(bare_name, result.profile.chromosomes) if name.isdigit()]
    wholes = {name: _whole(result, name) for name in ("X", "Y", *names)}
    if result.sexes.y_absent:
        del wholes["Y"]
    counts = _changed_wholes(result, wholes)
    terms, has_places = [], False
    for count, group in groupby(wholes, counts.get):
        members = list(group)
        terms += [f"({_listed(members)})x{count}"] if count else []
        for name in members:
            regional = _regional(result, name, wholes[name] if name in counts else None, counts)
            regional += _heterodisomies(result, name)
            terms, has_places = terms + regional, has_places or bool(regional)
    if not terms:
        return _normal(result, names)
    prefix = f"arr[{result.build}] " if result.build else "arr "
    return f"{prefix if has_places else 'arr'}{','.join(terms)}"


Whole = tuple[int, float, np.ndarray] | None


def _whole(result: Result, name: str) -> Whole:
    """As `whole_chromosome`, but only if the probes cover both arms and most of the length."""
    profile, genome, index = result.profile, result.genome, result.profile.index_of(name)
    if index is None or genome is None or not (length := genome.length(name)):
        return None
    on = profile.probes_of(index)
    first, last = int(profile.start[on.start]), int(profile.end[on.stop - 1])
    bands = genome.bands.on(name)
    long_arm = min(
        (s for s, band in zip(bands.start, bands.name, strict=True) if "q" in band), default=0
    )
    # Most of Y's long arm is heterochromatin, which has no probes.
    is_covered = last > long_arm if name == "Y" else last - first >= _MOST_OF_IT * length
    has_both_arms = first < long_arm or long_arm <= _SHORT_ARM
    return whole_chromosome(result, name) if is_covered and has_both_arms else None


def _changed_wholes(result: Result, wholes: dict[str, Whole]) -> dict[str, str]:
    """The count of each chromosome that has changed throughout. X and Y come as a pair."""
    counts = {}
    for name, whole in wholes.items():
        if whole and (whole[0] != result.normal_copies[whole[2][0]]):
            origins = set(segment_table(result, ("inheritance",), whole[2]).to_series()) - {""}
            origin = origins.pop() if len(origins) == 1 else ""
            counts[name] = _count(whole[0], whole[1]) + _ORIGINS[origin]
    if counts.keys() & {"X", "Y"}:
        for name in "XY":
            if (whole := wholes.get(name)) and name not in counts:
                counts[name] = str(whole[0])
    return counts


def _regional(result: Result, name: str, whole: Whole, counts: dict[str, str]) -> list[str]:
    """The calls that a term for the whole chromosome does not explain."""
    rows = result.call_rows
    rows = rows[result.segments.chromosome[rows] == result.profile.index_of(name)]
    rows = np.setdiff1d(rows, whole[2]) if whole else rows
    if name in ("X", "Y") and counts.keys() & {"X", "Y"}:
        rows = rows[~result.in_par[rows]]  # Its copies are those of X and Y together.
    table, copies = (
        segment_table(result, ("band", "start", "end", "inheritance"), rows),
        result.copies(rows),
    )
    return [
        f"{band or name}({start}_{end})x{_state(call, whole_copies, fraction)}" + _ORIGINS[origin]
        for (band, start, end, origin), call, whole_copies, fraction in zip(
            table.iter_rows(), result.calls[rows], copies.whole, copies.fraction, strict=True
        )
    ]


def _heterodisomies(result: Result, name: str) -> list[str]:
    """An isodisomy is a call of its own, and has a term already."""
    terms = []
    for disomy in family_of(result).disomies:
        region = disomy.region
        if bare_name(region.chromosome) == name and not disomy.is_isodisomy and result.genome:
            band = result.genome.band_of(region)
            place = f"{band or name}({region.start + 1}_{region.end})"
            terms.append(f"{place}x2 htz{_ORIGINS[disomy.origin]}")
    return terms


def _count(copies: float, fraction: float) -> str:
    if math.isnan(copies):
        return "?"
    return f"{copies:.0f}" if not fraction < 1 else f"{copies:.0f}[{fraction:.2g}]"


def _state(call: int, copies: float, fraction: float) -> str:
    """At two copies, an imbalance is homozygosity in some of the cells."""
    if call in (GAIN, LOSS) or (copies != 2 and call != HOMOZYGOUS):
        return _count(copies, fraction)
    count = _count(copies, 1)
    return f"{count} mos hmz" if fraction < 1 and call != HOMOZYGOUS else f"{count} hmz"


def _listed(names: list[str]) -> str:
    """Such as `X,1-22`."""
    parts = [name for name in names if not name.isdigit()]
    numbers = [int(name) for name in names if name.isdigit()]
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        members = [str(number) for _, number in run]
        parts += [f"{members[0]}-{members[-1]}"] if len(members) > 2 else members
    return ",".join(parts)


def _normal(result: Result, autosomes: list[str]) -> str:
    """No call is a normal result only if the whole genome and its sex were measured."""
    genome, sexes = result.genome, result.sexes
    known = [str(number) for number in range(1, 40) if genome and genome.length(str(number))]
    is_filtered = any(
        result.hidden[name].any() for name in ("amplitude", "size", "probes", "support")
    )
    is_filtered |= any(
        not note.reported and note.classification not in ("benign", "likely benign", "artefact")
        for note in result.notes_by_row.values()
    )
    if not known or autosomes != known or not sexes.sample or sexes.doubt or is_filtered:
        return f"arr[{result.build}] no calls" if result.build else "arr no calls"
    if sexes.sample == "female":
        return f"arr({_listed(['X', *known])})x2"
    return f"arr(X,Y)x1,({_listed(known)})x2"
