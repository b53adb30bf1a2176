"""The one thread that segments. It answers the newest request and drops the others."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.karyotype import findings
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.saved.groups import Groups
from cnvviewer.gui.state.document import Sample

if TYPE_CHECKING:
    from cnvviewer.core.pipeline import Analysis

_PAUSE = 0.12  # seconds
_PREPARED_SAMPLES = 3  # a prepared sample takes several times the memory of its probes


@dataclass(frozen=True)
class Request:
    """`held`: a slider is being dragged, over a view of `chromosome` or of the whole genome."""

    number: int
    sample: Sample
    context: Context
    stacked: tuple[Sample, ...] = ()
    groups: Groups = field(default_factory=dict)
    held: bool = False
    chromosome: int | None = None
    confidence: bool = False

    @property
    def group(self) -> tuple[Profile, ...] | None:
        return self.groups.get(self.sample.profile)


@dataclass(frozen=True)
class Reply:
    """kind: preview (one chromosome), live (during a drag), settled, result (a stacked sample's,
    or the settled one with its confidence), quality, baselines, score_map, error, or done."""

    request: Request
    kind: str
    value: Any = None


class _SampleCache(LatestCache):
    """One sample's latest result and confidence, each under the inputs that it was made from."""

    analysis: "Analysis | None" = None


class Worker(QObject):
    replied = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "cnvviewer worker")
        self._job, self._drag = Job(), Job()
        self._submitted = Event()
        self._caches: dict[Profile, _SampleCache] = {}
        self._groups: Groups = {}
        self._joint: dict[Profile, Analysis] = {}  # of the group that was last asked for

    def submit(self, request: Request) -> None:
        """Cancels older requests, but not a running solve of the same drag.

        Otherwise a slider that moves faster than the solver would show no result at all.
        """
        self._job.cancel()
        if not request.held:
            self._drag.cancel()
            self._drag = Job()
        self._job = Job()
        self._submitted.set()
        self._thread.submit(self._answer, request, self._job, self._drag)

    def keep_only(self, profiles: set[Profile]) -> None:
        def forget() -> None:
            self._caches = {key: cache for key, cache in self._caches.items() if key in profiles}
            self._regroup({key: group for key, group in self._groups.items() if key in profiles})

        self._thread.submit(forget)

    def cancel(self) -> None:
        self._job.cancel()
        self._drag.cancel()

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _answer(self, request: Request, job: Job, drag: Job) -> None:
        try:
            self._submitted.clear()
            job.check()
            self._regroup(request.groups)
            steps = self._follow(request, job, drag) if request.held else self._settle(request, job)
            for kind, value in steps:
                self.replied.emit(Reply(request, kind, value))
                job.check()
        except Cancelled:
            return
        except Exception as error:
            self.replied.emit(Reply(request, "error", error))
        self.replied.emit(Reply(request, "done"))

    def _regroup(self, groups: Groups) -> None:
        """What is known of a sample no longer holds once its partners change."""
        for profile in self._groups.keys() | groups.keys():
            if self._groups.get(profile) != groups.get(profile):
                self._caches.pop(profile, None)
                self._joint = {}
        self._groups = groups

    def _follow(self, request: Request, job: Job, drag: Job) -> Iterator[tuple[str, Any]]:
        analysis, case = self._analysis(request.sample.profile), request.sample.case
        draft = partial(
            analysis.draft, case.settings, case.edits, context=request.context, notes=case.notes
        )
        if request.chromosome is not None:
            preview = draft(job=drag, chromosome=request.chromosome)
            yield "preview", _ready(preview)
            # Solve the whole genome only once the slider pauses: it would delay the next preview.
            self._submitted.wait(_PAUSE)
            job.check()
            drag = job
        yield "live", _ready(draft(job=drag))
        for other in request.stacked:
            if other.profile in (request.group or ()):
                job.check()
                yield "result", self._result(other, request.context, job)

    def _settle(self, request: Request, job: Job) -> Iterator[tuple[str, Any]]:
        sample, context = request.sample, request.context
        result = self._result(sample, context, job)
        analysis, cache = self._analysis(sample.profile), self._caches[sample.profile]
        inputs = _inputs(sample, context)
        if request.confidence and cache.holds("confidence", inputs):
            result = self._with_confidence(result, inputs, job)
        yield "settled", result
        yield "quality", analysis.quality(job, context)
        yield "baselines", analysis.baselines(result, job)
        yield "score_map", analysis.score_map(result, job)
        for other in request.stacked:
            yield "result", self._result(other, context, job)
        if request.confidence and result.confidence is None:
            yield "result", self._with_confidence(result, inputs, job)

    def _with_confidence(self, result: Result, inputs: object, job: Job) -> Result:
        profile = result.profile.as_read
        analysis, cache = self._analysis(profile), self._caches[profile]
        confidence = result.confidence or cache.recall(
            "confidence", inputs, lambda: analysis.confidence(result, job)
        )
        return _ready(replace(result, confidence=confidence))

    def _result(self, sample: Sample, context: Context, job: Job) -> Result:
        profile, case = sample.profile, sample.case
        result = self._caches.setdefault(profile, _SampleCache()).recall(
            "result",
            _inputs(sample, context),
            lambda: self._analysis(profile).run(case.settings, case.edits, job, context),
        )
        shown = replace(result, notes=case.notes)
        shown.table(rows=np.arange(1))  # loads polars and the genes before the table needs them
        findings(shown)
        if shown.genome:
            _ = shown.genome.gene_index, shown.genome.aliases
        return _ready(shown)

    def _analysis(self, profile: Profile) -> "Analysis":
        from cnvviewer.core.pipeline import Analysis

        cache = self._caches[profile] = self._caches.pop(profile, _SampleCache())
        for older in list(self._caches.values())[:-_PREPARED_SAMPLES]:
            older.analysis = None
        if group := self._groups.get(profile):
            if profile not in self._joint:
                self._joint = dict(zip(group, Analysis.jointly(group), strict=True))
            return self._joint[profile]
        cache.analysis = cache.analysis or Analysis(profile)
        return cache.analysis


def _inputs(sample: Sample, context: Context) -> object:
    """All that a segmentation depends on."""
    return sample.case.settings, sample.case.edits, context


def _ready(result: Result) -> Result:
    """Work out the result's lazy parts here, so that no widget waits for them."""
    _ = result.call_rows, result.own_edits, result.genome, probe_gaps(result.profile)
    _ = result.copy_model if result.settings.purity or result.settings.ploidy else None
    return result
