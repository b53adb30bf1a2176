"""Show the window first; then load the kernels and open what the command line names."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from cnvviewer.core.model.family import Pedigree
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.tracks import Context
from cnvviewer.gui.commands import loading
from cnvviewer.gui.commands.case import CaseCommands
from cnvviewer.gui.commands.joining import Joining
from cnvviewer.gui.commands.opening import Opening
from cnvviewer.gui.toolkit.tasks import Task
from cnvviewer.gui.window import MainWindow


@dataclass(frozen=True)
class Launch:
    """`adjust` and `extend` lay the flags over the settings and tracks of what is opened."""

    files: Sequence[Path]
    demo: bool
    options: dict[str, Any]
    adjust: Callable[[Settings], Settings]
    extend: Callable[[Context], Context]
    joint: bool = False
    pedigree: Pedigree | None = None


def launch(wanted: Launch) -> MainWindow:
    window = MainWindow()
    window.show()
    QApplication.processEvents()
    window.status.warming_up = True
    Task(loading.warm_up).ended.connect(lambda: setattr(window.status, "warming_up", False))
    commands = window.commands
    open_files = partial(_open, wanted, commands.opening, commands.joining, commands.case)
    QTimer.singleShot(0, window, lambda: commands.reopening.offer_recovery(open_files))
    return window


def _open(wanted: Launch, opening: Opening, joining: Joining, case: CaseCommands) -> None:
    state = opening.state
    before = state.document
    opening.settings = wanted.adjust(Settings())
    if wanted.demo:
        opening.open_demo()

    def opened() -> None:
        if wanted.files or wanted.demo:  # The flags do not apply to files that are opened later.
            opening.settings = Settings()
        base = state.document.context
        opening.start("Opening…", lambda job: wanted.extend(base), apply).failed.connect(
            opening.warn
        )

    def apply(context: Context) -> None:
        """A workspace brings its own settings, which the flags override."""
        document = state.document
        samples = tuple(
            sample
            if sample in before.samples
            or wanted.adjust(sample.case.settings) == sample.case.settings
            else sample.with_settings(wanted.adjust(sample.case.settings))
            for sample in document.samples
        )
        if (samples, context) != (document.samples, document.context):
            state.commit("Command-Line Flags", replace(document, samples=samples, context=context))
        new = [sample.profile for sample in samples if not before.find(sample.profile)]
        if wanted.joint and len(new) > 1:
            state.choose(new[0])
            joining.join(new)
        if wanted.pedigree:
            case.use_pedigree(wanted.pedigree)

    opening.open_paths(wanted.files, wanted.options, opened)
