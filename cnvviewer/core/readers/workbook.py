"""The sheets of an Excel or OpenDocument workbook as tab-separated text."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.readers import limits
from cnvviewer.core.readers.table import Blocks, blocks_of
from cnvviewer.core.readers.text import reading

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
Sheet = tuple[str, Sequence[Sequence[object]]]
_BREAKS = re.compile(r"[\t\r\n]+")


def is_workbook(path: Path, magic: bytes) -> bool:
    if not magic.startswith(b"PK"):
        return magic.startswith(_OLD_EXCEL)
    try:
        with reading(path), zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except NotImplementedError:
        return False
    if _PARTS.isdisjoint(member.filename for member in members):
        return False
    if sum(member.file_size for member in members) > limits.WORKBOOK_SIZE:
        raise InputError(
            f"{path}: the workbook unpacks to more than the limit of "
            f"{limits.WORKBOOK_SIZE >> 30} GB; save it as text"
        )
    return True


def sheets(path: Path) -> Iterator[tuple[str, Blocks]]:
    """The name and text of each sheet that is not empty."""
    for name, rows in _streamed(path) if _is_sparse(path) else _loaded(path):
        if text := "".join("\t".join(map(_text, row)) + "\n" for row in rows if row):
            yield name, blocks_of(text)


def _is_sparse(path: Path) -> bool:
    """Whether a sheet may span far more cells than it fills, as with one stray cell far out."""
    if not zipfile.is_zipfile(path):
        return False
    with reading(path), zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as sheet:
                    extent = _EXTENT.search(sheet.read(4096))
                if not extent:
                    return True
                columns = reduce(lambda number, letter: 26 * number + letter - 64, extent[1], 0)
                if columns * int(extent[2]) > max(member.file_size // 10, 1_000_000):
                    return True
    return False


def _loaded(path: Path) -> Iterator[Sheet]:
    """Ten times faster than `_streamed`, but with memory for every cell, filled or not."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(path), path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            yield name, book.get_sheet_by_name(name, load_merged_cells=False).to_python()
    except (CalamineError, OSError) as error:
        raise InputError(f"{path}: the workbook cannot be read ({error})") from None


def _streamed(path: Path) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            found = []
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                found.append((sheet.title, [row for row in sheet.values if row]))
    except Exception as error:  # The library passes on whatever its parsers raise.
        raise InputError(f"{path}: the workbook cannot be read ({error})") from None
    yield from found


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    text = "" if cell is None else _BREAKS.sub(" ", str(cell))
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
