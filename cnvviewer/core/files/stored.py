"""Frozen dataclasses to versioned JSON and back. Loading builds only the declared types."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from cnvviewer.core.files.atomic import atomic_text
from cnvviewer.core.model.errors import InputError

VERSION = 1
_LARGEST = 64 << 20

Locate = Callable[[Path, Path], Path]
"""Given where a file was, and where it would be had it moved with the document, where it is."""


def save(kind: str, content: object, path: str | Path, inputs: Iterable[Path] = ()) -> None:
    folder = Path(path).absolute().parent
    document = {"format": f"cnvviewer {kind}", "version": VERSION, "content": content}
    with atomic_text(path, inputs) as stream:
        stream.write(json.dumps(document, indent=1, default=lambda part: _plain(part, folder)))
        stream.write("\n")


def _plain(part: Any, folder: Path) -> object:
    if isinstance(part, Path):
        part = part.absolute()
        # Between two Windows drives there is no relative path.
        relative = os.path.relpath(part, folder) if part.anchor == folder.anchor else part
        return {"absolute": part.as_posix(), "relative": Path(relative).as_posix()}
    if is_dataclass(part):
        return {field.name: getattr(part, field.name) for field in fields(part)}
    return part.tolist()  # a numpy number


def load(path: str | Path, kinds: dict[str, type], locate: Locate = lambda old, _: old) -> Any:
    """The content of a document of one of the `kinds`, as the type given for that kind."""
    path, wanted = Path(path), " or ".join(kinds)
    document = _document(path, wanted)
    kind = str(document.get("format")).removeprefix("cnvviewer ")
    if kind not in kinds or type(document.get("version")) is not int:
        raise InputError(f"{path} is not a cnvviewer {wanted}")
    if document["version"] > VERSION:
        raise InputError(f"{path} was saved by a later release of cnvviewer: please upgrade")
    try:
        return _Decoder(path.absolute().parent, locate).decode(
            kinds[kind], document.get("content"), kind
        )
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}: {error}") from None


def _document(path: Path, wanted: str) -> dict:
    try:
        document = json.loads(path.read_bytes()) if path.stat().st_size <= _LARGEST else None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or not a cnvviewer {wanted}: {error}") from None
    return document if isinstance(document, dict) else {}


class _Decoder:
    def __init__(self, folder: Path, locate: Locate) -> None:
        self._folder, self._locate = folder, locate

    def decode(self, kind: Any, data: Any, place: str) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if origin is UnionType:
            optional = data is None and NoneType in parts
            return None if optional else self.decode(parts[0], data, place)
        if origin is tuple and isinstance(data, list):
            parts = parts[:1] * len(data) if parts[-1] is ... else parts
            if len(parts) == len(data):
                pairs = enumerate(zip(parts, data, strict=True), 1)
                return tuple(self.decode(*pair, f"{place} {number}") for number, pair in pairs)
        if isinstance(data, dict):
            if origin is dict:
                return {key: self.decode(parts[1], data[key], f"{place}, {key}") for key in data}
            if kind is Path:
                return self._path(data, place)
            if is_dataclass(kind):
                return self._dataclass(kind, data, place)
        if kind is Any or type(data) is kind:
            return data
        if {kind, type(data)} == {int, float} and (kind is float or data.is_integer()):
            return kind(data)
        raise ValueError(f"{place} cannot be {json.dumps(data)[:40]}")

    def _path(self, data: dict, place: str) -> Path:
        old, relative = (self.decode(str, data.get(key), place) for key in ("absolute", "relative"))
        return self._locate(Path(old), Path(os.path.normpath(self._folder / relative)))

    def _dataclass(self, kind: Any, data: dict, place: str) -> Any:
        """A field that is missing takes its default, so documents outlast new fields."""
        hints = get_type_hints(kind)
        # Version 1 kept the values that Auto chose among the settings, and named them here.
        for name in data.pop("automatic", ()):
            data["settings"][name] = None
        if unknown := sorted(set(data) - set(hints)):
            raise ValueError(f"{place} has “{unknown[0]}”, which this release does not know")
        values = {name: self.decode(hints[name], data[name], f"{place}, {name}") for name in data}
        try:
            return kind(**values)
        except TypeError:
            raise ValueError(f"{place} is incomplete") from None
