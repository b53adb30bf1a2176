"""A case as a whole: its parents, and signing it out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from cnvviewer.core.model.family import Parents, Pedigree
from cnvviewer.core.model.words import listing
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.widgets import button, choice, column, label, row


class CaseCommands(Commands):
    def __init__(self, state: WindowState, parent: QWidget, export_report: QAction) -> None:
        super().__init__(state, parent)
        self._export_report = export_report
        self.parents = self.action("Set &Parents…", self._choose_parents, needs=self.several)
        self.pedigree = self.action("Read &Family (PED)…", self._browse, needs=self.several)
        self.sign_out = self.action(
            "&Sign Out…", lambda: state.when_settled(self._sign_out), "Ctrl+Shift+R"
        )
        self.reviewed = self.action("&Reviewed", self._toggle_reviewed, "Ctrl+D")
        self.reviewed.setCheckable(True)

    def refresh(self) -> None:
        super().refresh()
        sample = self.state.sample
        self.reviewed.setChecked(bool(sample and sample.case.sign_out.reviewed))

    def open_pedigree(self, path: Path) -> None:
        from cnvviewer.core.readers.pedigree import read_pedigree  # polars is slow to import

        task = self.start(
            f"Reading {path.name}…", lambda job: read_pedigree(path), self.use_pedigree
        )
        task.failed.connect(self.warn)

    def use_pedigree(self, pedigree: Pedigree) -> None:
        """Then show a child over its parents."""
        state, document = self.state, self.state.document
        children = [sample for sample in document.samples if sample.profile.name in pedigree]
        if not children:
            self.warn(f"No open sample has the name of a child in the family: {listing(pedigree)}.")
            return
        for child in children:
            case = replace(child.case, parents=pedigree[child.profile.name])
            document = document.with_sample(replace(child, case=case))
        state.commit("Change of Parents", document)
        if not any(child.profile is state.profile for child in children):
            state.choose(children[0].profile)
        assert state.sample
        parents = document.parents_of(state.sample).values()
        state.stack([state.sample.profile, *(one.profile for one in parents)] if parents else [])
        names = {sample.profile.name for sample in document.samples}
        named = (name for child in children for name in pedigree[child.profile.name].named.values())
        if absent := [name for name in dict.fromkeys(named) if name not in names]:
            self.warn(f"These parents are not open: {listing(absent)}.")

    def _browse(self) -> None:
        for path in dialogs.files_to_open(self.dialog_parent, "Family", "Pedigrees (*.ped *.fam)"):
            self.open_pedigree(path)

    def _choose_parents(self) -> None:
        child = self.state.sample
        assert child is not None
        names = [sample.profile.name for sample in self.state.document.samples]
        others = [name for name in names if names.count(name) == 1 and name != child.profile.name]
        dialog = ParentsDialog(self.dialog_parent, child.profile.name, others, child.case.parents)
        if dialogs.run(dialog):
            self.use_pedigree({child.profile.name: dialog.parents()})

    def _toggle_reviewed(self) -> None:
        if sample := self.state.sample:
            old = sample.case.sign_out
            self.state.change_case("Review", sign_out=replace(old, reviewed=not old.reviewed))

    def _sign_out(self) -> None:
        from cnvviewer.gui.panels.sign_out_dialog import SignOutDialog  # polars is slow to import

        sample, result = self.state.sample, self.state.result
        if sample is None or result is None:
            return
        reviewer = preferences.get("reviewer", "")
        dialog = SignOutDialog(self.dialog_parent, result, sample.case.sign_out, reviewer)
        if dialogs.run(dialog) and self.state.document.find(sample.profile):
            sign_out, exports = dialog.sign_out(), dialog.exports
            preferences.put("reviewer", sign_out.reviewer)
            self.state.choose(sample.profile)
            self.state.change_case("Sign Out", sign_out=sign_out, notes=dialog.notes())
            if exports:
                self._export_report.trigger()


class ParentsDialog(QDialog):
    def __init__(self, parent: QWidget, child: str, others: Sequence[str], old: Parents) -> None:
        super().__init__(parent)
        self.setWindowTitle("Parents")
        options = [("Not tested", ""), *((name, name) for name in others)]
        self.mother, self.father = (choice(options, lambda _: self._refresh()) for _ in range(2))
        form = QFormLayout()
        for title, box, name in (
            ("&Mother", self.mother, old.mother),
            ("&Father", self.father, old.father),
        ):
            box.setCurrentIndex(max(box.findData(name), 0))
            form.addRow(title, box)
        self.save = button("Save", self.accept, "primary")
        buttons = row(None, button("Cancel", self.reject), self.save)
        heading = label(f"The parents of {child}", "heading")
        self.setLayout(column(heading, form, buttons, spacing=10, margin=16))
        self.save.setDefault(True)
        self.setMinimumWidth(360)

    def parents(self) -> Parents:
        return Parents(self.mother.currentData(), self.father.currentData())

    def _refresh(self) -> None:
        chosen = self.parents()
        self.save.setEnabled(not chosen or chosen.mother != chosen.father)
