"""Run work off the UI thread and hear from it on the UI thread."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt, Signal

from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Cancelled, Job

_running: set["Task"] = set()


class Task(QObject):
    """Starts `work(job)` on a thread of its own. Make it on the UI thread.

    Then one of `finished(value)` and `failed(error)` is emitted, unless it was cancelled, and
    `ended()` always. `failed` is for errors meant for the user: InputError, SettingError and
    OSError. Any other is raised again on the UI thread, where the crash dialog shows it.
    """

    progressed = Signal(float, str)
    finished = Signal(object)
    failed = Signal(object)
    ended = Signal()
    _returned = Signal()

    def __init__(self, work: Callable[[Job], Any]) -> None:
        super().__init__()
        self.job = Job(self.progressed.emit)
        self._value: Any = None
        self._error: BaseException | None = None
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, args=(work,), name="cnvviewer task")
        _running.add(self)
        self._thread.start()

    @property
    def cancelled(self) -> bool:
        return bool(self.job.stop_flag[0])

    def cancel(self) -> None:
        self.job.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """Block until the work returns, and emit its signals now. False if the time ran out."""
        self._thread.join(seconds)
        if self._thread.is_alive():
            return False
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)
        return True

    def _run(self, work: Callable[[Job], Any]) -> None:
        QEventLoop()  # gives the thread the event dispatcher that Qt's text layout asks for
        try:
            self._value = work(self.job)
        except BaseException as error:
            self._error = error
        self._returned.emit()

    def _deliver(self) -> None:
        self._thread.join()
        value, error, self._value, self._error = self._value, self._error, None, None
        try:
            if self.cancelled or isinstance(error, Cancelled):
                return
            if error is None:
                self.finished.emit(value)
            elif isinstance(error, InputError | SettingError | OSError):
                self.failed.emit(error)
            else:
                raise error
        finally:
            _running.discard(self)
            self.ended.emit()
            self.deleteLater()


def idle() -> bool:
    return not _running


def cancel_all() -> None:
    """Cancel every task and wait for its thread, as the program must before it ends."""
    while _running:
        for task in list(_running):
            task.cancel()
        next(iter(_running)).wait()
