"""Progress and cancellation of long work."""

from collections.abc import Callable

import numpy as np


class Cancelled(Exception):
    """Raised inside work whose job was cancelled."""


class Job:
    """Handed to long work, which reports to it; any thread may cancel it."""

    def __init__(self, on_progress: Callable[[float, str], None] | None = None) -> None:
        self._on_progress = on_progress
        # An array, so that a kernel running without the GIL can poll it.
        self.stop_flag = np.zeros(1, np.bool_)

    def cancel(self) -> None:
        self.stop_flag[0] = True

    def check(self) -> None:
        if self.stop_flag[0]:
            raise Cancelled

    def report(self, fraction: float, text: str = "") -> None:
        self.check()
        if self._on_progress:
            self._on_progress(fraction, text)
