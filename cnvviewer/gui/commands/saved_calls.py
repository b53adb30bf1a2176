"""The calls in a workspace: record them, say when they come out otherwise, show and export them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cnvviewer.core import writers
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.saved.case import SavedCalls
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.commands.exporting import export_options
from cnvviewer.gui.state.document import Document
from cnvviewer.gui.state.results import CallRecorder
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs

if TYPE_CHECKING:
    from cnvviewer.core.saved.calls import Difference

Calls = dict[Profile, SavedCalls]
Differences = dict[Profile, "Difference"]


class SavedCallsCommands(Commands):
    compared = Signal()

    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self._recorder = CallRecorder()
        self._saved: Calls = {}
        self._document = Document()  # as it was when the calls were saved
        self._differences: Differences | None = {}  # None until the comparison has finished
        self._notices: list[str] = []
        self.show = self.action("Show Saved Calls…", self._show, needs=lambda: self._saved)

    @property
    def unconfirmed(self) -> Calls:
        """The saved calls that this release is not known to repeat."""
        known = self._differences
        return {key: calls for key, calls in self._saved.items() if known is None or known[key]}

    def opened(self, document: Document) -> None:
        """Take the calls of a workspace that was just opened, and compare them with new ones."""
        self._use(document, {s.profile: s.case.calls for s in document.samples if s.case.calls})
        if self._saved:
            self._differences, saved = None, self._saved
            self.start(
                "Comparing with the saved calls…",
                lambda job: self._compare(document, saved, job),
                lambda differences: self._announce(saved, differences),
            )

    def saved(self, document: Document, calls: Calls) -> None:
        from cnvviewer.core.saved.calls import Difference

        self._use(document, calls)
        self._differences = {key: Difference(key.name, own.release) for key, own in calls.items()}

    def record(self, document: Document) -> Calls | None:
        """The calls to save now. None if the user cancels the wait for them."""
        shown, confidence = self.state.settled_result, self.state.wants_confidence
        return dialogs.wait_for(
            self.dialog_parent,
            "Segmenting the samples, to save their calls…",
            lambda job: self._recorder.record(document, shown, confidence, job),
        )

    def differences(self) -> Differences | None:
        """Waits for the comparison. None if the user cancels that."""
        if self._differences is None:
            document, saved = self._document, self._saved
            found = dialogs.wait_for(
                self.dialog_parent,
                "Comparing with the saved calls…",
                lambda job: self._compare(document, saved, job),
            )
            if found is not None:
                self._announce(saved, found)
        return self._differences

    def _use(self, document: Document, calls: Calls) -> None:
        for notice in self._notices:
            self.state.withdrawn.emit(notice)
        self._document, self._saved, self._differences, self._notices = document, calls, {}, []
        self.refresh()

    def _compare(self, document: Document, saved: Calls, job: Job) -> Differences:
        from cnvviewer.core.saved.calls import calls_in, compare  # polars is slow to import

        now = self._recorder.record(document, None, False, job)
        return {
            profile: compare(calls, calls_in(now[profile].table) if profile in now else [])
            for profile, calls in saved.items()
        }

    def _announce(self, saved: Calls, differences: Differences) -> None:
        if saved is not self._saved or self._differences is not None:
            return  # other work was opened meanwhile, or these were announced already
        self._differences = differences
        self._notices = [
            f"{difference.describe(3)} See File › Show Saved Calls."
            for difference in differences.values()
            if difference
        ]
        for notice in self._notices:
            self.warn(notice)
        self.compared.emit()

    def _show(self) -> None:
        from cnvviewer.gui.panels.saved_calls import SavedCallsDialog

        if (differences := self.differences()) is not None:
            samples = [(calls, differences[profile]) for profile, calls in self._saved.items()]
            dialogs.run(SavedCallsDialog(self.dialog_parent, samples, self._export))

    def _export(self) -> None:
        from cnvviewer.core.saved.calls import SUFFIXES, export_saved

        kinds = {kind.suffix: kind.title for kind in writers.FORMATS if kind.suffix in SUFFIXES}
        if path := dialogs.file_to_save(self.dialog_parent, "Export", "saved calls", kinds):
            inputs = [*self._document.paths, *self.state.document.paths]
            try:
                export_saved(list(self._saved.values()), path, export_options(), inputs)
            except (InputError, SettingError) as error:
                dialogs.tell(self.dialog_parent, "Not Exported", str(error))
            else:
                self.state.said.emit(f"Wrote {path}")
