"""The dialog that fills in the report's fields and chooses its calls."""

from dataclasses import replace
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from cnvviewer.core.genome.locus import format_locus, format_size
from cnvviewer.core.model.signout import FIELDS, SignOut
from cnvviewer.core.results.annotating import annotate
from cnvviewer.core.results.notes import Note
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.significance import by_gravity
from cnvviewer.core.results.table import segment_table
from cnvviewer.gui.toolkit.widgets import button, column, label, plain_tip, row

_MOST_LISTED = 200
_TICKED = Qt.CheckState.Checked


class SignOutDialog(QDialog):
    """`exports` tells whether the user wants the report written now."""

    def __init__(self, parent: QWidget, result: Result, old: SignOut, reviewer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sign Out")
        self.exports, self._result = False, result
        old = replace(old, reviewer=old.reviewer or reviewer, date=old.date or str(date.today()))
        self.lines = {
            name: QLineEdit(getattr(old, name)) for name in FIELDS if name != "conclusion"
        }
        self.conclusion = QPlainTextEdit(plainText=old.conclusion, tabChangesFocus=True)
        self.conclusion.setMaximumHeight(90)
        self.reviewed = QCheckBox("Mark the case as re&viewed")
        self.reviewed.setChecked(True)
        self.calls, self._rows = QListWidget(), by_gravity(result)[:_MOST_LISTED]
        self._list_calls()
        form = QFormLayout()
        form.addRow("&Specimen", self.lines["specimen"])
        form.addRow("&Indication", self.lines["indication"])
        form.addRow("C&alls to report", self.calls)
        ticks = (
            button(text, partial(self._tick, text == "All"), "link") for text in ("All", "None")
        )
        form.addRow("", row(*ticks, None))
        form.addRow("&Conclusion", self.conclusion)
        form.addRow("&Reviewer", self.lines["reviewer"])
        form.addRow("&Date", self.lines["date"])
        self.export = button("Save and Export Report…", self._export, "primary")
        buttons = button("Cancel", self.reject), button("Save", self.accept), self.export
        heading = label(result.profile.name, "heading")
        self.setLayout(
            column(heading, form, row(self.reviewed, None, *buttons), spacing=10, margin=16)
        )
        self.export.setDefault(True)
        self.resize(760, 560)

    def sign_out(self) -> SignOut:
        texts = {name: line.text().strip() for name, line in self.lines.items()}
        conclusion = self.conclusion.toPlainText().strip()
        return SignOut(**texts, conclusion=conclusion, reviewed=self.reviewed.isChecked())

    def notes(self) -> tuple[Note, ...]:
        result = self._result
        for place, segment in enumerate(self._rows.tolist()):
            note, ticked = self._result.notes_by_row.get(segment), self._is_ticked(place)
            if ticked == bool(note and note.is_left_out):
                result = replace(result, notes=annotate(result, segment, reported=ticked))
        return result.notes

    def _is_ticked(self, place: int) -> bool:
        return self.calls.item(place).checkState() == _TICKED

    def _list_calls(self) -> None:
        self.calls.setSpacing(3)
        self.calls.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        names = "state", "band", "size", "class", "inheritance", "key_genes", "known_region"
        table = segment_table(self._result, names, self._rows)
        for segment, (state, band, size, *more) in zip(
            self._rows.tolist(), table.rows(), strict=True
        ):
            place = band or format_locus(self._result.region(segment))
            more[2] = ", ".join(more[2].split(",")[:4])
            text = "  ·  ".join(filter(None, (f"{state} {place}", format_size(size), *more)))
            item, note = QListWidgetItem(text, self.calls), self._result.notes_by_row.get(segment)
            item.setToolTip(plain_tip(text))
            item.setCheckState(Qt.CheckState.Unchecked if note and note.is_left_out else _TICKED)
            if note and note.classification == "artefact":
                item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _tick(self, on: bool) -> None:
        for item in map(self.calls.item, range(self.calls.count())):
            if item.flags() & Qt.ItemFlag.ItemIsEnabled:
                item.setCheckState(_TICKED if on else Qt.CheckState.Unchecked)

    def _export(self) -> None:
        self.exports = True
        self.accept()
