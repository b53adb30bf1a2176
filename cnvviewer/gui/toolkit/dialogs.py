"""The small modal dialogs."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QProgressDialog,
    QWidget,
)

from cnvviewer.core.model.job import Job
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.toolkit.tasks import Task

Value = TypeVar("Value")
_SECONDS_WITHOUT_DIALOG = 0.2

# Suffixes that name a file format. Any other, such as the `.2` of `case.2`, is part of the name.
_OTHER_FORMATS = {
    *(".csv", ".tsv", ".txt", ".xls", ".xlsx", ".doc", ".docx", ".htm", ".html", ".pdf", ".gz"),
    *(".png", ".svg", ".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".bed", ".seg", ".vcf"),
}


def run(dialog: QDialog) -> bool:
    """Show a dialog until it is closed; its answers can be read until the event loop resumes."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def is_open(parent: QWidget) -> bool:
    """Whether one of these dialogs is waiting for an answer."""
    return any(dialog.isVisible() for dialog in parent.findChildren(QDialog))


def wait_for(parent: QWidget, text: str, work: Callable[[Job], Value]) -> Value | None:
    """Do `work` on another thread, behind a progress dialog if it is slow. None if cancelled."""
    values: list[Value] = []
    task = Task(work)
    task.finished.connect(values.append)
    task.failed.connect(lambda error: tell(parent, "Failed", str(error)))
    if not task.wait(_SECONDS_WITHOUT_DIALOG):
        dialog = QProgressDialog(text, "Cancel", 0, 0, parent)
        dialog.setWindowTitle("Please Wait")
        dialog.canceled.connect(dialog.reject)
        task.ended.connect(dialog.accept)
        if not run(dialog):
            task.cancel()
            return None
    return values[0] if values else None


def ask(parent: QWidget, title: str, text: str, answers: Sequence[str]) -> str:
    """The answer that was chosen. The first is the default, and Escape gives the last."""
    box = QMessageBox(parent, text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    buttons[0].setProperty("role", "primary")
    buttons[0].style().polish(buttons[0])
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    run(box)
    clicked = box.clickedButton()
    return next(
        (a for a, button in zip(answers, buttons, strict=True) if button is clicked), answers[-1]
    )


def confirm(parent: QWidget, title: str, question: str, yes: str) -> bool:
    return ask(parent, title, question, [yes, "Cancel"]) == yes


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, ["OK"])


def ask_text(parent: QWidget, title: str, text: str, choices: Sequence[str] = ()) -> str | None:
    """A line of text, or one of the choices."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(text)
    if choices:
        dialog.setComboBoxItems(choices)
    return dialog.textValue() if run(dialog) else None


def files_to_open(
    parent: QWidget, title: str, pattern: str = "", several: bool = False
) -> list[Path]:
    dialog = QFileDialog(parent, title, str(preferences.folder()))
    dialog.setNameFilters([pattern, "All files (*)"] if pattern else ["All files (*)"])
    dialog.setFileMode(
        QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
    )
    return list(map(Path, dialog.selectedFiles())) if run(dialog) else []


def file_to_save(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` gives the title of each suffix. A name with none of them gets that of its filter."""
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog = QFileDialog(parent, title, str(preferences.folder()))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    safe_stem = "".join("_" if letter in '/\\:*?"<>|' else letter for letter in stem)
    offered = safe_stem + next(iter(kinds))
    dialog.selectFile(offered)
    if not run(dialog):
        return None
    typed = Path(dialog.selectedFiles()[0])
    chosen = suffixes.get(dialog.selectedNameFilter(), next(iter(kinds)))
    path = with_suffix(typed, list(kinds), chosen, offered)
    if path.name.startswith(f"{typed.name}.") and typed.suffix.lower() in _OTHER_FORMATS:
        tell(parent, title, f"{typed.suffix} is not offered here, only {', '.join(kinds)}.")
        return file_to_save(parent, title, typed.stem, kinds)
    if path != typed and path.exists():
        question = f"{path.name} already exists. Replace it?"
        if not confirm(parent, title, question, "Replace"):
            return None
    preferences.put("folder", str(path.parent))
    return path


def with_suffix(path: Path, known: Sequence[str], chosen: str, offered: str) -> Path:
    """A suffix that the user typed wins over that of the `chosen` filter."""
    name = path.name
    typed = max((suffix for suffix in known if name.lower().endswith(suffix)), key=len, default="")
    untouched = name == offered or chosen.endswith(typed)
    return path.with_name(name[: len(name) - len(typed)] + chosen) if untouched else path
