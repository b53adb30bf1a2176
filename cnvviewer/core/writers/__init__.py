"""Results in, files out: one module a format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from cnvviewer.core.files.atomic import atomic_path, check_target, suffix_among
from cnvviewer.core.writers.options import ExportOptions

if TYPE_CHECKING:
    from cnvviewer.core.results.result import Result


@dataclass(frozen=True)
class ExportFormat:
    """`module` has `render(result, options)` and `write(pieces, stream, options)`."""

    suffix: str
    module: str
    title: str
    shows_confidence: bool = False
    needs_confidence: bool = False

    @property
    def writer(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


FORMATS = (
    ExportFormat(".bed", "bed", "Calls for genome browsers (BED)"),
    ExportFormat(".seg", "seg", "Segments for IGV (SEG)"),
    ExportFormat(".tsv", "tsv", "Segment table (TSV)", shows_confidence=True),
    ExportFormat(".xlsx", "xlsx", "Segments, genes and settings (Excel)", shows_confidence=True),
    ExportFormat(".vcf", "vcf", "Calls as variants (VCF)", needs_confidence=True),
    ExportFormat(".genes.tsv", "genes", "Genes in calls (TSV)", shows_confidence=True),
    ExportFormat(".iscn", "iscn", "Draft ISCN strings"),
)


_GENE_STATES = ExportFormat(".tsv", "gene_states", "Genes by samples")


def format_of(path: str | Path, options: ExportOptions | None = None) -> ExportFormat:
    if options and options.genes:
        return _GENE_STATES
    by_suffix = {known.suffix: known for known in FORMATS}
    return by_suffix[suffix_among(path, by_suffix)]


def check_output(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse before any work what `write` would refuse after it."""
    format_of(path)
    check_target(path, inputs)


def render(result: "Result", path: str | Path, options: ExportOptions | None = None) -> Any:
    """One sample's part of the file at `path`, as JSON data that no longer needs the probes."""
    chosen = format_of(path, options)
    if Path(path).exists():
        check_target(path, result.input_paths)
    options = options or ExportOptions()
    # The options alone decide, so that the bytes never depend on what was computed before.
    if wants_confidence(path, options) or result.settings.min_support > 0:
        assert result.confidence is not None, "pipeline.export adds it"
        return chosen.writer.render(result, options)
    return chosen.writer.render(replace(result, confidence=None), options)


def wants_confidence(path: str | Path, options: ExportOptions) -> bool:
    chosen = format_of(path, options)
    return chosen.needs_confidence or (chosen.shows_confidence and options.confidence)


def write_rendered(
    pieces: Iterable[Any],
    path: str | Path,
    options: ExportOptions | None = None,
    inputs: Iterable[str | Path] = (),
) -> None:
    """Join what `render` gave into one file."""
    writer = format_of(path, options).writer
    with atomic_path(path, inputs) as temporary, temporary.open("wb") as stream:
        writer.write(pieces, stream, options or ExportOptions())
