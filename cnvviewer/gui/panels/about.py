"""What to know about the current sample: how it was read, and what may mislead."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from cnvviewer.core.model.profile import Origin
from cnvviewer.core.model.words import counted, sentence, tally, without_flags
from cnvviewer.core.results.annotating import orphans
from cnvviewer.core.results.family.inheritance import family_of
from cnvviewer.core.results.karyotype import findings, sex_complement
from cnvviewer.core.results.result import Result
from cnvviewer.gui.panels.section import Page
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import action_button, button, label, plain_tip, row


def reading_notes(source: Origin) -> list[str]:
    """What was skipped and what was assumed, in sentences."""
    notes = [sentence(without_flags(note)) for note in source.notes]
    return [f"Skipped: {tally(source.skipped)}.", *notes] if source.skipped else notes


def _cautions(result: Result) -> list[str]:
    lost = len(orphans(result))
    return [
        result.build_warning,
        result.track_warning,
        result.sexes.doubt,
        *family_of(result).cautions,
        *map(str, family_of(result).disomies),
        f"{counted(lost, 'note')} on calls that are gone at these settings: kept." if lost else "",
    ]


class AboutSample(Page):
    def __init__(
        self, state: WindowState, reimport: QAction, choose_sexes: Callable[[], None]
    ) -> None:
        super().__init__()
        self._state = state
        self.source, self.reading = label(wrap=True), label(role="muted", wrap=True)
        self.cautions = label(role="warning", wrap=True)
        link = action_button(reimport, "Scale and columns…", "link")
        self.sexes = button("Set the sexes…", choose_sexes, "link")
        self.fill(self.source, self.cautions, row(self.sexes, None), self.reading, row(link, None))
        for text in (self.source, self.reading, self.cautions):
            text.setMinimumWidth(1)  # a long word must not widen the page
            text.setStyleSheet("font-size: 11px")
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        state.solved.connect(self._refresh)

    def _refresh(self) -> None:
        profile, result = self._state.profile, self._state.result
        if profile is None or self._state.held:
            return
        profile = result.profile if result else profile
        source, size = profile.source, counted(len(profile), "probe")
        self.source.setText(f"{size} ({source.format})" if source.path else size)
        self.source.setToolTip(plain_tip(str(source.path or "")))
        reading, cautions = reading_notes(source), _cautions(result) if result else []
        self.sexes.setVisible(bool(result and result.sexes.doubt))
        if result:
            complement = sex_complement(result)
            reading = [
                complement and f"Sex chromosomes: {complement}.",
                *(line for line in findings(result) if line not in cautions),
                *reading,
            ]
        for text, lines in ((self.reading, reading), (self.cautions, cautions)):
            text.setText("\n".join(filter(None, lines)))
            text.setVisible(any(lines))
