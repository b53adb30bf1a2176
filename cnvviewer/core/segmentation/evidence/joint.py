"""Several samples with shared breaks: Eq. 6.

Samples on one layout of probes are turned by Σ^−½ into independent channels, of which the first
carries what they have in common. Samples on different layouts are independent as they stand.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import FitSettings, SampleFacts
from cnvviewer.core.segmentation.evidence.constraints import Shifts
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.evidence.sites import Sites
from cnvviewer.core.segmentation.noise.probes import quantile
from cnvviewer.core.segmentation.noise.signal import places_for_breaks, probe_values
from cnvviewer.core.segmentation.noise.survey import Survey, stack, survey_at
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model

# No direction counts as less noisy than this, so a sample given twice adds no evidence.
_LEAST_EIGENVALUE = 0.05
_MOST_PAIRS = 20_000
_OWN_EVIDENCE = 3.0  # Half of t²: a sample takes part in a shared event from about 2.5σ on.


class Joint:
    """What the samples share. channels = whitening @ (each sample's values over its σ)."""

    def __init__(self, members: Sequence[Evidence], settings: FitSettings, job: Job) -> None:
        self.members, self.sites = members, Sites([member.profile for member in members])
        self.units = np.array([member.unit for member in members])
        self.whitening = np.zeros((len(members), len(members)))
        layout = self.sites.profile.offsets, places_for_breaks(self.sites.profile, settings)
        parts: dict[int, tuple[Survey, Ints]] = {}
        for group in self.sites.layouts():
            at, z, weight = self._tabulate(group, settings)
            turn = _whitening(robust_correlation(z), 1 / self.units[group])
            self.whitening[np.ix_(group, group)] = turn
            for index, value in zip(group, turn @ _completed(z, turn.T @ turn), strict=True):
                part = survey_at(at, value, weight, *layout, settings.keep_outliers, job, 1.0)
                parts[index] = part, at
        self.survey = stack([parts[index] for index in range(len(members))], *layout, job)

    def _tabulate(self, group: list[int], settings: FitSettings) -> tuple[Ints, Floats, Floats]:
        """The group's sites, each sample's z there (NaN if missing), and each site's weight."""
        at = np.flatnonzero(self.sites.measured[group].any(axis=0))
        z, weights = np.full((len(group), len(at)), np.nan), np.zeros(len(at))
        for row, index in zip(z, group, strict=True):
            value, weight = probe_values(self.members[index].profile, settings.keep_outliers)
            column = np.searchsorted(at, self.sites.of_probes[index])
            total = np.bincount(column, weight, len(at))
            np.divide(
                np.bincount(column, weight * value, len(at)),
                total * self.units[index],
                row,
                where=total > 0,
            )
            weights += total / len(group)
        return at, z, weights


class JointEvidence(Evidence):
    """One sample's view of a Joint. A μ or σ that is given holds for every sample."""

    def __init__(self, joint: Joint, index: int) -> None:
        member = joint.members[index]
        super().__init__(member.profile, member.own)
        self._joint, self._index, self._members = joint, index, joint.members
        self.member = index
        self.sites, self.survey = joint.sites.profile, joint.survey
        self.per_log2 = joint.whitening @ (1 / joint.units)
        self._from_channels = np.linalg.inv(joint.whitening)[index]

    def model(self, settings: FitSettings) -> Model:
        joint = self._joint
        mus = np.array([member.mu_and_sigma(settings)[0] for member in self._members])
        scale = settings.sigma / np.exp(np.log(joint.units).mean()) if settings.sigma else 1.0
        mu = joint.whitening @ (mus / joint.units)
        return replace(self.own_model(settings), mu=mu, sigma=scale)

    def empty_level(self) -> float:
        """A break where one sample has no copies may be a real one in another."""
        return -np.inf

    def excluding(self, masked: tuple[Region, ...]) -> Self:
        if (other := super().excluding(masked)) is self:
            return self
        other._members = [member.excluding(masked) for member in self._members]
        return other

    def shifts(self, settings: FitSettings, facts: SampleFacts) -> Shifts:
        """Each sample's X and Y are judged by its own sex."""
        return tuple(
            (region, index, shift)
            for index, member in enumerate(self._members)
            for region, _, shift in member.shifts(settings, facts)
        )

    def remove_shift(self, weight: Floats, value: Floats, member: int, shift: float) -> None:
        value -= shift * self._joint.whitening[:, member] / self._joint.units[member]

    def probe_at(self, sites: Ints) -> Ints:
        return np.searchsorted(self._joint.sites.of_probes[self._index], sites)

    def own_cells(self, segments: Cells) -> Cells:
        probes = np.diff(self.probe_at(segments.edges))
        weight = np.minimum(segments.weight[:, self._index], probes)
        mean = segments.mean @ self._from_channels
        return Cells(segments.edges, weight[:, None], mean[:, None], segments.spans)

    def supported_by_others(self, settings: FitSettings, segments: Cells) -> Flags:
        own = self.call_test(settings, own=True).at_price(_OWN_EVIDENCE)
        takes_part = own.level_margins(self.own_cells(segments), self.own_model(settings).mu) >= 0
        shared = self.call_test(settings).level_margins(segments, self.model(settings).mu)
        return takes_part & (shared >= 0)


def robust_correlation(z: Floats) -> Floats:
    """Of the rows' noise, from the spread of sums and differences of neighbour differences."""
    columns = np.arange(0, z.shape[1] - 1, 1 + z.shape[1] // _MOST_PAIRS)
    steps, correlation = z[:, columns + 1] - z[:, columns], np.eye(len(z))
    for i, j in zip(*np.triu_indices(len(z), 1), strict=True):
        a, b = steps[[i, j]][:, ~np.isnan(steps[i] + steps[j])]
        if len(a) >= 20:
            plus, minus = quantile(abs(a + b), 0.75) ** 2, quantile(abs(a - b), 0.75) ** 2
            correlation[i, j] = correlation[j, i] = (plus - minus) / max(plus + minus, 1e-300)
    return correlation


def _whitening(correlation: Floats, shared: Floats) -> Floats:
    """A root of the inverse, turned so that a change in the direction `shared` is channel 0's."""
    values, vectors = np.linalg.eigh(correlation)
    root = vectors / np.sqrt(np.maximum(values, _LEAST_EIGENVALUE)) @ vectors.T
    basis = np.linalg.qr((root @ shared)[:, None], mode="complete").Q
    return np.sign(basis[:, 0] @ root @ shared) * basis.T @ root


def _completed(z: Floats, precision: Floats) -> Floats:
    """Fill in each missing value by what its neighbours and the other samples there imply."""
    from scipy.ndimage import median_filter  # slow to import

    missing = np.isnan(z)
    if not missing.any():
        return z
    local = np.empty_like(z)
    for row, absent, level in zip(z, missing, local, strict=True):
        present = np.flatnonzero(~absent)
        level[:] = np.interp(np.arange(len(row)), present, median_filter(row[present], 9))
    residual = np.where(missing, 0, z - local)
    return np.where(missing, local - precision @ residual / np.diag(precision)[:, None], z)
