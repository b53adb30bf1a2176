"""A bar for messages that stay until they are dismissed, without stopping the work."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from cnvviewer.gui.toolkit.widgets import button, label, row

_LINES = 4


def _capitalised(message: str) -> str:
    """With a capital first letter, unless the first word may be a file's name."""
    return message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message


class NoticeBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []
        self._text = label(wrap=True)
        self._text.setMinimumWidth(1)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("role", "notice")
        layout = row(8, self._text, button("Dismiss", self.dismiss, "link"), margin=4)
        layout.setStretchFactor(self._text, 1)
        self.setLayout(layout)
        self.hide()

    def add(self, message: str) -> None:
        """The newest come first; older ones move up as those are dismissed."""
        message = _capitalised(message)
        self.messages = [message, *(older for older in self.messages if older != message)][:100]
        self._refresh()

    def withdraw(self, message: str) -> None:
        self.messages = [other for other in self.messages if other != _capitalised(message)]
        self._refresh()

    def clear(self) -> None:
        self.messages = []
        self._refresh()

    def dismiss(self) -> None:
        del self.messages[:_LINES]
        self._refresh()

    def _refresh(self) -> None:
        more = len(self.messages) - _LINES
        lines = [message[:600] for message in self.messages[:_LINES]]
        if more > 0:
            lines.append(f"… and {more} more")
        self._text.setText("\n".join(lines))
        self.setVisible(bool(self.messages))
