"""What the samples are seen against: the genome build, and the user's tracks."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.core.genome.builds import BUILDS, build_of
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.words import listing
from cnvviewer.core.results.tracks import Context, IntervalTrack, read_tracks
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs
from cnvviewer.gui.toolkit.menu_entries import add_choices, add_entries

BUILD_CHOICES = (
    ("Genome build: not set", None),
    *((build.title, name) for name, build in BUILDS.items()),
)


class ContextCommands(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self.builds = self.menu("Genome &Build", self._fill_builds)
        self.own_files = [
            self.action("Use Own B&ands File…", partial(self._own_file, "bands_file", "Bands")),
            self.action("Use Own &Genes File…", partial(self._own_file, "genes_file", "Genes")),
            self.action(
                "&Forget Own Bands and Genes",
                lambda: self._change("Forget Bands and Genes", bands_file=None, genes_file=None),
                needs=lambda: (
                    (context := self.state.document.context).bands_file or context.genes_file
                ),
            ),
        ]
        self.gene_lists = [
            self.action("Add Gene &List or ClinGen List…", self._browse_lists),
            self.action(
                "F&orget Added Lists",
                lambda: self._change("Forget Lists", gene_lists=()),
                needs=lambda: self.state.document.context.gene_lists,
            ),
            self.action("&Sources of the Annotation…", self._show_sources, needs=self._genome),
        ]
        self.add = self.action("Add &Track (BED or SEG)…", partial(self._browse, False), "Ctrl+T")
        self.add_mask = self.action("Add Regions to &Mask…", partial(self._browse, True))
        self.masks = self.menu("&Use as Mask", self._fill_masks)
        self.remove = self.menu("&Remove Track", self._fill_removals)

    @property
    def build(self) -> str | None:
        sample = self.state.sample
        return build_of(sample.profile, sample.case.settings.facts) if sample else None

    def set_build(self, build: str | None) -> None:
        """It serves the samples of one file, and of files opened together that state none."""
        document, current = self.state.document, self.state.sample
        if current is None or build == self.build:
            return
        path = current.profile.source.path
        if build is None and current.profile.build:
            self.warn(f"{current.profile.name} states its build, {current.profile.build}.")

        def follows(sample: Sample) -> bool:
            together = current.opened_with and sample.opened_with is current.opened_with
            agrees = sample.case.settings.build in (None, current.case.settings.build)
            return bool(together and agrees and not sample.profile.build)

        samples = tuple(
            sample.with_settings(replace(sample.case.settings, build=build))
            if sample is current or (path and sample.profile.source.path == path) or follows(sample)
            else sample
            for sample in document.samples
        )
        self.state.commit("Change of Build", replace(document, samples=samples))

    def add_tracks(self, tracks: tuple[IntervalTrack, ...]) -> None:
        """The tracks of one file, which replace any that were read from it before."""
        if tracks := self._relevant(tracks):
            others = [track for track in self._tracks() if track.path != tracks[0].path]
            self._change("Add Track", tracks=(*others, *tracks))
            if self.state.sample is None:
                self.warn(f"{tracks[0].name} holds regions, not probes: open an array too.")

    def add_gene_lists(self, paths: list[Path]) -> None:
        def add(read: Context) -> None:
            old = self.state.document.context.gene_lists
            self._change("Add List", gene_lists=tuple(dict.fromkeys(old + read.gene_lists)))
            self.state.said.emit(f"Added {listing(path.name for path in paths)}.")

        if paths:
            task = self.start(
                "Reading the list…", lambda _: Context().with_files(gene_list=paths), add
            )
            task.failed.connect(self.warn)

    def _browse_lists(self) -> None:
        self.add_gene_lists(dialogs.files_to_open(self.dialog_parent, "Add List", several=True))

    def _genome(self) -> Genome | None:
        return self.state.result.genome if self.state.result else None

    def _show_sources(self) -> None:
        if genome := self._genome():
            dialogs.tell(self.dialog_parent, "Sources", "\n".join(genome.sources))

    def _relevant(self, tracks: tuple[IntervalTrack, ...]) -> tuple[IntervalTrack, ...]:
        """A SEG file of several samples shows each under its own name; failing that, ask."""
        names = {sample.profile.name for sample in self.state.document.samples}
        if len(tracks) <= 1 or not names or any(track.name in names for track in tracks):
            return tracks
        question = "No sample in this file has the name of an open one. Show which?"
        name = dialogs.ask_text(self.dialog_parent, "Add Track", question, [t.name for t in tracks])
        return tuple(track for track in tracks if track.name == name)

    def _tracks(self) -> tuple[IntervalTrack, ...]:
        return self.state.document.context.tracks

    def _change(self, label: str, **changes: Any) -> None:
        document = self.state.document
        self.state.commit(label, replace(document, context=replace(document.context, **changes)))

    def _browse(self, mask: bool) -> None:
        for path in dialogs.files_to_open(self.dialog_parent, "Add Track", several=True):
            task = self.start(
                f"Reading {path.name}…", partial(read_tracks, path, mask), self.add_tracks
            )
            task.failed.connect(self.warn)

    def _own_file(self, field: str, what: str) -> None:
        for path in dialogs.files_to_open(self.dialog_parent, f"{what} File"):
            change: dict[str, Any] = {field: path}
            context, build = replace(self.state.document.context, **change), self.build
            task = self.start(
                f"Reading {path.name}…",
                lambda job, context=context, build=build: context.genome(build),  # type: ignore[misc]
                lambda _, change=change: self._change(f"Own {what}", **change),  # type: ignore[misc]
            )
            task.failed.connect(self.warn)

    def _fill_builds(self, menu: QMenu) -> None:
        add_choices(menu, BUILD_CHOICES, self.build, self.set_build)

    def _files(self) -> dict[Path, bool]:
        """Each file of tracks, and whether it is a mask."""
        return {track.path: track.mask for track in self._tracks() if track.path}

    def _fill_masks(self, menu: QMenu) -> None:
        for path, mask in self._files().items():
            add_choices(menu, [(path.name, path)], mask and path, self._toggle_mask)

    def _toggle_mask(self, path: Path) -> None:
        tracks = (
            replace(track, mask=track.mask ^ (track.path == path)) for track in self._tracks()
        )
        self._change("Mask", tracks=tuple(tracks))

    def _fill_removals(self, menu: QMenu) -> None:
        add_entries(menu, [(path.name, path) for path in self._files()], self._remove)

    def _remove(self, path: Path) -> None:
        self._change("Remove Track", tracks=tuple(t for t in self._tracks() if t.path != path))
