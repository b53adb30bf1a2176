"""The steps from a profile to its segments, each kept until what it depends on changes."""

from collections.abc import Sequence
from functools import partial

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import FitSettings, SampleFacts, Settings
from cnvviewer.core.segmentation.evidence.alleles import allele_evidence
from cnvviewer.core.segmentation.evidence.constraints import Shifts
from cnvviewer.core.segmentation.evidence.counts import count_evidence
from cnvviewer.core.segmentation.evidence.joint import Joint, JointEvidence
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.evidence.sites import check_combinable
from cnvviewer.core.segmentation.fit import Fit, Problem
from cnvviewer.core.segmentation.noise.quality import Quality, assess
from cnvviewer.core.segmentation.noise.signal import log_ratio_signal
from cnvviewer.core.segmentation.noise.survey import Survey, survey
from cnvviewer.core.segmentation.selection import ScoreMap, Scorer
from cnvviewer.core.segmentation.solver.cells import Cells

# Each returns an Evidence if the sample has its kind of data. The first to do so is used.
_EVIDENCE = (count_evidence, allele_evidence)


class Fitter:
    """Filters never reach it, and a sample's facts only as the expected levels of X and Y."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.group: tuple[Profile, ...] = ()
        self._own = self._shared = LatestCache()

    @staticmethod
    def join(fitters: Sequence["Fitter"]) -> None:
        """Make the fitters find shared breaks, and do the shared work once."""
        group = tuple(fitter.profile for fitter in fitters)
        check_combinable(group)
        for fitter in fitters if len(group) > 1 else ():
            fitter.group, fitter._shared = group, fitters[0]._shared

    def fit(self, settings: FitSettings, facts: SampleFacts, edits: Edits, job: Job) -> Fit:
        """The model under the user's edits, with p_r and p_b chosen if they are not given."""
        evidence = self.evidence(settings, edits.masked, job)
        if settings.p_r is None or settings.p_b is None:
            key = evidence.survey, edits.masked, settings
            settings = self._shared.recall(
                "choice", key, partial(self._choose, evidence, settings, job)
            )
        return self._fit(evidence, settings, edits, evidence.shifts(settings, facts))

    def segment(self, fit: Fit, job: Job, chromosome: int | None = None) -> tuple[Cells, Ints]:
        """Kept, because the result, its confidence and each sample of a group all ask for it."""
        # Each sample of a group numbers its own chromosomes.
        key = (
            fit.problem,
            fit.settings,
            fit.model.mu.tolist(),
            None if chromosome is None else (self.profile, chromosome),
        )
        return self._shared.recall("segments", key, lambda: fit.segment(job, chromosome))

    def score_map(self, settings: FitSettings, masked: tuple[Region, ...], job: Job) -> ScoreMap:
        evidence, plane = (
            self.evidence(settings, masked, job),
            settings._replace(p_r=None, p_b=None),
        )
        key = evidence.survey, masked, plane
        return self._shared.recall("scores", key, lambda: Scorer(evidence, plane, job).score_map())

    def quality(self, job: Job) -> Quality:
        return self._own.recall(
            "quality", None, lambda: assess(self.profile, self._survey(Settings().fit, job))
        )

    def evidence(self, settings: FitSettings, masked: tuple[Region, ...], job: Job) -> Evidence:
        key = _preparation(settings), settings.use_baf, settings.use_counts
        whole = self._own.recall("evidence", key, lambda: self._gather(settings, job))
        return self._own.recall("masked evidence", (key, masked), lambda: whole.excluding(masked))

    def _choose(self, evidence: Evidence, settings: FitSettings, job: Job) -> FitSettings:
        def solve(chosen: FitSettings) -> Cells:
            return self.segment(self._fit(evidence, chosen, Edits(), ()), job)[0]

        return Scorer(evidence, settings, job).choose(solve)

    def _fit(self, evidence: Evidence, settings: FitSettings, edits: Edits, shifts: Shifts) -> Fit:
        problem = self._shared.recall(
            "constrained problem" if edits or shifts else "free problem",
            (evidence.survey, edits, shifts),
            lambda: Problem(evidence, edits, shifts),
        )
        return Fit(evidence, problem, settings)

    def _survey(self, settings: FitSettings, job: Job) -> Survey:
        return self._own.recall(
            "survey", _preparation(settings), lambda: _survey_of(self.profile, settings, job)
        )

    def _gather(self, settings: FitSettings, job: Job) -> Evidence:
        profile = self.profile
        if self.group:
            joint = self._shared.recall(
                "joint", _preparation(settings), lambda: _joint_of(self.group, settings, job)
            )
            return JointEvidence(joint, self.group.index(profile))
        own = partial(self._survey, settings, job)
        offered = (offer(profile, own, settings, job) for offer in _EVIDENCE)
        return next(filter(None, offered), None) or Evidence(profile, own())


def _preparation(settings: FitSettings) -> tuple[bool, int, int]:
    """The settings that a survey depends on."""
    return settings.keep_outliers, settings.cell_probes, settings.cell_width


def _survey_of(profile: Profile, settings: FitSettings, job: Job) -> Survey:
    return survey(log_ratio_signal(profile, settings), job)


def _joint_of(profiles: Sequence[Profile], settings: FitSettings, job: Job) -> Joint:
    return Joint([Evidence(p, _survey_of(p, settings, job)) for p in profiles], settings, job)
