"""Draw a cohort: frequencies above, the heat map below. Serves the window and the figure."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from cnvviewer.core.files.atomic import suffix_among, write_bytes
from cnvviewer.core.genome.locus import format_size
from cnvviewer.core.model.arrays import Floats
from cnvviewer.gui.cohort.heat import FULL_COLOUR, heat_image, scale_colours
from cnvviewer.gui.cohort.scene import FrequencyPanel, Scene
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.figures.canvas import WIDTH, FigureCanvas
from cnvviewer.gui.figures.export import DEVICES
from cnvviewer.gui.figures.figure import figure_font
from cnvviewer.gui.state.view import View, round_steps
from cnvviewer.gui.toolkit.palette import LIGHT, Palette

_GUTTER, _VALUE_GUTTER, _LINE = 112, 60, 20
_SMALLEST_NAME = 6.5  # points from one row to the next


def draw_scene(scene: Scene, rows: range, canvas: Canvas) -> None:
    """`rows` are the heat map's rows in view. The canvas is left spanning the heat map."""
    gutter = _GUTTER + _VALUE_GUTTER if scene.order.values else _GUTTER
    canvas.left, canvas.bottom = min(gutter, int(canvas.right) - 1), 0
    share = (0.27 if len(scene.panels) == 1 else 0.2) * canvas.height
    for panel in scene.panels:
        canvas.top, canvas.bottom = canvas.bottom + 6, round(canvas.bottom + 6 + share)
        _frequencies(canvas, scene, panel)
        if panel is scene.panels[0]:
            _peak_labels(canvas, scene)
    _ruler(canvas, canvas.bottom + _LINE / 2)
    canvas.top = canvas.bottom + _LINE
    canvas.bottom = max(canvas.height - _LINE - 2, canvas.top + 1)
    canvas.y_range = rows.stop, rows.start
    _legend(canvas, scene, canvas.height - _LINE / 2 - 1)
    if (canvas.bottom - canvas.top) / len(rows) < _SMALLEST_NAME:
        canvas.side_title("Samples", 12 if scene.order.values else canvas.left - 48)
    _row_names(canvas, scene, rows)
    _heat_map(canvas, scene, rows)
    _row_groups(canvas, scene, rows)


class _Figure:
    def __init__(self, scene: Scene, view: View, colours: Palette) -> None:
        self._scene, self._view, self._colours = scene, scene.axis.fit(view), colours
        self.width, self.height = WIDTH, int(np.clip(20 * len(scene.cohort.samples), 520, 760))

    def paint(self, painter: QPainter) -> None:
        scene, colours = self._scene, self._colours
        painter.setFont(figure_font(11))
        painter.fillRect(QRectF(0, 0, self.width, self.height), QColor(colours.surface))
        canvas = FigureCanvas(painter, self.height, scene.axis, self._view, colours)
        draw_scene(scene, range(len(scene.cohort.samples)), canvas)


def save_figure(
    scene: Scene,
    path: Path,
    view: View | None = None,
    inputs: Iterable[Path] = (),
    palette: Palette = LIGHT,
) -> None:
    device = DEVICES[suffix_among(path, DEVICES)]
    write_bytes(path, device(_Figure(scene, view or View(), palette)), inputs)


def axis_shift(scene: Scene, view: View) -> int:
    """What to add to the x of a view to get the position along the whole genome."""
    return int(scene.axis.origins[scene.axis.index(view.chromosome) or 0])


def _frequencies(canvas: Canvas, scene: Scene, panel: FrequencyPanel) -> None:
    reach = 100 * max(1.5 * scene.highest_share, 0.1)  # with room for the labels
    canvas.y_range = -reach, reach
    canvas.stripes()
    ticks = round_steps(0, min(0.85 * reach, 100), 4)[-1] * np.array([-1, 0, 1])
    canvas.value_labels(ticks, [f"{abs(tick):g}%" for tick in ticks])
    canvas.side_title("% lost  |  % gained", canvas.left - 48)
    y = canvas.y(ticks)
    canvas.boxes((canvas.left, canvas.right), (y, y), canvas.colours.line, 0.6)
    shift = axis_shift(scene, canvas.view)
    columns = max(round((canvas.right - canvas.left) * canvas.scale), 1)
    edges = np.linspace(canvas.view.left, canvas.view.right, columns + 1)
    x = canvas.x(edges)
    for direction, shares in panel.shares.items():
        colour = canvas.colours.of_call(direction)
        tops = canvas.y(100 * direction * _highest(scene, shares, edges + shift))
        steps = np.flatnonzero(np.diff(tops, prepend=np.inf, append=np.inf))
        canvas.boxes(
            (x[steps[:-1]], x[steps[1:]]), (canvas.y(0), tops[steps[:-1]]), colour, least=0
        )
        start, end = canvas.x(scene.marks[direction].T - shift)
        edge = canvas.top if direction > 0 else canvas.bottom - 3
        canvas.boxes((start, end), (edge, edge + 3), colour, least=3)
    canvas.text(
        canvas.left + 6, canvas.top + 12, canvas.fitted(panel.title, 300), canvas.colours.text
    )


def _peak_labels(canvas: Canvas, scene: Scene) -> None:
    """Beside the bars that mark the regions, in two lines. One that has no room is left out."""
    title = canvas.left, canvas.left + 12 + canvas.width_of(scene.panels[0].title)
    taken: dict[tuple[int, int], list] = defaultdict(list, {(1, 0): [title]})
    for label in scene.labels:
        x = float(canvas.x(label.place - axis_shift(scene, canvas.view)))
        half = canvas.width_of(label.text) / 2 + 3
        middle = min(max(x, canvas.left + half), canvas.right - half)
        for line in range(2) if canvas.left <= x <= canvas.right else ():
            others = taken[label.direction, line]
            if all(middle + half <= left or middle - half >= right for left, right in others):
                others.append((middle - half, middle + half))
                edge = canvas.top if label.direction > 0 else canvas.bottom
                y = edge + label.direction * (12 + 12 * line)
                canvas.text(middle, y, label.text, canvas.colours.of_call(label.direction), 0.5)
                break


def _highest(scene: Scene, shares: Floats, edges: Floats) -> Floats:
    """The highest share between each edge and the next."""
    bases = edges.astype(np.int64)
    first = scene.pieces.end.searchsorted(bases[:-1], "right")
    stop = scene.pieces.start.searchsorted(np.maximum(bases[1:], bases[:-1] + 1))
    highest = np.maximum.reduceat(np.append(shares, 0), np.column_stack([first, stop]).ravel())
    return np.where(stop > first, highest[::2], 0)


def _ruler(canvas: Canvas, y: float) -> None:
    view = canvas.view
    if view.chromosome is None:
        canvas.position_labels(y, *canvas.chromosome_labels())
        canvas.text(canvas.left - 7, y, "Chromosome", canvas.colours.text, anchor=1)
        return
    name = canvas.fitted("chr" + view.chromosome.removeprefix("chr"), _GUTTER - 30)
    canvas.text(canvas.left - 24, y, name, canvas.colours.text, anchor=1)
    ticks, labels = round_steps(view.left, view.right, (canvas.right - canvas.left) / 110), []
    for tick, x in zip(ticks, canvas.x(ticks), strict=True):
        label = format_size(tick) if view.span > 2e7 else f"{tick:,.0f}"
        labels.append(label if x + canvas.width_of(label) / 2 < canvas.right else "")
    canvas.position_labels(y, ticks, labels)


def _heat_map(canvas: Canvas, scene: Scene, rows: range) -> None:
    rect, view, shift = canvas.rect, canvas.view, axis_shift(scene, canvas.view)
    size = max(round(rect.width() * canvas.scale), 1), max(round(rect.height() * canvas.scale), 1)
    samples = scene.order.samples[rows.start : rows.stop]
    x_range = view.left + shift, view.right + shift
    canvas.raster(heat_image(scene.cohort, samples, x_range, size, canvas.colours), stretch=True)
    _, left, right = canvas.chromosomes()
    borders = np.r_[left, right[-1:]]
    canvas.boxes((borders, borders), (canvas.top, canvas.bottom), canvas.colours.muted, 0.4)
    y = [canvas.top, canvas.bottom]
    canvas.boxes((canvas.left, canvas.right), (y, y), canvas.colours.muted, 0.4)


def _row_names(canvas: Canvas, scene: Scene, rows: range) -> None:
    """The sample names, if they fit."""
    step, font = (canvas.bottom - canvas.top) / len(rows), canvas.painter.font()
    if step < _SMALLEST_NAME:
        return
    if step < canvas.painter.fontMetrics().ascent():
        small = QFont(font)
        small.setPixelSize(int(step) + 1)
        canvas.painter.setFont(small)
    for row, sample in enumerate(scene.order.samples[rows.start : rows.stop].tolist()):
        name = canvas.fitted(scene.cohort.samples[sample], _GUTTER - 10)
        canvas.text(canvas.left - 7, canvas.top + (row + 0.5) * step, name, anchor=1)
    canvas.painter.setFont(font)


def _row_groups(canvas: Canvas, scene: Scene, rows: range) -> None:
    """Each run of rows with one value of the column that they are sorted by."""
    order, step = scene.order, (canvas.bottom - canvas.top) / len(rows)
    line = canvas.painter.fontMetrics().ascent()
    samples = order.samples[rows.start : rows.stop].tolist()
    named, y = step >= _SMALLEST_NAME, canvas.top
    for label, run in groupby(samples if order.values else (), order.label):
        height = len(list(run)) * step
        if height >= 1.5 * line:
            edges = [y, y + height]
            canvas.boxes((canvas.left, canvas.right), (edges, edges), canvas.colours.text, 0.7)
            right = _VALUE_GUTTER if named else canvas.left - 7
            full = f"{order.title.removeprefix('sorted by ')}: {label}"
            room = right - (4 if named else 24)
            text = full if canvas.width_of(full) <= room else canvas.fitted(label, room)
            canvas.text(right, y + height / 2, text, canvas.colours.text, anchor=1)
            if named:
                canvas.painter.drawLine(QLineF(right + 4, y + 2, right + 4, y + height - 2))
        y += height


def _legend(canvas: Canvas, scene: Scene, y: float) -> None:
    low, high = f"log2 ratio  −{FULL_COLOUR:g}", f"+{FULL_COLOUR:g}"
    shades = scale_colours(canvas.colours)
    x = canvas.right - canvas.width_of("not measured")
    canvas.text(x, y, "not measured")
    canvas.painter.fillRect(QRectF(x - 16, y - 5, 10, 10), canvas.colours.line)
    x -= 32 + canvas.width_of(high)
    canvas.text(x, y, high)
    x -= 6 + len(shades)
    for offset, shade in enumerate(shades):
        canvas.painter.fillRect(QRectF(x + offset, y - 5, 1, 10), shade)
    canvas.text(x - 6, y, low, anchor=1)
    room = x - canvas.width_of(low) - canvas.left - 20
    caption = f"{len(scene.cohort.samples):,} samples, {scene.order.title}"
    caption += "; bars mark significant regions" * bool(scene.labels)
    canvas.text(canvas.left, y, canvas.fitted(caption, room))
