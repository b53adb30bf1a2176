"""The calls that a workspace was saved with, and which of them now come out otherwise."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtWidgets import QDialog, QTreeWidget, QTreeWidgetItem, QWidget

from cnvviewer.core.saved.calls import Call, Difference, calls_in
from cnvviewer.core.saved.case import SavedCalls
from cnvviewer.core.writers.tables import cell_text
from cnvviewer.gui.toolkit.widgets import button, column, label, row

_TITLES = ("Now", "Sample", "Position", "Call", "Copies", "Mean", "Probes", "Class", "Note")
_FURTHER_CELLS = ("whole_copies", "mean", "probes", "class", "note")
_SAME, _GONE, _NEW = "the same", "no longer made", "new, not saved"


class SavedCallsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        samples: Sequence[tuple[SavedCalls, Difference]],
        export: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Saved Calls")
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAccessibleName("Saved calls")
        self.table.setHeaderLabels(_TITLES)
        for saved, difference in samples:
            self.table.addTopLevelItems(list(_items(saved, difference)))
        for place in range(len(_TITLES)):
            self.table.resizeColumnToContents(place)
            self.table.setColumnWidth(place, self.table.columnWidth(place) + 12)
        releases = ", ".join(dict.fromkeys(saved.release for saved, _ in samples))
        words = f"As saved by cnvviewer {releases}. At the saved settings, " + (
            "the calls in bold now come out otherwise."
            if any(difference for _, difference in samples)
            else "they still come out the same."
        )
        self.export = button("Export the Saved Calls…", export)
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        buttons = row(self.export, None, close)
        self.setLayout(column(label(words, wrap=True), self.table, buttons, spacing=10, margin=16))
        self.resize(920, 440)


def _items(saved: SavedCalls, difference: Difference) -> Iterator[QTreeWidgetItem]:
    """The calls that differ come first, with the old and the new of one place side by side."""
    changed = [(call, _GONE) for call in difference.gone]
    changed += [(call, _NEW) for call in difference.new]
    for call, status in sorted(changed, key=lambda pair: pair[0].order):
        yield _item(call, status, difference.sample)
    gone = set(difference.gone)
    for call in calls_in(saved.table):
        if call not in gone:
            yield _item(call, _SAME, difference.sample)


def _item(call: Call, status: str, sample: str) -> QTreeWidgetItem:
    cells = [cell_text(call.row.get(name)) for name in _FURTHER_CELLS]
    texts = [status, sample, call.locus, call.kind, *cells]
    item = QTreeWidgetItem([" ".join(text.splitlines()) for text in texts])
    font = item.font(0)
    font.setBold(status != _SAME)
    for place in range(len(texts)):
        item.setFont(place, font)
    return item
