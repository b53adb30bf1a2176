"""The pieces that the side pages are built from."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QScrollArea

from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import Part, choice, column, holder


class Page(QScrollArea):
    """A column of controls that scrolls on a small screen."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def fill(self, *parts: Part) -> None:
        self.body = holder(column(*parts, None, spacing=7, margin=12))
        self.setWidget(self.body)


def setting_box(state: WindowState, name: str, words: str, tip: str) -> QCheckBox:
    """A tick box for a field of Settings."""
    box = QCheckBox(words)
    box.setObjectName(name)
    box.setToolTip(f"<p>{tip}</p>")
    box.clicked.connect(lambda ticked: state.tune(f"“{words}”", **{name: ticked}))

    def refresh() -> None:
        if state.sample:
            box.setChecked(getattr(state.sample.case.settings, name))

    state.changed.connect(refresh)
    return box


def setting_choice(
    state: WindowState, name: str, options: Iterable[tuple[str, Any]], tip: str
) -> QComboBox:
    """A drop-down list for a field of Settings."""
    words = name.replace("_", " ")
    box = choice(options, lambda value: state.tune(f"Change of {words}", **{name: value}))
    box.setObjectName(name)
    box.setAccessibleName(words)
    box.setToolTip(f"<p>{tip}</p>")

    def refresh() -> None:
        if state.sample:
            box.setCurrentIndex(max(box.findData(getattr(state.sample.case.settings, name)), 0))

    state.changed.connect(refresh)
    return box
