"""Exports, figures and reports. Each is of the settled result on the screen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from cnvviewer.core import writers
from cnvviewer.core.files.atomic import check_target
from cnvviewer.core.files.suffixes import FIGURES
from cnvviewer.core.model.job import Job
from cnvviewer.core.results.result import Result
from cnvviewer.gui.commands.base import Commands
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.results import results_of
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import dialogs, preferences
from cnvviewer.gui.toolkit.menu_entries import add_choices
from cnvviewer.gui.toolkit.palette import LIGHT, Palette
from cnvviewer.gui.toolkit.tasks import Task

_STYLES = (("Chromosomes as in the Input", "input"), ("As chr1", "chr"), ("As 1", "plain"))
_TABLES = {known.suffix: known.title for known in writers.FORMATS}
_REPORTS = {".pdf": "PDF", ".html": "Web page"}


class Exporting(Commands):
    def __init__(
        self, state: WindowState, parent: QWidget, genes: Callable[[], tuple[str, ...]]
    ) -> None:
        super().__init__(state, parent)
        self.running: set[Task] = set()
        table = partial(self._ask, "{}", _TABLES, self.export_table)
        tables = partial(self._ask, "samples", _TABLES, partial(self.export_table, every=True))
        figure = partial(self._ask, "{}", FIGURES, self.export_figure)
        report = partial(self._ask, "{} report", _REPORTS, self.export_report)
        self.calls = self.action("&Export Calls or Segments…", table, "Ctrl+E")
        self.all = self.action("Export All Sa&mples…", tables, "Ctrl+Shift+E", self.several)
        self.figure = self.action("Export &Figure of This View…", figure, "Ctrl+Shift+F")
        self.report = self.action("Export Re&port…", report, "Ctrl+R")
        self.genes = self.action("Export Genes &by Samples…", lambda: self._ask_for_genes(genes()))
        self.options = self.menu("Export Op&tions", _fill_options)

    def _ask_for_genes(self, genes: tuple[str, ...]) -> None:
        if genes:
            self._ask(
                "genes",
                {".tsv": "Genes by samples"},
                partial(self.export_table, every=True, genes=genes),
            )
        else:
            self.state.said.emit("Type some genes on the Genes page first.")

    def export_table(self, path: Path, every: bool = False, genes: tuple[str, ...] = ()) -> None:
        options = replace(export_options(self.state.wants_confidence), genes=genes)
        samples = self.state.document.samples if every else [self.state.sample]

        def write(results: Iterator[Result]) -> None:
            from cnvviewer.core.pipeline import export  # numba is slow to import

            export(results, path, options)

        self._export(path, samples, write)

    def export_figure(self, path: Path) -> None:
        sample, palette = self.state.sample, _print_palette()
        assert sample is not None
        region, y_range = self.navigator.region, self.navigator.y_range(sample)

        def write(results: Iterator[Result]) -> None:
            from cnvviewer.gui.figures.export import save_figure

            save_figure(list(results), path, region, y_range, palette)

        self._export(path, [sample, *self.state.stacked], write)

    def export_report(self, path: Path) -> None:
        palette = _print_palette()

        def write(results: Iterator[Result]) -> None:
            from cnvviewer.gui.figures.report import save_report

            save_report(next(results), path, palette)

        self._export(path, [self.state.sample], write)

    def _ask(self, stem: str, kinds: Mapping[str, str], export: Callable[[Path], None]) -> None:
        profile = self.state.profile
        assert profile is not None
        self.state.release()
        path = dialogs.file_to_save(self.dialog_parent, "Export", stem.format(profile.name), kinds)
        if path is not None and self.state.document.find(profile):
            # A file that finished loading behind the dialog must not take the sample's place.
            self.state.choose(profile)
            export(path)

    def _export(
        self,
        path: Path,
        samples: Sequence[Sample | None],
        write: Callable[[Iterator[Result]], object],
    ) -> None:
        inputs = self.state.document.paths
        profiles = [sample.profile for sample in dict.fromkeys(samples) if sample]

        def start() -> None:
            document, shown = self.state.document, self.state.result
            chosen = [sample for profile in profiles if (sample := document.find(profile))]

            def work(job: Job) -> None:
                check_target(path, inputs)
                write(results_of(document, chosen, shown, job))

            task = self.start(
                f"Writing {path.name}…",
                work,
                lambda _: self.state.said.emit(f"Wrote {path}"),
            )
            task.failed.connect(
                lambda error: dialogs.tell(self.dialog_parent, "Not Exported", str(error))
            )
            task.ended.connect(lambda: self.running.discard(task))
            self.running.add(task)

        self.state.when_settled(start)


def export_options(confidence: bool = False) -> writers.ExportOptions:
    """As the user chose them in the menu."""
    style, line = preferences.get("chromosome_style", "input"), preferences.get("track_line", False)
    return writers.ExportOptions(style, line, confidence)


def _fill_options(menu: QMenu) -> None:
    options = export_options()
    style, line = options.chromosome_style, options.track_line
    add_choices(menu, _STYLES, style, partial(preferences.put, "chromosome_style"))
    menu.addSeparator()
    entry = [("Start BED with a Track Line", True)]
    add_choices(menu, entry, line, lambda _: preferences.put("track_line", not line))


def _print_palette() -> Palette:
    """Figures are for paper, whatever the theme."""
    return LIGHT.swapped() if preferences.get("blue_gains", False) else LIGHT
