"""See, segment and export DNA copy-number profiles."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that `cnvviewer --help` does not wait for numba.
_HOMES = {
    "Analysis": "api",
    "Edits": "core.model.edits",
    "InputError": "core.model.errors",
    "Profile": "core.model.profile",
    "Region": "core.model.edits",
    "Result": "core.results.result",
    "Settings": "core.model.settings",
    "plot": "api",
    "read": "core.readers",
    "segment": "api",
    "segment_jointly": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"cnvviewer.{_HOMES[name]}"), name)
