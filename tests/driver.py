"""Drive the real window as a user does. The tests, benchmarks and screenshots share it."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PySide6 import __version_info__ as qt_version
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QListView,
    QMenu,
    QMessageBox,
    QProgressDialog,
    QWidget,
)

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.saved.case import Case
from cnvviewer.gui import app
from cnvviewer.gui.commands import loading
from cnvviewer.gui.panels.slider import SettingSlider
from cnvviewer.gui.toolkit import tasks
from cnvviewer.gui.tracks.plot import GenomePlot
from cnvviewer.gui.tracks.ratio import RatioTrack
from cnvviewer.gui.tracks.track import Track
from cnvviewer.gui.window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# A file to choose, the text of a button to press, or what to do with the dialog.
Answer = Path | str | Callable[[QWidget], object]


def pause(milliseconds: int) -> None:
    """Run the event loop. Unlike QTest.qWait, this lets other Python threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition: Callable[[], object], seconds: float = 240) -> None:
    """The limit leaves time for the kernels to compile."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window did not get there")
        pause(2)


def give(dialog: QWidget, answer: Answer) -> None:
    if isinstance(answer, Path):
        assert isinstance(dialog, QFileDialog), dialog.windowTitle()
        dialog.findChild(QListView, "listView").clearSelection()  # it would win over the name
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.accept()
    elif isinstance(answer, str):
        assert isinstance(dialog, QMessageBox), dialog.windowTitle()
        {button.text(): button for button in dialog.buttons()}[answer].click()
    else:
        answer(dialog)


def turn_wheel(
    plot: GenomePlot, point: QPoint, turn: QPoint, modifiers: Qt.KeyboardModifier = PLAIN
) -> None:
    """`turn` is 120 for each notch, across or up."""
    none, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    on_screen = plot.mapToGlobal(point)
    event = QWheelEvent(point, on_screen, QPoint(), turn, none, modifiers, phase, False)
    QApplication.sendEvent(plot.viewport(), event)


def _within(widget: QWidget | None, window: QWidget) -> bool:
    return widget is not None and (widget is window or _within(widget.parentWidget(), window))


class Driver:
    """`answers` are given, in turn, to the dialogs that open; `asked` has their texts."""

    def __init__(self, size: tuple[int, int] = (1366, 730)) -> None:
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self.window = MainWindow()
        self.state, self.navigator = self.window.state, self.window.state.navigator
        self.sample_view = self.window.sample_view
        self.answers: list[Answer] = []
        self.asked: list[str] = []
        self.otherwise: Answer = self._refuse
        self._watch = QTimer(self.window, interval=10, timeout=self._answer)
        self._watch.start()
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        pause(5)

    def close(self) -> None:
        self.window.shut_down()
        tasks.cancel_all()
        self.window.deleteLater()
        pause(1)

    def settle(self) -> None:
        """Wait for all work, and for the widgets that follow it."""
        state = self.state

        def quiet() -> bool:
            return tasks.idle() and state.idle and not state.held

        while True:
            wait_until(quiet)
            pause(25)
            if quiet() and self.sample_view.table.model.result is state.result:
                assert not self.answers, f"no dialog took {self.answers}"
                return

    def add(self, *profiles: Profile) -> None:
        self.state.add(loading.ready(profile, Case.of(profile)) for profile in profiles)
        self.settle()

    def drop(self, *paths: Path) -> None:
        data, copy, point = QMimeData(), Qt.DropAction.CopyAction, QPointF(400, 300)
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        entry = point if qt_version >= (6, 12) else point.toPoint()  # which 6.12 deprecates
        QApplication.sendEvent(self.window, QDragEnterEvent(entry, copy, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(point, copy, data, LEFT, PLAIN))

    def open(self, *paths: Path) -> None:
        self.drop(*paths)
        self.settle()

    def entries(self, menu: QMenu | None = None) -> dict[str, QAction]:
        if menu is not None:
            menu.aboutToShow.emit()
        actions = (menu or self.window.menuBar()).actions()
        return {a.text().replace("&", "").rstrip("… "): a for a in actions if not a.isSeparator()}

    def menu(self, path: str, *answers: Answer) -> None:
        """Choose an entry such as `File > Open`, by the start of each name."""
        menu = None
        for name in path.split(" > "):
            entries = self.entries(menu)
            action = entries.get(name) or next(a for t, a in entries.items() if t.startswith(name))
            menu = QMenu.menuInAction(action)  # `action.menu()` loses the menu in PySide6 6.9
        assert action.isEnabled(), path
        self.answers += answers
        action.trigger()
        self.settle()

    def press(self, key: Qt.Key, modifiers: Qt.KeyboardModifier = PLAIN) -> None:
        self.window.activateWindow()
        pause(1)
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifiers)
        self.settle()

    def type(self, field: QLineEdit, text: str) -> None:
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        pause(10)  # a list of completions may open
        QTest.keyClick(QApplication.activePopupWidget() or field, Qt.Key.Key_Return)
        self.settle()

    def go(self, locus: str) -> None:
        self.type(self.window.locus, locus)

    def control(self, name: str) -> SettingSlider:
        return self.window.findChild(SettingSlider, name)

    def tracks(self, kind: type) -> list[Track]:
        return [track for track in self.sample_view.plot.tracks.values() if type(track) is kind]

    @property
    def plot(self) -> Track:
        return self.tracks(RatioTrack)[0]

    def point(self, chromosome: str, base: float, value: float = 0.0) -> QPoint:
        canvas = self.plot.canvas
        return QPointF(canvas.x_of(chromosome, base), canvas.y(value)).toPoint()

    def drag(self, start: QPoint, end: QPoint, modifiers: Qt.KeyboardModifier = PLAIN) -> None:
        plot = self.plot.viewport()
        QTest.mousePress(plot, LEFT, modifiers, start)
        for point in ((start + end) / 2, end):
            QTest.mouseEvent(QTest.MouseAction.MouseMove, plot, LEFT, modifiers, point)
        QTest.mouseRelease(plot, LEFT, modifiers, end)

    def click(self, point: QPoint, track: Track | None = None) -> None:
        QTest.mouseClick((track or self.plot).viewport(), LEFT, pos=point)

    def wheel(self, point: QPoint, notches: float) -> None:
        turn_wheel(self.plot, point, QPoint(0, round(120 * notches)))

    def _answer(self) -> None:
        dialog = QApplication.activeModalWidget()
        if dialog is None or not _within(dialog, self.window) or type(dialog) is QProgressDialog:
            return
        self.asked.append(
            dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
        )
        try:
            give(dialog, self.answers.pop(0) if self.answers else self.otherwise)
        except BaseException:
            dialog.close()
            raise

    def _refuse(self, dialog: QWidget) -> None:
        raise AssertionError(f"an unexpected dialog: {self.asked[-1]}")


def private_folders(home: Path) -> dict[str, str]:
    """The environment that keeps the program out of the user's own folders, on each system."""
    kinds = "CACHE", "CONFIG", "DATA", "STATE"
    folders = {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in kinds}
    own = {"darwin": "HOME", "win32": "WIN_PD_OVERRIDE_LOCAL_APPDATA"}.get(sys.platform)
    return folders | {own: str(home)} if own else folders


@contextmanager
def application() -> Iterator[Path]:
    """Start Qt as the program does, with its settings kept in the temporary folder yielded."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(private_folders(Path(folder)))
        if "DISPLAY" not in os.environ:
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        app.start()
        yield Path(folder)


def write_table(profile: Profile, path: Path) -> Path:
    import polars as pl

    names = pl.Series(profile.chromosomes).gather(profile.chromosome_of(np.arange(len(profile))))
    columns = {"chromosome": names, "position": profile.start + 1, "log2ratio": profile.log2ratio}
    if profile.baf is not None:
        columns["BAF"] = profile.baf
    pl.DataFrame(columns).write_csv(path, separator="\t", float_precision=4)
    return path
