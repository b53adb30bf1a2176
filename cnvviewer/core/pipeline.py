"""Settings in, result out: the one path that the window, the commands and the API all take."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cnvviewer.core.arrays import Ints
from cnvviewer.core.edits import Edits
from cnvviewer.core.job import Job
from cnvviewer.core.memory import Memory
from cnvviewer.core.profile import Profile
from cnvviewer.core.result import Result
from cnvviewer.core.review.tracks import Context
from cnvviewer.core.segmentation import bootstrap
from cnvviewer.core.segmentation.alleles import allele_source
from cnvviewer.core.segmentation.baseline import Baselines
from cnvviewer.core.segmentation.calls import describe
from cnvviewer.core.segmentation.cells import Cells
from cnvviewer.core.segmentation.constraints import Shifts
from cnvviewer.core.segmentation.counts import count_source
from cnvviewer.core.segmentation.fit import Fit, Problem
from cnvviewer.core.segmentation.joint import Joint, JointSource
from cnvviewer.core.segmentation.quality import Quality, assess
from cnvviewer.core.segmentation.selection import ScoreMap, Scorer
from cnvviewer.core.segmentation.signal import log_ratio_signal
from cnvviewer.core.segmentation.sites import check_combinable
from cnvviewer.core.segmentation.source import Source
from cnvviewer.core.segmentation.survey import Survey, survey
from cnvviewer.core.settings import Settings
from cnvviewer.core.simulate import simulate

_NO_EDITS = Edits()
_FILES = ("track", "mask", "bands", "genes")
# Each returns a Source if the sample has its kind of evidence. The first to do so is used.
_SOURCES = (count_source, allele_source)


def segment(profile: Profile, edits: Edits = _NO_EDITS, **flags: Any) -> Result:
    """Segment a profile. Settings that are left out are chosen.

    The keywords are the fields of Settings, and the files `track`, `mask`, `bands` and `genes`.
    """
    return _results([Analysis(profile)], edits, flags)[0]


def segment_jointly(
    profiles: Sequence[Profile], edits: Edits = _NO_EDITS, **flags: Any
) -> list[Result]:
    """Segment samples with shared breaks. Each result has its own sample's means and calls."""
    return _results(Analysis.jointly(profiles), edits, flags)


def _results(analyses: Sequence["Analysis"], edits: Edits, flags: dict[str, Any]) -> list[Result]:
    files = {name: flags.pop(name) for name in _FILES if name in flags}
    settings, context = Settings(**flags), Context().with_files(**files)
    results = []
    for analysis in analyses:
        analysis.profile.source.refuse_segments()
        result = analysis.run(settings, context.masking(edits, analysis.profile.chromosomes))
        results.append(replace(result, context=context))
    return results


class Analysis:
    """Keeps what does not depend on the sliders, so that a second run is quick.

    Use it from one thread at a time.
    """

    def __init__(self, profile: Profile) -> None:
        if not isinstance(profile, Profile):
            raise TypeError(
                f"expected one Profile, not a {type(profile).__name__}: "
                "cnvviewer.read(path) gives a list of them, one a sample"
            )
        self.profile = profile
        self.group: tuple[Profile, ...] = ()
        self._own = self._shared = Memory()

    @classmethod
    def jointly(cls, profiles: Sequence[Profile]) -> list["Analysis"]:
        """One for each sample, which find the same breaks given the same settings and edits."""
        check_combinable(profiles)
        analyses = [cls(profile) for profile in profiles]
        for analysis in analyses if len(analyses) > 1 else ():
            analysis.group, analysis._shared = tuple(profiles), analyses[0]._shared
        return analyses

    def run(
        self,
        settings: Settings,
        edits: Edits = _NO_EDITS,
        job: Job | None = None,
        chromosome: int | None = None,
    ) -> Result:
        """Segment the genome, or only the chromosome with the given index."""
        job = job or Job()
        fit = self._fit(self._with_prior(settings, job), edits, None, job)
        segments = describe(fit, *self._segment(fit, job, chromosome))[0]
        mu, sigma = fit.source.mu_and_sigma(settings)
        used = replace(fit.settings, mu=mu, sigma=sigma)
        estimated = tuple(name for name in ("mu", "sigma") if getattr(settings, name) is None)
        return Result(self.profile, used, edits, segments, group=self.group, estimated=estimated)

    def score_map(self, settings: Settings, job: Job | None = None) -> ScoreMap:
        job = job or Job()
        return Scorer(self._source(settings, job), settings, job).score_map()

    def baselines(self, settings: Settings, job: Job | None = None) -> Baselines:
        return self._source(settings, job or Job()).baselines

    def quality(self, job: Job | None = None) -> Quality:
        """Of the log ratios, whatever the settings."""
        return self._own.recall(
            "quality", None, lambda: assess(self.profile, self._survey(Settings(), job or Job()))
        )

    def confidence(
        self, result: Result, job: Job | None = None, replicates: int = 100
    ) -> bootstrap.Confidence:
        job = job or Job()
        # In a group, a sample's own estimate is not the same as that value given for all.
        estimated: dict[str, Any] = dict.fromkeys(result.estimated)
        fit = self._fit(replace(result.settings, **estimated), result.edits, None, job)
        return bootstrap.confidence(fit, *self._segment(fit, job), replicates, job)

    def _with_prior(self, settings: Settings, job: Job) -> Settings:
        if settings.p_r is not None and settings.p_b is not None:
            return settings
        source = self._source(settings, job)

        def solve(chosen: Settings) -> Cells:
            return self._segment(self._fit(chosen, _NO_EDITS, (), job), job)[0]

        return self._shared.recall(
            "choice", (source.survey, settings), lambda: Scorer(source, settings, job).choose(solve)
        )

    def _fit(self, settings: Settings, edits: Edits, shifts: Shifts | None, job: Job) -> Fit:
        """With `shifts` of None, X and Y are judged as the sexes imply."""
        source = self._source(settings, job)
        shifts = source.shifts(settings) if shifts is None else shifts
        problem = self._shared.recall(
            "constrained problem" if edits or shifts else "free problem",
            (source.survey, edits, shifts),
            lambda: Problem(source, edits, shifts),
        )
        return Fit(source, problem, settings)

    def _segment(self, fit: Fit, job: Job, chromosome: int | None = None) -> tuple[Cells, Ints]:
        """Auto's check, the run, its confidence and every sample of a group want the same."""
        # Each sample of a group numbers its own chromosomes.
        key = fit.problem, fit.settings, None if chromosome is None else (self.profile, chromosome)
        return self._shared.recall("segments", key, lambda: fit.segment(job, chromosome))

    def _survey(self, settings: Settings, job: Job) -> Survey:
        return self._own.recall(
            "survey", _preparation(settings), lambda: _survey_of(self.profile, settings, job)
        )

    def _source(self, settings: Settings, job: Job) -> Source:
        key = _preparation(settings), settings.use_baf, settings.use_counts
        return self._own.recall("source", key, lambda: self._make_source(settings, job))

    def _make_source(self, settings: Settings, job: Job) -> Source:
        profile = self.profile
        if self.group:
            joint = self._shared.recall(
                "joint", _preparation(settings), lambda: _joint_of(self.group, settings, job)
            )
            return JointSource(joint, self.group.index(profile))
        own = partial(self._survey, settings, job)
        offered = (offer(profile, own, settings, job) for offer in _SOURCES)
        return next(filter(None, offered), None) or Source(profile, own())


def _preparation(settings: Settings) -> tuple[bool, int, int]:
    """The settings that a survey depends on."""
    return settings.keep_outliers, settings.cell_probes, settings.cell_width


def _survey_of(profile: Profile, settings: Settings, job: Job) -> Survey:
    return survey(log_ratio_signal(profile, settings), job)


def _joint_of(profiles: Sequence[Profile], settings: Settings, job: Job) -> Joint:
    return Joint([Source(p, _survey_of(p, settings, job)) for p in profiles], settings, job)


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    segment(simulate(2000).profile)
