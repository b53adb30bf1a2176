"""A copy of unsaved work, which outlives a crash. A lock tells whether its window still runs."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject

from cnvviewer.core.files.suffixes import WORKSPACE
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from cnvviewer.gui.toolkit.tasks import Task


def folder() -> Path:
    return user_state_path("cnvviewer") / "recovery"


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


class Recovery(QObject):
    def __init__(
        self, parent: QObject, snapshot: Callable[[], Workspace], warn: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self._snapshot, self._warn = snapshot, warn
        self.path = folder() / f"{uuid.uuid4().hex}{WORKSPACE}"
        self._lock = _lock(self.path)
        self._task: Task | None = None
        self._again = self._warned = False

    @staticmethod
    def describe(path: Path) -> str:
        return time.strftime("last changed on %d %B at %H:%M", time.localtime(path.stat().st_mtime))

    def abandoned(self) -> Path | None:
        """The newest copy whose window is gone."""
        with suppress(OSError):
            for path in sorted(
                folder().glob(f"*{WORKSPACE}"), key=lambda path: -path.stat().st_mtime
            ):
                if path != self.path and (lock := _lock(path)).tryLock(0):
                    lock.unlock()
                    return path
        return None

    def adopt(self, path: Path) -> None:
        """Recovered work is still unsaved, so its copy becomes this window's.

        It takes this window's name: another window that was offered it too cannot then touch it.
        """
        self.discard()
        self._lock.tryLock(0)
        with suppress(OSError):
            path.replace(self.path)

    def write(self) -> None:
        self._again = self._task is not None
        if self._task is None:
            snapshot = self._snapshot()
            self._task = Task(lambda job: self._save(snapshot))
            self._task.failed.connect(self._fail)
            self._task.ended.connect(self._end)

    def write_now(self) -> None:
        self._finish_writing()
        self.write()
        self._finish_writing()

    def leave(self) -> None:
        """Let the next window recover the copy."""
        self._finish_writing()
        self._lock.unlock()

    def discard(self) -> None:
        self._finish_writing()
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self._lock.unlock()

    def _finish_writing(self) -> None:
        self._again = False
        if self._task is not None:
            self._task.wait()

    def _save(self, snapshot: Workspace) -> None:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        save_workspace(snapshot, self.path)

    def _fail(self, error: Exception) -> None:
        if not self._warned:
            self._warn(f"Work cannot be recovered after a crash, so save it often: {error}")
        self._warned = True

    def _end(self) -> None:
        self._task = None
        if self._again:
            self.write()
