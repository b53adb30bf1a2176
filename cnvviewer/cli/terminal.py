"""What commands show in the terminal: progress, remarks and tables."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from cnvviewer.core.model.job import Job

# Seconds before the first progress line and between lines, so quick work prints none.
_SECONDS = {"terminal": 0.2, "log": 5.0}


@contextmanager
def shown_progress() -> Iterator["Job"]:
    from cnvviewer.core.model.job import Job  # it brings numpy, which --help must not wait for

    terminal = sys.stderr.isatty()
    pause = _SECONDS["terminal" if terminal else "log"]
    due, width = time.monotonic() + pause, 0

    def show(fraction: float, text: str) -> None:
        nonlocal due, width
        if time.monotonic() >= due:
            line = f"{fraction:4.0%} {text}"
            due, width = time.monotonic() + pause, max(width, len(line))
            print(line.ljust(width), end="\r" if terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield Job(show)
    finally:
        if terminal and width:
            print(" " * width, end="\r", file=sys.stderr)


def remark(lines: Iterable[str]) -> None:
    for line in lines:
        print(f"cnvviewer: {line}", file=sys.stderr)


def print_table(table: "pl.DataFrame") -> None:
    """In aligned columns, for reading."""
    from cnvviewer.core.writers.tables import cell_text

    columns = [[column.name, *map(cell_text, column)] for column in table]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        print("  ".join(map(str.ljust, row, widths)).rstrip())
