"""What the window remembers between runs: theme, recent files, geometry."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from PySide6.QtCore import QSettings

from cnvviewer.gui.toolkit import theme

_VERSION = 1
_RECENT = 8


def _store() -> QSettings:
    return QSettings(str(user_config_path("cnvviewer") / "window.ini"), QSettings.Format.IniFormat)


def get(key: str, default: Any) -> Any:
    """The stored value, of the same type as `default`."""
    return _store().value(key, default, type(default))


def put(key: str, value: Any) -> None:
    store = _store()
    store.setValue("version", _VERSION)
    store.setValue(key, value)


def apply_theme() -> None:
    theme.apply(get("theme", "system"), get("blue_gains", False))


def recent_files() -> list[Path]:
    return [Path(name) for name in get("recent", []) if name]


def remember_files(paths: Iterable[Path | None]) -> None:
    """This waits for the disk, and may be called from any thread."""
    if new := [path.resolve() for path in dict.fromkeys(paths) if path]:
        put("recent", [str(path) for path in dict.fromkeys(new + recent_files())][:_RECENT])
        put("folder", str(new[0].parent))


def folder() -> Path:
    """Where file dialogs start."""
    return Path(get("folder", str(Path.cwd())))
