"""From fitted cells to the segment table of one sample."""

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import PLAIN_CHANGE
from cnvviewer.core.segmentation.evidence.constraints import masked
from cnvviewer.core.segmentation.evidence.ratios import LOWEST_FLOOR
from cnvviewer.core.segmentation.fit import Fit, Verdicts
from cnvviewer.core.segmentation.measure import f_test, moments
from cnvviewer.core.segmentation.segments import REGULAR, Segments, WhyNot, coordinates
from cnvviewer.core.segmentation.solver.cells import Cells


def describe(fit: Fit, cells: Cells, merged_breaks: Ints, floor: float) -> tuple[Segments, Ints]:
    """The sample's segments, and the cell of each: a cell without its probes is left out."""
    evidence, rules, profile = fit.evidence, fit.constraints, fit.evidence.profile
    limits = evidence.probe_at(cells.edges)
    shown = np.flatnonzero(np.diff(limits))
    verdicts, deviated = fit.judge(cells, floor), fit.deviated(cells)
    first, shown = _cut_at_unmeasured(profile, limits[shown], shown, verdicts.call)
    stop = np.append(first[1:], limits[-1])
    edges, sites = np.append(first, limits[-1]), (cells.edges[shown], cells.edges[shown + 1])
    # The parts of a cut segment share its evidence.
    widening = np.sqrt(np.diff(limits)[shown] / (stop - first))
    chromosome = profile.chromosome_of(first)
    mean, t2, freedom = _measure(fit, edges)
    expected = fit.mu + rules.shift_of(sites[0], evidence.member)
    alleles = fit.alleles(cells)
    why_not = _why_not_called(verdicts, deviated, floor, evidence.floor)[shown]
    why_not[rules.forced_regular(sites[0])] = WhyNot.NOTHING
    tests = np.array([t2, freedom, fit.significance.margins(cells)[shown]])
    tests[:, (first == profile.offsets[chromosome]) | (first != limits[shown])] = np.nan
    start, end = coordinates(profile, first, stop)
    segments = Segments(
        chromosome=chromosome,
        first=first,
        stop=stop,
        start=start,
        end=end,
        mean=mean,
        expected=expected,
        amplitude=verdicts.amplitude[shown],
        error=evidence.level_errors(cells)[shown] * widening,
        deviated=deviated[shown],
        call=verdicts.call[shown],
        why_not=why_not,
        edited=rules.edited(*sites),
        t2=tests[0],
        freedom=tests[1],
        margin=tests[2],
        merged_breaks=np.minimum(evidence.probe_at(merged_breaks), len(profile) - 1),
        baf=alleles.baf[shown] if alleles else None,
        alleles=alleles.state[shown] if alleles else None,
        allele_measures=alleles.measures[shown] if alleles else None,
    )
    return segments, shown


def _cut_at_unmeasured(profile: Profile, first: Ints, cell: Ints, calls: Ints) -> tuple[Ints, Ints]:
    """A regular segment must not claim a stretch that may be deleted, so it is cut there."""
    cuts = profile.after_unmeasured
    if not len(cuts):
        return first, cell
    owner = np.searchsorted(first, cuts, side="right") - 1
    inside = (owner >= 0) & (profile.chromosome_of(cuts) <= profile.chromosome_of(first[-1:]))
    parts = np.union1d(first, cuts[inside & (calls[cell[owner]] == REGULAR)])
    return parts, cell[np.searchsorted(first, parts, side="right") - 1]


def _why_not_called(verdicts: Verdicts, deviated: Flags, floor: float, usual_floor: float) -> Ints:
    size, evident = abs(verdicts.amplitude), verdicts.evident
    reasons = {
        WhyNot.NOTHING: verdicts.call != REGULAR,
        WhyNot.ALLELES: verdicts.contradicted & (size >= max(floor, PLAIN_CHANGE)),
        WhyNot.EVIDENCE: ~evident & (size >= max(floor, PLAIN_CHANGE)),
        WhyNot.BAND: evident & ~deviated & (size >= usual_floor),
        WhyNot.FILTER: evident & (size >= usual_floor),
        WhyNot.FLOOR: evident & (size >= LOWEST_FLOOR),
    }
    return np.select(list(reasons.values()), list(reasons), WhyNot.NOTHING)


def _measure(fit: Fit, edges: Ints) -> tuple[Floats, Floats, Floats]:
    """Mean, t² and its freedom of each segment, from the values as they were read."""
    evidence, profile = fit.evidence, fit.evidence.profile
    weight = evidence.own.signal.weight[:, 0] if profile.weight is None else profile.weight
    weight = masked(weight, evidence.probe_at(fit.constraints.masked))
    total, mean, squares = moments(profile.log2ratio, weight, edges)
    t2, freedom = (np.append(np.nan, row) for row in f_test(total, mean, squares, np.diff(edges)))
    return evidence.measured_means(edges, weight, mean), t2, freedom
