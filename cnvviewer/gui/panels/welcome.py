"""What the window shows while no sample is open."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from cnvviewer.gui.toolkit import preferences, theme
from cnvviewer.gui.toolkit.widgets import (
    action_button,
    button,
    column,
    label,
    menu_text,
    plain_tip,
    row,
)

_RECENT = 5
_FORMATS = (
    "Agilent, Illumina, Affymetrix, NimbleGen, GenePix, CNVkit, GATK, ASCAT, bedGraph, bigWig, "
    "or any table of chromosome, position and log2 ratio"
)


class Welcome(QWidget):
    chosen = Signal(list)

    def __init__(self, open_files: QAction, demo: QAction) -> None:
        super().__init__()
        self._paths: list[Path] = []
        self._recent_heading = label("Recent", "heading")
        self.recent = [
            button("", lambda place=place: self.chosen.emit([self._paths[place]]), "link")  # type: ignore[misc]
            for place in range(_RECENT)
        ]
        logo = QLabel(pixmap=theme.icon("cnvviewer").pixmap(64, 64))
        tagline = label("See, segment and export DNA copy-number profiles", "muted")
        titles = column(None, label("cnvviewer", "title"), tagline, None, spacing=0)
        body = column(
            *(None, row(logo, 8, titles, None), 20, self._drop_card(open_files, demo), 16),
            *(self._recent_heading, *self.recent, None, None),
            spacing=2,
        )
        self.setLayout(row(None, body, None))

    @staticmethod
    def _drop_card(open_files: QAction, demo: QAction) -> QFrame:
        heading = label("Drop array files here", "heading")
        formats = label(_FORMATS, "muted", wrap=True)
        for text in (heading, formats):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        opener = action_button(open_files, "Open files…", "primary")
        buttons = row(None, opener, action_button(demo, "Try a simulated sample"), None, spacing=10)
        card = QFrame()
        card.setProperty("role", "card")
        card.setFixedWidth(560)
        card.setLayout(column(heading, formats, 12, buttons, spacing=8, margin=40))
        return card

    def showEvent(self, event: QShowEvent) -> None:
        self._paths = preferences.recent_files()[:_RECENT]
        self._recent_heading.setVisible(bool(self._paths))
        for place, link in enumerate(self.recent):
            link.setVisible(place < len(self._paths))
        for link, path in zip(self.recent, self._paths, strict=False):
            link.setText(
                menu_text(
                    self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 520)
                )
            )
            link.setToolTip(plain_tip(str(path)))
