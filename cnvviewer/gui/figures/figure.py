"""A figure is a stack of rows along one axis: the genome, or one locus."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from cnvviewer.core.genome.locus import format_locus, format_size
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.result import Result
from cnvviewer.gui.drawing.annotation import paint_ideogram
from cnvviewer.gui.drawing.canvas import ProbeLayer
from cnvviewer.gui.drawing.genes import paint_genes
from cnvviewer.gui.drawing.legend import Key, draw_keys, keys_of
from cnvviewer.gui.drawing.overlays import draw_comparisons, draw_copy_levels
from cnvviewer.gui.drawing.ruler import draw_positions
from cnvviewer.gui.drawing.segments import SegmentLayers
from cnvviewer.gui.drawing.user_track import draw_user_track
from cnvviewer.gui.figures.canvas import WIDTH, FigureCanvas
from cnvviewer.gui.state.view import Axis, View
from cnvviewer.gui.toolkit.palette import LIGHT, Palette

MOST_SAMPLES = 40
_DEEPEST, _HIGHEST = 4.0, 9.0  # log2 ratios from μ; what lies beyond is marked at the edge
_LEGEND_WIDTH = WIDTH - 64
Row = tuple[float, Callable[[FigureCanvas], None]]
"""A height in points, and what draws it."""


class Figure:
    def __init__(
        self,
        results: Sequence[Result],
        region: Region | None = None,
        y_range: tuple[float, float] | None = None,
        palette: Palette = LIGHT,
        title: str = "",
    ) -> None:
        """A figure with a title of its own is a close-up in a report, and is less tall."""
        if not 1 <= len(results) <= MOST_SAMPLES:
            raise InputError(f"a figure stacks 1 to {MOST_SAMPLES} samples, not {len(results):,}")
        if len(builds := {result.build for result in results} - {None}) > 1:
            raise InputError(f"one figure cannot mix builds: {', '.join(sorted(map(str, builds)))}")
        self._results, self._palette, self._title = results, palette, title
        widest = max(results, key=lambda result: _covered_length(result, region))
        self._genome = widest.genome
        self._axis = Axis(widest.profile, self._genome)
        view = View(region.chromosome, region.start, region.end) if region else View()
        self._view = self._axis.fit(view)
        self._y_range = y_range or _shared_range(results, region)
        self._tracks = dict.fromkeys(track for result in results for track in result.tracks)
        self._rows = list(self._layout())
        self.width, self.height = WIDTH, round(sum(height for height, _ in self._rows))

    def paint(self, painter: QPainter) -> None:
        """Fill the rectangle from (0, 0) to (width, height)."""
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(figure_font(11))
        painter.fillRect(QRectF(0, 0, self.width, self.height), QColor(self._palette.surface))
        top = 0.0
        for height, draw in self._rows:
            painter.save()
            painter.translate(0, top)
            try:
                draw(FigureCanvas(painter, height, self._axis, self._view, self._palette))
            finally:
                painter.restore()
            top += height

    def _layout(self) -> Iterator[Row]:
        chromosome, genome = self._view.chromosome, self._genome
        banded = chromosome and genome and len(genome.bands.on(chromosome))
        yield 26, self._heading
        if banded:
            yield 30, _ideogram
        small = self._title or len(self._results) > 2
        family = self._title and len(self._results) > 1
        for result in self._results:
            yield 90 if family else 150 if small else 250, partial(_ratios, result, self._y_range)
            if result.profile.baf is not None:
                yield 50 if family else 76 if small else 106, partial(_baf, result)
        yield 26, _ruler
        if banded and self._view.span < 0.5 * self._axis.lengths[self._axis.index(chromosome)]:
            yield 22, _bands
        for track in self._tracks:
            yield 32, partial(draw_user_track, track)
        if chromosome and genome:
            genes = len(genome.genes.on(chromosome).within(self._view.left, self._view.right))
            yield 62 if self._title or genes > 300 else min(36 + 2 * genes, 116), _genes
        yield from self._legend()

    def _heading(self, canvas: FigureCanvas) -> None:
        view, colours = self._view, canvas.colours
        place = "Whole genome"
        if region := view.region:
            place = f"{format_locus(region)}  ({format_size(view.span)})"
        build = f"  ·  {self._genome.name}" if self._genome else ""
        canvas.text(
            canvas.left, 13, canvas.fitted((self._title or place) + build, 800), colours.text
        )

    def _legend(self) -> Iterator[Row]:
        """A key for every mark, in as many lines as that takes."""
        colours, view = self._palette, self._view
        keys = [
            Key("probe", colours.probe, width=3),
            Key("beyond the scale", colours.muted, 1, 6, 2),
        ]
        for result in self._results:
            keys += keys_of(result, _rows_in(result, view), colours)
        if any(len(result.call_rows) for result in self._results):
            keys += [Key("beam: a narrow call", colours.muted, 0.2, 6, 10)]
        if view.chromosome and self._genome and self._genome.genes:
            keys += [Key("gene (bold: dosage-sensitive, cancer or yours)", colours.gene, height=4)]
        metrics, lines, x = QFontMetricsF(figure_font(11)), [[]], 0.0  # type: ignore[var-annotated]
        for key in dict.fromkeys(keys):
            span = key.span(metrics.horizontalAdvance(key.text))
            if (x := x + span) > _LEGEND_WIDTH:
                lines, x = [*lines, []], span
            lines[-1].append(key)
        for line in lines:
            yield 16, partial(_keys, line)


def _keys(keys: Sequence[Key], canvas: FigureCanvas) -> None:
    draw_keys(canvas, keys, canvas.left, 7)


def figure_font(pixels: int) -> QFont:
    """Unhinted, so that text is as wide in print as it was measured to be."""
    font = QFont(["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"])
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def _covered_length(result: Result, region: Region | None) -> int:
    """How much of what is to be shown the sample's chromosomes cover."""
    axis = Axis(result.profile, result.genome)
    if region is None:
        return int(axis.lengths.sum())
    index = axis.index(region.chromosome)
    return -1 if index is None else int(axis.lengths[index])


def _shared_range(results: Sequence[Result], region: Region | None) -> tuple[float, float]:
    """One scale that holds a copy lost or gained, the calls, and nearly all the probes shown."""
    values = []
    for result in results:
        segments, mu = result.segments, result.settings.mu or 0.0
        rows = result.rows_in(region) if region else np.flatnonzero(~result.on_absent_y)
        means = segments.mean[rows if region else result.call_rows]
        shown = [mu - 1.1, mu + 0.9, *(means - 0.4), *(means + 0.4)]
        if len(rows):
            probes = slice(segments.first[rows[0]], segments.stop[rows[-1]])
            ratios, start = result.profile.log2ratio[probes], result.profile.start[probes]
            if region:
                ratios = ratios[slice(*start.searchsorted([region.start, region.end]))]
            if len(ratios):
                thinned = ratios[:: 1 + len(ratios) // 50_000]
                shown += list(np.percentile(thinned, (0.3, 99.7)) + np.array([-0.15, 0.15]))
        values += np.clip(
            shown, mu - (_DEEPEST if region else _DEEPEST / 2), mu + _HIGHEST
        ).tolist()
    return min(values), max(values)


def _rows_in(result: Result, view: View) -> Ints:
    region = view.region
    return result.rows_in(region) if region else np.arange(len(result.segments))


def _ratios(result: Result, y_range: tuple[float, float], canvas: FigureCanvas) -> None:
    canvas.top, canvas.bottom, canvas.y_range = 20, canvas.height - 4, y_range
    canvas.stripes()
    canvas.value_axis()
    canvas.side_title("log2 ratio")
    ProbeLayer().draw(canvas, result.profile, result.profile.log2ratio)
    SegmentLayers(canvas, result).draw()
    draw_copy_levels(canvas, model := result.copy_model)
    draw_comparisons(canvas, result)
    rows = _rows_in(result, canvas.view)
    remarks = [result.hidden_summary(rows), result.uncalled_summary(rows)]
    if result.segments.edited[rows].any():
        remarks.append("edited")
    if result.context.panel:
        remarks.append("after a panel of normals")
    if result.group:
        remarks.append(f"joint breaks of {len(result.group)} samples")
    if model.purity:
        remarks.append(f"purity {model.purity:.0%}, ploidy {model.ploidy:.3g}")
    canvas.text(canvas.right, 10, "  ·  ".join(filter(None, remarks)), anchor=1)
    font = canvas.painter.font()
    font.setBold(True)
    canvas.painter.setFont(font)
    canvas.text(canvas.left, 10, canvas.fitted(result.profile.name, 420), canvas.colours.text)


def _baf(result: Result, canvas: FigureCanvas) -> None:
    assert result.profile.baf is not None
    canvas.top, canvas.bottom, canvas.y_range = 14, canvas.height - 4, (-0.04, 1.04)
    canvas.stripes()
    for value in (0, 0.5, 1):
        y = float(canvas.y(value))
        canvas.text(canvas.left - 7, y, f"{value:g}", anchor=1)
        canvas.boxes((canvas.left, canvas.right), (y, y), canvas.colours.line, 0.45)
    canvas.side_title("BAF")
    ProbeLayer().draw(canvas, result.profile, result.profile.baf)
    SegmentLayers(canvas, result).allele_frequencies()


def _ruler(canvas: FigureCanvas) -> None:
    canvas.boxes((canvas.left, canvas.right), (0, 1), canvas.colours.muted)
    if canvas.view.chromosome:
        draw_positions(canvas)
    else:
        canvas.painter.setFont(figure_font(9))
        canvas.position_labels(11, *canvas.chromosome_labels())


def _ideogram(canvas: FigureCanvas) -> None:
    view, genome = canvas.view, canvas.axis.genome
    assert genome and view.chromosome
    whole = canvas.axis.fit(View(view.chromosome))
    canvas.top, canvas.bottom = 2, canvas.height - 4
    rect = canvas.rect.adjusted(0, 4, 0, -5)
    paint_ideogram(canvas.painter, rect, genome, view.chromosome, (0, whole.right), canvas.colours)
    if view != whole:
        per_base = rect.width() / whole.span
        canvas.outline(canvas.left + view.left * per_base, canvas.left + view.right * per_base)


def _bands(canvas: FigureCanvas) -> None:
    view, genome = canvas.view, canvas.axis.genome
    assert genome and view.chromosome
    rect, bases = canvas.rect.adjusted(0, 1, 0, -6), (view.left, view.right)
    canvas.text(canvas.left - 7, rect.center().y(), "Bands", anchor=1)
    paint_ideogram(canvas.painter, rect, genome, view.chromosome, bases, canvas.colours)


def _genes(canvas: FigureCanvas) -> None:
    view, genome = canvas.view, canvas.axis.genome
    assert genome and view.chromosome
    rect, bases = canvas.rect.adjusted(0, 4, 0, -2), (view.left, view.right)
    canvas.text(canvas.left - 7, 11, "Genes", anchor=1)
    paint_genes(canvas.painter, rect, genome, view.chromosome, bases, canvas.colours)
