"""The filters that hide calls from plots and exports alike."""

import numpy as np

from cnvviewer.core.model.arrays import Flags
from cnvviewer.core.model.settings import Filters
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.segmentation.segments import (
    REGULAR,
    Confidence,
    Segments,
    WhyNot,
)


def hidden_calls(
    segments: Segments, filters: Filters, confidence: Confidence | None, normal: dict[str, Flags]
) -> dict[str, Flags]:
    """The deviated segments that each filter hides. One that fails several counts for the first.

    `normal` has the segments that are no changes for a reason of their place, by that reason.
    """
    called = segments.call != REGULAR
    hidden = {"amplitude": segments.why_not == WhyNot.FILTER}
    support = confidence.support if confidence else np.ones(len(segments))
    least_size = np.zeros(len(segments))
    for code, kind in KINDS.items():
        least_size[segments.call == code] = filters.least_size(kind.name)
    for name, fails in (
        *normal.items(),
        ("size", segments.end - segments.start < least_size),
        ("probes", segments.probes < filters.min_probes),
        ("support", support < filters.min_support),
    ):
        hidden[name] = called & fails
        called = called & ~fails
    return hidden
