"""A warning about what was typed into a field, which is taken back when it no longer holds."""

from collections.abc import Callable


class InputWarning:
    def __init__(self, show: Callable[[str], object], withdraw: Callable[[str], object]) -> None:
        self._show, self._withdraw = show, withdraw
        self._message = ""

    def show(self, message: str) -> None:
        self.withdraw()
        self._message = message
        self._show(message)

    def withdraw(self) -> None:
        if self._message:
            self._withdraw(self._message)
            self._message = ""
