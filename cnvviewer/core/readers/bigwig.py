"""A bigWig file as a table of chromosome, start, end and value (0-based, end excluded)."""

import struct
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import polars as pl

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers.layout import HEAD_ROWS
from cnvviewer.core.readers.table import Batch, Table

_BYTE_ORDERS = {b"\x26\xfc\x8f\x88": "<", b"\x88\x8f\xfc\x26": ">"}
MAGIC = tuple(_BYTE_ORDERS)
_NAMES = ["chromosome", "start", "end", "value"]
_BATCH = 200_000
_LARGEST_BLOCK = 2**26  # 65,535 values, the most that a block holds, take under 1 MB


class BigWigTable(Table):
    format_name = "bigWig"

    def __init__(self, path: Path) -> None:
        super().__init__(path, _NAMES, [], "")
        first = next(self._frames(Job(), HEAD_ROWS), None)
        self.head = [] if first is None else [list(map(str, row)) for row in first.rows()]

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for frame in self._frames(job, _BATCH):
            yield {column: frame.to_series(column) for column in columns}

    def _frames(self, job: Job, size: int) -> Iterator[pl.DataFrame]:
        try:
            import pybigtools
        except ImportError:
            advice = "run `pip install pybigtools`, or convert it to bedGraph"
            raise InputError(f"{self.path}: a bigWig needs another library: {advice}") from None
        try:
            # Given a file and not a name, the library cannot take it for a web address.
            with self.path.open("rb") as file:
                _Structure(file).check()
                file.seek(0)
                track = pybigtools.open(file)
                chromosomes = list(track.chroms())
                for index, chromosome in enumerate(chromosomes):
                    records = track.records(chromosome)
                    while rows := list(islice(records, size)):
                        job.report(index / len(chromosomes), f"Reading {self.path.name}")
                        frame = pl.DataFrame(rows, _NAMES[1:], orient="row")
                        yield frame.select(pl.lit(chromosome).alias("chromosome"), pl.all())
        except BaseException as error:
            # The library's own errors, its panics included, share no base class.
            if type(error).__module__.startswith("cnvviewer") or isinstance(
                error, GeneratorExit | KeyboardInterrupt | SystemExit
            ):
                raise
            cause = error if isinstance(error, ValueError | OSError) else "it cannot be unpacked"
            raise InputError(f"{self.path}: the bigWig is cut off or damaged ({cause})") from None


class _Structure:
    """The header and the two trees that lead to the values.

    pybigtools trusts them: a wrong size aborts the process, and a loop hangs it.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._order = _BYTE_ORDERS[file.read(4)]
        self._size = file.seek(0, 2)

    def check(self) -> None:
        [(zooms, names, index, block_size)] = self._records(0, "6xHQ8xQ20xI8x", "header")
        self._inside(64, 24 * zooms, "list of zoom levels")
        _require(
            block_size <= _LARGEST_BLOCK, f"its header asks for blocks of {block_size:,} bytes"
        )
        self._check_index(index, self._chromosome_lengths(names))

    def _chromosome_lengths(self, offset: int) -> dict[int, int]:
        part = "list of chromosomes"
        [(width, value_size, count)] = self._records(offset, "8xIIQ8x", part)
        rows = list(self._leaves(offset + 32, f"{width}sII", f"{width}xQ", part))
        names = {name for name, _, _ in rows}
        lengths = {number: length for _, number, length in rows}
        _require(value_size == 8 and len(names) == len(lengths) == count, f"its {part} is garbled")
        return lengths

    def _check_index(self, offset: int, lengths: dict[int, int]) -> None:
        blocks = self._leaves(offset + 48, "4I2Q", "16xQ", "index")
        for first, start, last, end, place, size in blocks:
            known = last in lengths and start < lengths.get(first, 0)
            _require(known and (first, start) <= (last, end), "its index has an impossible range")
            self._inside(place, size, "block of values")

    def _leaves(self, root: int, leaf: str, branch: str, part: str) -> Iterator[tuple]:
        waiting, seen = [root], set()
        while waiting:
            offset = waiting.pop()
            [(is_leaf, count)] = self._records(offset, "BxH", part)
            _require(is_leaf <= 1 and offset not in seen, f"its {part} is garbled")
            seen.add(offset)
            records = self._records(offset + 4, leaf if is_leaf else branch, part, count)
            if is_leaf:
                yield from records
            else:
                waiting.extend(child for (child,) in records)

    def _records(self, offset: int, fields: str, part: str, count: int = 1) -> Iterator[tuple]:
        record = struct.Struct(self._order + fields)
        self._inside(offset, record.size * count, part)
        self._file.seek(offset)
        return record.iter_unpack(self._file.read(record.size * count))

    def _inside(self, offset: int, size: int, part: str) -> None:
        _require(offset + size <= self._size, f"the {part} at byte {offset:,} runs past its end")


def _require(sound: bool, fault: str) -> None:
    if not sound:
        raise ValueError(fault)
