"""Move the focus between the panels, open their pages, and sort the table."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.sample_view import SampleView
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.menu_entries import add_entries

_PAGES = ("&Sliders", "&Filters", "&Quality and Sex", "&Method", "Purit&y and Ploidy")


class LayoutCommands(Commands):
    def __init__(self, state: WindowState, parent: QWidget, view: SampleView) -> None:
        super().__init__(state, parent)
        self._table = view.table
        self.sort = self.menu("&Sort the Table By", self._fill_sorting)
        self.focus = [
            self.action("The P&lot", view.plot.setFocus, "F6"),
            self.action("The &Table", partial(view.open_table, view.table, view.table.view), "F7"),
            self.action(
                "G&enes by Samples",
                partial(view.open_table, view.genes, view.genes.names),
                "Ctrl+G",
            ),
            self.action("The Sa&mple List", view.samples.list.setFocus, "F8"),
        ]
        self.pages = [
            self.action(text, partial(view.open_page, place), f"Ctrl+{place + 1}")
            for place, text in enumerate(_PAGES)
        ]
        self.plot_only = self.toggle(
            "Only the &Plot", lambda on: view.show_panels(not on), keys="F9"
        )

    def _fill_sorting(self, menu: QMenu) -> None:
        entries = [(column.title, column.name) for column in self._table.model.columns]
        add_entries(menu, entries, self._table.sort_by)
