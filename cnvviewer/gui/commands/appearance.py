"""What is shown, and in which colours."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.toolkit.menu_entries import add_choices, add_entries
from cnvviewer.gui.tracks import stack

if TYPE_CHECKING:
    from cnvviewer.gui.window import MainWindow

_THEMES = (("As the System", "system"), ("Light", "light"), ("Dark", "dark"))
_TRADITIONS = (("Red Gains, Blue Losses", False), ("Blue Gains, Red Losses", True))


class Appearance(Commands):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.tracks = self.menu("&Tracks", self._fill_tracks)
        self.stack = self.action(
            "Stac&k or Unstack This Sample",
            self._stack,
            "S",
            self.several,
        )
        self.colours = self.menu("Colo&urs", self._fill_colours)
        self.calls_only = self._remembered("Only &Calls in the Table", "calls_only")
        self.all_columns = self._remembered("&All Columns in the Table", "all_columns")
        self.sort = self.menu("&Sort the Table By", self._fill_sorting)
        self.focus = [
            self.action("The P&lot", lambda: window.sample_view.plot.setFocus(), "F6"),
            self.action("The &Table", lambda: window.sample_view.table.view.setFocus(), "F7"),
            self.action(
                "The Sa&mple List", lambda: window.sample_view.samples.list.setFocus(), "F8"
            ),
        ]
        self.pages = [
            self.action(text, partial(self._open_page, place), f"Ctrl+{place + 1}")
            for place, text in enumerate(
                ("&Sliders", "&Filters", "&Quality and Sex", "&Method", "Purit&y and Ploidy")
            )
        ]
        self.plot_only = self.toggle(
            "Only the &Plot", lambda on: window.sample_view.show_panels(not on), keys="F9"
        )

    def _remembered(self, text: str, key: str) -> QAction:
        return self.toggle(text, lambda on: preferences.put(key, on), preferences.get(key, False))

    def _fill_tracks(self, menu: QMenu) -> None:
        hidden = self.navigator.hidden_tracks
        for title in filter(None, (kind.title for kind in stack.TRACKS)):
            add_choices(
                menu, [(title, title)], title not in hidden and title, self.navigator.toggle_track
            )

    def _open_page(self, place: int) -> None:
        self.window.sample_view.open_page(place)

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

    def _fill_sorting(self, menu: QMenu) -> None:
        table = self.window.sample_view.table
        add_entries(
            menu, [(column.title, column.name) for column in table.model.columns], table.sort_by
        )


def _choose(key: str, value: Any) -> None:
    preferences.put(key, value)
    preferences.apply_theme()
