"""A WIG file as a table of chromosome, start, end and value (0-based, end excluded)."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers.layout import HEAD_ROWS
from cnvviewer.core.readers.numbers import to_numbers
from cnvviewer.core.readers.table import Batch, Blocks, Table, track_name

_NAMES = ["chromosome", "start", "end", "value", "track"]
_DECLARATION = re.compile(r"(?i)\s*(?:fixed|variable)Step\s")


def is_wiggle(lines: Sequence[str]) -> bool:
    return any(map(_DECLARATION.match, lines[-HEAD_ROWS:]))


class WiggleTable(Table):
    format_name = "WIG"

    def __init__(self, path: Path, blocks: Blocks, lines: list[str]) -> None:
        remarks = "\n".join(line for line in lines if line.startswith(("#", "track")))
        super().__init__(path, _NAMES, [], remarks)
        self._blocks = blocks
        rows, _ = _step_rows("\n".join(lines), _ParserState())
        self.head = rows.cast(pl.String).fill_null("").rows()  # type: ignore[assignment]

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        step = _ParserState()
        with closing(self._blocks(job)) as blocks:
            for block in blocks:
                rows, step = _step_rows(block, step)
                yield {column: rows.to_series(column) for column in columns}


@dataclass(frozen=True)
class _ParserState:
    """Parser state between blocks: the last declaration, the values since it, the tracks."""

    declaration: str = "fixedStep"
    values: int = 0
    tracks: tuple[str, ...] = ()


def _step_rows(text: str, before: _ParserState) -> tuple[pl.DataFrame, _ParserState]:
    """Parsed as columns, because a file may have as many declarations as values."""
    lines = pl.Series([f"{before.declaration}\n{text}"]).str.split("\n")[0].str.strip_chars()
    is_word = lines.str.contains(r"(?i)^(?:$|#|browser|track|fixedStep|variableStep)").to_numpy()
    words, places = lines.filter(is_word), np.flatnonzero(is_word)
    declares = words.str.contains(r"(?i)^(?:fixed|variable)Step").to_numpy()
    opens = words.str.starts_with("track").to_numpy()
    tracks = list(before.tracks)
    for opening in words.filter(opens):
        tracks.append(track_name(opening, len(tracks) + 1))
    # For each line of values: its declaration, its rank after that, and its track.
    rows = np.flatnonzero(~is_word)
    firsts = np.searchsorted(rows, places[declares])
    section = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(rows)))
    firsts[0] -= before.values
    rank = np.arange(len(rows)) - firsts[section]
    track = np.searchsorted(places[opens], rows) + len(before.tracks)
    declarations = words.filter(declares)
    table = _placed(lines.filter(~is_word), declarations, section, rank)
    table = table.with_columns(track=pl.Series(["", *tracks]).gather(track))
    return table, _ParserState(declarations[-1], int(len(rows) - firsts[-1]), tuple(tracks))


def _placed(lines: pl.Series, declarations: pl.Series, section: Ints, rank: Ints) -> pl.DataFrame:
    def field(name: str) -> pl.Series:
        return declarations.str.extract(rf"(?i)\b{name}=(\S+)")

    def number(name: str, default: float) -> Floats:
        return to_numbers(field(name).fill_null(str(default)))[section]

    with np.errstate(invalid="ignore", over="ignore"):
        start = number("start", np.nan) + number("step", 1) * rank
        if lines.str.contains(r"\s").any():
            cells = lines.str.replace(r"\s+", " ").str.split_exact(" ", 1).struct.unnest()
            first, second = cells.get_columns()
            start = np.where(second.is_null(), start, to_numbers(first))
            lines = second.fill_null(first)
        end = start - 1 + number("span", 1)
    chromosome = field("chrom").gather(section)
    return pl.DataFrame({"chromosome": chromosome, "start": start - 1, "end": end, "value": lines})
