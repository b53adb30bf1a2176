"""What every group of commands shares."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.core.model.job import Job
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.tasks import Task

Keys = str | Sequence[str] | QKeySequence.StandardKey


class Commands(QObject):
    """A subclass makes its actions in `__init__`; `menus.py` says where they stand.

    `parent` owns the commands, and their dialogs open over it.
    """

    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(parent)
        self.state, self.navigator, self.dialog_parent = state, state.navigator, parent
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        for signal in (state.changed, state.solved, self.navigator.selected):
            signal.connect(self._refresh_unless_dragging)

    def action(
        self,
        text: str,
        run: Callable[[], object],
        keys: Keys = "",
        needs: Callable[[], object] | None = None,
        icon: str = "",
    ) -> QAction:
        """It is enabled while `needs()` is true: by default, while a sample is open."""
        action = QAction(text, self)
        if isinstance(keys, QKeySequence.StandardKey):
            action.setShortcuts(keys)
        elif keys:
            action.setShortcuts(
                [QKeySequence(key) for key in ([keys] if isinstance(keys, str) else keys)]
            )
        if icon:
            action.setIcon(theme.action_icon(icon))
            action.setIconVisibleInMenu(False)
        shown_keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText().rstrip('…')}  {shown_keys}".strip())
        action.triggered.connect(lambda: run())
        self._conditions.append((action, needs or (lambda: self.state.sample)))
        return action

    def toggle(
        self, text: str, run: Callable[[bool], object], on: bool = False, keys: Keys = ""
    ) -> QAction:
        action: QAction = self.action(text, lambda: run(action.isChecked()), keys, always)
        action.setCheckable(True)
        action.setChecked(on)
        return action

    def menu(self, title: str, fill: Callable[[QMenu], object]) -> QMenu:
        """A menu whose entries are made each time it opens."""
        menu = QMenu(title, self.dialog_parent)

        def refill() -> None:
            menu.clear()
            fill(menu)
            if menu.isEmpty():
                menu.addAction("None").setEnabled(False)

        menu.aboutToShow.connect(refill)
        return menu

    def start(self, title: str, work: Callable[[Job], Any], then: Callable[[Any], object]) -> Task:
        """Run `work` off the UI thread, with progress and Cancel in the status bar."""
        task = Task(work)
        self.state.task_started.emit(task, title)
        task.finished.connect(then)
        return task

    def several(self) -> bool:
        return len(self.state.document.samples) > 1

    def warn(self, problem: object) -> None:
        self.state.warned.emit(str(problem))

    def refresh(self) -> None:
        for action, needs in self._conditions:
            action.setEnabled(bool(needs()))

    def _refresh_unless_dragging(self) -> None:
        """A drag changes only settings, and has no time to spare."""
        if not self.state.dragging:
            self.refresh()


def always() -> bool:
    return True
