"""The page that answers “is my gene changed?”: samples down, genes across."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QShowEvent
from PySide6.QtWidgets import QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from cnvviewer.core.genome.exons import exon_words
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import counted, sentence, without_flags
from cnvviewer.core.results.kinds import CODES
from cnvviewer.core.results.result import Result
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.tasks import Task
from cnvviewer.gui.toolkit.widgets import Throttle, action_button, column, label, plain_tip, row

Cells = list[dict[str, Any]]
"""The rows of `gene_states` for one sample."""
_KINDS = CODES | {"amplification": CODES["gain"], "homozygous deletion": CODES["loss"]}
_MOST_GENES = 500


class GenePage(QWidget):
    def __init__(self, state: WindowState, export: QAction) -> None:
        super().__init__()
        self._state = state
        self._shown: list[tuple[Profile, Cells]] = []
        self._task: Task | None = None
        self.names = QLineEdit(placeholderText="Type genes, such as MYC, ERBB2, CDKN2A")
        self.names.setAccessibleName("Genes")
        self.names.setAcceptDrops(False)
        self.problem = label(role="warning", wrap=True)
        self.problem.setContentsMargins(10, 0, 10, 4)
        self.table = QTableWidget()
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setAccessibleName("Genes by samples")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setAlternatingRowColors(True)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().setDefaultSectionSize(22)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        heading = row(6, self.names, action_button(export, "Export…"), spacing=10, margin=4)
        self.setLayout(column(heading, self.problem, self.table, spacing=0))
        self._later = Throttle(self, 20, self._refresh)
        self.names.returnPressed.connect(self._later.request)
        for signal in (state.summarised, state.changed, theme.changes.changed):
            signal.connect(self._later.request)
        self.table.cellClicked.connect(self._go)
        self.table.cellActivated.connect(self._go)

    @property
    def symbols(self) -> tuple[str, ...]:
        """Those typed, or else those of the user's own lists."""
        typed = self.names.text().replace(",", " ").replace(";", " ").split()
        return tuple(typed or self._state.document.context.listed_genes)

    def showEvent(self, event: QShowEvent) -> None:
        self._later.request()

    def _refresh(self) -> None:
        if not self.isVisible() or self._state.held:
            return
        if self._task:
            self._task.cancel()
        results, symbols = self._state.summarised_results(), self.symbols
        self._task = Task(lambda job: _look_up(results, symbols, job))
        self._task.finished.connect(self._show)

    def _show(self, found: tuple[list[tuple[Profile, Cells]], str]) -> None:
        shown, problem = found
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._shown, table = shown, self.table
        genes = list(dict.fromkeys(cell["gene"] for _, cells in shown for cell in cells))
        table.clearContents()
        table.setRowCount(len(shown))
        table.setColumnCount(len(genes))
        table.setHorizontalHeaderLabels(genes)
        table.setVerticalHeaderLabels([profile.name for profile, _ in shown])
        for place, (_, cells) in enumerate(shown):
            for cell in cells:
                table.setItem(place, genes.index(cell["gene"]), _item(cell))
        table.resizeColumnsToContents()

    def _go(self, place: int, across: int) -> None:
        (profile, _), item = self._shown[place], self.table.item(place, across)
        if item is None or not self._state.document.find(profile):
            return
        cell = item.data(Qt.ItemDataRole.UserRole)
        self._state.choose(profile)
        if profile.index_of(cell["chromosome"]) is not None:
            gene = Region(cell["chromosome"], cell["start"] - 1, cell["end"])
            self._state.navigator.go_to(gene, True, cell["gene"])


def _look_up(
    results: list[Result], symbols: tuple[str, ...], job: Job
) -> tuple[list[tuple[Profile, Cells]], str]:
    """Each sample's cells, and the first thing that went wrong."""
    from cnvviewer.core.results.gene_states import gene_states  # polars is slow to import

    shown, problem = [], ""
    if len(symbols) > _MOST_GENES:
        problem = f"The first {_MOST_GENES} genes are shown; the export has all."
    for result in results if symbols else ():
        job.check()
        try:
            shown.append(
                (result.profile.as_read, gene_states(result, symbols[:_MOST_GENES]).to_dicts())
            )
        except InputError as error:
            problem = problem or sentence(without_flags(str(error))).replace("?.", "?")
    return shown, problem


def _item(cell: dict[str, Any]) -> QTableWidgetItem:
    copies = "" if cell["whole_copies"] is None else f" ×{cell['whole_copies']}"
    part = cell["exons"] and f" ({exon_words(cell['exons'])})"
    text = f"{cell['state']}{copies}{part or ''}"
    if cell["mean"] is not None:
        mean = f"{cell['mean']:+z.2f}".replace("-", "−")
        text += f"  ·  {mean}, {counted(cell['probes'], 'probe')}"
    elif copies:
        text += "  ·  by its flanks"
    item, colours, kind = QTableWidgetItem(text), theme.current(), _KINDS.get(cell["state"])
    item.setForeground(QColor(colours.of_call(kind) if kind else colours.muted))
    item.setData(Qt.ItemDataRole.UserRole, cell)
    item.setToolTip(plain_tip(cell["known"] or ""))
    return item
