"""How good a sample is, and what it can show."""

from dataclasses import dataclass

import numpy as np

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.response import is_sequenced
from cnvviewer.core.model.settings import DEFAULT_STRICTNESS
from cnvviewer.core.segmentation.noise.outliers import BINS_PER_ROOT
from cnvviewer.core.segmentation.noise.probes import (
    MEDIAN_DIFFERENCE,
    neighbour_differences,
    quantile,
    weighted_quantile,
)
from cnvviewer.core.segmentation.noise.signal import probe_values
from cnvviewer.core.segmentation.noise.survey import Survey

# In log2: a one-copy loss in sequencing and on a typical array, and the range of real ones.
_SEQUENCED_STEP, _ARRAY_STEP, _STEPS = 1.0, 0.45, (0.15, 1.25)
_LONG_LOSS = 20  # probes
_OUTLIER_BIN = 2 * BINS_PER_ROOT  # 4σ from the running median.
_NINE_IN_TEN = 1.64  # Standard errors: either end of a loss may fail, in one case of twenty.
_SHORTEST_EVENT = 3  # The running median of 5 damps anything shorter.


@dataclass(frozen=True)
class Quality:
    """dlrs, mapd and waviness are in log2. A one-copy loss lowers the log2 ratio by one_copy_step,
    which the sample's own losses show if step_is_measured. Nine in ten such losses of
    detection_probes probes, which typically span detection_bases, are called; 0 means none is.
    """

    dlrs: float
    mapd: float
    waviness: float
    outlier_share: float
    detection_probes: int
    detection_bases: int
    one_copy_step: float
    step_is_measured: bool

    @property
    def detection_limit(self) -> str:
        if not self.detection_probes:
            return "too few or too noisy probes to call a one-copy loss"
        bases = float(f"{self.detection_bases:.2g}")
        unit, size = ("Mb", 1e6) if bases >= 1e6 else ("kb", 1e3) if bases >= 1e3 else ("bp", 1)
        origin = "as in this sample" if self.step_is_measured else "assumed"
        return (
            f"a one-copy loss (log2 −{self.one_copy_step:.2g}, {origin}) needs about "
            f"{self.detection_probes} probes, {bases / size:g} {unit}"
        )


def assess(profile: Profile, survey: Survey, mu: float) -> Quality:
    value = probe_values(profile, as_given=True)[0]
    differences = neighbour_differences(value, np.ones(len(value)), profile.offsets)
    dlrs = mapd = 0.0
    if len(differences):
        low, high = (quantile(differences, share) for share in (0.25, 0.75))
        dlrs = (high - low) / (2 * MEDIAN_DIFFERENCE)
        mapd = quantile(abs(differences), 0.5)
    measured = _own_step(survey, mu)
    step = measured or (_SEQUENCED_STEP if is_sequenced(profile) else _ARRAY_STEP)
    probes = _detection_limit(survey, step)
    return Quality(
        dlrs,
        mapd,
        survey.waves[0].waviness * float(survey.signal.unit[0]),
        float(survey.signal.residuals[0].reshape(2, -1)[:, _OUTLIER_BIN:].sum() / len(profile)),
        probes,
        _typical_span(profile, probes),
        step,
        bool(measured),
    )


def _own_step(survey: Survey, mu: float) -> float:
    """The usual depth of the sample's long losses, a man's X among them; 0 if it has none."""
    depth, probes = (
        mu - survey.levels.mean[:, 0] * survey.signal.unit[0],
        np.diff(survey.levels.edges),
    )
    losses = (probes >= _LONG_LOSS) & (_STEPS[0] <= depth) & (depth <= _STEPS[1])
    return round(weighted_quantile(depth[losses], probes[losses], 0.5), 2) if losses.any() else 0.0


def _detection_limit(survey: Survey, step: float) -> int:
    longest = np.diff(survey.signal.offsets).max()
    if longest < _SHORTEST_EVENT:
        return 0
    sizes = np.unique(np.geomspace(_SHORTEST_EVENT, longest, 400).round())
    depth = step / survey.signal.unit[0]
    unlucky = np.maximum(depth - _NINE_IN_TEN * np.sqrt(survey.waves[0].variance(sizes)), 0)
    test = survey.test(DEFAULT_STRICTNESS)
    called = test.margins_beside(sizes[:, None], -unlucky[:, None], np.zeros(1)) >= 0
    return int(sizes[called.argmax()]) if called.any() else 0


def _typical_span(profile: Profile, probes: int) -> int:
    first = np.unique(np.linspace(0, len(profile) - 1, 2000).astype(np.int64))
    stop = np.minimum(first + probes, len(profile) - 1)
    within = profile.chromosome_of(first) == profile.chromosome_of(stop)
    spans = (profile.start[stop] - profile.start[first])[within]
    return int(np.median(spans)) if len(spans) else int(profile.end.max())
