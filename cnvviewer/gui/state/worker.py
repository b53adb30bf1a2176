"""The one thread that segments. It answers the newest request and drops the others."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.gaps import probe_gaps
from cnvviewer.core.results.karyotype import findings
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.saved.groups import Groups
from cnvviewer.gui.state.document import Document, Sample
from cnvviewer.gui.state.worklist import Summary, summary_inputs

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
    document: Document = field(default_factory=Document)
    unsummarised: tuple[Sample, ...] = ()

    @property
    def group(self) -> tuple[Profile, ...] | None:
        return self.groups.get(self.sample.profile)


@dataclass(frozen=True)
class Reply:
    """kind: preview (one chromosome), live (during a drag), settled, result (a stacked sample's,
    or the settled one with its confidence), quality, baselines, score_map, summary, error, or done.
    """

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
        self._current: Profile | None = None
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
            self._current = request.sample.profile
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
        result = self._with_parents(sample, request, job)
        analysis, cache = self._analysis(sample.profile), self._caches[sample.profile]
        inputs = _inputs(sample, context)
        if request.confidence and cache.holds("confidence", inputs):
            result = self._with_confidence(result, inputs, job)
        yield "settled", result
        yield "quality", analysis.quality(job, context)
        yield "baselines", analysis.baselines(result, job)
        yield "score_map", analysis.score_map(result, job)
        for other in request.stacked:
            yield "result", self._with_parents(other, request, job)
        if request.confidence and result.confidence is None:
            yield "result", self._with_confidence(result, inputs, job)
        for other in request.unsummarised:
            yield "summary", self._summary(other, request, job)

    def _with_parents(self, sample: Sample, request: Request, job: Job) -> Result:
        result = self._result(sample, request.context, job)
        if not (parents := request.document.parents_of(sample)):
            return result
        found = {role: self._result(one, request.context, job) for role, one in parents.items()}
        findings(result := _ready(replace(result, parents=found)))
        return result

    def _summary(self, sample: Sample, request: Request, job: Job) -> Summary:
        profile, context = sample.profile, request.context
        inputs = summary_inputs(request.document, sample)
        try:
            result = self._result(sample, context, job)
            quality = self._caches[profile].recall(
                "quality", context.panel, lambda: self._analysis(profile).quality(job, context)
            )
        except (InputError, SettingError):  # The message comes when the sample is chosen.
            return Summary(profile, inputs, None, {})
        return Summary(profile, inputs, result, asdict(quality) | {"probes": len(result.profile)})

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
        # This loads polars and the genes before the table needs them.
        shown.table(rows=np.r_[0, shown.call_rows[:30]])
        findings(shown)
        if shown.genome:
            _ = shown.genome.gene_index, shown.genome.aliases, shown.genome.key_genes
            shown.genome.transcript("", "")
        return _ready(shown)

    def _analysis(self, profile: Profile) -> "Analysis":
        from cnvviewer.core.pipeline import Analysis

        cache = self._caches[profile] = self._caches.pop(profile, _SampleCache())
        for other in list(self._caches)[:-_PREPARED_SAMPLES]:
            if other is not self._current:  # Its sliders must stay quick.
                self._caches[other].analysis = None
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
