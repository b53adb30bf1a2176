import os
import subprocess
import sys

import pytest

from cnvviewer.cli.main import main

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's displays")
COMMAND = "import sys; from cnvviewer.cli.main import main; sys.exit(main(sys.argv[1:]))"
# Runs the real command; `then(window)` is called when the first result is on the screen.
WATCHED = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from cnvviewer.cli.main import main
from cnvviewer.gui.window import MainWindow

def shown(window, event):
    print("numba" in sys.modules)
    def poll():
        if window.state.result and window.state.idle and not window.status.busy:
            timer.stop()
            then(window)
    timer = QTimer(window, interval=50, timeout=poll)
    timer.start()

{then}
MainWindow.showEvent = shown
sys.exit(main(sys.argv[1:]))
"""


def run(code, *words, **changes):
    variables = {name: value for name, value in (os.environ | changes).items() if value}
    command = [sys.executable, "-c", code, *words]
    return subprocess.run(
        command, env=variables, capture_output=True, errors="replace", timeout=300
    )


def test_the_window_shows_before_numba_loads_and_obeys_the_flags(tmp_path):
    (tmp_path / "a.csv").write_text(
        "chr,pos,log2\n" + "".join(f"1,{i + 1},0.5\n" for i in range(9))
    )
    then = """
def then(window):
    result = window.state.result
    print(result.settings.p_r, result.build, result.profile.log2ratio[0])
    window.close()
"""
    flags = "--p-r", "0.6", "--build", "hg19", "--dye-swap"
    done = run(WATCHED.format(then=then), str(tmp_path / "a.csv"), *flags)
    assert (done.returncode, done.stdout.split()) == (0, ["False", "0.6", "GRCh37", "-0.5"])


def test_an_unexpected_exception_shows_a_dialog_and_leaves_the_work_open():
    then = """
def then(window):
    def look():
        print(QApplication.activeModalWidget().text(), window.state.result.profile.name)
        QApplication.activeModalWidget().close()
        window.close()
    QTimer.singleShot(300, look)
    raise KeyError("<oops>")
"""
    done = run(WATCHED.format(then=then), "--demo")
    assert done.returncode == 0
    assert "KeyError: '<oops>'" in done.stdout and "Simulated tumour" in done.stdout


@linux_only
def test_no_display_is_explained():
    done = run(COMMAND, QT_QPA_PLATFORM="", DISPLAY="", WAYLAND_DISPLAY="")
    assert done.returncode == 1 and "needs a display" in done.stderr


def test_a_platform_that_qt_cannot_load_ends_in_advice_not_an_abort():
    done = run(COMMAND, QT_QPA_PLATFORM="absent")
    assert done.returncode == 1 and "libxcb-cursor0" in done.stderr


def test_missing_libraries_are_named():
    done = run("import sys; sys.modules['PySide6.QtWidgets'] = None; " + COMMAND)
    assert done.returncode == 1 and "libegl1" in done.stderr and "Traceback" not in done.stderr


def test_a_bad_flag_is_refused_before_any_window(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--p-r", "7"])
    assert "p_r must be" in capsys.readouterr().err
