"""The page of the choices of method. A further setting is one more line of `fill`."""

from PySide6.QtGui import QAction

from cnvviewer.core.genome.locus import format_size
from cnvviewer.gui.panels import scales
from cnvviewer.gui.panels.normals import NormalsActions, NormalsBox
from cnvviewer.gui.panels.section import Page, setting_box, setting_choice
from cnvviewer.gui.panels.slider import Dial, SettingSlider
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import action_button, choice, label, row

_PRIORS = (("Poisson process", "process"), ("As printed in the paper", "printed"))
# Probes or bases in a cell.
_CELLS = ((0, 0), (10, 0), (100, 0), (1000, 0), (0, 10**5), (0, 10**6), (0, 5 * 10**6), (0, 10**7))
STRICTNESS = Dial(
    "strictness",
    "How strict the test is",
    "<i>F</i>",
    "How much evidence Auto asks of a break, and how much a call needs, allowing for waves in the "
    "baseline. Further right gives fewer of both.",
    scales.linear(0, 20, decimals=1),
)


def _cell_name(probes: int, bases: int) -> str:
    if bases:
        return f"Cells of {format_size(bases)}"
    return f"Cells of {probes:,} probes" if probes > 1 else "Every probe"


class ModelPage(Page):
    def __init__(
        self,
        state: WindowState,
        join: QAction,
        part: QAction,
        reimport: QAction,
        normals: NormalsActions,
    ) -> None:
        super().__init__()
        self._state = state
        self._make_evidence(join, part, reimport)
        self.normals = NormalsBox(state, normals)
        self.fill(
            self.normals,
            10,
            label("Evidence", "heading"),
            self._baf,
            self._poisson,
            row(self.corrections, None),
            self.partners,
            row(self._join, self._part, None),
            label("Where a break may lie"),
            self._resolution,
            10,
            label("Method", "heading"),
            SettingSlider(state, STRICTNESS),
            label("What a break costs"),
            setting_choice(
                state,
                "prior",
                _PRIORS,
                "The printed recursion prices the number of breaks but not their places, so it "
                "finds many more of them.",
            ),
            setting_box(
                state,
                "merge",
                "Merge breaks that waves could explain",
                "Without merging, every break of the solver stays.",
            ),
            setting_box(
                state,
                "keep_outliers",
                "Fit outlying probes as they are",
                "Lone outliers are otherwise damped for the fit. Plots and exports always show "
                "measured values.",
            ),
            label(
                "Tune › Presets has the procedure of Daruwala et al. (2004) as published.",
                "muted",
                wrap=True,
            ),
        )
        state.changed.connect(self._refresh)

    def _make_evidence(self, join: QAction, part: QAction, reimport: QAction) -> None:
        self._baf = setting_box(
            self._state,
            "use_baf",
            "Use the B-allele frequencies",
            "They show copy-neutral loss of heterozygosity, and help to place breaks.",
        )
        self._poisson = setting_box(
            self._state,
            "use_counts",
            "Treat read counts as Poisson",
            "Otherwise their log ratios are taken to have normal noise, which is worse at few "
            "reads a bin.",
        )
        self.corrections = action_button(reimport, "Control, GC and mappability…", "link")
        self.partners = label(role="muted", wrap=True)
        self._join = action_button(join, "Segment jointly…")
        self._part = action_button(part, "Separately")
        self._resolution = choice(
            ((_cell_name(*cell), cell) for cell in _CELLS), lambda cell: self._set_cell(*cell)
        )
        self._resolution.setObjectName("resolution")
        self._resolution.setAccessibleName("Resolution")
        self._resolution.setToolTip("<p>Larger cells suit questions about whole arms.</p>")

    def _set_cell(self, probes: int, bases: int) -> None:
        self._state.tune("Change of Resolution", cell_probes=probes, cell_width=bases)

    def _refresh(self) -> None:
        state, sample = self._state, self._state.sample
        if sample is None or state.held:
            return
        profile, group, settings = sample.profile, state.group, sample.case.settings
        has_baf, has_counts = profile.baf is not None, profile.counts is not None
        names = ", ".join(other.name for other in group if other is not profile)
        alone = " Only the log ratios count." if has_baf or has_counts else ""
        self.partners.setText(f"Breaks are shared with {names}.{alone}")
        for widget, applies in (
            (self._baf, has_baf and not group and not (has_counts and settings.use_counts)),
            (self._poisson, has_counts and not group),
            (self.corrections, profile.source.path and has_counts),
            (self.partners, group),
            (self._join, len(state.document.samples) > 1),
            (self._part, group),
        ):
            widget.setVisible(bool(applies))
        cell = settings.cell_probes, settings.cell_width
        if self._resolution.findText(_cell_name(*cell)) < 0:
            self._resolution.addItem(_cell_name(*cell), cell)
        self._resolution.setCurrentText(_cell_name(*cell))
