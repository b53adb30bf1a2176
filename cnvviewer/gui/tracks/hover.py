"""The words for what is under the pointer."""

from collections.abc import Callable

import numpy as np

from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.locus import format_locus
from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.annotating import note_of
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.gui.tracks.plot import Pointer

_REACH = 6  # points


def probe_text(pointer: Pointer, profile: Profile, values: Floats, what: str) -> str:
    """Describe the probe nearest to the pointer, if one is within reach."""
    chromosome, base = pointer.locus
    index = profile.index_of(chromosome)
    if index is None:
        return ""
    probes = profile.probes_of(index)
    middle = probes.start + int(np.searchsorted(profile.start[probes], base))
    near = slice(max(middle - 5000, probes.start), min(middle + 5000, probes.stop))
    across = ((profile.start[near] + profile.end[near]) / 2 - base) / pointer.bases_per_point
    # A value past the range is drawn at its edge.
    up = (np.clip(values[near], *pointer.y_range) - pointer.y) / pointer.y_per_point
    distance = np.nan_to_num(np.hypot(across, up), nan=np.inf)
    if distance.min() > _REACH:
        return ""
    probe = near.start + int(distance.argmin())
    region = Region(chromosome, int(profile.start[probe]), int(profile.end[probe]))
    place = (
        format_locus(region) if region.end - region.start > 1 else f"{chromosome}:{region.end:,}"
    )
    return f"Probe {place}, {what} {values[probe]:z.3f}"


def segment_title(result: Result, row: int) -> str:
    return f"{KINDS[int(result.calls[row])].title} {format_locus(result.region(row))}"


def segment_text(result: Result, chromosome: str, base: int) -> str:
    segments = result.segments
    rows = result.rows_in(Region(chromosome, base, base + 1))
    if not len(rows):
        return ""
    row = int(rows[0])
    parts = [
        segment_title(result, row),
        f"mean {segments.mean[row]:+z.3f}",
        counted(int(segments.stop[row] - segments.first[row]), "probe"),
    ]
    if not np.isnan(result.baf[row]):
        parts.insert(2, f"BAF {result.baf[row]:.2f}")
    if reason := result.why_not_called(row):
        parts.append(f"not called: {reason}")
    if result.confidence and not np.isnan(result.confidence.support[row]):
        parts.append(f"support {result.confidence.support[row]:.0%}")
    if note := note_of(result, row):
        parts += filter(None, (note.classification, note.text))
    return ", ".join(parts)


def feature_text(
    pointer: Pointer,
    features: Features,
    values: bool = False,
    about: Callable[[str], str] | None = None,
) -> str:
    (chromosome, base), reach = pointer.locus, 2 * pointer.bases_per_point
    spans = features.on(chromosome)
    rows = spans.within(int(base - reach), int(base + reach) + 1)
    lines = []
    for row in rows[:8]:
        locus = format_locus(Region(chromosome, int(spans.start[row]), int(spans.end[row])))
        mean = f", mean {spans.value[row]:+z.3f}" if values else ""
        known = about(spans.name[row]) if about else ""
        lines.append(f"{spans.name[row]} {locus}{mean}{known and ': '}{known}".strip())
    return "\n".join(lines + ([f"and {len(rows) - 8:,} more"] if len(rows) > 8 else []))
