"""The dialog that gives a call a class and a note."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QPlainTextEdit, QWidget

from cnvviewer.core.results.notes import CLASSES, Note
from cnvviewer.gui.toolkit.widgets import button, column, label, row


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
        form = QFormLayout()
        form.addRow("&Class", self.classification)
        form.addRow("&Note", self.text)
        save = button("Save", self.accept, "primary", "Ctrl+Enter")
        buttons = row(None, button("Cancel", self.reject), save)
        self.setLayout(column(label(heading, "heading"), form, buttons, spacing=10, margin=16))
        save.setDefault(True)
        self.setTabOrder(self.text, save)  # or Tab and Enter would throw the note away
        QShortcut(QKeySequence("Ctrl+Return"), self, self.accept)
        self.resize(460, 260)
