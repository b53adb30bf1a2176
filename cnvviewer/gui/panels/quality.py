"""The page about the sample's quality and sex."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout

from cnvviewer.core.model.words import sentence
from cnvviewer.core.results.karyotype import sex_finding
from cnvviewer.gui.panels.section import Page, setting_choice
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import label, plain_tip

_SEXES = (("Infer", None), ("Female", "female"), ("Male", "male"))
_SEX_TIP = "X and Y are judged against the level that the two sexes imply."
# The field of Quality, its title, its format and what it means.
_FIGURES = (
    ("dlrs", "Noise (DLRS)", ".3f", "The spread of differences between neighbours, over √2."),
    ("mapd", "MAPD", ".3f", "The median absolute difference between neighbouring probes."),
    ("waviness", "Waviness", ".3f", "How far the baseline wanders, beyond what noise explains."),
    ("outlier_share", "Outliers", ".2%", "The share of probes far from their neighbours."),
)


class QualityPage(Page):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self.limit, self.sexes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.figures = {name: label() for name, *_ in _FIGURES}
        figures, sexes = QFormLayout(), QFormLayout()
        for name, title, _, meaning in _FIGURES:
            heading = label(title)
            heading.setToolTip(plain_tip(meaning))
            self.figures[name].setAlignment(Qt.AlignmentFlag.AlignRight)
            figures.addRow(heading, self.figures[name])
        sexes.addRow("Sample", setting_choice(state, "sex", _SEXES, _SEX_TIP))
        sexes.addRow("Reference", setting_choice(state, "reference_sex", _SEXES, _SEX_TIP))
        self.fill(
            *(label("Quality", "heading"), figures, self.limit, 10),
            *(label("Sex", "heading"), sexes, self.sexes),
        )
        state.detailed.connect(self._refresh)

    def _refresh(self) -> None:
        result, quality = self._state.result, self._state.details.get("quality")
        for name, _, form, _ in _FIGURES:
            self.figures[name].setText(format(getattr(quality, name), form) if quality else "…")
        self.limit.setText(sentence(quality.detection_limit) if quality else "")
        self.sexes.setText((sex_finding(result) or _SEX_TIP) if result else "")
