"""Open a workspace or a recovery copy, and help when its files have moved or changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.model.job import Job
from cnvviewer.core.saved.datafiles import ChangedFile, MissingFile
from cnvviewer.core.saved.workspace import Opened, open_workspace
from cnvviewer.gui.commands import loading
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.commands.saving import Saving
from cnvviewer.gui.state.document import Document
from cnvviewer.gui.state.recovery import Recovery
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs


@dataclass(frozen=True)
class _Attempt:
    """Opening one workspace, with the user's answers so far."""

    path: Path
    then: Callable[[], object]
    recovering: bool = False
    moved: dict[Path, Path | None] = field(default_factory=dict)
    accept_changed: bool = False

    def read(self, job: Job) -> tuple[Opened, Document, str]:
        """Also gives the file's checksum, taken first so that no later change goes unnoticed."""
        checksum = file_checksum(self.path)
        opened = open_workspace(self.path, job, self.moved, self.accept_changed)
        samples = tuple(map(loading.ready, opened.profiles, opened.workspace.cases))
        return opened, Document(samples, opened.workspace.context), checksum


class Reopening(Commands):
    replacing = Signal()  # the open samples are about to give way to a workspace's

    def __init__(self, state: WindowState, parent: QWidget, saving: Saving) -> None:
        super().__init__(state, parent)
        self._saving = saving
        self.recover = self.action("Reco&ver Unsaved Work…", self._recover_on_request, needs=always)

    def open_path(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        self._open(_Attempt(path, then))

    def offer_recovery(self, then: Callable[[], object] = lambda: None) -> bool:
        """If a run ended with unsaved work, ask about it. `then` follows either way."""
        left = self._saving.recovery.abandoned()
        answer = "Not Now"
        if left:
            question = f"cnvviewer ended with unsaved work ({Recovery.describe(left)})."
            answers = ["Recover", "Discard", "Not Now"]
            answer = dialogs.ask(self.dialog_parent, "Recover Work", question, answers)
        if left and answer == "Recover":
            self._open(_Attempt(left, then, recovering=True))
            return True
        if left and answer == "Discard":
            left.unlink(missing_ok=True)
        then()
        return bool(left)

    def _recover_on_request(self) -> None:
        if not self.offer_recovery():
            self.state.said.emit("There is no unsaved work to recover.")

    def _open(self, attempt: _Attempt) -> None:
        title = "Recovering…" if attempt.recovering else f"Opening {attempt.path.name}…"
        task = self.start(title, attempt.read, lambda read: self._show(attempt, *read))
        task.failed.connect(lambda error: self._help(attempt, error))

    def _help(self, attempt: _Attempt, error: Exception) -> None:
        parent = self.dialog_parent
        if isinstance(error, MissingFile) and error.path:
            text = f"This work uses {error.path}, which is no longer there."
            answers = ["Locate…", "Leave It Out", "Cancel"]
            answer, found = dialogs.ask(parent, "File Not Found", text, answers), []
            if answer == "Locate…":
                found = dialogs.files_to_open(parent, f"Locate {error.path.name}")
            if found or answer == "Leave It Out":
                moved = attempt.moved | {error.path: next(iter(found), None)}
                self._open(replace(attempt, moved=moved))
        elif isinstance(error, ChangedFile):
            text = f"{error.path} has changed since this work was saved, so the calls may differ."
            if dialogs.confirm(parent, "File Changed", text, "Open Anyway"):
                self._open(replace(attempt, accept_changed=True))
        else:
            self.warn(error)

    def _show(self, attempt: _Attempt, opened: Opened, document: Document, checksum: str) -> None:
        if dialogs.is_open(self.dialog_parent):
            # It may hold work on the present samples, such as a note that is being typed.
            QTimer.singleShot(100, self, lambda: self._show(attempt, opened, document, checksum))
            return
        # Asked only now, since the user may have gone on working while the files were read.
        if not self._saving.may_discard():
            return
        if not attempt.recovering and file_checksum(attempt.path) != checksum:
            self._open(attempt)  # The answer to that question was to save over this very file.
            return
        if self.state.document.samples:
            self.replacing.emit()
        self.state.reset(document)
        # The view is a convenience: a damaged one must not keep the work from opening.
        with suppress(TypeError, ValueError, LookupError, OverflowError):
            self._restore_view(opened.workspace.view, document)
        # Saving over the file would lose for good the work on any sample that was left out.
        is_whole = None not in attempt.moved.values()
        path = attempt.path if is_whole and not attempt.recovering else None
        modified = attempt.recovering or bool(attempt.moved) or attempt.accept_changed
        self._saving.begin(path, checksum, modified)
        if attempt.recovering and is_whole:
            self._saving.recovery.adopt(attempt.path)
        for notice in opened.notices:
            self.warn(notice)
        attempt.then()

    def _restore_view(self, view: dict, document: Document) -> None:
        profiles = [sample.profile for sample in document.samples]
        self.state.choose(profiles[view.get("sample", 0)])
        self.state.stack(profiles[place] for place in view.get("stacked", ()))
        self.state.want_confidence(bool(view.get("confidence")))
        self.navigator.restore(view)
