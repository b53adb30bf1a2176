"""See, segment and export DNA copy-number profiles."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that `cnvviewer --help` does not wait for numba.
_HOMES = {
    "Analysis": "pipeline",
    "Edits": "model.edits",
    "InputError": "model.errors",
    "Profile": "model.profile",
    "Region": "model.edits",
    "Result": "results.result",
    "Settings": "model.settings",
    "read": "readers",
    "segment": "pipeline",
    "segment_jointly": "pipeline",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"cnvviewer.core.{_HOMES[name]}"), name)
