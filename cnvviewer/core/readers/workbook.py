"""The sheets of an Excel or OpenDocument workbook as tab-separated text."""

import re
import zipfile
from collections.abc import Generator, Iterator
from pathlib import Path

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import limits
from cnvviewer.core.readers.table import Blocks
from cnvviewer.core.readers.text import BLOCK, reading

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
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
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(path), path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            if rows:
                yield name, _blocks("".join("\t".join(map(_text, row)) + "\n" for row in rows))
    except (CalamineError, OSError) as error:
        raise InputError(f"{path}: the workbook cannot be read ({error})") from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    text = _BREAKS.sub(" ", str(cell))
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def _blocks(text: str) -> Blocks:
    def blocks(job: Job, size: int = BLOCK, skip: int = 0) -> Generator[str, None, None]:
        while skip < len(text):
            stop = text.find("\n", skip + size) + 1 or len(text)
            job.report(stop / len(text), "Reading the sheet")
            yield text[skip:stop]
            skip = stop

    return blocks
