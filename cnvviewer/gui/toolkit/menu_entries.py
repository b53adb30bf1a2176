"""Menu entries made from lists of (plain text, value)."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from cnvviewer.gui.toolkit.widgets import menu_text


def add_entries(
    menu: QMenu, entries: Iterable[tuple[str, Any]], run: Callable[[Any], object]
) -> list[QAction]:
    """One entry for each (plain text, value)."""
    actions = []
    for text, value in entries:
        actions.append(menu.addAction(menu_text(text)))
        actions[-1].triggered.connect(lambda _checked=False, value=value: run(value))
    return actions


def add_choices(
    menu: QMenu, entries: Sequence[tuple[str, Any]], chosen: Any, run: Callable[[Any], object]
) -> None:
    """As add_entries, with a tick beside the one whose value is `chosen`."""
    for action, (_, value) in zip(add_entries(menu, entries, run), entries, strict=True):
        action.setCheckable(True)
        action.setChecked(value == chosen)
