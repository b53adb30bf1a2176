"""The main window: it makes the workspace, the commands and the panels, and lays them out."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from cnvviewer.gui import menus
from cnvviewer.gui.commands.appearance import Appearance
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.commands.cohort import CohortCommands
from cnvviewer.gui.commands.context import ContextCommands
from cnvviewer.gui.commands.editing import Editing
from cnvviewer.gui.commands.exporting import Exporting
from cnvviewer.gui.commands.help import Help
from cnvviewer.gui.commands.joining import Joining
from cnvviewer.gui.commands.navigation import Navigation
from cnvviewer.gui.commands.opening import Opening
from cnvviewer.gui.commands.saving import Saving
from cnvviewer.gui.commands.tuning import Tuning
from cnvviewer.gui.panels.locus_box import LocusBox
from cnvviewer.gui.panels.notice import NoticeBar
from cnvviewer.gui.panels.status import StatusBar
from cnvviewer.gui.panels.welcome import Welcome
from cnvviewer.gui.sample_view import SampleView
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.toolkit.widgets import Throttle, column, holder


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = WindowState(self)
        self.status, self.notices = StatusBar(self.state), NoticeBar()
        self.locus = LocusBox(self.state)
        self.opening, self.saving, self.exporting = Opening(self), Saving(self), Exporting(self)
        self.editing, self.navigation, self.tuning = Editing(self), Navigation(self), Tuning(self)
        self.context, self.appearance = ContextCommands(self), Appearance(self)
        self.joining, self.cohort, self.help = Joining(self), CohortCommands(self), Help(self)
        self.welcome, self.sample_view = (
            Welcome(self.opening.open, self.opening.demo),
            SampleView(self),
        )
        self._closed = False
        self._lay_out()
        self._connect()
        self.commands = self.findChildren(Commands)
        for commands in self.commands:
            commands.refresh()
        self._show_page()
        # A first painting loads fonts and styles; get that over with before a sample waits for it.
        QTimer.singleShot(0, self, self.sample_view.widget.grab)

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.sample_view.widget)
        layout = column(self.notices, self._pages, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(holder(layout))
        menus.fill_menu_bar(self)
        self._tools, self.context_menu = menus.tool_bar(self), menus.context_menu(self)
        self.addToolBar(self._tools)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1500, 900)))

    def _connect(self) -> None:
        plot, table = self.sample_view.plot, self.sample_view.table.view
        plot.addActions(self.navigation.pans)
        for source, origin in ((plot, plot.viewport()), (table, table.viewport())):
            source.customContextMenuRequested.connect(
                lambda point, origin=origin: self.context_menu.popup(origin.mapToGlobal(point))
            )
        self.welcome.chosen.connect(self.opening.open_paths)
        self.state.warned.connect(self.notices.add)
        self.state.withdrawn.connect(self.notices.withdraw)
        self.state.changed.connect(self._show_page)
        # Later, since the list of completions takes the focus back as it closes.
        self.state.navigator.arrived.connect(Throttle(self, 0, plot.setFocus).request)

    def _show_page(self) -> None:
        page = self.sample_view.widget if self.state.sample else self.welcome
        self._tools.setVisible(page is not self.welcome)
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            self.sample_view.plot.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        self.opening.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if self.exporting.running or self.state.waiting:
            self.state.said.emit("The window will close when the export is written.")
            QTimer.singleShot(100, self, self.close)
            event.ignore()
        elif self.saving.may_discard():
            self.shut_down()
        else:
            event.ignore()

    def shut_down(self) -> None:
        """Stop all work, without asking."""
        if self._closed:
            return
        self._closed = True
        preferences.put("geometry", self.saveGeometry())
        self.hide()
        self.status.cancel_tasks()
        self.cohort.close()
        self.saving.close()
        self.state.close()
