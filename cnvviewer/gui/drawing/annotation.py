"""Bands, and what the genes share with them, for the window and for figures.

Each painter fills `rect`, which spans the bases `bases` of one chromosome, in the painter's font.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from cnvviewer.core.genome.features import Spans
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.genome.stains import CENTROMERE
from cnvviewer.core.model.arrays import Floats
from cnvviewer.gui.toolkit.palette import Palette
from cnvviewer.gui.toolkit.theme import mix

Bases = tuple[float, float]


def paint_ideogram(
    painter: QPainter,
    rect: QRectF,
    genome: Genome,
    chromosome: str,
    bases: Bases,
    palette: Palette,
    labels: bool = True,
) -> None:
    bands, left, right = in_view(genome.bands.on(chromosome), rect, bases)
    paper, ink = ("#c9ced6", "#22262d") if palette.dark else ("#ffffff", "#2b3038")
    with restoring(painter):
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
        painter.drawRects(merged_boxes(left[arms], right[arms], rect.top(), rect.height()))


@contextmanager
def restoring(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def in_view(spans: Spans, rect: QRectF, bases: Bases) -> tuple[Spans, Floats, Floats]:
    spans = spans[spans.within(*bases)]
    edges = rect.left(), rect.right()
    return spans, np.interp(spans.start, bases, edges), np.interp(spans.end, bases, edges)


def merged_boxes(left: Floats, right: Floats, top: float, height: float) -> list[QRectF]:
    """Boxes at least a point wide, merged where they touch, so that there are few to draw."""
    runs = Spans.plain(left, np.maximum(right, left + 1)).union  # type: ignore[arg-type]
    pairs = zip(runs.start.tolist(), runs.end.tolist(), strict=True)
    return [QRectF(low, top, high - low, height) for low, high in pairs]


def fill(painter: QPainter, boxes: list[QRectF], colour: str) -> None:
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
