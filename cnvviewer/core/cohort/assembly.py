"""Make a cohort from results, or from the segments of SEG files."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from cnvviewer.core.batch.segments import SampleSegments
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.genome.builds import canonical_build
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import is_autosome, unify
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.settings import PLAIN_CHANGE, Settings
from cnvviewer.core.model.words import listing
from cnvviewer.core.readers import Intervals

# A SEG sample with less than this share of its autosomes near zero was never centred.
_LEAST_REGULAR_SHARE = 0.15
_NEAR_ZERO = 0.1
# Less than this may be a list of calls or a gene panel, whose median is not its baseline.
_FEWEST_AUTOSOMES, _LEAST_MEASURED = 15, 2_000_000_000


def from_intervals(intervals: Intervals, settings: Settings) -> SampleSegments:
    """Another program's segments, centred if need be and called by the filters of `settings`."""
    place = f"{intervals.source.path}: sample {intervals.sample}"
    kept = np.isfinite(intervals.value)
    if not kept.any():
        raise InputError(f"{place} has no segment means; a cohort needs SEG or array files")
    chromosome = np.array(intervals.chromosome)[kept]
    start, end, value = intervals.start[kept], intervals.end[kept], intervals.value[kept]
    probes = intervals.probes[kept]
    follows = np.flatnonzero(chromosome[1:] == chromosome[:-1]) + 1
    # Long clones make neighbours overlap a little, but one inside another is a contradiction.
    same = (start[follows] == start[follows - 1]) & (end[follows] == end[follows - 1])
    differs = same & (value[follows] != value[follows - 1]) & (end - start > 1)[follows]
    for row in follows[differs | (end[follows] < end[follows - 1])][:1]:
        locus = f"{chromosome[row]}:{start[row] + 1}-{end[row]}"
        raise InputError(
            f"{place}: the segment {locus} lies inside another. "
            "If a column names samples, add --column sample=NAME"
        )
    start[follows] = np.maximum(start[follows], end[follows - 1])
    baseline = _baseline(chromosome, end - start, value)
    value = value - baseline
    floor = PLAIN_CHANGE if settings.min_amplitude is None else settings.min_amplitude
    least_size = np.where(value > 0, *map(settings.filters.least_size, ("gain", "loss")))
    called = (np.abs(value) >= floor) & (end - start >= least_size)
    called &= (probes == 0) | (probes >= settings.min_probes)
    call = (np.sign(value) * called).astype(np.int64)
    return SampleSegments(
        intervals.sample, chromosome.tolist(), start, end, probes, value, call, None, baseline != 0
    )


def _baseline(chromosome: np.ndarray, length: Ints, value: Floats) -> float:
    """The length-weighted median if a genome-wide sample has little near 0; otherwise 0."""
    autosomes = [name for name in np.unique(chromosome) if is_autosome(name)]
    own = np.isin(chromosome, autosomes)
    length, value = length[own], value[own]
    if len(autosomes) < _FEWEST_AUTOSOMES or length.sum() < _LEAST_MEASURED:
        return 0.0
    if length[np.abs(value) < _NEAR_ZERO].sum() >= _LEAST_REGULAR_SHARE * length.sum():
        return 0.0
    return float(np.quantile(value, 0.5, weights=length, method="inverted_cdf"))


def assemble(samples: Iterable[SampleSegments], build: str | None = None) -> Cohort:
    """Lay the samples on one axis. Without `build`, that which they all state is used."""
    parts = list(samples)
    names = tuple(part.name for part in parts)
    if not names:
        raise InputError("the cohort has no samples")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"these samples are given more than once: {listing(twice)}")
    builds = sorted({canonical_build(b) for b in (build, *(part.build for part in parts)) if b})
    if len(builds) > 1:
        raise InputError(f"the samples are on different genome builds: {listing(builds)}")
    spellings, spelled = np.unique(
        np.concatenate([p.chromosome for p in parts]), return_inverse=True
    )
    chromosomes, index = unify(spellings.tolist(), "autosomes")
    chromosome = np.array(index)[spelled]
    sample = np.repeat(np.arange(len(parts)), [len(part.start) for part in parts])
    start, end, probes, value, call = (
        np.concatenate([getattr(part, column) for part in parts])
        for column in ("start", "end", "probes", "value", "call")
    )
    lengths = np.zeros(len(chromosomes), np.int64)
    np.maximum.at(lengths, chromosome, end)
    origins = np.r_[0, np.cumsum(lengths)]
    start, end = start + origins[chromosome], end + origins[chromosome]
    order = np.lexsort((start, sample))
    order = order[(end > start)[order]]
    columns = (column[order] for column in (sample, start, end, probes, value, call))
    notes: tuple[str, ...] = ()
    if centred := listing(part.name for part in parts if part.centred):
        notes = (f"centred on their medians, as little of them lay near 0: {centred}",)
    return Cohort(names, chromosomes, origins, *columns, next(iter(builds), None), notes)  # type: ignore[call-arg]
