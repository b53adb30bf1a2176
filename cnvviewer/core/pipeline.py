"""Settings in, result out: the one runner, which the window, the commands and the API all use."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from cnvviewer.core import writers
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.panel.correction import corrected
from cnvviewer.core.panel.panel import Panel
from cnvviewer.core.results.copies.purity import fit_purity
from cnvviewer.core.results.notes import Note
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.segmentation import bootstrap
from cnvviewer.core.segmentation.calls import describe
from cnvviewer.core.segmentation.evidence.sites import check_combinable
from cnvviewer.core.segmentation.fit import Fit
from cnvviewer.core.segmentation.fitter import Fitter
from cnvviewer.core.segmentation.noise.baseline import Baselines
from cnvviewer.core.segmentation.noise.quality import Quality
from cnvviewer.core.segmentation.segments import Confidence
from cnvviewer.core.segmentation.selection import ScoreMap

if TYPE_CHECKING:
    import polars as pl

AnyResult = TypeVar("AnyResult", bound=Result)
_NO_EDITS, _NO_CONTEXT = Edits(), Context()
# With a fitted purity: a one-copy step of fewer σ than this is looked for at this p_b.
_FAINT_STEP, _LIBERAL_P_B = 1.7, 0.04
_FILES = ("track", "mask", "bands", "genes", "panel", "gene_list")


@dataclass(frozen=True, eq=False, repr=False)
class AnalysisResult(Result):
    """A result with the methods that the manual shows."""

    def with_confidence(self) -> Self:
        """This result with the support and the intervals of its calls."""
        return with_confidence(self)

    def table(
        self, columns: Iterable[str] | None = None, rows: Ints | None = None
    ) -> "pl.DataFrame":
        """The segment table, or some of its columns and rows. Positions are 1-based, inclusive."""
        from cnvviewer.core.results.table import segment_table  # polars is slow to import

        return segment_table(self, columns, rows)

    def write(
        self, path: str | Path, chromosome_style: str = "input", track_line: bool = False
    ) -> None:
        """Export in the format that the suffix names."""
        options = writers.ExportOptions(chromosome_style, track_line, self.confidence is not None)
        export([self], path, options)


class _Group:
    """Samples that share their breaks, or one alone, with their fitters under the latest panel."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles, self._cache = profiles, LatestCache()

    def fitters(self, panel: Panel | None) -> list[Fitter]:
        def make() -> list[Fitter]:
            return Fitter.jointly([corrected(p, panel) if panel else p for p in self._profiles])

        return self._cache.recall("fitters", panel, make)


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
        self._group, self._index = _Group([profile]), 0

    @classmethod
    def jointly(cls, profiles: Sequence[Profile]) -> list["Analysis"]:
        """One for each sample, which find the same breaks given the same settings and edits."""
        analyses = [cls(profile) for profile in profiles]
        check_combinable(profiles)
        group = _Group(profiles)
        for index, analysis in enumerate(analyses):
            analysis._group, analysis._index = group, index
        return analyses

    @classmethod
    def of(cls, result: Result) -> "Analysis":
        """A new one like that which gave the result: joint, if the result is."""
        group = result.group or (result.profile,)
        return cls.jointly([profile.as_read for profile in group])[group.index(result.profile)]

    def _fitter(self, context: Context) -> Fitter:
        return self._group.fitters(context.panel)[self._index]

    def run(
        self,
        settings: Settings,
        edits: Edits = _NO_EDITS,
        job: Job | None = None,
        context: Context = _NO_CONTEXT,
        notes: tuple[Note, ...] = (),
    ) -> AnalysisResult:
        """The final result: what the window shows and every export holds."""
        result = self.draft(settings, edits, job, context, notes)
        # The support filter decides which calls there are, so it cannot be filled in later.
        return self.with_confidence(result, job) if settings.min_support > 0 else result

    def draft(
        self,
        settings: Settings,
        edits: Edits = _NO_EDITS,
        job: Job | None = None,
        context: Context = _NO_CONTEXT,
        notes: tuple[Note, ...] = (),
        chromosome: int | None = None,
    ) -> AnalysisResult:
        """A result for a moving slider: with no support filter, and of one chromosome if given."""
        job, edits = job or Job(), context.masking(edits, self.profile.chromosomes)
        fitter = self._fitter(context)
        fit = fitter.fit(settings.fit, settings.facts, edits, job)
        used = _used(settings, fit)
        if settings.purity == "auto":
            used = _with_fitted_purity(settings, fitter, edits, job)
            fit = fitter.fit(
                used.fit._replace(mu=settings.mu, sigma=settings.sigma), used.facts, edits, job
            )
        segments = describe(fit, *fitter.segment(fit, job, chromosome), used.min_amplitude or 0)[0]
        return AnalysisResult(
            fitter.profile, settings, used, edits, segments, None, notes, context, fitter.group
        )

    def with_confidence(self, result: AnyResult, job: Job | None = None) -> AnyResult:
        if result.confidence is not None:
            return result
        return replace(result, confidence=self.confidence(result, job))

    def confidence(
        self, result: Result, job: Job | None = None, replicates: int = 100
    ) -> Confidence:
        job, used = job or Job(), result.settings
        # In a group, a sample's own estimate of μ is not the same as that value given for all.
        settings = used.fit._replace(mu=result.requested.mu, sigma=result.requested.sigma)
        fitter = self._fitter(result.context)
        fit = fitter.fit(settings, used.facts, result.edits, job)
        found = fitter.segment(fit, job)
        return bootstrap.confidence(fit, *found, result.floor, replicates, job)

    def score_map(self, result: Result, job: Job | None = None) -> ScoreMap:
        """The scores from which Auto chooses p_r and p_b, at the result's other settings."""
        return self._fitter(result.context).score_map(
            result.requested.fit, result.edits.masked, job or Job()
        )

    def baselines(self, result: Result, job: Job | None = None) -> Baselines:
        settings, masked = result.requested.fit, result.edits.masked
        return self._fitter(result.context).evidence(settings, masked, job or Job()).baselines

    def other_baselines(self, result: Result, job: Job | None = None) -> list[float]:
        """The levels besides an automatic μ that could be the regular one, best first."""
        if result.requested.mu is not None or result.group:
            return []
        return [round(peak, 3) + 0.0 for peak in self.baselines(result, job).peaks[1:]]

    def quality(self, job: Job | None = None, context: Context = _NO_CONTEXT) -> Quality:
        """Of the log ratios after the context's panel, whatever the settings."""
        return self._fitter(context).quality(job or Job())


def _used(settings: Settings, fit: Fit) -> Settings:
    """The settings with each automatic value filled in."""
    mu, sigma = fit.evidence.mu_and_sigma(fit.settings)
    floor = fit.evidence.floor if settings.min_amplitude is None else settings.min_amplitude
    chosen = {"p_r": fit.settings.p_r, "p_b": fit.settings.p_b, "min_amplitude": floor}
    return replace(settings, mu=mu, sigma=sigma, **chosen)  # type: ignore[arg-type]


def _with_fitted_purity(settings: Settings, fitter: Fitter, edits: Edits, job: Job) -> Settings:
    """The values used, with the best fit if there is one, and with what its levels ask for.

    The floor lets one copy be a call. Where that step is lost in the noise, changes are known to be
    many and faint, so the automatic p_b gives way to a liberal one.
    """

    def fitted(wanted: Settings) -> tuple[Settings, float]:
        fit = fitter.fit(wanted.fit, wanted.facts, edits, job)
        used, cells = _used(wanted, fit), fitter.segment(fit, job)
        segments = describe(fit, *cells, used.min_amplitude or 0)[0]
        fits = fit_purity(fitter.profile, segments, wanted.response, wanted.ploidy).fits
        if not fits:
            return replace(used, purity=None, ploidy=None), math.inf
        best = fits[0]
        if wanted.min_amplitude is None:
            used = replace(used, min_amplitude=min(fit.evidence.floor, round(best.step / 2, 3)))
        found = replace(used, purity=best.purity, ploidy=best.ploidy, response=best.response)
        # A fit that is no better than no tumour tells nothing of the step.
        return found, best.step / fit.evidence.unit * (best.score > 0)

    used, step = fitted(settings)
    if (
        step < _FAINT_STEP
        and settings.p_b is None
        and fitter.profile.baf is None
        and not fitter.group
    ):
        liberal, step = fitted(replace(settings, p_b=_LIBERAL_P_B, strictness=0))
        return liberal if step < _FAINT_STEP else used
    return used


def segment_jointly(
    profiles: Sequence[Profile], edits: Edits = _NO_EDITS, **flags: Any
) -> list[AnalysisResult]:
    """One sample, or several with shared breaks. `flags` are fields of Settings, and _FILES."""
    analyses = Analysis.jointly(profiles)
    files = {name: flags.pop(name) for name in _FILES if name in flags}
    settings, context = Settings(**flags), Context().with_files(**files)
    for profile in profiles:
        profile.source.refuse_segments()
    return [analysis.run(settings, edits, context=context) for analysis in analyses]


def analyses_of(
    profiles: Iterable[Profile], groups: Mapping[Profile, tuple[Profile, ...]]
) -> Iterator[Analysis]:
    """One for each profile. What a group has in common is prepared once."""
    waiting: dict[Profile, Analysis] = {}
    for profile in profiles:
        if profile not in waiting:
            group = groups.get(profile, (profile,))
            waiting.update(zip(group, Analysis.jointly(group), strict=True))
        yield waiting.pop(profile)


def with_confidence(result: AnyResult) -> AnyResult:
    """The result with the support and intervals of its calls, where its Analysis is gone."""
    return result if result.confidence else Analysis.of(result).with_confidence(result)


def export(
    results: Iterable[Result],
    path: str | Path,
    options: writers.ExportOptions | None = None,
    inputs: Iterable[str | Path] = (),
) -> None:
    """Write all the results to one file, never over their sources or the further `inputs`."""
    options = options or writers.ExportOptions()
    if writers.wants_confidence(path, options):
        results = map(with_confidence, results)
    pieces = (writers.render(result, path, options) for result in results)
    writers.write_rendered(pieces, path, options, inputs)


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    segment_jointly([simulate(2000).profile])
