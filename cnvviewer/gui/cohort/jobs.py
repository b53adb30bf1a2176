"""The background work of the cohort window."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from cnvviewer.core.model.job import Job
from cnvviewer.gui.toolkit.tasks import Task

WRITING = "Writing"


class Jobs(QObject):
    """At most one task for each purpose: a new one cancels the old, whose result is dropped."""

    progressed = Signal(float, str)
    busy_changed = Signal(bool)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: dict[Task, str] = {}

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def start(self, purpose: str, work: Callable[[Job], Any], then: Callable[[Any], None]) -> None:
        """`purpose` is also what the user reads until the work reports progress."""
        self.cancel(purpose)
        task = Task(work)
        self._tasks[task] = purpose
        task.progressed.connect(self.progressed)
        task.finished.connect(then)
        task.failed.connect(self.failed)
        task.ended.connect(partial(self._forget, task))
        self.busy_changed.emit(True)
        self.progressed.emit(0.0, purpose)

    def cancel(self, purpose: str | None = None) -> None:
        for task, own in self._tasks.items():
            if purpose in (None, own):
                task.cancel()

    def cancel_analyses(self) -> None:
        """Cancel all but the exports, whose files the user expects to find."""
        for task, purpose in self._tasks.items():
            if not purpose.startswith(WRITING):
                task.cancel()

    def stop(self) -> None:
        self.cancel_analyses()
        for task in list(self._tasks):
            task.wait()

    def _forget(self, task: Task) -> None:
        del self._tasks[task]
        self.busy_changed.emit(self.busy)
