"""The status bar: passing remarks, and the progress of long work with its Cancel."""

from collections.abc import Callable

from PySide6.QtWidgets import QProgressBar, QStatusBar

from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.tasks import Task
from cnvviewer.gui.toolkit.widgets import Throttle, button, label


class ActivityBar(QStatusBar):
    """What both windows show: a remark on the left, and the work under way on the right."""

    def __init__(self, cancel: Callable[[], None]) -> None:
        super().__init__(sizeGripEnabled=False)
        self.remark, self.activity = label(role="muted"), label(role="muted")
        self.remark.setMinimumWidth(1)
        self.remark.setIndent(8)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedWidth(140)
        self.cancel = button("Cancel", cancel, "link")
        self.setFixedHeight(28)
        self.addWidget(self.remark, 1)
        for widget in (self.activity, self.progress, self.cancel):
            self.addPermanentWidget(widget)
        # Work that ends sooner than this never shows, so the bar does not flicker.
        self._later = Throttle(self, 200, self._refresh)

    def _advance(self, fraction: float, text: str = "") -> None:
        self.progress.setRange(0, 100 if 0 < fraction < 1 else 0)
        self.progress.setValue(round(100 * fraction))

    def _refresh(self) -> None:
        raise NotImplementedError


class StatusBar(ActivityBar):
    def __init__(self, state: WindowState) -> None:
        super().__init__(self.cancel_tasks)
        self._state = state
        self._tasks: dict[Task, str] = {}
        self.warming_up = False
        state.said.connect(self.remark.setText)
        state.task_started.connect(self._watch)
        for signal in (state.changed, state.solved, state.detailed):
            signal.connect(self._update)
        self._refresh()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def _watch(self, task: Task, title: str) -> None:
        self._tasks[task] = title
        task.progressed.connect(self._advance)
        for signal in (task.finished, task.failed, task.ended):
            signal.connect(lambda *_: self._forget(task))
        self.progress.setRange(0, 0)
        self._refresh()

    def cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _forget(self, task: Task) -> None:
        self._tasks.pop(task, None)
        self.progress.setRange(0, 0)
        self._refresh()

    def _update(self) -> None:
        if self.progress.isVisible():
            self._refresh()
        else:
            self._later.request()

    def _refresh(self) -> None:
        text = next(reversed(self._tasks.values()), "") or self._solver_activity()
        self.activity.setText(text)
        self.progress.setVisible(bool(text))
        self.cancel.setVisible(self.busy)

    def _solver_activity(self) -> str:
        state = self._state
        if state.idle or state.held:
            return ""
        if not state.settled:
            return (
                "Starting the solver, which is slow only once…"
                if self.warming_up
                else "Segmenting…"
            )
        return "Estimating confidence…" if state.wants_confidence else ""
