"""The view of an open sample: samples on the left, plot over table, and controls on the right."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QSlider, QSplitter, QTabWidget, QWidget

from cnvviewer.gui.panels.about import AboutSample
from cnvviewer.gui.panels.filters import FilterPage
from cnvviewer.gui.panels.genes import GenePage
from cnvviewer.gui.panels.model import ModelPage
from cnvviewer.gui.panels.normals import NormalsActions
from cnvviewer.gui.panels.purity import PurityPage
from cnvviewer.gui.panels.quality import QualityPage
from cnvviewer.gui.panels.samples import SampleList
from cnvviewer.gui.panels.table import SegmentTable
from cnvviewer.gui.panels.tune import TunePage
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.stack import TrackStack


class PanelActions(NamedTuple):
    """The menus' actions that the panels offer as buttons too."""

    reimport: QAction
    calls_only: QAction
    all_columns: QAction
    auto: QAction
    join: QAction
    part: QAction
    normals: NormalsActions
    export_genes: QAction


def _splitter(orientation: Qt.Orientation, sizes: dict[QWidget, int], growing: int) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setStretchFactor(growing, 1)
    splitter.setSizes(list(sizes.values()))
    return splitter


class SampleView:
    def __init__(self, state: WindowState, actions: PanelActions) -> None:
        self.samples = SampleList(state)
        self.about = AboutSample(state, actions.reimport, self._choose_sexes)
        self.plot = TrackStack(state)
        self.table = SegmentTable(state, actions.calls_only, actions.all_columns)
        self.genes = GenePage(state, actions.export_genes)
        self.tables = QTabWidget()
        self.tables.addTab(self.table, "Segments")
        self.tables.addTab(self.genes, "Genes")
        self.tune = TunePage(state, actions.auto)
        self.filters, self.quality = FilterPage(state), QualityPage(state)
        self.method = ModelPage(
            state, actions.join, actions.part, actions.reimport, actions.normals
        )
        self.purity = PurityPage(state)
        self.pages = QTabWidget(usesScrollButtons=False)
        for page, title in (
            (self.tune, "Tune"),
            (self.filters, "Filters"),
            (self.quality, "Quality"),
            (self.method, "Method"),
            (self.purity, "Purity"),
        ):
            self.pages.addTab(page, title)
        self.pages.setMinimumWidth(self.tune.body.minimumSizeHint().width() + 10)

        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        self._side = _splitter(down, {self.samples: 400, self.about: 250}, growing=0)
        middle = _splitter(down, {self.plot: 460, self.tables: 200}, growing=0)
        self.widget = _splitter(across, {self._side: 190, middle: 860, self.pages: 300}, growing=1)

    def show_panels(self, shown: bool) -> None:
        for panel in (self._side, self.tables, self.pages):
            panel.setVisible(shown)

    def open_table(self, page: QWidget, focus: QWidget) -> None:
        self.tables.show()
        self.tables.setCurrentWidget(page)
        focus.setFocus()

    def open_page(self, place: int) -> None:
        self.pages.show()
        self.pages.setCurrentIndex(place)
        (self.pages.currentWidget().findChild(QSlider) or self.pages.tabBar()).setFocus()

    def _choose_sexes(self) -> None:
        self.open_page(self.pages.indexOf(self.quality))
        self.quality.findChildren(QComboBox, "sex")[0].setFocus()
