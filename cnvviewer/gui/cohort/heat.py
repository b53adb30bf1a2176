"""The heat map as an image: its cost follows the pixels and the segments in view."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.segmentation.kernel import kernel
from cnvviewer.gui.toolkit.palette import Palette
from cnvviewer.gui.toolkit.theme import mix

FULL_COLOUR = 0.6  # log2 ratio; one copy gained in a pure sample
_STEPS = 40
_UNMEASURED = 2 * _STEPS + 1


def heat_image(
    cohort: Cohort,
    rows: Ints,
    x_range: tuple[float, float],
    size: tuple[int, int],
    colours: Palette,
) -> QImage:
    """`rows` lists the samples from the top; `x_range` is on the cohort's axis."""
    width, height = size
    segments = cohort.offsets, cohort.start, cohort.end, cohort.value
    left, right = map(float, x_range)
    shades = _shades(*segments, rows, left, right, width, min(height, len(rows)))
    image = QImage(shades.data, width, len(shades), width, QImage.Format.Format_Indexed8)
    image.setColorTable(
        [QColor(colour).rgb() for colour in (*scale_colours(colours), colours.line)]
    )
    return image.convertToFormat(QImage.Format.Format_RGB32)


def scale_colours(colours: Palette) -> list[str]:
    """From a full loss to a full gain."""
    shares = np.arange(-_STEPS, _STEPS + 1) / _STEPS
    return [mix(colours.surface, colours.gain if s > 0 else colours.loss, abs(s)) for s in shares]


@kernel
def _shades(
    offsets: Ints,
    start: Ints,
    end: Ints,
    value: Floats,
    rows: Ints,
    left: float,
    right: float,
    width: int,
    height: int,
) -> np.ndarray:
    """A pixel shows a sample's strongest segment, so a focal change stays visible.

    Samples that share a line of pixels are averaged.
    """
    shades = np.empty((height, width), np.uint8)
    line, total, count = np.empty(width), np.empty(width), np.empty(width)
    per_base = width / (right - left)
    for y in range(height):
        total[:], count[:] = 0.0, 0.0
        for sample in rows[y * len(rows) // height : (y + 1) * len(rows) // height]:
            line[:] = np.nan
            first, stop = offsets[sample], offsets[sample + 1]
            for i in range(first + np.searchsorted(end[first:stop], int(left), "right"), stop):
                if start[i] >= right:
                    break
                level = min(max(value[i] / FULL_COLOUR, -1.0), 1.0)
                low = max(int((start[i] - left) * per_base), 0)
                for x in range(low, min(int(np.ceil((end[i] - left) * per_base)), width)):
                    if not abs(line[x]) >= abs(level):
                        line[x] = level
            for x in range(width):
                if not np.isnan(line[x]):
                    total[x] += line[x]
                    count[x] += 1
        for x in range(width):
            shades[y, x] = (
                int(_STEPS * (total[x] / count[x] + 1) + 0.5) if count[x] else _UNMEASURED
            )
    return shades
