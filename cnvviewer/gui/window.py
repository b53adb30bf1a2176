"""The main window: it makes the state, the commands and the panels, and lays them out."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from cnvviewer.gui import menus
from cnvviewer.gui.commands.appearance import Appearance
from cnvviewer.gui.commands.case import CaseCommands
from cnvviewer.gui.commands.cohort import CohortCommands
from cnvviewer.gui.commands.context import ContextCommands
from cnvviewer.gui.commands.editing import Editing
from cnvviewer.gui.commands.exporting import Exporting
from cnvviewer.gui.commands.help import Help
from cnvviewer.gui.commands.joining import Joining
from cnvviewer.gui.commands.layout import LayoutCommands
from cnvviewer.gui.commands.navigation import Navigation
from cnvviewer.gui.commands.opening import Opening
from cnvviewer.gui.commands.panel import PanelCommands
from cnvviewer.gui.commands.reopening import Reopening
from cnvviewer.gui.commands.saved_calls import SavedCallsCommands
from cnvviewer.gui.commands.saving import Saving
from cnvviewer.gui.commands.tuning import Tuning
from cnvviewer.gui.panels.locus_box import LocusBox
from cnvviewer.gui.panels.normals import NormalsActions
from cnvviewer.gui.panels.notice import NoticeBar
from cnvviewer.gui.panels.status import StatusBar
from cnvviewer.gui.panels.welcome import Welcome
from cnvviewer.gui.sample_view import PanelActions, SampleView
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.toolkit.widgets import Throttle, column, holder


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = WindowState(self)
        self.status, self.notices = StatusBar(self.state), NoticeBar()
        self.locus = LocusBox(self.state)
        self._make_commands()
        self.welcome = Welcome(self.opening.open, self.opening.demo)
        self._closed = False
        self._lay_out()
        self._connect()
        for commands in self.commands:
            commands.refresh()
        self._show_page()
        # The first painting loads fonts and styles. Doing it now shows the first sample sooner.
        QTimer.singleShot(0, self, self.sample_view.widget.grab)

    def _make_commands(self) -> None:
        """Each group is handed the state, a parent for its dialogs, and what else it uses."""
        state = self.state
        calls = SavedCallsCommands(state, self)
        self.saving = Saving(state, self, calls)
        reopening = Reopening(state, self, self.saving)
        tuning, context = Tuning(state, self), ContextCommands(state, self)
        self.opening = Opening(state, self, self.saving, reopening, tuning, context)
        panel = PanelCommands(state, self)
        self.opening.panels_chosen.connect(panel.open_paths)
        self.cohort = CohortCommands(state, self, self.opening)
        self.exporting = Exporting(state, self, lambda: self.sample_view.genes.symbols)
        self.joining, case = Joining(state, self), CaseCommands(state, self, self.exporting.report)
        self.opening.pedigree_chosen.connect(case.open_pedigree)
        self.navigation, appearance = Navigation(state, self, self.locus), Appearance(state, self)
        actions = PanelActions(
            self.opening.reimport,
            appearance.calls_only,
            appearance.all_columns,
            tuning.auto,
            self.joining.choose,
            self.joining.part,
            NormalsActions(panel.choose, panel.use_open, panel.show_uncorrected, panel.remove),
            self.exporting.genes,
        )
        self.sample_view: SampleView = SampleView(state, actions)
        self.commands = menus.AllCommands(
            self.opening,
            self.saving,
            reopening,
            calls,
            self.exporting,
            Editing(state, self),
            self.navigation,
            tuning,
            context,
            appearance,
            LayoutCommands(state, self, self.sample_view),
            self.joining,
            panel,
            self.cohort,
            Help(state, self, self.notices.dismiss),
            case,
        )

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.sample_view.widget)
        layout = column(self.notices, self._pages, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setCentralWidget(holder(layout))
        menus.fill_menu_bar(self.menuBar(), self.commands)
        self._tools = menus.tool_bar(self, self.commands, self.locus, self.sample_view.plot)
        self.context_menu = menus.context_menu(self, self.commands)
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
        self.saving.retitled.connect(self._show_title)
        self.saving.emptied.connect(self.status.cancel_tasks)
        self.saving.emptied.connect(self.notices.clear)
        self.commands.reopening.replacing.connect(self.notices.clear)
        self.opening.cancelled.connect(self.status.cancel_tasks)
        # Logging out ends the program without closing its windows.
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.commitDataRequest.connect(self.saving.keep_for_recovery)
        # Deferred, since the list of completions takes the focus back as it closes.
        self.state.navigator.arrived.connect(Throttle(self, 0, plot.setFocus).request)

    def _show_title(self, name: str, modified: bool) -> None:
        name = name.replace("[*]", "[*][*]")  # Qt puts its mark for unsaved work at `[*]`
        self.setWindowTitle(f"{name}[*] – cnvviewer" if name else "cnvviewer[*]")
        self.setWindowModified(modified)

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
            self.shut_down(discard=True)
        else:
            event.ignore()

    def shut_down(self, discard: bool = False) -> None:
        """Stop without asking. Unsaved work stays in its recovery copy, unless `discard`."""
        if self._closed:
            return
        self._closed = True
        preferences.put("geometry", self.saveGeometry())
        self.hide()
        self.status.cancel_tasks()
        self.cohort.close()
        self.saving.close(discard)
        self.state.close()
