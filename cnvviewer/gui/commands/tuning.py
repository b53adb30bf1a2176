"""Auto, baselines, confidence and presets."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.core.files.suffixes import PRESET
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.settings import AUTOMATIC, Settings
from cnvviewer.core.saved import presets
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs
from cnvviewer.gui.toolkit.menu_entries import add_choices, add_entries


class Tuning(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self.auto = self.action("&Auto", self._auto, "Ctrl+U")
        self.auto.setToolTip(
            "<p>Choose p<sub>r</sub>, p<sub>b</sub>, μ and σ automatically (Ctrl+U)</p>"
        )
        self.baselines = self.menu("Re&centre On", self._fill_baselines)
        self.confidence = self.toggle("Show Confi&dence", self.state.want_confidence, keys="Ctrl+B")
        self.presets = self.menu("&Presets", self._fill_presets)
        self.save_preset = self.action("Save as P&reset…", self._save_named)
        self.delete_preset = self.menu("De&lete Preset", self._fill_deletions)
        self.export_preset = self.action("&Export Preset File…", self._export)
        self.import_preset = self.action("&Import Preset File…", self._import)
        self.to_all = self.action(
            "&Use These Settings for All Samples",
            self._to_all,
            needs=self.several,
        )

    def refresh(self) -> None:
        super().refresh()
        self.confidence.setChecked(self.state.wants_confidence)

    def load_preset(self, path: Path) -> None:
        try:
            self._apply(presets.load_preset(path))
        except InputError as error:
            self.warn(error)

    def _auto(self) -> None:
        self.state.tune("Auto", **dict.fromkeys(AUTOMATIC))
        self.state.said.emit("p_r, p_b, μ and σ are chosen automatically.")

    def _fill_baselines(self, menu: QMenu) -> None:
        baselines, result = self.state.details.get("baselines"), self.state.result
        if baselines and result:
            entries = [(f"{peak:+z.3f}", float(peak)) for peak in baselines.peaks]
            add_choices(menu, entries, result.settings.mu, self._recentre)
        if result and (row := self.navigator.row) is not None:
            mean = float(result.segments.mean[row])
            add_entries(menu, [(f"The Selected Segment ({mean:+z.3f})", mean)], self._recentre)

    def _recentre(self, level: float) -> None:
        self.state.tune("Recentre", mu=level)

    def _fill_presets(self, menu: QMenu) -> None:
        add_entries(menu, [(name, name) for name in presets.preset_names()], self._use_named)

    def _fill_deletions(self, menu: QMenu) -> None:
        own = [name for name in presets.preset_names() if name not in presets.BUILT_IN]
        add_entries(menu, [(name, name) for name in own], self._delete)

    def _delete(self, name: str) -> None:
        if dialogs.confirm(self.dialog_parent, "Delete Preset", f"Delete “{name}”?", "Delete"):
            presets.delete_named_preset(name)

    def _use_named(self, name: str) -> None:
        try:
            self._apply(presets.named_preset(name))
        except InputError as error:
            self.warn(error)

    def _apply(self, preset: Settings) -> None:
        if sample := self.state.sample:
            self.state.use_settings("Preset", presets.apply_preset(preset, sample.case.settings))
        else:
            self.warn("Open a sample first, and then the preset.")

    def _portable(self) -> Settings:
        assert self.state.sample
        return presets.portable(self.state.sample.case.settings)

    def _save_named(self) -> None:
        settings, title = self._portable(), "Save as Preset"
        question = "Name of the preset. Values that are automatic now stay automatic."
        name = dialogs.ask_text(self.dialog_parent, title, question)
        if name is None:
            return
        question = f"Replace “{name}”?"
        if presets.is_saved(name) and not dialogs.confirm(
            self.dialog_parent, title, question, "Replace"
        ):
            return
        try:
            presets.save_named_preset(name, settings)
        except InputError as error:
            dialogs.tell(self.dialog_parent, "Not Saved", str(error))

    def _export(self) -> None:
        settings = self._portable()
        path = dialogs.file_to_save(
            self.dialog_parent, "Export Preset", "settings", {PRESET: "Preset"}
        )
        try:
            if path:
                presets.save_preset(settings, path)
        except InputError as error:
            dialogs.tell(self.dialog_parent, "Not Saved", str(error))

    def _import(self) -> None:
        for path in dialogs.files_to_open(
            self.dialog_parent, "Import Preset", f"Presets (*{PRESET})"
        ):
            self.load_preset(path)

    def _to_all(self) -> None:
        """Each sample keeps its own μ, σ, build, sexes, purity and ploidy."""
        shared, document = self._portable(), self.state.document
        samples = tuple(
            sample.with_settings(
                replace(
                    presets.apply_preset(shared, sample.case.settings),
                    mu=sample.case.settings.mu,
                    sigma=sample.case.settings.sigma,
                )
            )
            for sample in document.samples
        )
        self.state.commit("Settings for All Samples", replace(document, samples=samples))
