"""How often a gain or loss is seen in people without severe disease."""

from functools import lru_cache

import numpy as np

from cnvviewer.core.genome import bundled
from cnvviewer.core.genome.features import Spans
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region

SOURCE = "Population: gnomAD-SV 4.0 (2023)"
# A variant matches a call if it covers this share of it. A call ends at its outermost probes, so
# the variant may be several times longer.
_LEAST_COVERED, _MOST_TIMES_LONGER, _SLACK = 0.7, 5, 20_000


def has_frequencies(build: str) -> bool:
    return bundled.resource(f"{build}.population.npz") is not None


def frequency(build: str, region: Region, change: str) -> float:
    """The highest allele frequency of a matching `gain` or `loss`; 0 if there is none."""
    variants = _variants(build, f"{change} {bare_name(region.chromosome)}")
    variants, length = (
        variants[variants.within(region.start, region.end)],
        region.end - region.start,
    )
    shared = np.minimum(variants.end, region.end) - np.maximum(variants.start, region.start)
    is_near = variants.end - variants.start <= _MOST_TIMES_LONGER * length + _SLACK
    return float(variants.value[is_near & (shared >= _LEAST_COVERED * length)].max(initial=0))


@lru_cache(maxsize=128)
def _variants(build: str, name: str) -> Spans:
    resource = bundled.resource(f"{build}.population.npz")
    assert resource is not None
    with resource.open("rb") as file, np.load(file) as tables:
        start, length, millionths = tables.get(name, np.zeros((3, 0))).astype(np.int64)
    return Spans(start, start + length, np.full(len(start), "", object), millionths / 1e6)
