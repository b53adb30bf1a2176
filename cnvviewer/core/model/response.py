"""The response of a platform: a log2 ratio is about response · log2(copies / reference)."""

import numpy as np

from cnvviewer.core.model.profile import Profile

SEQUENCING, ARRAY = 1.0, 0.55


def is_sequenced(profile: Profile) -> bool:
    """By its format or its counts, or by bins that tile the genome, as an array's probes do not."""
    if profile.counts is not None or profile.source.is_sequenced:
        return True
    some = np.arange(0, len(profile) - 1, 1 + len(profile) // 1000)
    tiled = (profile.start[some + 1] == profile.end[some]) & (profile.end - profile.start > 1)[some]
    return bool(2 * np.count_nonzero(tiled) > len(some))


def usual_response(profile: Profile) -> float:
    return SEQUENCING if is_sequenced(profile) else ARRAY
