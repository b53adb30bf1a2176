"""Save and reopen the work, and help when its files have moved or changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.saved import workspace as saved
from cnvviewer.gui.commands import loading
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.state.document import Document
from cnvviewer.gui.state.recovery import Recovery
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.widgets import Throttle

if TYPE_CHECKING:
    from cnvviewer.gui.window import MainWindow


@dataclass(frozen=True)
class _Attempt:
    """Opening one workspace, with the user's answers so far."""

    path: Path
    then: Callable[[], object]
    recovering: bool = False
    moved: dict[Path, Path | None] = field(default_factory=dict)
    accept_changed: bool = False

    def read(self, job: Job) -> tuple[saved.Opened, Document]:
        opened = saved.open_workspace(self.path, job, self.moved, self.accept_changed)
        samples = tuple(map(loading.ready, opened.profiles, opened.workspace.cases))
        return opened, Document(samples, opened.workspace.context)


class Saving(Commands):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.path: Path | None = None
        self.recovery = Recovery(self, self.snapshot, self.warn)
        self._saved_stamp: int | None = 0
        self._saved_samples = 0
        self._autosave = Throttle(self, 400, self._keep_recovery)
        keys = QKeySequence.StandardKey
        self.new = self.action("&New Workspace", self._new, keys.New, always)
        self.save = self.action("&Save Workspace", self.save_now, keys.Save)
        self.save_as = self.action(
            "Save Workspace &As…", lambda: self.save_now(ask=True), "Ctrl+Shift+S"
        )
        self.recover = self.action("Reco&ver Unsaved Work…", self._recover_on_request, needs=always)
        self.state.changed.connect(self._autosave.request)

    @property
    def modified(self) -> bool:
        """Files that were only opened and looked at are no work to lose."""
        document = self.state.document
        grown = self.path is not None and len(document.samples) != self._saved_samples
        return bool(document.samples) and (grown or document.stamp != self._saved_stamp)

    def refresh(self) -> None:
        super().refresh()
        named = self.path or self.state.profile
        name = named.name if named else ""
        self.window.setWindowTitle(
            f"{name.replace('[*]', '[*][*]')}[*] – cnvviewer" if name else "cnvviewer[*]"
        )
        self.window.setWindowModified(self.modified)

    def snapshot(self) -> saved.Workspace:
        state, samples = self.state, self.state.document.samples
        view = self.navigator.saved_view() | {
            "sample": samples.index(state.sample) if state.sample else 0,
            "stacked": [samples.index(sample) for sample in state.stacked],
            "confidence": state.wants_confidence,
        }
        cases = tuple(sample.case for sample in samples)
        return saved.Workspace(cases, state.document.context, view)

    def save_now(self, ask: bool = False) -> bool:
        path, profile = self.path, self.state.profile
        self.state.release()
        if ask or path is None:
            stem = path.stem if path else profile.name if profile else "workspace"
            path = dialogs.file_to_save(
                self.window, "Save Workspace", stem, {saved.SUFFIX: "Workspace"}
            )
            if path is None:
                return False
        try:
            saved.save_workspace(self.snapshot(), path)
        except InputError as error:
            dialogs.tell(
                self.window,
                "Not Saved",
                f"{error}\n\nYour work is still open: save it somewhere else.",
            )
            return False
        self._mark_saved(path)
        self.state.said.emit(f"Saved {path}")
        return True

    def may_discard(self) -> bool:
        """Whether the work is saved, or the user lets it go."""
        if not self.modified:
            return True
        question = "Save the settings, edits and notes as a workspace?"
        answer = dialogs.ask(
            self.window, "Unsaved Work", question, ["Save", "Don't Save", "Cancel"]
        )
        return self.save_now() if answer == "Save" else answer != "Cancel"

    def open_path(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        self._open(_Attempt(path, then))

    def offer_recovery(self, then: Callable[[], object] = lambda: None) -> bool:
        """If a run ended with unsaved work, ask about it. `then` follows either way."""
        left = self.recovery.abandoned()
        answer = "Not Now"
        if left:
            question = f"cnvviewer ended with unsaved work ({Recovery.describe(left)})."
            answer = dialogs.ask(
                self.window, "Recover Work", question, ["Recover", "Discard", "Not Now"]
            )
        if left and answer == "Recover":
            self._open(_Attempt(left, then, recovering=True))
            return True
        if left and answer == "Discard":
            left.unlink(missing_ok=True)
        then()
        return bool(left)

    def close(self) -> None:
        self._autosave.stop()
        self.recovery.discard()

    def _recover_on_request(self) -> None:
        if not self.offer_recovery():
            self.state.said.emit("There is no unsaved work to recover.")

    def _new(self) -> None:
        if self.may_discard():
            self.window.status.cancel_tasks()
            self.window.notices.clear()
            self.state.reset(Document())
            self._mark_saved(None)

    def _open(self, attempt: _Attempt) -> None:
        title = "Recovering…" if attempt.recovering else f"Opening {attempt.path.name}…"
        task = self.start(title, attempt.read, lambda read: self._show(attempt, *read))
        task.failed.connect(lambda error: self._help(attempt, error))

    def _help(self, attempt: _Attempt, error: Exception) -> None:
        if isinstance(error, saved.MissingFile) and error.path:
            text = f"This work uses {error.path}, which is no longer there."
            answer = dialogs.ask(
                self.window, "File Not Found", text, ["Locate…", "Leave It Out", "Cancel"]
            )
            found = (
                dialogs.files_to_open(self.window, f"Locate {error.path.name}")
                if answer == "Locate…"
                else []
            )
            if found or answer == "Leave It Out":
                self._open(
                    replace(attempt, moved=attempt.moved | {error.path: next(iter(found), None)})
                )
        elif isinstance(error, saved.ChangedFile):
            file = error.path or "The simulated sample"
            text = f"{file} has changed since this work was saved, so the calls may differ."
            if dialogs.confirm(self.window, "File Changed", text, "Open Anyway"):
                self._open(replace(attempt, accept_changed=True))
        else:
            self.warn(error)

    def _show(self, attempt: _Attempt, opened: saved.Opened, document: Document) -> None:
        # Asked only now, since the user may have gone on working while the files were read.
        if not self.may_discard():
            return
        if self.state.document.samples:
            self.window.notices.clear()
        self.state.reset(document)
        # The view is a convenience: a damaged one must not keep the work from opening.
        with suppress(TypeError, ValueError, LookupError, OverflowError):
            self._restore_view(opened.workspace.view, document)
        # Saving over the file would lose for good the work on any sample that was left out.
        partial = None in attempt.moved.values()
        self._mark_saved(None if attempt.recovering or partial else attempt.path)
        if attempt.recovering or attempt.moved or attempt.accept_changed:
            self._saved_stamp = None
            self.refresh()
        if attempt.recovering and not partial:
            self.recovery.adopt(attempt.path)
        for notice in opened.notices:
            self.warn(notice)
        attempt.then()

    def _restore_view(self, view: dict, document: Document) -> None:
        profiles = [sample.profile for sample in document.samples]
        self.state.choose(profiles[view.get("sample", 0)])
        self.state.stack(profiles[place] for place in view.get("stacked", ()))
        self.state.want_confidence(bool(view.get("confidence")))
        self.navigator.restore(view)

    def _mark_saved(self, path: Path | None) -> None:
        document = self.state.document
        self.path = path
        self._saved_stamp, self._saved_samples = document.stamp, len(document.samples)
        if path:
            preferences.remember_files([path])
        self.recovery.discard()
        self.refresh()

    def _keep_recovery(self) -> None:
        if self.state.held:
            self._autosave.request()
        elif self.modified:
            self.recovery.write()
        else:
            self.recovery.discard()
