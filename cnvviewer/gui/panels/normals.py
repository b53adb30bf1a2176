"""The controls of the panel of normals, on the Method page."""

from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from cnvviewer.core.model.words import counted
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import action_button, column, label, row

_WITHOUT = (
    "Normal samples of the same platform, or the batch itself, show which noise is shared. "
    "Taking it out finds shorter and fainter changes."
)


class NormalsActions(NamedTuple):
    choose: QAction
    use_open: QAction
    show_uncorrected: QAction
    remove: QAction


class NormalsBox(QWidget):
    def __init__(self, state: WindowState, actions: NormalsActions) -> None:
        super().__init__()
        self._state = state
        self.summary = label(role="muted", wrap=True)
        self.before = QCheckBox("Show the values before correction")
        self.before.clicked.connect(actions.show_uncorrected.trigger)
        actions.show_uncorrected.toggled.connect(self.before.setChecked)
        self._use_open = action_button(actions.use_open, "Open samples")
        self._remove = action_button(actions.remove, "Remove")
        buttons = row(action_button(actions.choose, "Choose…"), self._use_open, self._remove, None)
        heading = label("Panel of normals", "heading")
        self.setLayout(column(heading, self.summary, buttons, self.before, spacing=7))
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._state.held:
            return
        panel = self._state.document.context.panel
        self.summary.setText(
            f"“{panel.title}” has {counted(len(panel), 'sample')}, and corrects all open ones."
            if panel
            else _WITHOUT
        )
        self._use_open.setVisible(panel is None and len(self._state.document.samples) > 1)
        for widget in (self.before, self._remove):
            widget.setVisible(panel is not None)
