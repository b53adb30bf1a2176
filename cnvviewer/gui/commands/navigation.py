"""Moving about: zoom, pan, calls, chromosomes, samples, and links to genome browsers."""

from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QWidget

from cnvviewer.core.genome.links import browser_links
from cnvviewer.core.genome.locus import format_locus
from cnvviewer.core.model.edits import Region
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState


class Navigation(Commands):
    def __init__(self, state: WindowState, parent: QWidget, locus_box: QWidget) -> None:
        super().__init__(state, parent)
        go = self.navigator
        self.locus = self.action(
            "&Gene, Band or Position…", locus_box.setFocus, ("Ctrl+L", "Ctrl+F")
        )
        self.next_call = self.action("&Next Call", lambda: go.step_call(1), "F", icon="next")
        self.previous_call = self.action(
            "&Previous Call", lambda: go.step_call(-1), "B", icon="previous"
        )
        self.genome = self.action("&Whole Genome", lambda: go.show(View()), "G", icon="genome")
        self.chromosomes = [
            self.action("Whole &Chromosome", self._whole_chromosome, "C"),
            self.action("Ne&xt Chromosome", lambda: go.step_chromosome(1), "."),
            self.action("P&revious Chromosome", lambda: go.step_chromosome(-1), ","),
        ]
        self.samples = [
            self.action("Next &Sample", lambda: self._step_sample(1), "Ctrl+PgDown"),
            self.action("Previous S&ample", lambda: self._step_sample(-1), "Ctrl+PgUp"),
        ]
        self.zoom_in = self.action("Zoom &In", lambda: go.zoom(2), ("+", "="), icon="zoom-in")
        self.zoom_out = self.action("Zoom &Out", self._zoom_out, "-", icon="zoom-out")
        self.zoom_to = self.action(
            "&Zoom to Selection", self._zoom_to_selection, "Z", lambda: go.selection
        )
        self.pans = [
            self.action("Pan &Left", lambda: go.pan(-go.view.span / 5), "Left"),
            self.action("Pan &Right", lambda: go.pan(go.view.span / 5), "Right"),
            self.action("Stretch &Vertically", lambda: go.zoom_y(1.25), "Up"),
            self.action("S&queeze Vertically", lambda: go.zoom_y(0.8), "Down"),
        ]
        for action in self.pans:  # elsewhere the arrow keys belong to sliders and lists
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.deselect = self.action(
            "Select N&othing", lambda: go.select(None), "Esc", lambda: go.selection
        )
        self.copy = self.action("&Copy Position", self._copy, "Ctrl+Shift+C", self._place)
        self.links = [
            self.action(text, partial(self._browse, name), needs=partial(self._link, name))
            for name, text in (
                ("UCSC", "Show in &UCSC Genome Browser"),
                ("Ensembl", "Show in Ensem&bl"),
            )
        ]
        go.moved.connect(self._refresh_places)

    def _refresh_places(self) -> None:
        if self.copy.isEnabled() != bool(self._place()):
            self.refresh()

    def _place(self) -> Region | None:
        return self.navigator.selection or self.navigator.region

    def _whole_chromosome(self) -> None:
        if place := self.navigator.region or self.navigator.selection:
            self.navigator.show(View(place.chromosome))
        else:
            self.navigator.step_chromosome(1)

    def _zoom_out(self) -> None:
        before = self.navigator.view
        self.navigator.zoom(0.5)
        if self.navigator.view == before:
            self.navigator.show(View())

    def _zoom_to_selection(self) -> None:
        if region := self.navigator.selection:
            self.navigator.show_region(region, with_flanks=self.navigator.marked is None)

    def _step_sample(self, step: int) -> None:
        samples = self.state.document.samples
        if self.state.sample:
            place = samples.index(self.state.sample) + step
            self.state.choose(samples[place % len(samples)].profile)

    def _copy(self) -> None:
        if place := self._place():
            QGuiApplication.clipboard().setText(format_locus(place))

    def _link(self, browser: str) -> str | None:
        place, result = self._place(), self.state.result
        return browser_links(place, result.build).get(browser) if place and result else None

    def _browse(self, browser: str) -> None:
        if (link := self._link(browser)) and not QDesktopServices.openUrl(QUrl(link)):
            self.warn(f"No web browser could be started. The address is {link}")
