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
from cnvviewer.core.segmentation.evidence.counts import count_evidence
from cnvviewer.core.segmentation.evidence.joint import Joint, JointEvidence
from cnvviewer.core.segmentation.evidence.ratios import Evidence
from cnvviewer.core.segmentation.fit import Fit, Problem
from cnvviewer.core.segmentation.noise.quality import Quality, assess
from cnvviewer.core.segmentation.noise.signal import log_ratio_signal
from cnvviewer.core.segmentation.noise.survey import Survey, survey
from cnvviewer.core.segmentation.selection import ScoreMap, Scorer
from cnvviewer.core.segmentation.solver.cells import Cells

# Each returns an Evidence if the sample has its kind of data. The first to do so is used:
# where reads suffice for allele frequencies, their log ratios are close enough to normal.
_EVIDENCE = (allele_evidence, count_evidence)


class Fitter:
    """Filters never reach it, and a sample's facts only as the expected levels of X and Y."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.group: tuple[Profile, ...] = ()
        self._own = self._shared = LatestCache()

    @classmethod
    def jointly(cls, profiles: Sequence[Profile]) -> list["Fitter"]:
        """Fitters that find shared breaks, and do the shared work once."""
        fitters = [cls(profile) for profile in profiles]
        for fitter in fitters if len(fitters) > 1 else ():
            fitter.group, fitter._shared = tuple(profiles), fitters[0]._shared
        return fitters

    def fit(self, settings: FitSettings, facts: SampleFacts, edits: Edits, job: Job) -> Fit:
        """The model under the user's edits, with p_r and p_b chosen if they are not given."""
        evidence = self.evidence(settings, edits.masked, job)
        if settings.p_r is None or settings.p_b is None:
            # Chosen over the whole plane, or one would move to undo the user's change of the other.
            scorer = partial(self._scorer, settings, edits.masked, job)
            key = evidence.survey, edits.masked, _plane(settings)
            p_r, p_b = self._shared.recall("choice", key, lambda: scorer().choose())
            settings = settings._replace(p_r=settings.p_r or p_r, p_b=settings.p_b or p_b)
        shifts = evidence.shifts(settings, facts)
        problem = self._shared.recall(
            "problem", (evidence.survey, edits, shifts), lambda: Problem(evidence, edits, shifts)
        )
        return Fit(evidence, problem, settings)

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
        key = self.evidence(settings, masked, job).survey, masked, _plane(settings)
        scorer = partial(self._scorer, settings, masked, job)
        return self._shared.recall("scores", key, lambda: scorer().score_map())

    def quality(self, job: Job) -> Quality:
        def measure() -> Quality:
            survey = self._survey(Settings().fit, job)
            return assess(self.profile, survey, self._alone(survey).baselines.peaks[0])

        return self._own.recall("quality", None, measure)

    def evidence(self, settings: FitSettings, masked: tuple[Region, ...], job: Job) -> Evidence:
        key = _preparation(settings), settings.use_baf, settings.use_counts
        whole = self._own.recall("evidence", key, lambda: self._gather(settings, job))
        return self._own.recall("masked evidence", (key, masked), lambda: whole.excluding(masked))

    def _scorer(self, settings: FitSettings, masked: tuple[Region, ...], job: Job) -> Scorer:
        return Scorer(self.evidence(settings, masked, job), _plane(settings), job)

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
        return next(filter(None, offered), None) or self._alone(own())

    def _alone(self, own: Survey) -> Evidence:
        return self._own.recall("log ratios", own, lambda: Evidence(self.profile, own))


def _plane(settings: FitSettings) -> FitSettings:
    return settings._replace(p_r=None, p_b=None)


def _preparation(settings: FitSettings) -> tuple[bool, int, int]:
    """The settings that a survey depends on."""
    return settings.keep_outliers, settings.cell_probes, settings.cell_width


def _survey_of(profile: Profile, settings: FitSettings, job: Job) -> Survey:
    return survey(log_ratio_signal(profile, settings), job)


def _joint_of(profiles: Sequence[Profile], settings: FitSettings, job: Job) -> Joint:
    return Joint([Evidence(p, _survey_of(p, settings, job)) for p in profiles], settings, job)
