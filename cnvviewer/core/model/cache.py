"""A cache of the latest value of each name only: at millions of probes each is large."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class LatestCache:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def holds(self, name: str, key: object) -> bool:
        return name in self._kept and self._kept[name][0] == key

    def recall(self, name: str, key: object, make: Callable[[], T]) -> T:
        if not self.holds(name, key):
            self._kept.pop(name, None)
            self._kept[name] = key, make()
        return self._kept[name][1]
