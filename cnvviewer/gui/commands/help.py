"""Help that needs no network."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cnvviewer import __version__
from cnvviewer.gui.commands.base import Commands, always
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs

_GESTURES = """On the plot
•  Wheel: zoom along the genome. With Ctrl: stretch vertically.
•  Drag: pan. With Shift: mark a region.
•  Click: select a segment. Drag one of its ends to move that break.
•  Double-click: open a chromosome, or zoom to a segment.
•  Right-click: edits, notes and links.

Keys
•  F and B: next and previous call.
•  G and C: whole genome, whole chromosome.
•  Ctrl+L: go to a gene, band or position.

The menus show all the other keys."""

_ABOUT = f"""cnvviewer {__version__}

See, segment and export DNA copy-number profiles, by the exact MAP segmentation of \
Daruwala et al. (2004).

For research use. It works offline and sends nothing anywhere."""


class Help(Commands):
    def __init__(
        self, state: WindowState, parent: QWidget, dismiss_notices: Callable[[], None]
    ) -> None:
        super().__init__(state, parent)
        self.gestures = self.action(
            "&Mouse and Keys",
            lambda: dialogs.tell(parent, "Mouse and Keys", _GESTURES),
            "F1",
            always,
        )
        self.about = self.action(
            "&About cnvviewer", lambda: dialogs.tell(parent, "About", _ABOUT), needs=always
        )
        self.dismiss = self.action("&Dismiss Messages", dismiss_notices, "Shift+Esc", always)
        self.quit = self.action("&Quit", parent.close, "Ctrl+Q", always)
