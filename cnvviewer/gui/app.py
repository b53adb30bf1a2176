"""Start Qt, or say plainly why it cannot start."""

import ctypes
import gc
import os
import platform
import signal
import sys
from typing import TYPE_CHECKING

from cnvviewer import __version__
from cnvviewer.core.model.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from cnvviewer.gui.window import MainWindow

_LIBRARIES = """Install the system libraries that Qt needs. On Debian or Ubuntu:
  sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core \\
    libxkbcommon0 libxkbcommon-x11-0 libx11-6 libx11-xcb1 libxcb-cursor0 libxcb-icccm4 \\
    libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"""
_WITHOUT_WINDOW = "`cnvviewer segment`, `plot` and `report` need no display."
_M_ARENA_MAX = -8


def start() -> "QApplication":
    """The application, themed and with the dialog for unexpected errors in place."""
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"the window cannot start: {error}\n{_LIBRARIES}") from error
    from cnvviewer.gui import crash
    from cnvviewer.gui.toolkit import preferences, theme

    application = QApplication.instance() or _create()
    assert isinstance(application, QApplication)
    application.setApplicationName("cnvviewer")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("cnvviewer")
    application.setWindowIcon(theme.icon("cnvviewer"))
    application.setStyle("Fusion")
    preferences.apply_theme()
    application.styleHints().colorSchemeChanged.connect(preferences.apply_theme)
    crash.install()
    _collect_garbage_on_ui_thread(application)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # glibc keeps a heap for each thread, which adds up to 250 MB. Allow it only two.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
    # The default of 5 ms lets a thread that runs Python code hold up every call into Qt.
    sys.setswitchinterval(0.0005)
    return application


def run(application: "QApplication", window: "MainWindow") -> int:
    """Until the last window closes. Work that Ctrl+C cuts off is recovered at the next start."""
    from cnvviewer.gui.toolkit import tasks

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    status = application.exec()
    window.shut_down()
    tasks.cancel_all()
    return status


def _create() -> "QApplication":
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise InputError(
            "the window needs a display, and DISPLAY is not set. Start it from a desktop, or "
            f"connect with `ssh -X`.\n{_WITHOUT_WINDOW}"
        )

    def exit_before_abort(kind: QtMsgType, _context: object, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY", "")
            print(
                f"cnvviewer: the window cannot start: either the display {display} does not "
                f"answer, or a library is missing.\n{_LIBRARIES}\n{_WITHOUT_WINDOW}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)

    qInstallMessageHandler(exit_before_abort)
    application = QApplication(["cnvviewer"])
    qInstallMessageHandler(None)
    return application


def _collect_garbage_on_ui_thread(application: "QApplication") -> None:
    """Python collects on whichever thread is running, and a widget destroyed there crashes Qt."""
    from PySide6.QtCore import QTimer

    modules = 0

    def collect() -> None:
        nonlocal modules
        # Objects made by imports are never garbage, and scanning them would stall the window.
        if len(sys.modules) > modules + 20:
            modules = len(sys.modules)
            gc.freeze()
        gc.collect(2 if gc.get_count()[1] > 10 else 0)

    gc.disable()
    timer = QTimer(application, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
