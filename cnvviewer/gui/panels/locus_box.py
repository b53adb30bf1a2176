"""The box that shows where the view is, and takes a chromosome, range, band or gene."""

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from cnvviewer.core.genome.locus import complete, format_locus, gene_named, parse_locus
from cnvviewer.core.model.errors import InputError
from cnvviewer.gui.state.view import View
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.input_warning import InputWarning


class LocusBox(QLineEdit):
    def __init__(self, state: WindowState) -> None:
        super().__init__(placeholderText="Go to MYC, 8q24 or chr8:1-5Mb")
        self._navigator = state.navigator
        self.setAccessibleName("Locus")
        self.setAcceptDrops(False)
        self.setMaximumWidth(340)
        self._warning = InputWarning(state.warned.emit, state.withdrawn.emit)
        self._choices = QStringListModel(self)
        completer = QCompleter(self._choices, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.activated.connect(self._pick)
        self.setCompleter(completer)
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self._go)
        self._navigator.moved.connect(self._refresh)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if not self.isModified():
            QTimer.singleShot(0, self, self._select_unless_typed_in)

    def _select_unless_typed_in(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _suggest(self, text: str) -> None:
        if axis := self._navigator.axis:
            self._choices.setStringList(complete(text, axis.profile, axis.genome))

    def _pick(self, text: str) -> None:
        self.setText(text)
        self._go()

    def _go(self) -> None:
        axis, text = self._navigator.axis, self.text().strip()
        self._choices.setStringList([])  # or the list of completions would open again
        if axis is None or text == self._shown():
            return
        self._warning.withdraw()
        if not text:
            self._navigator.show(View())
            return
        try:
            region = parse_locus(text, axis.profile, axis.genome)
        except InputError as error:
            self._warning.show(str(error))
            return
        gene = gene_named(text, axis.genome) if axis.genome else None
        flanked = bool(gene) or region.end - region.start == 1
        self._navigator.go_to(region, flanked, gene[0] if gene else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._refresh()
            self._navigator.arrived.emit()
        else:
            super().keyPressEvent(event)

    def _shown(self) -> str:
        region = self._navigator.region
        return format_locus(region) if region else ""

    def _refresh(self) -> None:
        self._warning.withdraw()
        self.setText(self._shown())
