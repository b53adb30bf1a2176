"""Undo, and the edits that correct a segmentation."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.results import editing
from cnvviewer.core.results.annotating import annotate, note_of
from cnvviewer.core.results.result import Result
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.panels.note_dialog import NoteDialog
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs
from cnvviewer.gui.tracks.hover import segment_title

_START, _END = 0, 1  # what to add to a segment's row to get the row of the break there


class Editing(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        keys = QKeySequence.StandardKey
        self.undo = self.action(
            "&Undo", state.undo, keys.Undo, lambda: state.history.to_undo, "undo"
        )
        self.redo = self.action(
            "&Redo",
            state.redo,
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            lambda: state.history.to_redo,
            "redo",
        )
        self.annotate = self.action("Class and &Note…", self._annotate, "N", self._has_segment)
        self.add_break = self.action("&Add Break Here", self._add_break, "A", self._region)
        self.remove_breaks = [
            self.action(text, partial(self._remove_break, side), key, self._has_segment)
            for text, side, key in (
                ("Remove Break at &Start", _START, "["),
                ("Remove Break at &End", _END, "]"),
            )
        ]
        self.nudges = [
            self.action(text, partial(self._nudge, side, step), key, self._has_segment)
            for text, side, step, key in (
                ("Start One Probe &Left", _START, -1, "Alt+Left"),
                ("Start One Probe &Right", _START, 1, "Alt+Right"),
                ("End One Probe L&eft", _END, -1, "Alt+Shift+Left"),
                ("End One Probe R&ight", _END, 1, "Alt+Shift+Right"),
            )
        ]
        self.mark = self.action("Mark the Region in &View", self._mark_view, "M")
        self.regular = self._on_region("&Force to Regular", "R", editing.force_regular)
        self.mask = self._on_region("Mas&k These Probes", "Shift+M", editing.mask)
        self.release = self._on_region("Remove E&dits Here", "Del", editing.release)
        self.clear = self.action(
            "Remove A&ll Edits",
            lambda: state.change_case("Remove All Edits", edits=Edits()),
            needs=lambda: state.sample and state.sample.case.edits,
        )

    def refresh(self) -> None:
        super().refresh()
        history = self.state.history
        self.undo.setText(f"&Undo {history.to_undo.label if history.to_undo else ''}")
        self.redo.setText(f"&Redo {history.to_redo.label if history.to_redo else ''}")

    def _has_segment(self) -> bool:
        return self.navigator.row is not None

    def _region(self) -> Region | None:
        return self.navigator.selection

    def _on_region(self, text: str, key: str, edit: Callable[[Result, Region], Edits]) -> QAction:
        def run() -> None:
            if region := self._region():
                self.state.edit(text.replace("&", ""), lambda result: edit(result, region))

        return self.action(text, run, key, self._region)

    def _on_segment(self, label: str, edit: Callable[[Result, int], Edits]) -> None:
        marker = self.navigator.marker

        def make(result: Result) -> Edits:
            row = self.navigator.row_at(result, marker)
            return result.own_edits if row is None else edit(result, row)

        self.state.edit(label, make)

    def _mark_view(self) -> None:
        if self.navigator.region is None:
            self.state.said.emit("Zoom in to one chromosome first.")
        self.navigator.select(None, self.navigator.region)

    def _add_break(self) -> None:
        """At the marker, or at both ends of a marked region."""
        marker, marked = self.navigator.marker, self.navigator.marked
        points = (
            [(marked.chromosome, marked.start), (marked.chromosome, marked.end)]
            if marked
            else [marker]
        )

        def make(result: Result) -> Edits:
            for point in filter(None, points):
                result = replace(result, edits=editing.add_break(result, *point))
            return result.edits

        self.state.edit("Add Break", make)

    def _remove_break(self, side: int) -> None:
        self._on_segment(
            "Remove Break", lambda result, row: editing.remove_break(result, row + side)
        )

    def _nudge(self, side: int, step: int) -> None:
        self._on_segment(
            "Move Break", lambda result, row: editing.nudge_break(result, row + side, step)
        )

    def _annotate(self) -> None:
        result, row = self.state.result, self.navigator.row
        if result is None or row is None or self.state.sample is None:
            return
        result = replace(result, notes=self.state.sample.case.notes)
        dialog = NoteDialog(self.dialog_parent, segment_title(result, row), note_of(result, row))
        if dialogs.run(dialog) and self.state.document.find(result.profile.as_read):
            notes = annotate(result, row, **dialog.changes())
            self.state.choose(result.profile.as_read)
            self.state.change_case("Note", notes=notes)
