"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import TextIO

from cnvviewer.core.model.errors import InputError, SettingError

_CAUSES = {
    errno.EACCES: "you have no permission to write in its folder",
    errno.ENOENT: "its folder does not exist",
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the disk is read-only",
}
_PAUSES = 0.01, 0.05, 0.2, 0.5  # seconds between attempts on a file that is in use
# Each finished temporary file of the open `together` block, with the name that it will take.
_waiting: ContextVar[dict[Path, Path] | None] = ContextVar("waiting", default=None)


def check_target(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Raise InputError if `path` cannot be written or is one of `inputs`."""
    path = Path(path)
    with _explained(path):
        if not path.exists():
            if not path.parent.is_dir():
                raise _refusal(path, _CAUSES[errno.ENOENT])
        elif not path.is_file():
            raise _refusal(path, "it is a folder" if path.is_dir() else "it is not a plain file")
        elif any(Path(source).exists() and path.samefile(source) for source in inputs):
            raise _refusal(path, "it is an input; choose another name")
        elif not os.access(path, os.W_OK):
            raise _refusal(path, "the file is read-only")
        elif os.name == "nt":  # where Excel keeps others from writing the files that it shows
            _when_free(path, lambda: path.open("r+b").close())


@contextmanager
def atomic_path(
    path: str | Path, inputs: Iterable[str | Path] = (), durable: bool = True
) -> Iterator[Path]:
    """Yield an empty temporary file, which becomes `path` if the block ends without an error.

    Unless it is `durable`, which waits for the disk, a power cut may leave it damaged.
    """
    check_target(path, inputs)
    # Resolving writes through a link instead of replacing it.
    target = Path(path).resolve()
    temporary = target.with_name(f".{secrets.token_hex(6)}.part")
    with together() as waiting, _explained(path):
        try:
            temporary.touch(exist_ok=False)
            if target.exists():
                with suppress(OSError):  # Some network and USB disks have no permissions.
                    shutil.copymode(target, temporary)
            yield temporary
            if durable:
                with temporary.open("r+b") as written:
                    os.fsync(written.fileno())
        except BaseException:
            _discard(temporary)
            raise
        waiting[temporary] = target


@contextmanager
def together() -> Iterator[dict[Path, Path]]:
    """The files written in this block appear at its end, and none does if it fails."""
    if (waiting := _waiting.get()) is not None:
        yield waiting
        return
    waiting = {}
    token = _waiting.set(waiting)
    try:
        yield waiting
        if os.name == "nt" and len(waiting) > 1:
            # A file that is open cannot be replaced. Nor can it be renamed, even to its own name.
            for target in filter(Path.exists, waiting.values()):
                _when_free(target, partial(target.replace, target))
        for temporary, target in waiting.items():
            _when_free(target, partial(temporary.replace, target))
    finally:
        _waiting.reset(token)
        for temporary in waiting:
            _discard(temporary)


def _when_free(path: Path, attempt: Callable[[], object]) -> None:
    """Virus scanners and file synchronisers hold a new file for a moment, so try a few times."""
    with _explained(path):
        for pause in (0, *_PAUSES):
            if pause:
                time.sleep(pause)
            with suppress(PermissionError):
                attempt()
                return
    raise _refusal(path, "it is open in another program, or you have no permission to replace it")


def _discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.unlink()


@contextmanager
def atomic_text(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[TextIO]:
    """As atomic_path, but yield a UTF-8 stream whose lines end alike on every system."""
    with (
        atomic_path(path, inputs) as temporary,
        temporary.open("w", encoding="utf-8", errors="replace", newline="\n") as stream,
    ):
        yield stream


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error


def write_bytes(path: str | Path, content: bytes, inputs: Iterable[str | Path] = ()) -> None:
    with atomic_path(path, inputs) as temporary:
        temporary.write_bytes(content)


def suffix_among(path: str | Path, suffixes: Iterable[str]) -> str:
    """The longest of the suffixes that ends the name, in any letter case."""
    known = list(suffixes)
    matches = [suffix for suffix in known if Path(path).name.lower().endswith(suffix)]
    if not matches:
        listed = ", ".join(known)
        raise SettingError(f"cannot tell the format of {path}: end its name with one of {listed}")
    return max(matches, key=len)


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        raise _refusal(path, cause) from error


def _refusal(path: str | Path, cause: str) -> InputError:
    return InputError(f"cannot write {path}: {cause}")
