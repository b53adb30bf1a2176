"""The dialog that gives a call a class and a note, and overrules its kind and copies."""

from typing import Any

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QPlainTextEdit, QSpinBox, QWidget

from cnvviewer.core.results.kinds import CODES
from cnvviewer.core.results.notes import CLASSES, Note
from cnvviewer.gui.toolkit.widgets import button, choice, column, label, row


class NoteDialog(QDialog):
    def __init__(self, parent: QWidget, heading: str, note: Note | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Class and Note")
        self.classification = QComboBox()
        old = note.classification if note else ""
        for name in dict.fromkeys(("", *CLASSES, old)):
            self.classification.addItem(name or "none", name)
        self.classification.setCurrentIndex(self.classification.findData(old))
        self.text = QPlainTextEdit(plainText=note.text if note else "", tabChangesFocus=True)
        self.kind = choice([("as called", ""), *((name, name) for name in CODES)], len)
        self.kind.setCurrentIndex(max(self.kind.findData(note.kind if note else ""), 0))
        self.copies = QSpinBox(minimum=-1, maximum=999)
        self.copies.setSpecialValueText("as estimated")
        self.copies.setValue(-1 if note is None or note.copies is None else note.copies)
        form = QFormLayout()
        form.addRow("&Class", self.classification)
        form.addRow("&Note", self.text)
        form.addRow("&Kind", self.kind)
        form.addRow("C&opies", self.copies)
        save = button("Save", self.accept, "primary", "Ctrl+Enter")
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(label(heading, "heading"), form, buttons, spacing=10, margin=16))
        save.setDefault(True)
        self.setTabOrder(self.text, save)  # or Tab and Enter would throw the note away
        QShortcut(QKeySequence("Ctrl+Return"), self, self.accept)
        self.resize(460, 330)

    def changes(self) -> dict[str, Any]:
        """The fields of the note."""
        return {
            "classification": self.classification.currentData(),
            "text": self.text.toPlainText(),
            "kind": self.kind.currentData(),
            "copies": None if self.copies.value() < 0 else self.copies.value(),
        }
