"""Drive the window with thousands of random actions, and print its memory as it goes."""

import argparse
import gc
import sys
from pathlib import Path

from PySide6.QtCore import QObject

from benchmarks.harness import show
from tests.driver import application
from tests.stress import Monkey


def _resident_megabytes() -> float:
    status = Path("/proc/self/status")
    return float(status.read_text().split("VmRSS:")[1].split()[0]) / 1000 if status.exists() else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--probes", type=int, default=50_000)
    arguments, errors = parser.parse_args(), []
    with application() as folder:
        sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
        monkey, part = Monkey(arguments.seed, folder, arguments.probes), arguments.actions // 10
        try:
            for done in range(1, 11):
                # The second half keeps one window, so that whatever it hoards shows.
                monkey.run(part, closes=done <= 5)
                gc.collect()
                objects = len(monkey.user.window.findChildren(QObject))
                name = f"after {done * part:,} actions, with {objects} Qt objects in the window"
                show(name, _resident_megabytes(), "MB")
        finally:
            monkey.user.close()
    show(f"exceptions, with {monkey.checks} checks for a stale result", len(errors), target="0")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
