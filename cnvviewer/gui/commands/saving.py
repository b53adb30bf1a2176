"""Save the work, keep a recovery copy of it, and ask before any of it is lost."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.files.suffixes import WORKSPACE
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import listing
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.commands.saved_calls import Calls, SavedCallsCommands
from cnvviewer.gui.state.document import Document
from cnvviewer.gui.state.recovery import Recovery
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.widgets import Throttle

_SAVE_AS, _CANCEL = "Save As…", "Cancel"


class Saving(Commands):
    retitled = Signal(str, bool)  # the name of the work, and whether it is modified
    emptied = Signal()  # a new workspace was begun

    def __init__(self, state: WindowState, parent: QWidget, calls: SavedCallsCommands) -> None:
        super().__init__(state, parent)
        self._calls = calls
        self.path: Path | None = None
        self._checksum = ""  # of that file, when this window last read or wrote it
        self._written_here = False
        self._saved_stamp: int | None = 0
        self._saved_samples = 0
        self.recovery = Recovery(self, self._recovery_snapshot, self.warn)
        self._autosave = Throttle(self, 400, self._keep_recovery)
        keys = QKeySequence.StandardKey
        self.new = self.action("&New Workspace", self._new, keys.New, always)
        self.save = self.action("&Save Workspace", self.save_now, keys.Save)
        self.save_as = self.action(
            "Save Workspace &As…", lambda: self.save_now(ask=True), "Ctrl+Shift+S"
        )
        state.changed.connect(self._autosave.request)
        calls.compared.connect(self._autosave.request)

    @property
    def modified(self) -> bool:
        """Files that were only opened and looked at are no work to lose."""
        document = self.state.document
        grown = self.path is not None and len(document.samples) != self._saved_samples
        return bool(document.samples) and (grown or document.stamp != self._saved_stamp)

    def refresh(self) -> None:
        super().refresh()
        named = self.path or self.state.profile
        self.retitled.emit(named.name if named else "", self.modified)

    def save_now(self, ask: bool = False) -> bool:
        """Whether the work was saved."""
        self.state.release()
        path = self._ask_path() if ask or self.path is None else self.path
        if path is None:
            return False
        # The file dialog has asked about any other file that is there now.
        expected = self._checksum if self._is_own(path) else file_checksum(path)
        document = self.state.document
        calls = self._calls.record(document)
        if calls is None:
            return False
        answer = self._protect_calls(path) or self._protect_file(path, expected)
        if answer:
            return answer == _SAVE_AS and self.save_now(ask=True)
        return self._write(document, calls, path)

    def may_discard(self) -> bool:
        """Whether the work is saved, or the user lets it go."""
        question = "Save the settings, edits and notes as a workspace?"
        if not self.modified:
            if not (self.path and self._written_here and self.state.sample):
                return True
            if file_checksum(self.path) == self._checksum:
                return True
            question = f"{self.path.name} was changed or removed after you saved it. {question}"
        answers = ["Save", "Don't Save", _CANCEL]
        answer = dialogs.ask(self.dialog_parent, "Unsaved Work", question, answers)
        return self.save_now() if answer == "Save" else answer != _CANCEL

    def begin(self, path: Path | None, checksum: str = "", modified: bool = False) -> None:
        """The window now holds other work: that of the file at `path`, or of none."""
        self._calls.opened(self.state.document)
        self._mark_saved(self.state.document, path, checksum)
        if modified:
            self._saved_stamp = None
            self.refresh()

    def keep_for_recovery(self) -> None:
        """Bring the recovery copy up to date at once, since the program may be about to end."""
        if self.modified:
            self.recovery.write_now()

    def close(self, discard: bool) -> None:
        """Unless the user chose to `discard` it, unsaved work is offered at the next start."""
        self._autosave.stop()
        if self.modified and not discard:
            self.recovery.write_now()
            self.recovery.leave()
        else:
            self.recovery.discard()

    def _ask_path(self) -> Path | None:
        profile = self.state.profile
        stem = self.path.stem if self.path else profile.name if profile else "workspace"
        kinds = {WORKSPACE: "Workspace"}
        return dialogs.file_to_save(self.dialog_parent, "Save Workspace", stem, kinds)

    def _is_own(self, path: Path) -> bool:
        try:
            return self.path is not None and (path == self.path or path.samefile(self.path))
        except OSError:
            return False

    def _protect_calls(self, path: Path) -> str:
        """Ask before calls that differ are replaced. Gives the answer, or "" to go on."""
        if not path.exists() or (self.path and not self._is_own(path)):
            return ""  # The file that they came from keeps them.
        differences = self._calls.differences()
        if differences is None:
            return _CANCEL
        if not (texts := [own.describe(5) for own in differences.values() if own]):
            return ""
        more = [f"Those of {len(texts) - 3:,} more samples differ too."] if texts[3:] else []
        advice = f"Saving over {path.name} replaces its calls. Save As leaves that file as it is."
        question = "\n\n".join([*texts[:3], *more, advice])
        return self._ask_to_replace("Calls Differ", question, "Replace Saved Calls")

    def _protect_file(self, path: Path, expected: str) -> str:
        """Ask before someone else's changes are replaced. Gives the answer, or "" to go on."""
        if not path.exists() or file_checksum(path) == expected:
            return ""
        question = (
            f"{path.name} was changed by another window or program after you opened or saved it. "
            "Overwriting it destroys those changes."
        )
        return self._ask_to_replace("Workspace Changed", question, "Overwrite")

    def _ask_to_replace(self, title: str, question: str, yes: str) -> str:
        answer = dialogs.ask(self.dialog_parent, title, question, [_SAVE_AS, yes, _CANCEL])
        return "" if answer == yes else answer

    def _write(self, document: Document, calls: Calls, path: Path) -> bool:
        try:
            save_workspace(self._snapshot(document, calls), path)
        except InputError as error:
            text = f"{error}\n\nYour work is still open: save it somewhere else."
            dialogs.tell(self.dialog_parent, "Not Saved", text)
            return False
        self._calls.saved(document, calls)
        self._mark_saved(document, path, file_checksum(path))
        self._written_here = True
        self.state.said.emit(f"Saved {path}")
        if failed := [s.profile.name for s in document.samples if s.profile not in calls]:
            self.warn(f"Saved without the calls of {listing(failed)}: segmenting failed.")
        return True

    def _snapshot(self, document: Document, calls: Calls) -> Workspace:
        places = {sample.profile: place for place, sample in enumerate(document.samples)}
        state = self.state
        view = self.navigator.saved_view() | {
            "sample": places.get(state.profile, 0) if state.profile else 0,
            "stacked": [places[s.profile] for s in state.stacked if s.profile in places],
            "confidence": state.wants_confidence,
        }
        cases = tuple(replace(s.case, calls=calls.get(s.profile)) for s in document.samples)
        return Workspace(cases, document.context, view)

    def _recovery_snapshot(self) -> Workspace:
        """It cannot wait for new calls, and keeps the saved ones that cannot be made again."""
        return self._snapshot(self.state.document, self._calls.unconfirmed)

    def _new(self) -> None:
        if self.may_discard():
            self.emptied.emit()
            self.state.reset(Document())
            self.begin(None)

    def _mark_saved(self, document: Document, path: Path | None, checksum: str) -> None:
        self.path, self._checksum, self._written_here = path, checksum, False
        self._saved_stamp, self._saved_samples = document.stamp, len(document.samples)
        if path:
            preferences.remember_files([path])
        self.recovery.discard()
        self._autosave.request()
        self.refresh()

    def _keep_recovery(self) -> None:
        if self.state.held:
            self._autosave.request()
        elif self.modified:
            self.recovery.write()
        else:
            self.recovery.discard()
