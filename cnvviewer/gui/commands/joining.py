"""Segment samples jointly, and part them again."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.saved.groups import joined
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs
from cnvviewer.gui.toolkit.widgets import button, column, label, row


class Joining(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self.choose = self.action("Segment &Jointly…", self._choose, "Ctrl+J", self.several)
        self.part = self.action(
            "Se&gment Separately", lambda: self.join(()), needs=lambda: self.state.group
        )

    def join(self, profiles: Collection[Profile]) -> None:
        """They take the place of the current sample's group. Each one parted keeps its work."""
        state, document = self.state, self.state.document
        members = [sample for sample in document.samples if sample.profile in profiles]
        members.sort(key=lambda sample: sample is not state.sample)
        old = state.group if not members or state.profile in profiles else ()
        cases = {s.profile: replace(s.case, group=0) for s in document.samples if s.profile in old}
        if members:
            chosen = [sample.profile for sample in members]
            number = 1 + max(sample.case.group for sample in document.samples)
            try:
                together = joined(chosen, [sample.case for sample in members], number)
            except InputError as error:
                self.warn(error)
                return
            cases.update(zip(chosen, together, strict=True))
            state.choose(chosen[0])
        samples = tuple(
            replace(sample, case=cases[sample.profile]) if sample.profile in cases else sample
            for sample in document.samples
        )
        title = "Segment Jointly" if members else "Segment Separately"
        state.commit(title, replace(document, samples=samples))
        if members:
            state.stack(profiles)

    def _choose(self) -> None:
        state = self.state
        ticked = state.group or {state.profile, *(s.profile for s in state.stacked)}
        dialog = JointDialog(
            self.dialog_parent, [s.profile for s in state.document.samples], ticked
        )
        if dialogs.run(dialog):
            self.join(dialog.chosen())


class JointDialog(QDialog):
    def __init__(
        self, parent: QWidget, profiles: Sequence[Profile], ticked: Collection[Profile | None]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Segment Jointly")
        self._profiles, self.list = profiles, QListWidget()
        self.list.setAccessibleName("Samples")
        self.list.setSpacing(3)
        for profile in profiles:
            check = Qt.CheckState.Checked if profile in ticked else Qt.CheckState.Unchecked
            QListWidgetItem(profile.name, self.list).setCheckState(check)
        self.join = button("Segment Jointly", self.accept, "primary")
        self.join.setDefault(True)
        words = (
            "Tick replicates, or the biopsies of one patient. They will share breaks, settings "
            "and edits. Each keeps its own means and calls."
        )
        buttons = row(None, button("Cancel", self.reject), self.join)
        self.setLayout(column(label(words, wrap=True), self.list, buttons, spacing=10, margin=16))
        self.list.itemChanged.connect(self._refresh)
        self._refresh()
        self.resize(400, 420)

    def chosen(self) -> list[Profile]:
        states = (self.list.item(place).checkState() for place in range(len(self._profiles)))
        pairs = zip(self._profiles, states, strict=True)
        return [profile for profile, check in pairs if check == Qt.CheckState.Checked]

    def _refresh(self) -> None:
        self.join.setEnabled(len(self.chosen()) > 1)
