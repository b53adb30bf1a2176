"""The page of purity and ploidy, with the fits that the sample supports."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton

from cnvviewer.core.results.copies.purity import Landscape, PurityFit
from cnvviewer.core.results.result import Result
from cnvviewer.gui.panels import scales
from cnvviewer.gui.panels.landscape import LandscapePlot
from cnvviewer.gui.panels.section import Page
from cnvviewer.gui.panels.slider import Dial, SettingSlider
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.tasks import Task
from cnvviewer.gui.toolkit.widgets import button, column, label, row

_MOST_FITS = 4
PURITY = Dial(
    "purity",
    "Share of tumour cells (purity)",
    "",
    "The rest are normal cells, which draw every level towards the baseline.",
    scales.linear(0.03, 1, decimals=2),
    unset=1.0,
)
PLOIDY = Dial(
    "ploidy",
    "Their mean copy number (ploidy)",
    "",
    "Over the autosomes. Until it is set, the baseline is two copies.",
    scales.linear(1, 6, decimals=2),
    unset=2.0,
)
RESPONSE = Dial(
    "response",
    "The platform's response",
    "",
    "The log2 ratio of twice the copies: about 0.55 on SNP arrays, and 1 in sequencing. Until it "
    "is set, it is estimated from the sample.",
    scales.linear(0.3, 1.2, decimals=2),
    unset=0.55,
)
_NOTHING = Landscape(None, (), "")


class PurityPage(Page):
    """The fits are worked out only while the page shows."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._asked: Result | None = None
        self._task: Task | None = None
        self._fits: tuple[PurityFit, ...] = ()
        self.clear = button("Clear", partial(self._use, None, None))
        self.fit = button("Fit", partial(self._use, "auto", None))
        self.fit.setToolTip("<p>Take the best fit, and let its levels inform the calls.</p>")
        self.landscape = LandscapePlot(state)
        self.buttons: list[QPushButton] = [
            button("", partial(self._use_fit, place)) for place in range(_MOST_FITS)
        ]
        for choice in self.buttons:
            choice.setCheckable(True)
        self.undecided = label(role="warning", wrap=True)
        words = (
            "For a tumour. Numbered lines in the plot show the level of each copy number: at the "
            "right values the long segments lie on them."
        )
        self.fill(
            row(label("Purity and ploidy", "heading"), None, self.fit, self.clear),
            *(SettingSlider(state, dial) for dial in (PURITY, PLOIDY, RESPONSE)),
            label(words, "muted", wrap=True),
            10,
            label("Suggested fits", "heading"),
            column(self.landscape.caption, self.landscape, spacing=3),
            *self.buttons,
            self.undecided,
        )
        self._show(_NOTHING)
        state.solved.connect(self._refresh)
        state.solved.connect(self._mark_fit)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _use(self, purity: float | str | None, ploidy: float | None) -> None:
        self._state.tune("Change of Purity and Ploidy", purity=purity, ploidy=ploidy, response=None)

    def _use_fit(self, place: int) -> None:
        purity, ploidy, response, _ = self._fits[place]
        self._state.tune(
            "Change of Purity and Ploidy", purity=purity, ploidy=ploidy, response=response
        )
        self._mark_fit()

    def _mark_fit(self) -> None:
        if result := self._state.result:
            used = result.settings.purity, result.settings.ploidy
            for choice, fit in zip(self.buttons, self._fits, strict=False):
                choice.setChecked(fit[:2] == used)

    def _refresh(self) -> None:
        state, result = self._state, self._state.result
        if not self.isVisible() or state.held:
            return
        if self._asked and self._asked.profile.as_read is not state.profile:
            self._ask(None)
            self._show(_NOTHING)
        if result and state.settled:
            self.clear.setEnabled(bool(result.requested.purity or result.requested.ploidy))
            if not self._asked or self._asked.segments is not result.segments:
                self._ask(result)

    def _ask(self, result: Result | None) -> None:
        if self._task:
            self._task.cancel()
        self._asked, self._task = result, None
        if result:
            self._task = Task(lambda job: result.landscape)
            self._task.finished.connect(self._show)

    def _show(self, suggestion: Landscape) -> None:
        self._fits = suggestion.fits
        for place, choice in enumerate(self.buttons):
            choice.setVisible(place < len(self._fits))
        for choice, fit in zip(self.buttons, self._fits, strict=False):
            choice.setText(f"Purity {fit.purity:.0%}, ploidy {fit.ploidy:g}: score {fit.score:.0f}")
        self.undecided.setText(suggestion.doubt)
        self.landscape.show_landscape(suggestion)
        self._mark_fit()
