"""Open arrays, the demo, and whatever else is dropped on the window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.core.files.suffixes import PEDIGREES, PRESET, is_panel, is_workspace
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.words import counted, listing
from cnvviewer.gui.commands import loading
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.commands.context import ContextCommands
from cnvviewer.gui.commands.loading import Loaded
from cnvviewer.gui.commands.reopening import Reopening
from cnvviewer.gui.commands.saving import Saving
from cnvviewer.gui.commands.tuning import Tuning
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.menu_entries import add_entries


class Opening(Commands):
    folders_chosen = Signal(list)  # for the cohort window
    panels_chosen = Signal(list)
    pedigree_chosen = Signal(Path)
    cancelled = Signal()

    def __init__(
        self,
        state: WindowState,
        parent: QWidget,
        saving: Saving,
        reopening: Reopening,
        tuning: Tuning,
        context: ContextCommands,
    ) -> None:
        super().__init__(state, parent)
        self._saving, self._reopening = saving, reopening
        self._tuning, self._context = tuning, context
        self.settings = Settings()  # what a newly opened sample starts with
        self.open = self.action(
            "&Open…", self._browse, QKeySequence.StandardKey.Open, always, "open"
        )
        self.recent = self.menu("Open &Recent", self._fill_recent)
        self.demo = self.action("Open a Simulate&d Sample", self.open_demo, needs=always)
        self.reimport = self.action(
            "Change Scale and Co&lumns…",
            self._reimport,
            needs=lambda: self.state.profile and self.state.profile.source.path,
        )
        self.close = self.action("&Close Sample", self._close, "Ctrl+W")
        self.cancel = self.action(
            "Cancel Loadin&g or Export", self.cancelled.emit, "Ctrl+.", always
        )

    def open_paths(
        self,
        paths: Sequence[Path],
        options: dict[str, Any] | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Each goes where it belongs: a workspace, preset, panel, folder, track or array."""
        if saved := [path for path in paths if is_workspace(path)]:
            if len(saved) > 1:
                self.warn(f"One workspace is open at a time: that is now {saved[0].name}.")
            others = [path for path in paths if path not in saved]
            self._reopening.open_path(saved[0], lambda: self.open_paths(others, options, then))
            return
        folders = [path for path in paths if path.is_dir()]
        preset_files = [path for path in paths if path.suffix.lower() == PRESET]
        panels = list(filter(is_panel, paths))
        pedigrees = [path for path in paths if path.suffix.lower() in PEDIGREES]
        files = [path for path in paths if path not in folders + preset_files + panels + pedigrees]
        if folders:
            self.folders_chosen.emit(folders)

        def finish() -> None:
            for path in preset_files:
                self._tuning.load_preset(path)
            if panels:
                self.panels_chosen.emit(panels)
            for path in pedigrees:
                self.pedigree_chosen.emit(path)
            then()

        if not files:
            finish()
            return
        title = f"Reading {files[0].name if len(files) == 1 else counted(len(files), 'file')}…"
        work = partial(loading.load, files, options or {}, self.settings)
        self.start(title, work, lambda loaded: self._add(loaded, finish)).failed.connect(self.warn)

    def open_sample(
        self,
        path: Path,
        name: str,
        options: dict[str, Any],
        settings: Settings,
        then: Callable[[], object],
    ) -> None:
        """One sample of a file that may hold many."""

        def add(loaded: Loaded) -> None:
            named = [sample for sample in loaded.samples if sample.profile.name == name]
            self._add(replace(loaded, samples=named), then)

        work = partial(loading.load, [path], options, settings)
        self.start(f"Reading {path.name}…", work, add).failed.connect(self.warn)

    def open_demo(self) -> None:
        self.start("Simulating…", partial(loading.load_demo, self.settings), self._add)

    def _browse(self) -> None:
        self.open_paths(dialogs.files_to_open(self.dialog_parent, "Open", several=True))

    def _fill_recent(self, menu: QMenu) -> None:
        entries = [(str(path), [path]) for path in preferences.recent_files()]
        add_entries(menu, entries, self.open_paths)

    def _add(self, loaded: Loaded, then: Callable[[], object] = lambda: None) -> None:
        for error in loaded.errors:
            self.warn(error)
        known = {_identity(sample): sample for sample in self.state.document.samples}
        if new := [sample for sample in loaded.samples if _identity(sample) not in known]:
            together = object()
            self.state.add(replace(sample, opened_with=together) for sample in new)
            self.state.said.emit(f"Opened {counted(len(new), 'sample')}.")
        elif loaded.samples:
            self.state.choose(known[_identity(loaded.samples[0])].profile)
            self.state.said.emit("That file is open already.")
        for tracks in loaded.tracks:
            self._context.add_tracks(tracks)
        self._context.add_gene_lists(loaded.gene_lists)
        then()
        self._ask(loaded.questions)

    def _ask(self, questions: list[Any]) -> None:
        """Ask about the first file. The answer is remembered, and may settle the others too."""
        if not questions:
            return
        from cnvviewer.gui.panels.import_dialog import ask_import_options

        first, others = questions[0], [question.path for question in questions[1:]]
        options = ask_import_options(self.dialog_parent, first.path, first.options, str(first))
        if options is not None:
            self.open_paths([first.path], options, lambda: self.open_paths(others))
        elif others:
            self.warn(
                f"Not opened, for want of an answer: {', '.join(path.name for path in others)}"
            )

    def _reimport(self) -> None:
        from cnvviewer.gui.panels.import_dialog import ask_import_options

        sample = self.state.sample
        path = sample.profile.source.path if sample else None
        if sample is None or path is None:
            return
        options = ask_import_options(self.dialog_parent, path, dict(sample.profile.source.options))
        if options is not None:
            self.start(
                f"Reading {path.name}…",
                lambda job: loading.load([path], options, self.settings, job),
                lambda loaded: self._replace(path, loaded),
            ).failed.connect(self.warn)

    def _replace(self, path: Path, loaded: Loaded) -> None:
        """Samples that are read again keep their work, except μ and σ: the scale may differ."""
        for problem in (*loaded.errors, *loaded.questions):
            self.warn(problem)
        if not loaded.samples:
            return
        fresh, samples, shown = {new.profile.name: new for new in loaded.samples}, [], None
        own = [old for old in self.state.document.samples if old.profile.source.path == path]
        dropped = [old for old in own if old.profile.name not in fresh]
        if not self._may_drop(
            dropped, "Read this way, the file no longer has {}.", "Read It Anyway"
        ):
            return
        for old in self.state.document.samples:
            if old.profile.source.path != path:
                samples.append(old)
            elif new := fresh.pop(old.profile.name, None):
                settings = replace(old.case.settings, mu=None, sigma=None)
                case = replace(old.case, sample=new.case.sample, settings=settings)
                samples.append(replace(new, case=case, opened_with=old.opened_with))
                shown = new if old is self.state.sample else shown
        document = replace(self.state.document, samples=(*samples, *fresh.values()))
        self.state.commit("Change of Scale and Columns", document)
        self.state.choose((shown or loaded.samples[0]).profile)

    def _close(self) -> None:
        """Closing the last sample closes the workspace too, so that saving cannot empty it."""
        sample = self.state.sample
        assert sample is not None
        self.state.release()
        if self.several():
            may_close = self._may_drop([sample], "Close {}?", "Close Sample")
        else:
            may_close = self._saving.may_discard()
        if not may_close:
            return
        document = self.state.document
        place = [other.profile for other in document.samples].index(sample.profile)
        samples = document.samples[:place] + document.samples[place + 1 :]
        self.state.commit("Close Sample", replace(document, samples=samples))
        if samples:
            self.state.choose(samples[min(place, len(samples) - 1)].profile)
        else:
            self._saving.begin(None)

    def _may_drop(self, samples: list[Sample], question: str, yes: str) -> bool:
        """Ask if any of them holds work. `question` has a place for their names."""
        names = [sample.profile.name for sample in samples if self.state.history.holds_work(sample)]
        text = (
            f"{question.format(listing(names))} The settings, edits and notes go too, and will "
            "not be in the workspace when you next save it."
        )
        return not names or dialogs.confirm(self.dialog_parent, "Work Would Be Lost", text, yes)


def _identity(sample: Sample) -> tuple[object, ...]:
    file = sample.case.sample
    return file.path, file.name, file.checksum, sample.profile.baf is None
