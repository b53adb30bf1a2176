"""numba's cache of compiled code, in the same folders, but never stale and quicker to load."""

import hashlib
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.runtime import rtsys

_IMPORT = re.compile(rb"^from cnvviewer\.core\.(segmentation[\w.]*) import", re.MULTILINE)
_CORE = Path(__file__).parents[1]


@cache
def source_digest(path: Path) -> bytes:
    """Of a module and of all that it imports from the solver, whose code it may have inlined."""
    source = path.read_bytes() if path.is_file() else b""
    imported = (_CORE / f"{name.decode().replace('.', '/')}.py" for name in _IMPORT.findall(source))
    return hashlib.sha256(source + b"".join(map(source_digest, imported))).digest()


class _Locator:
    """Mixed into each of numba's own, which choose the folder."""

    _py_file: str

    def get_source_stamp(self) -> bytes:
        return source_digest(Path(self._py_file))

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        """The standalone application brings its cache along, wherever it is unpacked."""
        if getattr(sys, "frozen", False):
            return Path(py_file).parent.name
        return super().get_suitable_cache_subpath(py_file)  # type: ignore[misc]


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes: list[Any] = [  # noqa: RUF012
        type(own.__name__, (_Locator, own), {}) for own in caching.CacheImpl._locator_classes
    ]


class KernelCache(caching.FunctionCache):
    _impl_class = _Storage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import its whole compiler, where only its allocator is needed."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
        return None
