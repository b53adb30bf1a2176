"""The list of open samples. A ticked one is stacked under the current one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import counted
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import column, label, plain_tip, row


class SampleList(QWidget):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._profiles: list[Profile] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Samples")
        self.list.setProperty("role", "sidebar")
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hint = label("Tick to stack in the plot", "caption", wrap=True)
        self._hint.setContentsMargins(12, 0, 8, 8)
        self.setLayout(column(8, row(12, label("Samples", "heading")), self.list, self._hint))
        self.list.currentRowChanged.connect(self._choose)
        self.list.itemChanged.connect(self._stack)
        state.changed.connect(self._refresh)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._state.choose(self._profiles[index])

    def _stack(self) -> None:
        self._state.stack(
            profile
            for index, profile in enumerate(self._profiles)
            if self.list.item(index).checkState() == Qt.CheckState.Checked
        )

    def _refresh(self) -> None:
        state = self._state
        if state.held:
            return
        profiles = [sample.profile for sample in state.document.samples]
        stacked, several = {sample.profile for sample in state.stacked}, len(profiles) > 1
        self.list.blockSignals(True)
        if profiles != self._profiles:
            self._profiles = profiles
            self.list.clear()
            for profile in profiles:
                lines = profile.name, counted(len(profile), "probe"), str(profile.source.path or "")
                QListWidgetItem(profile.name, self.list).setToolTip(
                    plain_tip("\n".join(lines).strip())
                )
        for index, profile in enumerate(profiles):
            if several:
                check = Qt.CheckState.Checked if profile in stacked else Qt.CheckState.Unchecked
                self.list.item(index).setCheckState(check)
            if profile is state.profile:
                self.list.setCurrentRow(index)
        self.list.blockSignals(False)
        self._hint.setVisible(several)
