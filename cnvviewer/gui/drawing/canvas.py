"""An image to draw one plot on, with the mapping from bases and values to its points."""

from collections.abc import Callable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from cnvviewer.core.genome.features import Features
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.gui.state.view import Axis, View, round_steps
from cnvviewer.gui.toolkit import theme

GUTTER, MARGIN = 46, 10  # points left and right of every plot
LABEL_GAP = 7  # points between a plot and the labels on its left
MARK_LENGTH = 4  # of the tick marks on a ruler
POSITION_DEPTH = 13  # points from the top of a ruler to the middle of its labels


class Canvas:
    """The x of the plot runs from `left` to `right`; y = 0 is the top of the track."""

    def __init__(self, image: QImage, font: QFont, axis: Axis, view: View) -> None:
        self.axis, self.view, self.colours = axis, view, theme.current()
        self.scale = image.devicePixelRatio()
        self.left, self.right = GUTTER, max(image.width() / self.scale - MARGIN, GUTTER + 1)
        self.height = image.height() / self.scale
        self.top, self.bottom, self.y_range = 0.0, self.height, (0.0, 1.0)
        image.fill(QColor(self.colours.surface))
        self._draw_on(image, font)

    def _draw_on(self, image: QImage, font: QFont) -> None:
        self.pixels = np.frombuffer(image.bits(), np.uint32).reshape(-1, image.width())
        self._image = image  # `pixels` points into it
        self.painter = QPainter(image)
        self.painter.setFont(font)

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.right - self.left, self.bottom - self.top)

    @cached_property
    def origins(self) -> Ints:
        return self.axis.origins_in(self.view)

    def x(self, bases: ArrayLike) -> Floats:
        per_base = (self.right - self.left) / self.view.span
        return self.left + (np.asarray(bases) - self.view.left) * per_base

    def y(self, values: ArrayLike) -> Floats:
        """Values past the range stay at its edge."""
        return np.interp(values, self.y_range, (self.bottom, self.top))  # type: ignore[arg-type]

    def x_of(self, chromosome: str, bases: ArrayLike) -> Floats:
        """The x of bases of a chromosome; far left of the plot if the view lacks it."""
        index = self.axis.index(chromosome)
        origin = -1 if index is None else self.origins[index]
        return self.x(np.asarray(bases) + (origin if origin >= 0 else -1e18))

    def spans(self, origins: Ints, start: Ints, end: Ints) -> tuple[Ints, Floats, Floats]:
        """The rows that are in view, and their left and right x. `origins` is by row."""
        low, high = origins + start, origins + end
        rows = np.flatnonzero((origins >= 0) & (high >= self.view.left) & (low <= self.view.right))
        return rows, self.x(low[rows]), self.x(high[rows])

    def chromosomes(self) -> tuple[Ints, Floats, Floats]:
        rows, left, right = self.spans(self.origins, 0 * self.origins, self.axis.lengths)
        return rows, np.maximum(left, self.left), np.minimum(right, self.right)

    def features(self, features: Features) -> tuple[Floats, Floats, Floats]:
        """The left and right x, and the value, of the features in view."""
        chromosome, start, end, value = _on_axis(features, self.axis)
        rows, left, right = self.spans(self.origins[chromosome], start, end)
        return left, right, value[rows]

    def boxes(
        self,
        x: tuple[ArrayLike, ArrayLike],
        y: tuple[ArrayLike, ArrayLike],
        colour: str,
        opacity: float = 1.0,
        least: float = 1.0,
    ) -> None:
        """Fill any number of boxes, each at least `least` points wide and high."""
        from cnvviewer.gui.drawing.raster import fill_boxes

        sides = tuple(np.array(side, np.float64, ndmin=1) for side in (*x, *y))
        limits, rgb = (float(self.left), float(self.right)), int(colour[1:], 16)
        fill_boxes(self.pixels, sides, limits, self.scale, float(least), rgb, float(opacity))

    def raster(self, image: QImage, stretch: bool = False) -> None:
        """Fill `rect` with an image of probes or of a heat map."""
        if stretch:
            self.painter.drawImage(self.rect, image)
        else:
            self.painter.drawImage(self.rect.topLeft(), image)

    def line(self, y: float, colour: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        self.painter.setPen(QPen(QColor(colour), 1, style))
        self.painter.drawLine(QLineF(self.left, y, self.right, y))

    def outline(self, left: float, right: float) -> None:
        """The frame that marks where the view is."""
        self.painter.setPen(QPen(QColor(self.colours.accent), 1.5))
        self.painter.setBrush(theme.tint(self.colours.accent, 0.14))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        frame = QRectF(left - 1, self.top, right - left + 2, self.bottom - self.top - 1)
        self.painter.drawRoundedRect(frame, 2, 2)

    def width_of(self, text: str) -> float:
        return self.painter.fontMetrics().horizontalAdvance(text)

    def fitted(self, text: str, width: float) -> str:
        return self.painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(width))

    def text(self, x: float, y: float, text: str, colour: str = "", anchor: float = 0.0) -> None:
        """`y` is the middle of the line; anchor 0, 0.5 or 1 puts its start, middle or end at x."""
        metrics = self.painter.fontMetrics()
        self.painter.setPen(QColor(colour or self.colours.muted))
        start = x - anchor * metrics.horizontalAdvance(text)
        self.painter.drawText(QPointF(start, y + metrics.capHeight() / 2), text)

    def side_title(self, text: str, x: float = 12) -> None:
        """Upright, beside the value axis."""
        self.painter.save()
        self.painter.translate(x, (self.top + self.bottom) / 2)
        self.painter.rotate(-90)
        self.text(0, 0, text, self.colours.text, anchor=0.5)
        self.painter.restore()

    def stripes(self) -> None:
        """Shade every other chromosome."""
        if self.view.chromosome is None:
            rows, left, right = self.chromosomes()
            odd = rows % 2 == 1
            self.boxes((left[odd], right[odd]), (self.top, self.bottom), self.colours.stripe)

    def chromosome_labels(self, current: int | None = None) -> tuple[Floats, list[str]]:
        """The middle, in bases, and the name of each chromosome that has room for its name."""
        rows, left, right = self.chromosomes()
        taken, middles, names = -np.inf, [], []
        for place in np.flatnonzero((right - left >= 4) | (rows == current)):
            name = self.axis.names[rows[place]].removeprefix("chr")
            middle, half = (left[place] + right[place]) / 2, self.width_of(name) / 2
            if middle - half >= taken + 2 and middle + half <= self.right + MARGIN:
                middles.append(middle)
                names.append(name)
                taken = middle + half
        return np.interp(middles, (self.left, self.right), (self.view.left, self.view.right)), names

    def position_labels(
        self, y: float, bases: Floats, labels: Sequence[str], marked: bool = False
    ) -> None:
        """An axis along the genome, with the middle of its labels at `y`."""
        places, top = self.x(bases), y - POSITION_DEPTH
        if marked:
            self.boxes((places, places), (top, top + MARK_LENGTH), self.colours.muted)
        for x, label in zip(places, labels, strict=True):
            if label:
                self.text(x, y, label, anchor=0.5)

    def value_labels(self, values: Floats, labels: Sequence[str]) -> None:
        """An axis on the left of `rect`."""
        for y, label in zip(self.label_y(values), labels, strict=True):
            self.text(self.left - LABEL_GAP, y, label, anchor=1)

    def label_y(self, values: Floats) -> Floats:
        """The lowest label is raised if the edge of the canvas would cut it."""
        return np.minimum(self.y(values), self.height - 6)

    def value_axis(self) -> None:
        """Round values on the left, with a grid line for each."""
        ticks = round_steps(*self.y_range, np.clip((self.bottom - self.top) / 26, 4.5, 9))
        self.value_labels(ticks, [f"{tick:zg}".replace("-", "−") for tick in ticks])
        y = self.y(ticks)
        self.boxes((self.left, self.right), (y, y), self.colours.line, 0.45)


_on_axis_cache: WeakKeyDictionary[Axis, WeakKeyDictionary[Features, tuple]] = WeakKeyDictionary()


def _on_axis(features: Features, axis: Axis) -> tuple[Ints, Ints, Ints, Floats]:
    """Chromosome, start, end and value of the features that lie on an axis."""
    known = _on_axis_cache.setdefault(axis, WeakKeyDictionary())
    if features not in known:
        parts = [features.on(name) for name in axis.names]
        chromosome = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        start, end, value = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("start", "end", "value")
        )
        end = np.minimum(end, axis.lengths[chromosome])
        known[features] = tuple(column[start < end] for column in (chromosome, start, end, value))
    return known[features]


class CachedLayer:
    """Pixels that are slow to draw, kept for as long as `subject` and the view stay the same."""

    def __init__(self) -> None:
        self._key: object = None
        self._pixels: np.ndarray = np.empty(0, np.uint32)

    def draw(self, canvas: Canvas, subject: object, draw: Callable[[Canvas], None]) -> None:
        key = subject, canvas.axis, canvas.view, canvas.colours, canvas.pixels.shape, canvas.scale
        if key == self._key:
            canvas.pixels[:] = self._pixels
        else:
            draw(canvas)
            self._key, self._pixels = key, canvas.pixels.copy()


class ProbeLayer:
    """The probes of a track, drawn again only when the view or the size changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def draw(self, canvas: Canvas, profile: Profile, values: Floats, dot: float = 1.0) -> None:
        from cnvviewer.gui.drawing.raster import probe_image

        rect, view, colours = canvas.rect, canvas.view, canvas.colours
        size = round(rect.width() * canvas.scale), round(rect.height() * canvas.scale)
        key = profile, id(values), canvas.axis, view, canvas.y_range, size, colours
        if key != self._key:
            origins = canvas.axis.origins_in(view, profile)
            edges = colours.muted if dot >= 1 else colours.probe
            ranges = (view.left, view.right), canvas.y_range
            self._image = probe_image(
                profile, values, origins, *ranges, size, colours.probe, edges,
                dot * canvas.scale,
            )  # fmt: skip
            self._image.setDevicePixelRatio(canvas.scale)
            self._key = key
        canvas.raster(self._image)
