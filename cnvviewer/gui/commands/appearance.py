"""What is shown, and in which colours."""

from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.toolkit.menu_entries import add_choices
from cnvviewer.gui.tracks import stack

_THEMES = (("As the System", "system"), ("Light", "light"), ("Dark", "dark"))
_TRADITIONS = (("Red Gains, Blue Losses", False), ("Blue Gains, Red Losses", True))


class Appearance(Commands):
    def __init__(self, state: WindowState, parent: QWidget) -> None:
        super().__init__(state, parent)
        self.tracks = self.menu("&Tracks", self._fill_tracks)
        self.stack = self.action(
            "Stac&k or Unstack This Sample",
            self._stack,
            "S",
            self.several,
        )
        self.colours = self.menu("Colo&urs", self._fill_colours)
        self.calls_only = self._remembered("Only &Calls in the Table", "calls_only", True)
        self.all_columns = self._remembered("&All Columns in the Table", "all_columns")

    def _remembered(self, text: str, key: str, usual: bool = False) -> QAction:
        return self.toggle(text, lambda on: preferences.put(key, on), preferences.get(key, usual))

    def _fill_tracks(self, menu: QMenu) -> None:
        hidden = self.navigator.hidden_tracks
        for title in filter(None, (kind.title for kind in stack.TRACKS)):
            add_choices(
                menu, [(title, title)], title not in hidden and title, self.navigator.toggle_track
            )

    def _stack(self) -> None:
        stacked = {sample.profile for sample in self.state.stacked}
        if self.state.profile:
            self.state.stack(stacked ^ {self.state.profile})

    def _fill_colours(self, menu: QMenu) -> None:
        add_choices(
            menu, _THEMES, preferences.get("theme", "system"), lambda name: _choose("theme", name)
        )
        menu.addSeparator()
        add_choices(
            menu,
            _TRADITIONS,
            preferences.get("blue_gains", False),
            lambda on: _choose("blue_gains", on),
        )


def _choose(key: str, value: Any) -> None:
    preferences.put(key, value)
    preferences.apply_theme()
