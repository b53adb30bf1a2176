"""Small widgets that the cohort window's pages share."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QHBoxLayout, QWidget

from cnvviewer.core.cohort.attributes import Attributes, Groups
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.widgets import choice, column, holder, label


def row_of(*parts: QWidget | str | None) -> QHBoxLayout:
    """A text labels the widget after it; None takes up the spare width."""
    row = QHBoxLayout()
    row.setContentsMargins(10, 5, 10, 5)
    row.setSpacing(8)
    for previous, part in zip((None, *parts), parts, strict=False):
        if part is None:
            row.addStretch(1)
        elif isinstance(part, str):
            row.addWidget(label(part, "muted"))
        else:
            row.addWidget(part)
            if isinstance(previous, str):
                part.setAccessibleName(previous)
    return row


def column_of(*parts: QWidget | QHBoxLayout) -> QWidget:
    """The widgets take the spare height; the rows do not."""
    layout = column(*parts, spacing=0)
    for place, part in enumerate(parts):
        layout.setStretch(place, isinstance(part, QWidget))
    return holder(layout)


def choice_box(letters: int = 12) -> QComboBox:
    """A drop-down list whose width does not grow with its longest entry."""
    box = choice((), lambda _: None)
    box.setMinimumContentsLength(letters)
    return box


def ask_files(parent: QWidget, title: str) -> list[Path]:
    return dialogs.files_to_open(parent, title, several=True)


def ask_file(parent: QWidget, title: str) -> Path | None:
    return next(iter(dialogs.files_to_open(parent, title)), None)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(preferences.folder()))
    return Path(name) if name else None


def may_write(parent: QWidget, folder: Path, names: Iterable[str]) -> bool:
    """A folder dialog does not ask before files are replaced, so this does."""
    if not (taken := [name for name in names if (folder / name).exists()]):
        return True
    text = f"The folder already has {', '.join(taken)}. Replace?"
    return dialogs.confirm(parent, "Export", text, "Replace")


class GroupChooser(QWidget):
    """A column of the sample table, and two of its values."""

    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._attributes: Attributes | None = None
        self.column, self.first, self.second = (choice_box(18) for _ in range(3))
        row = row_of(title, self.column, "Groups", self.first, "against", self.second)
        row.setContentsMargins(0, 0, 0, 0)
        self.setLayout(row)
        self.column.activated.connect(self._list_levels)
        self.first.activated.connect(self.changed)
        self.second.activated.connect(self.changed)
        self.set_attributes(None)

    def set_attributes(self, attributes: Attributes | None) -> None:
        self._attributes = attributes
        self.column.clear()
        self.column.addItem("Choose a column" if attributes else "Open a sample table first")
        if attributes:
            self.column.addItems(
                [name for name in attributes.columns if attributes.levels(name)[1:]]
            )
        self.setEnabled(attributes is not None)
        self._list_levels()

    def groups(self) -> Groups | None:
        names = self.first.currentData(), self.second.currentData()
        if self._attributes is None or names[0] == names[1]:
            return None
        return self._attributes.groups(self.column.currentText(), names)

    def _list_levels(self) -> None:
        """The two largest groups are chosen at first."""
        attributes, name = self._attributes, self.column.currentText()
        levels, sizes = [], Counter[str | None]()
        if attributes and self.column.currentIndex():
            levels, sizes = attributes.levels(name), Counter(attributes.column(name))
        largest = sorted(sorted(levels, key=lambda level: -sizes[level])[:2], key=levels.index)
        for place, box in enumerate((self.first, self.second)):
            box.clear()
            for level in levels:
                box.addItem(f"{level} ({sizes[level]:,})", level)
            if levels:
                box.setCurrentIndex(levels.index(largest[place]))
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        self.changed.emit()
