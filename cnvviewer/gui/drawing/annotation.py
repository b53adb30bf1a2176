"""Bands and genes, for the window and for figures.

Each painter fills `rect`, which spans the bases `bases` of one chromosome, in the painter's font.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from cnvviewer.core.genome.features import Spans
from cnvviewer.core.genome.genome import CODING, Genome
from cnvviewer.core.genome.stains import CENTROMERE
from cnvviewer.core.model.arrays import Floats
from cnvviewer.gui.toolkit.palette import Palette
from cnvviewer.gui.toolkit.theme import mix

Bases = tuple[float, float]
_MOST_NAMED = 150
_STRIP = 4  # the height of the strip that shows every gene, named or not


def paint_ideogram(
    painter: QPainter,
    rect: QRectF,
    genome: Genome,
    chromosome: str,
    bases: Bases,
    palette: Palette,
    labels: bool = True,
) -> None:
    bands, left, right = _in_view(genome.bands.on(chromosome), rect, bases)
    paper, ink = ("#c9ced6", "#22262d") if palette.dark else ("#ffffff", "#2b3038")
    with _restoring(painter):
        for name, stain, low, high in zip(bands.name, bands.value, left, right, strict=True):
            box = QRectF(low, rect.top(), high - low, rect.height())
            if stain == CENTROMERE:
                _centromere(painter, box, name.startswith("p"), palette.warning)
                continue
            painter.fillRect(box, QColor(mix(paper, ink, stain)))
            if labels:
                _centred(painter, box, name, paper if stain > 0.55 else ink)
        arms = bands.value != CENTROMERE
        painter.setPen(QPen(QColor(palette.muted), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(_merged_boxes(left[arms], right[arms], rect.top(), rect.height()))


def paint_genes(
    painter: QPainter, rect: QRectF, genome: Genome, chromosome: str, bases: Bases, palette: Palette
) -> None:
    """Names where there is room, coding and long genes first; a density where there is none."""
    genes, left, right = _in_view(genome.genes.on(chromosome), rect, bases)
    coding = genes.value == CODING
    with _restoring(painter):
        if coding.sum() > _MOST_NAMED:
            _density(painter, rect, (left + right)[coding] / 2, palette)
            return
        faint = mix(palette.surface, palette.gene, 0.4)
        _fill(painter, _merged_boxes(left[~coding], right[~coding], rect.top(), _STRIP), faint)
        _fill(painter, _merged_boxes(left[coding], right[coding], rect.top(), _STRIP), palette.gene)
        lanes = _Lanes(painter, rect.adjusted(0, _STRIP + 2, 0, 0), palette)
        # A gene that the user has jumped to lies in the middle, and must get its name.
        middle = np.abs((left + right) / 2 - rect.center().x()) < 1
        for row in np.lexsort((left - right, ~coding, ~middle))[:_MOST_NAMED]:
            lanes.add(genes.name[row], left[row], right[row], coding[row])


class _Lanes:
    """Rows of genes, each a bar with its name beside it, in which none touches another."""

    def __init__(self, painter: QPainter, rect: QRectF, palette: Palette) -> None:
        self._painter, self._rect, self._palette = painter, rect, palette
        font = painter.font()
        font.setItalic(True)
        painter.setFont(font)
        self._metrics = QFontMetricsF(font, painter.device())
        self._pitch = self._metrics.ascent() + 2
        self._taken: list[list[tuple[float, float]]] = [
            [] for _ in range(int(rect.height() // self._pitch))
        ]

    def add(self, name: str, left: float, right: float, coding: bool) -> None:
        width = self._metrics.horizontalAdvance(name)
        if right - left > 3 * width:
            x = (left + right - width) / 2
        else:
            x = right + 3 if right + 3 + width <= self._rect.right() else left - 3 - width
        low, high = min(left, x) - 5, max(right, x + width) + 5
        for lane, taken in enumerate(self._taken):
            if all(high <= start or low >= end for start, end in taken):
                taken.append((low, high))
                y = self._rect.top() + (lane + 0.5) * self._pitch
                self._draw(name, QRectF(left, y - 2, max(right - left, 1), 4), x, width, coding)
                return

    def _draw(self, name: str, bar: QRectF, x: float, width: float, coding: bool) -> None:
        painter, palette = self._painter, self._palette
        colour = QColor(palette.gene if coding else mix(palette.surface, palette.gene, 0.6))
        painter.fillRect(bar, colour)
        if bar.left() < x < bar.right():
            painter.fillRect(QRectF(x - 3, bar.top() - 1, width + 7, 6), QColor(palette.surface))
        painter.setPen(colour)
        painter.drawText(QPointF(x, bar.center().y() + self._metrics.capHeight() / 2), name)


@contextmanager
def _restoring(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def _in_view(spans: Spans, rect: QRectF, bases: Bases) -> tuple[Spans, Floats, Floats]:
    spans = spans[spans.within(*bases)]
    edges = rect.left(), rect.right()
    return spans, np.interp(spans.start, bases, edges), np.interp(spans.end, bases, edges)


def _merged_boxes(left: Floats, right: Floats, top: float, height: float) -> list[QRectF]:
    """Boxes at least a point wide, merged where they touch, so that there are few to draw."""
    runs = Spans.plain(left, np.maximum(right, left + 1)).union  # type: ignore[arg-type]
    pairs = zip(runs.start.tolist(), runs.end.tolist(), strict=True)
    return [QRectF(low, top, high - low, height) for low, high in pairs]


def _fill(painter: QPainter, boxes: list[QRectF], colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRects(boxes)


def _centred(painter: QPainter, box: QRectF, text: str, colour: str) -> bool:
    """Draw the text if it fits."""
    metrics = painter.fontMetrics()
    width = metrics.horizontalAdvance(text)
    if width + 4 > box.width():
        return False
    painter.setPen(QColor(colour))
    painter.drawText(box.center() + QPointF(-width / 2, metrics.capHeight() / 2), text)
    return True


def _centromere(painter: QPainter, box: QRectF, short_arm: bool, colour: str) -> None:
    wide, narrow = (box.left(), box.right()) if short_arm else (box.right(), box.left())
    corners = (wide, box.top()), (narrow, box.center().y()), (wide, box.bottom())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _density(painter: QPainter, rect: QRectF, x: Floats, palette: Palette) -> None:
    counts, edges = np.histogram(x, max(int(rect.width() / 4), 1), (rect.left(), rect.right()))
    room = min(rect.height() - painter.fontMetrics().height() - 2, 40)
    heights = room * np.sqrt(counts / max(counts.max(), 1))
    boxes = [
        QRectF(left, rect.top() + room - height, 3, height)
        for left, height in zip(edges[:-1].tolist(), heights.tolist(), strict=True)
        if height
    ]
    _fill(painter, boxes, mix(palette.surface, palette.gene, 0.6))
    painter.setPen(QColor(palette.muted))
    baseline = rect.top() + room + painter.fontMetrics().ascent() + 3
    painter.drawText(QPointF(rect.left(), baseline), f"density of {len(x):,} coding genes")
