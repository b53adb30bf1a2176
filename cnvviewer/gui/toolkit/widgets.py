"""Small builders. Text given to them is shown as it is, never as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | int | None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.setProperty("role", role)
    made.clicked.connect(lambda: clicked())
    return made


def holder(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def action_button(action: QAction, text: str, role: str = "") -> QPushButton:
    made = button(text, action.trigger, role, action.toolTip())
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def choice(options: Iterable[tuple[str, Any]], chosen: Callable[[Any], object]) -> QComboBox:
    """A drop-down list of (text, value) that reports only what the user chooses."""
    made = QComboBox()
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(8)
    for text, value in options:
        made.addItem(text, value)
    made.activated.connect(lambda index: chosen(made.itemData(index)))
    return made


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    """Side by side; a number is a gap, and None takes the spare room."""
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def _fill(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def plain_tip(text: str) -> str:
    """Tooltips take markup, which a sample's name or a note must not become."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def menu_text(text: str) -> str:
    """In menus and buttons a lone ampersand marks the shortcut letter."""
    return text.replace("&", "&&")


class Throttle(QTimer):
    """Runs `work` once, `delay` ms after the first of any number of requests."""

    def __init__(self, parent: QObject, delay: int, work: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True, interval=delay)
        self.timeout.connect(work)

    def request(self) -> None:
        if not self.isActive():
            self.start()
