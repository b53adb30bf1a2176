"""The gene track, for the window and for figures."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from cnvviewer.core.genome.exons import Transcript
from cnvviewer.core.genome.genome import CODING, Genome
from cnvviewer.core.model.arrays import Floats
from cnvviewer.gui.drawing.annotation import Bases, fill, in_view, merged_boxes, restoring
from cnvviewer.gui.toolkit.palette import Palette
from cnvviewer.gui.toolkit.theme import mix

_MOST_NAMED, _MOST_KEY_GENES = 150, 60
_STRIP = 4  # the height of the strip that shows every gene, named or not
_DENSITY = 14
_WIDE_ENOUGH = 24  # points, to show a gene's exons
_ARROW_STEP = 28


def paint_genes(
    painter: QPainter, rect: QRectF, genome: Genome, chromosome: str, bases: Bases, palette: Palette
) -> None:
    """Key genes are named first, in bold. Where genes are too many, the others are a density."""
    with restoring(painter):
        if not genome.genes:
            painter.setPen(QColor(palette.muted))
            painter.drawText(rect.topLeft() + QPointF(0, 13), f"{genome.sources[0]}.")
            return
        genes, left, right = in_view(genome.genes.on(chromosome), rect, bases)
        coding = genes.value == CODING
        if is_crowded := coding.sum() > _MOST_NAMED:
            _density(painter, rect, (left + right)[coding] / 2, palette)
            genes, left, right = in_view(genome.key_genes.on(chromosome), rect, bases)
            coding = genes.value == CODING
        else:
            for rows, share in ((~coding, 0.4), (coding, 1.0)):
                boxes = merged_boxes(left[rows], right[rows], rect.top(), _STRIP)
                fill(painter, boxes, mix(palette.surface, palette.gene, share))
        below = rect.adjusted(0, (_DENSITY if is_crowded else _STRIP) + 2, 0, 0)
        lanes, weight = _Lanes(painter, below, bases, palette), genome.curation.weight
        weights = np.array([max(weight(n, "gain"), weight(n, "loss")) for n in genes.name], int)
        # A gene that the user has jumped to lies in the middle, and must get its name.
        middle = np.abs((left + right) / 2 - rect.center().x()) < 1
        order = np.lexsort((left - right, ~coding, -weights, ~middle))
        for row in order[: _MOST_KEY_GENES if is_crowded else _MOST_NAMED].tolist():
            name, is_wide = genes.name[row], right[row] - left[row] >= _WIDE_ENOUGH
            transcript = genome.transcript(name, chromosome) if is_wide else None
            lanes.add(name, left[row], right[row], coding[row], weights[row] > 0, transcript)


class _Lanes:
    """Rows of genes, each with its name beside it, in which none touches another."""

    def __init__(self, painter: QPainter, rect: QRectF, bases: Bases, palette: Palette) -> None:
        self._painter, self._rect, self._bases, self._palette = painter, rect, bases, palette
        self._fonts = QFont(painter.font()), QFont(painter.font())
        for font, is_bold in zip(self._fonts, (False, True), strict=True):
            font.setItalic(True)
            font.setBold(is_bold)
        self._metrics = [QFontMetricsF(font, painter.device()) for font in self._fonts]
        self._pitch = self._metrics[0].ascent() + 2
        self._taken: list[list[tuple[float, float]]] = [
            [] for _ in range(int(rect.height() // self._pitch))
        ]

    def add(
        self,
        name: str,
        left: float,
        right: float,
        coding: bool,
        key: bool,
        exons: Transcript | None,
    ) -> None:
        metrics, painter, palette = self._metrics[int(key)], self._painter, self._palette
        width = metrics.horizontalAdvance(name)
        x = right + 3 if right + 3 + width <= self._rect.right() else left - 3 - width
        x = x if x >= self._rect.left() else (left + right - width) / 2
        low, high = min(left, x) - 5, max(right, x + width) + 5
        for lane, taken in enumerate(self._taken):
            if all(high <= start or low >= end for start, end in taken):
                taken.append((low, high))
                y = self._rect.top() + (lane + 0.5) * self._pitch
                break
        else:
            return
        colour = palette.gene if coding else mix(palette.surface, palette.gene, 0.6)
        if exons:
            self._draw_exons(exons, left, right, y, colour)
        else:
            painter.fillRect(QRectF(left, y - 2, max(right - left, 1), 4), QColor(colour))
        if left < x < right:
            painter.fillRect(QRectF(x - 3, y - 5, width + 7, 10), QColor(palette.surface))
        painter.setFont(self._fonts[int(key)])
        painter.setPen(QColor(palette.text if key else colour))
        painter.drawText(QPointF(x, y + metrics.capHeight() / 2), name)

    def _draw_exons(
        self, exons: Transcript, left: float, right: float, y: float, colour: str
    ) -> None:
        """Boxes on a line, whose arrowheads point the way of transcription."""
        painter, back = self._painter, -2.5 if exons.is_forward else 2.5
        tips = np.arange(left + min(_ARROW_STEP, right - left) / 2, right - 3, _ARROW_STEP).tolist()
        painter.setPen(QColor(mix(self._palette.surface, colour, 0.7)))
        arrows = [QLineF(x, y, x + back, y + side) for x in tips for side in (-2.5, 2.5)]
        painter.drawLines([QLineF(left, y, right, y), *arrows])
        seen = (exons.end > self._bases[0]) & (exons.start < self._bases[1])
        edges = self._rect.left(), self._rect.right()
        start, end = (np.interp(at[seen], self._bases, edges) for at in (exons.start, exons.end))
        fill(painter, merged_boxes(start, end, y - 4, 8), colour)


def _density(painter: QPainter, rect: QRectF, x: Floats, palette: Palette) -> None:
    counts, edges = np.histogram(x, max(int(rect.width() / 4), 1), (rect.left(), rect.right()))
    heights = _DENSITY * np.sqrt(counts / max(counts.max(), 1))
    boxes = [
        QRectF(left, rect.top() + _DENSITY - height, 3, height)
        for left, height in zip(edges[:-1].tolist(), heights.tolist(), strict=True)
        if height
    ]
    fill(painter, boxes, mix(palette.surface, palette.gene, 0.45))
