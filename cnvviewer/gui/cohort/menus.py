"""The cohort window's View and Analysis menus, which reach every control of its pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QMenu, QTabWidget, QWidget

from cnvviewer.gui.cohort.classifier_page import ClassifierPage
from cnvviewer.gui.cohort.genome_page import GenomePage
from cnvviewer.gui.cohort.quality_page import CohortQualityPage
from cnvviewer.gui.panels.notice import NoticeBar
from cnvviewer.gui.toolkit.menu_entries import add_choices


def add_view_menu(
    window: QMainWindow,
    genome: GenomePage,
    quality: CohortQualityPage,
    classifier: Callable[[], ClassifierPage],
    notices: NoticeBar,
) -> None:
    """`classifier` gives that page, which is made after the menus."""
    menu, plot = window.menuBar().addMenu("&View"), genome.plot
    menu.addAction("Go to &Locus…", "Ctrl+L", partial(_reveal, window, lambda: genome.locus))
    menu.addAction("&Whole Genome", "G", plot.show_all)
    zoom_in = menu.addAction("Zoom &In", partial(plot.zoom, 0.5))
    zoom_in.setShortcuts([QKeySequence("+"), QKeySequence("=")])
    menu.addAction("Zoom &Out", "-", partial(plot.zoom, 2.0))
    menu.addAction("&Fewer Rows", "Ctrl+Up", partial(plot.zoom_rows, 0.5))
    menu.addAction("&More Rows", "Ctrl+Down", partial(plot.zoom_rows, 2.0))
    for name, across, down in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1)):
        menu.addAction(f"Pan {name}", f"Alt+{name}", partial(plot.pan, across / 5, down / 5))
    _add_box_choices(menu, "&Sort By", genome.order)
    menu.addSeparator()
    pages: dict[str, Callable[[], QWidget]] = {
        "&Recurrent Regions": lambda: genome.regions,
        "&Compare Two Groups": lambda: genome.chooser.column,
        "&Quality": lambda: quality.table,
        "Cl&assifier": lambda: classifier().form.features,
    }
    for number, (title, control) in enumerate(pages.items(), 1):
        menu.addAction(title, f"Ctrl+{number}", partial(_reveal, window, control))
    menu.addSeparator()
    menu.addAction("&Dismiss Messages", "Shift+Esc", notices.dismiss)


def add_analysis_menu(
    window: QMainWindow,
    preset: QComboBox,
    build: QComboBox,
    genome: GenomePage,
    classifier: Callable[[], ClassifierPage],
) -> None:
    menu = window.menuBar().addMenu("&Analysis")
    _add_box_choices(menu, "&Preset", preset)
    _add_box_choices(menu, "Genome &Build", build)
    _add_box_choices(menu, "&False Discovery Rate", genome.rate)
    _add_button_entry(menu, "Test &X and Y", lambda: genome.sex_chromosomes)
    menu.addSeparator()
    _add_button_entry(menu, "&Train the Classifier", lambda: classifier().form.train)
    _add_button_entry(menu, "Predict &New Samples…", lambda: classifier().predict_button)
    _add_button_entry(menu, "&Export the Classifier…", lambda: classifier().export_button)
    menu.addSeparator()
    menu.addAction("&Cancel", "Ctrl+.", lambda: genome.study.jobs.cancel())


def _reveal(window: QMainWindow, control: Callable[[], QWidget]) -> None:
    """Open the tabs that a control lies in, and give it the focus."""
    target = control()
    for tabs in window.findChildren(QTabWidget):
        for place in range(tabs.count()):
            page = tabs.widget(place)
            if page and page.isEnabled() and page.isAncestorOf(target):
                tabs.setCurrentIndex(place)
    target.setFocus()


def _add_box_choices(menu: QMenu, title: str, box: QComboBox) -> None:
    """A submenu with the choices of a drop-down list."""
    choices = menu.addMenu(title)

    def choose(place: int) -> None:
        box.setCurrentIndex(place)
        box.activated.emit(place)

    def fill() -> None:
        choices.clear()
        entries = [(box.itemText(place), place) for place in range(box.count())]
        add_choices(choices, entries, box.currentIndex(), choose)

    choices.aboutToShow.connect(fill)


def _add_button_entry(menu: QMenu, title: str, control: Callable[[], QAbstractButton]) -> None:
    """An entry that does what a button or tick box does."""
    action = menu.addAction(title, lambda: control().click())

    def follow() -> None:
        action.setEnabled(control().isEnabled())
        action.setCheckable(control().isCheckable())
        action.setChecked(control().isChecked())

    menu.aboutToShow.connect(follow)
