"""The page of the main sliders."""

from PySide6.QtGui import QAction

from cnvviewer.gui.panels import scales
from cnvviewer.gui.panels.levels import LevelPlot
from cnvviewer.gui.panels.score_map import ScoreMapPlot
from cnvviewer.gui.panels.section import Page
from cnvviewer.gui.panels.slider import Dial, SettingSlider
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import action_button, column, label, row


def _levels(sample: Sample) -> scales.SliderScale:
    return scales.linear(*sample.y_range, decimals=3)


def _noise(sample: Sample) -> scales.SliderScale:
    return scales.logarithmic(sample.scatter / 3, sample.scatter * 5)


P_R = Dial(
    "p_r",
    "How far a change must stand out",
    "<i>p<sub>r</sub></i>",
    "The probability that a probe is regular. It sets the green band: a segment whose mean lies "
    "inside it is regular. Go left for mosaic or impure samples.",
    scales.P_R,
)
P_B = Dial(
    "p_b",
    "How readily to start a new segment",
    "<i>p<sub>b</sub></i>",
    "The probability of a break at any one probe. Further right finds shorter and fainter "
    "segments. Breaks that waves could explain are merged, and stay on the plot as faint marks.",
    scales.P_B,
)
SIGMA = Dial(
    "sigma",
    "How noisy the probes are",
    "<i>σ</i>",
    "The standard deviation of one probe's log2 ratio, measured from neighbouring probes. "
    "Further left gives more segments.",
    _noise,
)
MU = Dial(
    "mu",
    "Where the baseline lies",
    "<i>μ</i>",
    "The log2 ratio of regular DNA. Gains and losses are judged against it.",
    _levels,
)


class TunePage(Page):
    def __init__(self, state: WindowState, auto: QAction) -> None:
        super().__init__()
        p_r, p_b, sigma, mu = (SettingSlider(state, dial) for dial in (P_R, P_B, SIGMA, MU))
        self.score_map, self.levels = ScoreMapPlot(state), LevelPlot(state)
        heading = row(label("Segmentation", "heading"), None, action_button(auto, "Auto"))
        scores, levels = (
            column(plot.caption, plot, spacing=3) for plot in (self.score_map, self.levels)
        )
        self.fill(heading, p_r, p_b, scores, self.score_map.scale_bar, sigma, mu, levels)
