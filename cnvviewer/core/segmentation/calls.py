"""From fitted cells to the segment table of one sample."""

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.evidence.constraints import masked
from cnvviewer.core.segmentation.fit import Fit
from cnvviewer.core.segmentation.measure import f_test, moments
from cnvviewer.core.segmentation.segments import REGULAR, Segments, coordinates
from cnvviewer.core.segmentation.solver.cells import Cells


def describe(
    fit: Fit, cells: Cells, merged_breaks: Ints, min_amplitude: float
) -> tuple[Segments, Ints]:
    """The sample's segments, and the cell of each: a cell without its probes is left out."""
    evidence, rules, profile = fit.evidence, fit.constraints, fit.evidence.profile
    limits = evidence.probe_at(cells.edges)
    shown = np.flatnonzero(np.diff(limits))
    edges = np.append(limits[shown], limits[-1])
    sites = cells.edges[shown], cells.edges[shown + 1]
    first, stop = edges[:-1], edges[1:]
    chromosome = profile.chromosome_of(first)
    mean, t2, log10_p = _measure(fit, edges)
    expected = fit.mu + rules.shift_of(sites[0])
    alleles = fit.alleles(cells)
    call = fit.calls(cells, min_amplitude)[shown]
    # The fit saw damped values; a gain or loss must also have the size that the user sees.
    small = (abs(call) == 1) & (call * (mean - expected) < min_amplitude)
    call[small] = alleles.call[shown][small] if alleles else REGULAR
    tests = np.array([t2, log10_p, fit.test.margins(cells)[shown]])
    tests[:, first == profile.offsets[chromosome]] = np.nan
    start, end = coordinates(profile, first, stop)
    segments = Segments(
        chromosome=chromosome,
        first=first,
        stop=stop,
        start=start,
        end=end,
        mean=mean,
        expected=expected,
        deviated=fit.deviated(cells)[shown],
        call=call,
        edited=rules.edited(*sites),
        t2=tests[0],
        log10_p=tests[1],
        margin=tests[2],
        merged_breaks=np.minimum(evidence.probe_at(merged_breaks), len(profile) - 1),
        baf=alleles.baf[shown] if alleles else None,
        alleles=alleles.state[shown] if alleles else None,
    )
    return segments, shown


def _measure(fit: Fit, edges: Ints) -> tuple[Floats, Floats, Floats]:
    """Mean, t² and log10 p of each segment, from the values as they were read."""
    evidence, profile = fit.evidence, fit.evidence.profile
    weight = evidence.own.signal.weight[:, 0] if profile.weight is None else profile.weight
    weight = masked(weight, evidence.probe_at(fit.constraints.masked))
    total, mean, squares = moments(profile.log2ratio, weight, edges)
    t2, log10_p = (np.append(np.nan, row) for row in f_test(total, mean, squares, np.diff(edges)))
    return evidence.measured_means(edges, weight, mean), t2, log10_p
