"""The cohort window's View and Analysis menus, which reach every control of its pages."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMenu, QTabWidget, QWidget

from cnvviewer.gui.commands.base import add_choices

if TYPE_CHECKING:
    from cnvviewer.gui.cohort.window import CohortWindow


def add_view_menu(window: "CohortWindow") -> None:
    menu, genome, plot = window.menuBar().addMenu("&View"), window.genome, window.genome.plot
    menu.addAction("Go to &Locus…", "Ctrl+L", partial(_reveal, window, lambda: genome.locus))
    menu.addAction("&Whole Genome", "G", plot.show_all)
    zoom_in = menu.addAction("Zoom &In", partial(plot.zoom, 0.5))
    zoom_in.setShortcuts([QKeySequence("+"), QKeySequence("=")])
    menu.addAction("Zoom &Out", "-", partial(plot.zoom, 2.0))
    menu.addAction("&Fewer Rows", "Ctrl+Up", partial(plot.zoom_rows, 0.5))
    menu.addAction("&More Rows", "Ctrl+Down", partial(plot.zoom_rows, 2.0))
    for name, across, down in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1)):
        menu.addAction(f"Pan {name}", f"Alt+{name}", partial(plot.pan, across / 5, down / 5))
    _mirror(menu, "&Sort By", lambda: genome.order)
    menu.addSeparator()
    pages: dict[str, Callable[[], QWidget]] = {
        "&Recurrent Regions": lambda: genome.regions,
        "&Compare Two Groups": lambda: genome.chooser.column,
        "&Quality": lambda: window.quality.table,
        "Cl&assifier": lambda: window.classifier.form.features,
    }
    for number, (title, control) in enumerate(pages.items(), 1):
        menu.addAction(title, f"Ctrl+{number}", partial(_reveal, window, control))
    menu.addSeparator()
    menu.addAction("&Dismiss Messages", "Shift+Esc", window.notices.dismiss)


def add_analysis_menu(window: "CohortWindow") -> None:
    menu = window.menuBar().addMenu("&Analysis")
    _mirror(menu, "&Preset", lambda: window.preset)
    _mirror(menu, "Genome &Build", lambda: window.build)
    _mirror(menu, "&False Discovery Rate", lambda: window.genome.rate)
    _press(menu, "Test &X and Y", lambda: window.genome.sex_chromosomes)
    menu.addSeparator()
    _press(menu, "&Train the Classifier", lambda: window.classifier.form.train)
    _press(menu, "Predict &New Samples…", lambda: window.classifier.predict_button)
    _press(menu, "&Export the Classifier…", lambda: window.classifier.export_button)
    menu.addSeparator()
    menu.addAction("&Cancel", "Ctrl+.", lambda: window.study.jobs.cancel())


def _reveal(window: "CohortWindow", control: Callable[[], QWidget]) -> None:
    """Open the tabs that a control lies in, and give it the focus."""
    target = control()
    for tabs in window.findChildren(QTabWidget):
        for place in range(tabs.count()):
            page = tabs.widget(place)
            if page and page.isEnabled() and page.isAncestorOf(target):
                tabs.setCurrentIndex(place)
    target.setFocus()


def _mirror(menu: QMenu, title: str, control: Callable[[], QComboBox]) -> None:
    """A submenu with the choices of a drop-down list."""
    choices = menu.addMenu(title)

    def choose(place: int) -> None:
        control().setCurrentIndex(place)
        control().activated.emit(place)

    def fill() -> None:
        box = control()
        choices.clear()
        entries = [(box.itemText(place), place) for place in range(box.count())]
        add_choices(choices, entries, box.currentIndex(), choose)

    choices.aboutToShow.connect(fill)


def _press(menu: QMenu, title: str, control: Callable[[], QAbstractButton]) -> None:
    """An entry that does what a button or tick box does."""
    action = menu.addAction(title, lambda: control().click())

    def follow() -> None:
        action.setEnabled(control().isEnabled())
        action.setCheckable(control().isCheckable())
        action.setChecked(control().isChecked())

    menu.aboutToShow.connect(follow)
