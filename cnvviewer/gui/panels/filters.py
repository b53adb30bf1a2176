"""The page of the filters, which apply to the plot and to every export alike."""

from PySide6.QtWidgets import QCheckBox

from cnvviewer.gui.panels import scales
from cnvviewer.gui.panels.section import Page, setting_box
from cnvviewer.gui.panels.slider import Dial, SettingSlider
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import label

_OWN_SIZE = "The least size of these calls. At 0, the size above holds."
FILTERS = (
    Dial(
        "min_amplitude",
        "Least change (log2)",
        "",
        "The call floor, drawn as dotted lines. A segment between them is not a call.",
        scales.linear(0, 1, decimals=2),
    ),
    Dial("min_size", "Least size (bases)", "", "Hide shorter calls.", scales.counting(5e7), True),
    *(
        Dial(f"min_{kind}_size", f"… of {calls}", "", _OWN_SIZE, scales.counting(5e7), True)
        for kind, calls in (("loss", "losses"), ("gain", "gains"), ("roh", "homozygous runs"))
    ),
    Dial(
        "min_probes",
        "Fewest probes",
        "",
        "Hide calls of fewer probes.",
        scales.counting(1000),
        True,
    ),
    Dial(
        "min_support",
        "Least support (0 to 1)",
        "",
        "Hide calls that recur less often than this when noise is added to the probes.",
        scales.linear(0, 1, decimals=2),
    ),
)


class FilterPage(Page):
    def __init__(self, state: WindowState) -> None:
        super().__init__()
        self._state = state
        self.hidden = label(role="muted", wrap=True)
        self.confidence = QCheckBox("Show how sure each call is")
        self.confidence.clicked.connect(state.want_confidence)
        self.fill(
            label("Which segments are calls", "heading"),
            *(SettingSlider(state, dial) for dial in FILTERS),
            self.hidden,
            10,
            label("Confidence", "heading"),
            self.confidence,
            label(
                "The sample is segmented 100 more times with added noise. Support is how often a "
                "call recurs; the whiskers show where its ends fall in 80% of the runs.",
                "muted",
                wrap=True,
            ),
            10,
            label("Export", "heading"),
            setting_box(
                state,
                "all_segments",
                "Put regular segments in BED too",
                "BED holds only the calls unless this is ticked.",
            ),
        )
        state.solved.connect(self._refresh)
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._state.held and not self.isVisible():
            return
        result = self._state.result
        self.confidence.setChecked(self._state.wants_confidence)
        self.hidden.setText((result.hidden_summary() or "No call is hidden.") if result else "")
