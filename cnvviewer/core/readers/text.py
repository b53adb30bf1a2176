"""A file as blocks of whole lines, whatever its compression, encoding and line ends."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from cnvviewer.core.files.suffixes import is_panel
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import limits
from cnvviewer.core.readers.binary import refuse_binary

BLOCK = 8 << 20
_SNIFFED = 1 << 16
_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
# In order of preference, for bytes that read well in several.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn errors of the system and of the decompressors into InputErrors that name the file."""
    try:
        yield
    except EOFError:
        raise InputError(f"{path}: the compressed file is cut off; copy it again") from None
    except (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or f"the file is cut off or damaged ({error})"
        raise InputError(f"{path}: {cause}") from None


def first_bytes(path: Path) -> bytes:
    with reading(path):
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"{path}: a pipe or device cannot be read; save it as a file first")
        with path.open("rb") as file:
            return file.read(8)


def blocks(path: Path, job: Job, size: int = BLOCK, skip: int = 0) -> Generator[str, None, None]:
    """The text after `skip` characters. Every line ends in a line feed."""
    with reading(path), ExitStack() as stack:
        file = stack.enter_context(path.open("rb"))
        stored = max(path.stat().st_size, 1)
        _check_size(path, 0, stored, stored)
        stream = stack.enter_context(_decompressed(path, file))
        encoding = _encoding(path, stream.read(_SNIFFED))
        stream.seek(0)
        text = stack.enter_context(io.TextIOWrapper(stream, encoding, errors="replace"))
        total = len(text.read(skip))
        while block := text.read(size):
            rest = text.readline(limits.LINE_LENGTH)
            total += len(block) + len(rest)
            _check_size(path, len(rest), total, file.tell())
            job.report(file.tell() / stored, f"Reading {path.name}")
            block += rest
            yield block if block.endswith("\n") else block + "\n"


def _decompressed(path: Path, file: BinaryIO) -> Any:
    magic = file.read(8)
    file.seek(0)
    for start, module in _DECOMPRESSORS.items():
        if magic.startswith(start):
            return module.open(file)
    if not magic.startswith(b"PK\x03\x04"):
        return file
    try:
        archive = zipfile.ZipFile(file)
        members = [name for name in archive.namelist() if _is_content(name)]
        if len(members) == 1:
            return archive.open(members[0])
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{path}: the archive cannot be opened ({error})") from None
    if is_panel(path):
        raise InputError(f"{path} is a panel of normals, not a sample: give it with --panel")
    raise InputError(f"{path}: the archive holds {len(members)} files; unpack it and open those")


def _is_content(member: str) -> bool:
    return not (member.endswith(("/", ".DS_Store")) or member.startswith("__MACOSX"))


def _encoding(path: Path, head: bytes) -> str:
    refuse_binary(path, head)
    if len(head) == _SNIFFED:
        # End on a whole character in every encoding.
        head = head[: next((n for n in range(_SNIFFED, 0, -2) if head[n - 1] < 0x80), 0)]
    matches = charset_normalizer.from_bytes(
        head, cp_isolation=_ENCODINGS, threshold=0.9, preemptive_behaviour=False
    )
    encodings = [match.encoding for match in matches if match.encoding in _ENCODINGS]
    if not encodings:
        raise InputError(f"{path}: this is a binary file, not a table, a workbook or a bigWig")
    return min(encodings, key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")


def _check_size(path: Path, line: int, total: int, stored: int) -> None:
    if line >= limits.LINE_LENGTH:
        raise InputError(
            f"{path}: a line is longer than the limit of {limits.LINE_LENGTH >> 20} MB"
        )
    if total > limits.TEXT_SIZE:
        raise InputError(
            f"{path}: the text is larger than the limit of {limits.TEXT_SIZE >> 30} GB"
        )
    if total > max(limits.EXPANSION_ALLOWANCE, limits.EXPANSION * stored):
        raise InputError(
            f"{path}: it unpacks to more than the limit of {limits.EXPANSION} times its size"
        )
