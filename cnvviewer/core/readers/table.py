"""The one table reader: any delimited text as batches of text columns."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import limits
from cnvviewer.core.readers.layout import GAP, HEAD_ROWS, SPACE, Layout, is_row
from cnvviewer.core.readers.numbers import MISSING, has_decimal_comma, is_number, to_numbers
from cnvviewer.core.readers.text import BLOCK

Blocks = Callable[..., Generator[str, None, None]]
"""Called as (job, size=, skip=), like `text.blocks` of one file."""

Batch = dict[int, pl.Series]
"""Some rows of the wanted columns, by column number."""

_TRACK_LINE = re.compile(r"^(track\s.*)\n", re.MULTILINE)
_TRACK_NAME = re.compile(r"""\bname=(?:"([^"]*)"|'([^']*)'|(\S+))""")
_TOTAL = re.compile(r'^"?(?:grand )?(?:total|sum)"?[\t,;| ].*', re.MULTILINE | re.IGNORECASE)
_HEAD_SIZE = 4 << 20
_RAGGED = "with more or fewer cells than the header"


class Table:
    """Named columns, of which only the first rows (`head`) are held in memory."""

    format_name: str | None = None
    """Set where the syntax itself names the format."""

    sheet: str | None = None
    decimal_comma = False
    has_header = True
    batch_limit: int | None = None
    """For a preview: how many batches to read at most. `is_partial` tells if there were more."""

    is_partial = False
    sample_columns: Mapping[str, tuple[int, int]] = {}
    """Each sample's column of values and of BAFs, where the syntax itself gives them."""
    probe_map: "Table | None" = None
    """Where the file itself has one."""

    def __init__(self, path: Path, names: list[str], head: list[list[str]], preamble: str) -> None:
        if len(names) > limits.COLUMNS:
            raise InputError(f"{path}: it has more than the limit of {limits.COLUMNS:,} columns")
        self.path, self.names, self.head, self.preamble = path, names, head, preamble
        self.skipped: Counter[str] = Counter()
        self.notes: list[str] = []

    @property
    def names_in_file(self) -> list[str]:
        """`names` without the track column that a table without a header is given."""
        return self.names if self.has_header else self.names[:-1]

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        raise NotImplementedError

    def count_rows(self, most: int, job: Job) -> int:
        """Without keeping them, and no further than past `most`. 0 if that cannot be done."""
        return 0

    def limited_batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for number, batch in enumerate(self.batches(columns, job)):
            self.is_partial = number == self.batch_limit
            if self.is_partial:
                return
            yield batch

    def head_numbers(self, column: int) -> Floats:
        numbers = self.numbers(pl.Series(self.cells(column), dtype=pl.String))
        return numbers[np.isfinite(numbers)]

    def numbers(self, cells: pl.Series) -> Floats:
        return to_numbers(cells, self.decimal_comma)

    def cells(self, column: int) -> list[str]:
        """The first cells of a column, without the missing ones."""
        cells = (row[column] for row in self.head if column < len(row))
        return [cell for cell in cells if cell.casefold() not in MISSING]

    def is_numeric(self, column: int) -> bool:
        cells = self.cells(column)[:30]
        return 2 * sum(map(is_number, cells)) >= len(cells)


class TextTable(Table):
    """Without a header, the columns are numbered, and one more holds the name of the track."""

    def __init__(self, path: Path, blocks: Blocks, lines: list[str], layout: Layout) -> None:
        self.has_header = layout.names is not None
        self._width = len(layout.names or max(layout.rows, key=len, default=[]))
        numbered = [f"column {number + 1}" for number in range(self._width)]
        super().__init__(path, layout.names or [*numbered, "track"], layout.rows, layout.preamble)
        self._blocks, self._layout = blocks, layout
        self._skip = sum(map(len, lines[: layout.first_row])) + layout.first_row

    @cached_property
    def decimal_comma(self) -> bool:  # type: ignore[override]
        cells = (cell for row in self.head[:50] for cell in row[:50])
        return has_decimal_comma(cells, default=self._layout.separator == ";")

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        self.skipped.clear()
        wanted = sorted({column for column in columns if column < self._width})
        rows, first_ragged = 0, ""
        for track, text in self._sections(job):
            frame, ragged = self._whole_rows(self._parse(text, wanted), wanted)
            rows += frame.height
            if ragged.height:
                self.skipped[_RAGGED] += ragged.height
                first_ragged = first_ragged or " ".join(filter(None, ragged.row(0)))[:80]
            if frame.height:
                batch = {column: frame[str(column)] for column in wanted}
                if self._width in columns:
                    batch[self._width] = pl.repeat(track, frame.height, eager=True)
                yield batch
        if self.skipped[_RAGGED] > max(1, rows // 20):
            raise InputError(
                f"{self.path}: {self.skipped[_RAGGED]:,} rows do not have the {self._width} cells "
                f"of the header, first the row with “{first_ragged}”. Is a cell blank, or does one "
                "hold the separator? Save the table with tabs between the cells"
            )

    def count_rows(self, most: int, job: Job) -> int:
        rows = 0
        with closing(self._blocks(job, skip=self._skip)) as blocks:
            for block in blocks:
                if (rows := rows + block.count("\n")) > most:
                    break
        return rows

    def _sections(self, job: Job) -> Iterator[tuple[str, str]]:
        """Stretches of rows, each with the name of its track."""
        lines = _TRACK_LINE.findall(self.preamble + "\n")
        track, count = track_name(lines[-1], 1) if lines else "", 1
        with closing(self._blocks(job, skip=self._skip)) as blocks:
            for block in blocks:
                parts = [block] if self.has_header or "=" not in block else _TRACK_LINE.split(block)
                for index, part in enumerate(parts):
                    if index % 2:
                        count += 1
                        track = track_name(part, count)
                    elif part:
                        yield track, part

    def _parse(self, text: str, wanted: list[int]) -> pl.DataFrame:
        """The wanted columns, the last one and the one past it."""
        separator = self._layout.separator
        text = _without_total(text)
        if "#" in text or "!" in text:
            # With a header, a full row may start so: there are samples called #1.
            rest = f"[^{separator}\n]*[{separator}]*" if self.has_header else ".*"
            text = _replace(text, rf'(?m)^"?[#!]{rest}\n', "")
        if separator in (SPACE, GAP):
            text, separator = _with_tabs(text, separator), "\t"
        elif separator == "\t" and not self.has_header and " " in text:
            text = re.sub(r"(?m)^[^\t\n]* [^\t\n]*$", lambda row: "\t".join(row[0].split()), text)
        columns = sorted({*wanted, self._width - 1, self._width})
        try:
            return self._read(text, separator, columns, '"' if '"' in text else None)
        except pl.exceptions.PolarsError:
            # Vendors leave quotes unpaired, as in 5" or 3'.
            frame = self._read(text, separator, columns, None)
            return frame.select(pl.all().str.strip_chars('"'))

    def _read(
        self, text: str, separator: str, columns: list[int], quote: str | None
    ) -> pl.DataFrame:
        names = [str(column) for column in range(self._width + 1)]
        return (
            pl.scan_csv(
                (separator.join(names) + "\n" + text).encode(),
                separator=separator,
                quote_char=quote,
                schema=dict.fromkeys(names, pl.String),
                truncate_ragged_lines=True,
            )
            .select([names[column] for column in columns])
            .collect()
        )

    def _whole_rows(self, frame: pl.DataFrame, wanted: list[int]) -> tuple[pl.DataFrame, ...]:
        """The rows that fit the header and those that do not. Empty rows are in neither."""
        first = frame.to_series()
        if first.null_count() or (first.str.strip_chars() == "").any():
            frame = frame.filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
        extra, last = frame[str(self._width)], frame[str(self._width - 1)]
        aligned = self._layout.separator in (SPACE, GAP) and last.null_count()
        if not self.has_header or (extra.null_count() == frame.height and not aligned):
            return frame, frame.clear()
        ragged = extra.str.strip_chars().fill_null("") != ""
        if aligned:
            ragged |= last.is_null()
        return frame.filter(~ragged), frame.filter(ragged)


def blocks_of(text: str) -> Blocks:
    """For a table that is in memory already."""

    def blocks(job: Job, size: int = BLOCK, skip: int = 0) -> Generator[str, None, None]:
        while skip < len(text):
            stop = text.find("\n", skip + size) + 1 or len(text)
            job.report(stop / len(text), "Reading the table")
            yield text[skip:stop]
            skip = stop

    return blocks


def head_lines(path: Path, blocks: Blocks) -> list[str]:
    """The preamble and the first rows."""
    lines: list[str] = []
    rows = size = 0
    with closing(blocks(Job(), size=1 << 14)) as pieces:
        for piece in pieces:
            for line in piece[:-1].split("\n"):
                lines.append(line)
                rows += is_row(line)
                if rows >= HEAD_ROWS:
                    return lines
            size += len(piece)
            if rows > 1 and size > _HEAD_SIZE:
                break
            if size > limits.PREAMBLE_SIZE or len(lines) > limits.PREAMBLE_LINES:
                if not rows:
                    raise InputError(f"{path}: no table starts in its first {len(lines):,} lines")
                break
    return lines


def track_name(line: str, number: int) -> str:
    match = _TRACK_NAME.search(line)
    named = next((group for group in match.groups() if group), "") if match else ""
    return named or (f"track {number}" if number > 1 else "")


def _without_total(text: str) -> str:
    """A spreadsheet's last row may hold the sums of its columns."""
    totals = list(_TOTAL.finditer(text, max(len(text) - 10_000, 0)))
    if len(totals) == 1 and not any(map(is_row, text[totals[0].end() :].split("\n"))):
        return text[: totals[0].start()]
    return text


def _replace(text: str, pattern: str, replacement: str) -> str:
    return pl.Series([text]).str.replace_all(pattern, replacement).item()


def _with_tabs(text: str, separator: str) -> str:
    text = _replace(text, r"(?m)^[ \t]+", "")
    if separator == GAP:
        return _replace(text, r"[ \t]{2,}", "\t")
    if '"' in text:
        return _replace(text, r'("[^"\n]*"|[^ \t\n]+)[ \t]*', "${1}\t")
    return _replace(text, r"[ \t]+", "\t") if "  " in text else text.replace(" ", "\t")
