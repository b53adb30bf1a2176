"""Choose, save and remove the panel of normals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from cnvviewer.core.files.suffixes import PANEL
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import counted
from cnvviewer.core.panel.panel import Panel
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs


class PanelCommands(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self.choose = self.action("Choose &Normals or a Saved Panel…", self._browse)
        self.use_open = self.action("Use the &Open Samples", self._use_open, needs=self.several)
        self.show_uncorrected = self.action(
            "Show the Values &Before Correction", self._switch_values, "Shift+P", self._panel
        )
        self.show_uncorrected.setCheckable(True)
        self.save = self.action("&Save the Panel…", self._save, needs=self._panel)
        self.remove = self.action("&Remove the Panel", lambda: self._use(None), needs=self._panel)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """The files are read as the current sample was, and must suit it."""
        profile = self.state.profile
        options: Mapping[str, Any] = profile.source.options if profile else {}

        def work(job: Job) -> Panel:
            from cnvviewer.core.panel.correction import corrected  # numba is slow to import
            from cnvviewer.core.panel.storage import open_panel

            panel = open_panel(paths, options, job)
            if profile:
                corrected(profile, panel)  # It is refused now, before anything changes.
            return panel

        self.start("Making the panel…", work, self._use).failed.connect(self.warn)

    def _panel(self) -> Panel | None:
        return self.state.document.context.panel

    def _browse(self) -> None:
        if paths := dialogs.files_to_open(self.dialog_parent, "Panel of Normals", several=True):
            self.open_paths(paths)

    def _use_open(self) -> None:
        paths = [sample.profile.source.path for sample in self.state.document.samples]
        self.open_paths(list(filter(None, paths)))

    def _use(self, panel: Panel | None) -> None:
        document = self.state.document
        changed = replace(document, context=replace(document.context, panel=panel))
        self.show_uncorrected.setChecked(False)
        self._switch_values()
        self.state.commit("Panel of Normals" if panel else "Remove Panel", changed)
        if panel:
            self.state.said.emit(f"The panel has {counted(len(panel), 'sample')}.")

    def _switch_values(self) -> None:
        self.navigator.show_uncorrected(self.show_uncorrected.isChecked())

    def _save(self) -> None:
        from cnvviewer.core.panel.storage import save_panel

        panel, kinds = self._panel(), {PANEL: "Panel of normals"}
        path = dialogs.file_to_save(self.dialog_parent, "Save the Panel", "normals", kinds)
        if panel and path:
            self.start(
                f"Saving {path.name}…",
                lambda job: save_panel(panel, path),
                lambda _: self.state.said.emit(f"Saved {path.name}."),
            ).failed.connect(self.warn)
