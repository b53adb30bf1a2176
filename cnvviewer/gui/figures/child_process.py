"""Drawing in a process of its own.

Qt holds the GIL while it compresses an image into a PDF or SVG, so a thread that does that still
freezes the window, for tenths of a second.
"""

import multiprocessing
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from cnvviewer.core.files.atomic import atomic_path


def draw_without_blocking(draw: Callable[[], bytes]) -> bytes:
    """`draw()`; in a child process if this is a background thread, so `draw` must pickle."""
    if threading.current_thread() is threading.main_thread():
        return draw()
    spawn = multiprocessing.get_context("spawn")
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as child:
        # Sent through a file, since a pipe would copy the probes while holding the GIL.
        work = Path(folder) / "drawing"
        with atomic_path(work) as temporary, temporary.open("wb") as stream:
            pickle.dump(draw, stream, protocol=5)
        return child.submit(_run, work).result()


def _run(work: Path) -> bytes:
    with work.open("rb") as stream:
        return pickle.load(stream)()
