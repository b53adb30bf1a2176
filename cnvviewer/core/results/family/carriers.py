"""Does a parent carry a child's gain or loss? Its probes there tell, whatever its own calls are.

One place that is named in advance needs far less evidence than a search of the whole genome.
"""

import numpy as np

from cnvviewer.core.results.family.genotypes import heterozygous
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import LOSS

_LEAST_LOG_ODDS = np.log(10)
_WAVES = 0.04  # In log2: how far a regular stretch wanders from the baseline.
_STEP_SPREAD = 0.25  # The share by which the step of one copy differs between two people.
_MOSAIC_Z = 4.0


def carries(parent: Result, child: Result, row: int) -> bool | None:
    """None if the parent's probes cannot tell."""
    region, profile = child.region(row), parent.profile
    index, rows = profile.index_of(region.chromosome), parent.rows_in(region)
    if index is None or not len(rows) or parent.on_absent_y[rows].any():
        return None
    on, own = profile.probes_of(index), child.segments
    ends = child.profile.start[own.first[row]], child.profile.start[own.stop[row] - 1] + 1
    probes = slice(*(on.start + profile.start[on].searchsorted(ends)))
    values = profile.log2ratio[probes] - parent.segments.expected[rows[0]]
    if not len(values):
        return None
    side, sigma = int(child.calls[row]), parent.settings.sigma or 0.1
    step = _step(parent, child, row, float(parent.normal_copies[rows[0]]))
    # Winsorised, so that one outlier does not decide, nor a second changed copy speak against one.
    shift = min(float((side * values).clip(-3 * sigma, step + 2 * sigma).mean()), step)
    without = sigma**2 / len(values) + _WAVES**2
    with_it = without + (_STEP_SPREAD * step) ** 2
    log_odds = (shift**2 / without - (shift - step) ** 2 / with_it - np.log(with_it / without)) / 2
    if side == LOSS and profile.baf is not None and values.mean() > -2:
        # A single copy has no heterozygous SNP, but for an error here and there.
        log_odds -= 2 * max(int(heterozygous(profile.baf[probes]).sum()) - 1 - len(values) // 20, 0)
    if log_odds >= _LEAST_LOG_ODDS:
        return True
    may_be_mosaic = shift > _MOSAIC_Z * np.sqrt(without)
    return False if log_odds <= -_LEAST_LOG_ODDS and not may_be_mosaic else None


def _step(parent: Result, child: Result, row: int, copies: float) -> float:
    """How far one copy would move the parent's log2 ratios. The child shows how they respond."""
    copies, response = 2.0 if np.isnan(copies) else copies, parent.copy_model.response
    usual = response * abs(np.log2(max(copies + child.calls[row], 0.25) / copies))
    is_alike = child.normal_copies[row] == copies and child.copies(np.array([row])).whole[0] in (
        1,
        3,
    )
    seen = abs(child.segments.amplitude[row])
    return float(np.clip(seen, 0.6 * usual, 1.5 * usual) if is_alike else usual)
