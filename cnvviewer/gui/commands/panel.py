"""Choose, save and remove the panel of normals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from cnvviewer.core.files.suffixes import PANEL
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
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
        """The files are read as the open samples were, and must suit them all."""
        profiles = [sample.profile for sample in self.state.document.samples]
        current, options = self.state.profile, _common_options(profiles)

        def work(job: Job) -> Panel:
            # numba is slow to import
            from cnvviewer.core.panel.correction import check_platform, corrected
            from cnvviewer.core.panel.storage import open_panel

            panel = open_panel(paths, options, job)
            # It is refused now, before anything changes.
            for profile in profiles:
                check_platform(profile, panel)
            if current:
                corrected(current, panel)
            return panel

        self.start("Making the panel…", work, self._use).failed.connect(self.warn)

    def _panel(self) -> Panel | None:
        return self.state.document.context.panel

    def _browse(self) -> None:
        if paths := dialogs.files_to_open(self.dialog_parent, "Panel of Normals", several=True):
            self.open_paths(paths)

    def _use_open(self) -> None:
        profiles = [sample.profile for sample in self.state.document.samples]
        # What is not common to all, such as each array's other channel, is matched up again.
        own = {"probe_map", "reference"} - _common_options(profiles).keys()
        paths = [profile.source.path for profile in profiles]
        paths += [profile.source.options.get(name) for profile in profiles for name in sorted(own)]
        self.open_paths([Path(path) for path in paths if path])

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


def _common_options(profiles: Sequence[Profile]) -> dict[str, Any]:
    """The options with which every sample was read."""
    options = [profile.source.options for profile in profiles]
    return {
        name: value
        for name, value in (options[0].items() if options else ())
        if all(other.get(name) == value for other in options)
    }
