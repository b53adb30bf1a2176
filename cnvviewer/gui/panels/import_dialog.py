"""Ask how to read a file, showing what each answer gives."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QGridLayout, QPushButton, QWidget

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.words import counted, sentence
from cnvviewer.core.readers.answers import remember
from cnvviewer.core.readers.columns import columns_option
from cnvviewer.core.readers.options import SCALES, NeedsAnswer
from cnvviewer.core.readers.preview import Preview, preview
from cnvviewer.gui.panels.about import reading_notes
from cnvviewer.gui.panels.import_views import ColumnTable, ProbePlot
from cnvviewer.gui.toolkit import dialogs, widgets
from cnvviewer.gui.toolkit.tasks import Task

_CHOICES = {
    "scale": ("&Values are", SCALES),
    "unit": ("&Positions are in", {"bp": "base pairs", "kb": "kilobases", "Mb": "megabases"}),
    "numbering": (
        "C&hromosomes above 22",
        {
            "human": "23 is X, 24 is Y",
            "affymetrix": "24 is X, 25 is Y",
            "plink": "as in PLINK",
            "autosomes": "are autosomes",
        },
    ),
}
_FILES = {
    "probe_map": "Probe &map",
    "reference": "&Reference, control or other channel",
    "baf_file": "&B-allele frequencies",
    "gc": "&GC content",
    "mappability": "Mapp&ability",
}
_FOR_COUNTS = ("gc", "mappability")
_WHAT_TO_DO = {
    "columns": "Say above the table what each column holds.",
    "scale": "Say what the values are.",
    "probe_map": "Choose a probe map: a table of probe, chromosome and position.",
    "reference": "Choose the file of the other channel.",
}


def ask_import_options(
    parent: QWidget, path: Path, options: dict[str, Any], problem: str = ""
) -> dict[str, Any] | None:
    """The options to read the file with, or None if the user cancels."""
    dialog = ImportDialog(parent, Path(path), options, problem)
    return dialog.options if dialogs.run(dialog) else None


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget | None, path: Path, options: dict[str, Any], problem: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {path.name}")
        self.path, self.options = path, dict(options)
        self._names: list[str] = []
        self._task: Task | None = None
        self.table, self.plot = ColumnTable(), ProbePlot()
        self.table.roles_chosen.connect(self._set_roles)
        self.boxes: dict[str, QComboBox] = {}
        self.file_buttons: dict[str, QPushButton] = {}
        self._captions: dict[QWidget, QWidget] = {}
        self._has_counts = False
        self.dye_swap = QCheckBox("&Dye swap: flip gains and losses")
        self.dye_swap.clicked.connect(lambda checked: self.set_option("dye_swap", checked))
        self.remember = QCheckBox("Remember for files &like this one")
        self.remember.setChecked(True)
        self.outcome = widgets.label(wrap=True)
        self.open_button = widgets.button("Open", self.accept, "primary")
        self.open_button.setDefault(True)
        self._lay_out(problem)
        self._refresh(guess=True)

    def _lay_out(self, problem: str) -> None:
        reason = _cause(problem, self.path) if problem else "Check how this file is read."
        cancel = widgets.button("Cancel", self.reject)
        layout = widgets.column(
            widgets.label(self.path.name, "heading"),
            widgets.label(reason, "muted", wrap=True),
            self.table,
            self._controls(),
            self.dye_swap,
            self.plot,
            self.outcome,
            widgets.row(self.remember, None, cancel, self.open_button),
            spacing=8,
            margin=16,
        )
        layout.setStretchFactor(self.table, 1)
        layout.setStretchFactor(self.plot, 1)
        self.plot.setMinimumHeight(110)
        self.plot.setMaximumHeight(190)
        self.setLayout(layout)
        self.resize(900, 660)

    def _controls(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(4)
        controls: list[tuple[str, QWidget]] = []
        for name, (title, choices) in _CHOICES.items():
            self.boxes[name] = widgets.choice(
                [("Automatic", None), *((text, value) for value, text in choices.items())],
                lambda value, name=name: self.set_option(name, value),  # type: ignore[misc]
            )
            controls.append((title, self.boxes[name]))
        for file, title in _FILES.items():
            self.file_buttons[file] = widgets.button("", lambda file=file: self._pick(file))  # type: ignore[misc]
            self.file_buttons[file].setAutoDefault(False)
            controls.append((title, self.file_buttons[file]))
        for place, (title, control) in enumerate(controls):
            row, column = divmod(place, len(_CHOICES))
            caption = self._captions[control] = widgets.label(title, "muted")
            caption.setBuddy(control)
            grid.addWidget(caption, 2 * row, column)
            grid.addWidget(control, 2 * row + 1, column)
            grid.setColumnStretch(column, 1)
        return grid

    def set_option(self, name: str, value: Any) -> None:
        self.options = {key: old for key, old in (self.options | {name: value}).items() if old}
        self._refresh()

    def _set_roles(self, roles: list[str]) -> None:
        self.set_option("columns", columns_option(self._names, roles))

    def _pick(self, name: str) -> None:
        if name in self.options:
            self.set_option(name, None)
        elif paths := dialogs.files_to_open(self, _FILES[name].replace("&", "")):
            self.set_option(name, str(paths[0]))

    def _refresh(self, guess: bool = False) -> None:
        self._show_options()
        self._say("Reading…", "muted")
        self.open_button.setEnabled(False)
        if self._task:
            self._task.cancel()
        path, options = self.path, dict(self.options)
        self._task = Task(lambda job: preview(path, options, job, guess))
        self._task.finished.connect(self._show)
        self._task.failed.connect(self._show_problem)

    def _show_options(self) -> None:
        for name, box in self.boxes.items():
            box.setCurrentIndex(max(box.findData(self.options.get(name)), 0))
        for name, button in self.file_buttons.items():
            file = Path(self.options.get(name, "")).name
            button.setText(f"Remove {widgets.menu_text(file[:32])}" if file else "Choose…")
            has_counts = self._has_counts or self.options.get("scale") == "counts"
            for widget in (button, self._captions[button]):
                widget.setVisible(name not in _FOR_COUNTS or has_counts or bool(file))
        self.dye_swap.setChecked(bool(self.options.get("dye_swap")))

    def _show(self, shown: Preview) -> None:
        self.options, self._names = shown.options, shown.names
        self._has_counts = any(profile.counts is not None for profile in shown.profiles)
        self._show_options()
        self.table.show_preview(shown)
        if shown.problem:
            self._show_problem(shown.problem)
            return
        self.plot.show_profile(shown.profiles[0])
        self._say(_summary(shown))
        self.open_button.setEnabled(True)

    def _show_problem(self, error: Exception) -> None:
        self.plot.show_profile(None)
        advice = _WHAT_TO_DO[error.missing] if isinstance(error, NeedsAnswer) else ""
        self._say(f"{_cause(str(error), self.path)} {advice}", "warning")

    def _say(self, text: str, role: str = "") -> None:
        self.outcome.setText(text)
        self.outcome.setProperty("role", role)
        self.outcome.style().polish(self.outcome)

    def accept(self) -> None:
        if self.remember.isChecked():
            try:
                remember(self.path, self.options)
            except InputError as error:
                dialogs.tell(self, "The answer was not remembered", sentence(str(error)))
        super().accept()

    def done(self, result: int) -> None:
        if self._task:
            self._task.cancel()
        super().done(result)


def _cause(message: str, path: Path) -> str:
    """A message without the file's name and without its advice for the command line."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", message.removeprefix(f"{path}: "))
    kept = (part for part in sentences if "--" not in part and not part.startswith("The columns"))
    return sentence(" ".join(kept))


def _summary(shown: Preview) -> str:
    first, source = shown.profiles[0], shown.profiles[0].source
    start = "In the start of the file: " if shown.is_partial else ""
    counts = (
        f"{start}{counted(len(shown.profiles), 'sample')}; {first.name} has "
        f"{counted(len(first), 'probe')} on "
        f"{counted(len(first.chromosomes), 'chromosome')}."
    )
    return " ".join([counts, *reading_notes(source)])
