"""Frozen dataclasses to versioned JSON and back. Loading builds only the declared types.

A field that a document lacks takes its default, so adding one needs no migration.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from cnvviewer.core.files.atomic import atomic_text
from cnvviewer.core.model.errors import InputError

_LARGEST = 1 << 30

Locate = Callable[[Path, Path], Path]
"""Finds a file, given its saved path and its path if it moved together with the document."""


@dataclass(frozen=True)
class DocumentFormat:
    """`migrations[0]` changes the JSON content of version 1 into that of version 2, and so on."""

    name: str
    content_type: Any
    migrations: tuple[Callable[[Any], None], ...] = ()

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


@dataclass(frozen=True)
class _StoredPath:
    absolute: str
    relative: str


def save(
    format: DocumentFormat, content: object, path: str | Path, inputs: Iterable[Path] = ()
) -> None:
    plain = msgspec.to_builtins(content, enc_hook=partial(_encode, Path(path).absolute().parent))
    document = {"format": f"cnvviewer {format.name}", "version": format.version, "content": plain}
    with atomic_text(path, inputs) as stream:
        stream.write(json.dumps(document, indent=1) + "\n")


def load(path: str | Path, *formats: DocumentFormat, locate: Locate = lambda old, _: old) -> Any:
    """The content of a document in one of the `formats`, migrated to the current version."""
    path = Path(path)
    format, version, data = _read(path, formats)

    def decode_path(_type: type, value: object) -> Path:
        try:
            stored = msgspec.convert(value, _StoredPath)
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None  # msgspec adds the place to this kind only
        alongside = os.path.normpath(path.absolute().parent / stored.relative)
        return locate(Path(stored.absolute), Path(alongside))

    try:
        for migrate in format.migrations[version - 1 :]:
            migrate(data)
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError(f"{path} is a damaged {format.name}: {error!r}") from None
    try:
        # Not strict, so that 3.0 passes for a whole number.
        content = msgspec.convert(data, format.content_type, strict=False, dec_hook=decode_path)
    except (msgspec.ValidationError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    if unknown := next(_unknown_fields(data, content), None):
        raise InputError(f"{path}: this release does not know the field `{unknown}`")
    return content


def _encode(folder: Path, value: Any) -> object:
    if not isinstance(value, Path):
        return value.tolist()  # a numpy number
    path = value.absolute()
    # Between two Windows drives there is no relative path.
    relative = os.path.relpath(path, folder) if path.anchor == folder.anchor else path
    return _StoredPath(path.as_posix(), Path(relative).as_posix())


def _read(path: Path, formats: tuple[DocumentFormat, ...]) -> tuple[DocumentFormat, int, Any]:
    wanted = " or ".join(format.name for format in formats)
    try:
        document = json.loads(path.read_bytes()) if path.stat().st_size <= _LARGEST else {}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or not a cnvviewer {wanted}: {error}") from None
    for format in formats:
        match document:
            case {"format": name, "version": int(version)} if name == f"cnvviewer {format.name}":
                if version > format.version:
                    advice = "please upgrade"
                    raise InputError(f"{path} was saved by a later release of cnvviewer: {advice}")
                if version >= 1:
                    return format, version, document.get("content")
    raise InputError(f"{path} is not a cnvviewer {wanted}")


def _unknown_fields(data: Any, decoded: Any, place: str = "$") -> Iterator[str]:
    """msgspec ignores these in dataclasses, so a misspelt setting would pass unnoticed."""
    if is_dataclass(decoded):
        for name, value in data.items():
            if name in decoded.__dataclass_fields__:
                yield from _unknown_fields(value, getattr(decoded, name), f"{place}.{name}")
            else:
                yield f"{place}.{name}"
    elif isinstance(decoded, tuple):
        for index, (value, item) in enumerate(zip(data, decoded, strict=True)):
            yield from _unknown_fields(value, item, f"{place}[{index}]")
