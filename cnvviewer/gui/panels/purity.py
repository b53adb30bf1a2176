"""The page of purity and ploidy, with the fits that the sample supports."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton

from cnvviewer.core.results.ploidy import Suggestion, suggest
from cnvviewer.core.results.result import Result
from cnvviewer.gui.panels import scales
from cnvviewer.gui.panels.section import Page
from cnvviewer.gui.panels.slider import Dial, SettingSlider
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.tasks import Task
from cnvviewer.gui.toolkit.widgets import button, label, row

_MOST_FITS = 4
PURITY = Dial(
    "purity",
    "Share of tumour cells (purity)",
    "",
    "The rest are normal cells, which draw every level towards the baseline.",
    scales.linear(0.05, 1, decimals=2),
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


class PurityPage(Page):
    """The fits are worked out only while the page shows."""

    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self._asked: Result | None = None
        self._task: Task | None = None
        self._fits: tuple[tuple[float, float], ...] = ()
        self.clear = button("Clear", partial(self._use, None, None))
        self.buttons: list[QPushButton] = [
            button("", partial(self._use_fit, place)) for place in range(_MOST_FITS)
        ]
        for choice in self.buttons:
            choice.setCheckable(True)
        self.undecided = label(role="warning", wrap=True)
        words = (
            "Numbered lines in the plot show the level of each copy number. At the right values "
            "the long segments lie on them. Copy numbers follow; gains and losses stay as called."
        )
        self.fill(
            row(label("Purity and ploidy", "heading"), None, self.clear),
            *(SettingSlider(state, dial) for dial in (PURITY, PLOIDY)),
            label(words, "muted", wrap=True),
            10,
            label("Suggested fits", "heading"),
            *self.buttons,
            self.undecided,
        )
        self._show(Suggestion((), ""))
        state.solved.connect(self._refresh)
        state.changed.connect(self._mark_fit)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _use(self, purity: float | None, ploidy: float | None) -> None:
        self._state.tune("Change of Purity and Ploidy", purity=purity, ploidy=ploidy)

    def _use_fit(self, place: int) -> None:
        self._use(*self._fits[place])
        self._mark_fit()

    def _mark_fit(self) -> None:
        if sample := self._state.sample:
            used = sample.case.settings.purity, sample.case.settings.ploidy
            for choice, fit in zip(self.buttons, self._fits, strict=False):
                choice.setChecked(fit == used)

    def _refresh(self) -> None:
        state, result = self._state, self._state.result
        if not self.isVisible() or state.held:
            return
        if self._asked and self._asked.profile.as_read is not state.profile:
            self._ask(None)
            self._show(Suggestion((), ""))
        if result and state.settled:
            self.clear.setEnabled(bool(result.settings.purity or result.settings.ploidy))
            if not self._asked or self._asked.segments is not result.segments:
                self._ask(result)

    def _ask(self, result: Result | None) -> None:
        if self._task:
            self._task.cancel()
        self._asked, self._task = result, None
        if result:
            self._task = Task(lambda job: suggest(result))
            self._task.finished.connect(self._show)

    def _show(self, suggestion: Suggestion) -> None:
        self._fits = suggestion.fits
        for place, choice in enumerate(self.buttons):
            choice.setVisible(place < len(self._fits))
        for choice, (purity, ploidy) in zip(self.buttons, self._fits, strict=False):
            choice.setText(f"Purity {purity:.0%}, ploidy {ploidy:g}")
        self.undecided.setText(suggestion.undecided)
        self._mark_fit()
