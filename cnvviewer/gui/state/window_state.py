"""The state of the window. Widgets change it through its methods and redraw on its signals."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import AUTOMATIC, Settings
from cnvviewer.core.results.result import Result
from cnvviewer.gui.state.document import Document, History, Sample, Step
from cnvviewer.gui.state.navigator import Navigator
from cnvviewer.gui.state.worker import Reply, Request, Worker
from cnvviewer.gui.state.worklist import Summary, summary_inputs


class WindowState(QObject):
    changed = Signal()  # the document, or which of its samples are shown
    solved = Signal()  # a result
    detailed = Signal()  # quality, baselines or score map
    summarised = Signal()  # of some open sample
    said = Signal(str)  # a passing remark
    warned = Signal(str)  # a message that stays until it is dismissed
    withdrawn = Signal(str)  # such a message, which no longer holds
    task_started = Signal(object, str)  # a Task and its title, for the status bar

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Document())
        self.sample: Sample | None = None
        self.stacked: tuple[Sample, ...] = ()
        self.results: dict[Profile, Result] = {}
        self.summaries: dict[Profile, Summary] = {}
        self.details: dict[str, Any] = {}
        self.wants_confidence = False
        self.held = False
        self.settled = self.idle = True
        self._preview: Result | None = None
        self.dragging = False  # the last change was made by a slider that is still held
        self._closed = False
        self._number = self._oldest_shown = 0
        self._waiting: list[Callable[[], None]] = []
        self._worker = Worker(self)
        self._worker.replied.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self.navigator = Navigator(self, parent=self)
        self.navigator.said.connect(self.said)

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def profile(self) -> Profile | None:
        return self.sample.profile if self.sample else None

    @property
    def group(self) -> tuple[Profile, ...]:
        """The current sample and those segmented jointly with it; empty if there are none."""
        return self.document.groups.get(self.sample.profile, ()) if self.sample else ()

    @property
    def result(self) -> Result | None:
        """The newest result for the whole of the current sample."""
        return self.results.get(self.sample.profile) if self.sample else None

    @property
    def drawn(self) -> Result | None:
        """The newest result for the chromosome in view, which during a drag runs ahead."""
        preview = self._preview
        if preview and preview.segments.chromosome[0] == self.navigator.chromosome:
            return preview
        return self.result

    @property
    def settled_result(self) -> Result | None:
        """The result, if it is the final one for the present settings."""
        return self.result if self.settled else None

    @property
    def waiting(self) -> bool:
        return bool(self._waiting)

    def summarised_results(self) -> list[Result]:
        """Of the open samples, in their order, as far as they are known."""
        known = (self.summaries.get(sample.profile) for sample in self.document.samples)
        return [summary.result for summary in known if summary and summary.result]

    def plotted(self, profile: Profile) -> Profile:
        """The probes to draw for a sample: as its panel corrected them, unless asked otherwise."""
        result = None if self.navigator.shows_uncorrected else self.results.get(profile)
        return result.profile if result else profile

    def reset(self, document: Document) -> None:
        self.history = History(document)
        self._update(None, ())

    def add(self, samples: Iterable[Sample], show: bool = True) -> None:
        samples = tuple(samples)
        self.history.add_everywhere(samples)
        self._update(samples[0].profile if show else self.profile)

    def choose(self, profile: Profile) -> None:
        if profile is not self.profile:
            self._update(profile)

    def stack(self, profiles: Iterable[Profile]) -> None:
        self._update(self.profile, profiles)

    def commit(self, label: str, document: Document, drag: bool = False) -> None:
        """Make a change that can be undone. All the changes of one drag are one step."""
        last = self.history.to_undo
        amend = drag and self.dragging and last is not None and last.label == label
        self.history.push(Step(document.aligned(self.profile), label, self.profile), amend)
        self._update(self.profile, drag=drag)

    def change_case(self, label: str, **changes: Any) -> None:
        if self.sample and (case := replace(self.sample.case, **changes)) != self.sample.case:
            self.commit(label, self.document.with_sample(replace(self.sample, case=case)))

    def edit(self, label: str, make: Callable[[Result], Edits]) -> None:
        """Change the sample's edits, working from the settled result."""

        def apply() -> None:
            try:
                if self.result is not None:
                    self.change_case(label, edits=make(self.result))
            except InputError as error:
                self.warned.emit(str(error))

        self.when_settled(apply)

    def use_settings(self, label: str, settings: Settings, drag: bool = False) -> None:
        sample = self.sample
        if sample and (changed := sample.with_settings(settings)).case != sample.case:
            self.commit(label, self.document.with_sample(changed), drag)

    def tune(self, label: str, **changes: Any) -> None:
        if self.sample:
            self.use_settings(label, replace(self.sample.case.settings, **changes), self.held)

    def undo(self) -> None:
        if step := self.history.to_undo:
            self.history.move(-1)
            self._update(step.profile)

    def redo(self) -> None:
        if step := self.history.to_redo:
            self.history.move(1)
            self._update(step.profile)

    def hold(self) -> None:
        """Until release, changes are one undo step and automatic values stay as they are."""
        self.held = True

    def release(self) -> None:
        held, dragged, self.held, self.dragging = self.held, self.dragging, False, False
        if dragged:
            self._request()
        if held:  # some widgets rest while a slider is held
            self.changed.emit()
            self.solved.emit()

    def want_confidence(self, wanted: bool) -> None:
        self.wants_confidence = wanted
        self._update(self.profile)

    def when_settled(self, then: Callable[[], None]) -> None:
        """Call `then` once the result on the screen is the final one for the settings."""
        self.release()
        if self.settled:
            then()
            return
        self._waiting.append(then)
        if self.idle:  # the last request failed
            self._request()

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        self._oldest_shown = self._number + 1
        self._worker.close()

    def _update(
        self,
        profile: Profile | None,
        stacked: Iterable[Profile] | None = None,
        drag: bool = False,
    ) -> None:
        document, before = self.document, self.profile
        self.sample = document.find(profile) or next(iter(document.samples), None)
        chosen = {sample.profile for sample in self.stacked} if stacked is None else set(stacked)
        self.stacked = tuple(sample for sample in document.samples if sample.profile in chosen)
        self.dragging = drag
        if self.profile is not before:
            self.details, self._preview = {}, None
            if self._waiting:
                self._waiting.clear()
                self.warned.emit("The sample changed before its result was ready: try again.")
        if not (self.dragging or self._closed):
            still_open = {sample.profile for sample in document.samples}
            for closed in self.results.keys() - still_open:
                del self.results[closed]
            for closed in self.summaries.keys() - still_open:
                del self.summaries[closed]
            self._worker.keep_only(still_open)
        if before and self.profile is not before and not self._is_compared_with(before):
            self.navigator.turn_from(before)
        self.navigator.refit()
        self._request()
        self.changed.emit()
        if self.profile is not before:
            self.solved.emit()
            self.detailed.emit()

    def _is_compared_with(self, other: Profile) -> bool:
        """Samples that are stacked together or joint are looked at in the same place."""
        stacked = {sample.profile for sample in self.stacked}
        return other in self.group or self.profile in stacked

    def _unsummarised(self) -> tuple[Sample, ...]:
        document, known = self.document, self.summaries
        stale = (
            sample
            for sample in document.samples
            if sample.profile not in known
            or known[sample.profile].inputs != summary_inputs(document, sample)
        )
        return tuple(sorted(stale, key=lambda sample: sample is not self.sample))

    def _request(self) -> None:
        if self._closed:
            return
        self._number += 1
        if not self.dragging:
            self._oldest_shown = self._number
        self.settled = self.idle = self.sample is None
        if self.sample is None:
            self._worker.cancel()
            return
        request = Request(
            self._number,
            self._to_request(self.sample),
            self.document.context,
            tuple(self._to_request(sample) for sample in self.stacked if sample is not self.sample),
            self.document.groups,
            held=self.dragging,
            chromosome=self.navigator.chromosome,
            confidence=self.wants_confidence,
            document=self.document,
            unsummarised=() if self.dragging else self._unsummarised(),
        )
        self._worker.submit(request)

    def _to_request(self, sample: Sample) -> Sample:
        """During a drag, the automatic values of the sample and its partners stay as they are."""
        if self.dragging and self.result and sample.profile in (self.group or [self.profile]):
            return sample.with_settings(
                replace(sample.case.settings, **self._choices(sample, self.result))
            )
        return sample

    def _choices(self, sample: Sample, result: Result) -> dict[str, Any]:
        """What Auto chose. Not μ and σ in a group, where a value would hold for every sample."""
        names = ("p_r", "p_b") if sample.profile in self.document.groups else AUTOMATIC
        held = [name for name in names if sample.is_automatic(name)]
        if sample.case.settings.purity == "auto" and sample.profile is result.profile.as_read:
            fitted = ("ploidy", "response", "min_amplitude")
            held += [
                "purity",
                "strictness",
                *(name for name in fitted if sample.is_automatic(name)),
            ]
        return {name: getattr(result.settings, name) for name in held}

    def _receive(self, reply: Reply) -> None:
        newest = reply.request.number == self._number
        if reply.request.number < self._oldest_shown:
            return
        if reply.kind == "done":
            self.idle = self.idle or newest
            self.detailed.emit()
        elif reply.kind == "error":
            self._fail(reply.value)
        elif reply.kind == "summary":
            self.summaries[reply.value.profile] = reply.value
            self.summarised.emit()
        elif isinstance(reply.value, Result):
            self._show(reply.value, reply.kind, newest)
        elif self.details.get(reply.kind) is not reply.value:
            self.details[reply.kind] = reply.value
            self.detailed.emit()

    def _show(self, result: Result, kind: str, newest: bool) -> None:
        self._preview = result if kind == "preview" else None
        if kind != "preview":
            self.results[result.profile.as_read] = result
            self.navigator.refit()
        self.settled = self.settled or (kind == "settled" and newest)
        self.solved.emit()
        while self.settled and self._waiting:
            self._waiting.pop(0)()

    def _fail(self, error: Exception) -> None:
        """No result is better than one that does not belong to the settings shown."""
        self._waiting.clear()
        if self.sample and not self.settled:
            self.results.pop(self.sample.profile, None)
            self._preview = None
            self.solved.emit()
        if not isinstance(error, InputError | SettingError):
            raise error
        self.warned.emit(str(error))
