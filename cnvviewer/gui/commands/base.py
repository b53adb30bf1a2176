"""What every group of commands shares."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from cnvviewer.core.model.job import Job
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.tasks import Task

if TYPE_CHECKING:
    from cnvviewer.gui.window import MainWindow

Keys = str | Sequence[str] | QKeySequence.StandardKey


class Commands(QObject):
    """A subclass makes its actions in `__init__`; `menus.py` says where they stand."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.state = window, window.state
        self.navigator = window.state.navigator
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        for signal in (self.state.changed, self.state.solved, self.navigator.selected):
            signal.connect(self._refresh_unless_held)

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
        needed = needs or (lambda: self.state.sample)
        # While a slider is held, actions are not enabled and disabled.
        action.triggered.connect(lambda: needed() and run())
        self._conditions.append((action, needed))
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
        menu = QMenu(title, self.window)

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
        self.window.status.watch(task, title)
        task.finished.connect(then)
        return task

    def several(self) -> bool:
        return len(self.state.document.samples) > 1

    def warn(self, problem: object) -> None:
        self.state.warned.emit(str(problem))

    def refresh(self) -> None:
        for action, needs in self._conditions:
            action.setEnabled(bool(needs()))

    def _refresh_unless_held(self) -> None:
        if not self.state.held:
            self.refresh()


def always() -> bool:
    return True
