"""Open, tune and export in the real window, by keyboard and with no Python on the PATH.

xvfb-run -a python packaging/check_window.py PROGRAM
"""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from check_program import require, write_array

_PATIENCE = 240  # seconds, which leave time for the kernels to compile
_MAIN = "^array.* cnvviewer$"


def check_window(program: Path) -> None:
    require(bool(shutil.which("xdotool") and os.environ.get("DISPLAY")), "needs xdotool and Xvfb")
    with TemporaryDirectory() as name:
        window = _Window(program.resolve(), Path(name))
        try:
            _use(window)
        finally:
            window.process.kill()
            window.process.wait()
            print(log := window.log.read_text(errors="replace"), end="")
        require("Traceback" not in log, "the window met an error")
    print(f"{program} opens, tunes and exports.")


def _use(window: "_Window") -> None:
    write_array(window.home / "array.tsv")
    window.press("^cnvviewer$", "ctrl+o")
    window.choose("^Open$", "array.tsv")
    before = window.export("ctrl+e", "before.bed").decode()
    require(before.count("|gain|") == 1, f"expected one gain, but got\n{before}")
    window.press(_MAIN, "ctrl+1", "Prior", "Prior")  # the first slider, two pages up
    after = window.export("ctrl+e", "after.bed").decode()
    require(_p_r(after) > _p_r(before), f"the slider did not raise p_r:\n{before}{after}")
    for keys, name, start in (
        ("ctrl+e", "table.xlsx", b"PK"),
        ("ctrl+shift+f", "figure.png", b"\x89PNG"),
        ("ctrl+r", "report.pdf", b"%PDF"),
    ):
        require(window.export(keys, name).startswith(start), f"{name} is not in its format")
    window.press(_MAIN, "ctrl+s")
    window.choose("^Save", "case.cnvw")
    window.wait_for("case.cnvw", (window.home / "case.cnvw").exists)
    window.press("^case.cnvw.* cnvviewer$", "ctrl+q")
    require(window.process.wait(_PATIENCE) == 0, "the window did not close cleanly")
    window.start("segment", "case.cnvw", "-o", "again.bed").wait()
    require((window.home / "again.bed").read_text() == after, "the workspace gives other calls")


def _p_r(bed: str) -> float:
    return float(re.findall(r" p_r=(\S+)", bed)[0])


class _Window:
    """The program, started by someone with an empty home folder and no other programs."""

    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home, self.log = program, home, home / "log.txt"
        self.process = self.start()

    def start(self, *words: str) -> subprocess.Popen:
        variables = {name: os.environ.get(name, "") for name in ("DISPLAY", "XAUTHORITY")}
        variables |= {"HOME": str(self.home), "PATH": str(self.home), "LANG": "C.UTF-8"}
        with self.log.open("a") as log:
            command = [self.program, *words]
            return subprocess.Popen(command, cwd=self.home, env=variables, stdout=log, stderr=log)

    def wait_for(self, what: str, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not done():
            require(self.process.poll() is None, f"the program ended before {what} appeared")
            require(time.monotonic() < deadline, f"{what} never appeared")
            time.sleep(0.2)

    def focus(self, title: str) -> None:
        """Xvfb has no window manager to do it."""
        search = "search", "--onlyvisible", "--name", title
        self.wait_for(f"the window {title}", lambda: _xdotool(*search, "windowfocus", "--sync"))
        time.sleep(1)

    def press(self, title: str, *keys: str) -> None:
        self.focus(title)
        _xdotool("key", "--delay", "200", *keys)

    def choose(self, title: str, name: str) -> None:
        self.focus(title)
        _xdotool("type", str(self.home / name))
        _xdotool("key", "Return")

    def export(self, keys: str, name: str) -> bytes:
        self.press(_MAIN, keys)
        self.choose("^Export$", name)
        self.wait_for(name, (self.home / name).exists)
        return (self.home / name).read_bytes()


def _xdotool(*words: str) -> bool:
    variables = os.environ | {"LC_ALL": "C.UTF-8"}  # titles are not ASCII
    return subprocess.run(["xdotool", *words], env=variables, capture_output=True).returncode == 0


if __name__ == "__main__":
    require(len(sys.argv) == 2, __doc__)
    check_window(Path(sys.argv[1]))
