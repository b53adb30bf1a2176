"""Any number of probes as one image, in which a lone probe still shows."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.segmentation.kernel import kernel

_DOT = 16  # the density that one probe adds to a pixel that its dot covers fully
_SHADES = 1 << 14
_FEW = 20_000  # up to this many probes in view, each is placed by its midpoint as a full dot


def probe_image(
    profile: Profile,
    values: Floats,
    origins: Ints,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    size: tuple[int, int],
    colour: str,
    edge_colour: str,
    scale: float = 1.0,
) -> QImage:
    """Draw `values`, one for each probe of `profile`, on a transparent image of `size` pixels.

    Base b of chromosome i lies at x = origins[i] + b; a negative origin leaves the chromosome out.
    NaN is skipped. Values past y_range become small triangles at the edge. `scale` is the image's
    pixels per point, which sets the size of the dots.
    """
    width, height = max(size[0], 1), max(size[1], 1)
    start, end, offsets, values, origins = map(
        _read_only, (profile.start, profile.end, profile.offsets, values, origins)
    )
    counts = np.zeros((width, height + 2), np.int32)
    ranges = map(float, (*x_range, *y_range))
    shown = _count(start, end, offsets, values, origins, *ranges, counts)
    radius = scale * float(np.interp(np.log10(shown + 1), (2, 3.5, 4.5, 5.2), (2.8, 1.7, 1.1, 0.9)))
    stamp = _stamp(round(radius, 1))
    saturation = max(6.0, 12 * shown * stamp.sum() / _DOT / (width * height))
    shades = _shades(colour, round(4 * np.log2(saturation)), 0.45 if shown > _FEW else 0.7)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(height, width)
    _shade(counts, stamp, shown > _FEW, shades, pixels)
    _mark_edges(counts, round(4 * scale), np.uint32(QColor(edge_colour).rgba()), pixels)
    return image


def warm_up() -> None:
    """Compile or load the kernels; call it off the UI thread before the first image."""
    one = np.ones(1, np.int64)
    profile = Profile("", ("1",), np.arange(2), one - 1, one, np.zeros(1))
    probe_image(profile, profile.log2ratio, one, (0, 9), (-1, 1), (9, 9), "black", "black")
    fill_boxes(np.zeros((2, 2), np.uint32), (np.zeros(1),) * 4, (0.0, 1.0), 1.0, 1.0, 0, 1.0)


def _read_only(array: np.ndarray) -> np.ndarray:
    """numba compiles anew for writable arrays, so the kernels are only ever given the one kind."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@lru_cache
def _stamp(radius: float) -> np.ndarray:
    """The density that one dot adds to the pixels around it, with an antialiased rim."""
    reach = np.arange(-round(radius), round(radius) + 1)
    cover = np.clip(radius + 0.4 - np.hypot(*np.meshgrid(reach, reach)), 0, 1)
    return np.round(_DOT * cover).astype(np.int32)


@lru_cache
def _shades(colour: str, saturation_step: int, single: float) -> np.ndarray:
    """Premultiplied ARGB for each density.

    One dot has the opacity `single`. Opacity grows with the logarithm of the number of dots, and
    is full at 2 ** (saturation_step / 4) of them.
    """
    dots = np.arange(_SHADES) / _DOT
    deepening = np.log2(np.maximum(dots, 1)) / (saturation_step / 4)
    alpha = np.minimum(single * np.minimum(dots, 1) + (1 - single) * deepening, 1)
    red, green, blue = QColor(colour).rgb().to_bytes(4)[1:]
    channels = np.round(np.outer(alpha, (blue, green, red, 255))).astype(np.uint32)
    return (channels << np.arange(0, 32, 8, dtype=np.uint32)).sum(axis=1, dtype=np.uint32)


@kernel
def _count(
    start: Ints,
    end: Ints,
    offsets: Ints,
    values: Floats,
    origins: Ints,
    left: float,
    right: float,
    bottom: float,
    top: float,
    counts: np.ndarray,
) -> int:
    """Add each probe to counts[column, 1 + row]; the two outer rows take what is out of range.

    Starts are sorted, so where many probes share a column only their values are read.
    """
    width, height = counts.shape[0], counts.shape[1] - 2
    per_base, per_unit = width / (right - left), height / (top - bottom)
    shown = 0
    for chromosome in range(len(origins)):
        if origins[chromosome] < 0:
            continue
        shift = origins[chromosome] - left
        first, stop = offsets[chromosome], offsets[chromosome + 1]
        starts = start[first:stop]
        stop = first + np.searchsorted(starts, right - origins[chromosome])
        # Wide probes that start left of the view may have their middle in it.
        probe = first + max(np.searchsorted(starts, -shift) - 64, 0)
        while probe < stop:
            column = int(np.floor((start[probe] + shift) * per_base))
            edge = (column + 1) / per_base - shift
            if probe + 16 < stop and start[probe + 16] < edge:
                after = probe + np.searchsorted(start[probe:stop], edge)
            else:
                after = probe + 1
                column = int(np.floor(((start[probe] + end[probe]) / 2 + shift) * per_base))
            if 0 <= column < width:
                cells = counts[column]
                for value in values[probe:after]:
                    if not np.isnan(value):
                        cells[int(min(max((top - value) * per_unit + 1, 0.0), height + 1.0))] += 1
                shown += after - probe
            probe = after
    return shown


@kernel
def _shade(
    counts: np.ndarray, stamp: np.ndarray, dense: bool, shades: np.ndarray, pixels: np.ndarray
) -> None:
    """Stamp a dot for each probe. For speed, crowded pixels of a dense plot are not spread."""
    height, width = pixels.shape
    side = len(stamp)
    reach, whole = side // 2, stamp.sum()
    density = np.zeros((height + side, width + side), np.int32)
    for column in range(width):
        for row in range(height):
            count = min(counts[column, row + 1], len(shades))
            if dense and count >= 6:
                density[row + reach, column + reach] += count * whole
            elif count:
                for down in range(side):
                    for across in range(side):
                        density[row + down, column + across] += count * stamp[down, across]
    for row in range(height):
        for column in range(width):
            pixels[row, column] = shades[min(density[row + reach, column + reach], len(shades) - 1)]


@kernel
def _mark_edges(counts: np.ndarray, size: int, colour: np.uint32, pixels: np.ndarray) -> None:
    height, width = pixels.shape
    for column in range(width):
        for depth in range(min(size, height)):
            left, right = max(column - depth * 2 // 3, 0), column + depth * 2 // 3 + 1
            if counts[column, 0]:
                pixels[depth, left:right] = colour
            if counts[column, height + 1]:
                pixels[height - 1 - depth, left:right] = colour


@kernel
def fill_boxes(
    pixels: np.ndarray,
    sides: tuple[Floats, Floats, Floats, Floats],
    limits: tuple[float, float],
    scale: float,
    least: float,
    colour: int,
    opacity: float,
) -> None:
    """Blend a colour over premultiplied pixels, in boxes that are cut to the x of `limits`.

    `sides` has their left, right, top and bottom in points; a side of one entry serves all.
    """
    lefts, rights, tops, bottoms = sides
    lengths = len(lefts), len(rights), len(tops), len(bottoms)
    share = int(256 * opacity)
    # Two channels are blended in one multiplication, with a spare byte above each.
    red_blue, alpha_green = (colour & 0xFF00FF) * share, (0xFF0000 | colour >> 8 & 0xFF) * share
    for box in range(max(lengths) if min(lengths) else 0):
        left = max(lefts[min(box, len(lefts) - 1)], limits[0])
        right = min(rights[min(box, len(rights) - 1)], limits[1])
        top, bottom = tops[min(box, len(tops) - 1)], bottoms[min(box, len(bottoms) - 1)]
        if not left <= right:
            continue
        columns = _covered(left, right, scale, least, pixels.shape[1])
        for row in range(*_covered(min(top, bottom), max(top, bottom), scale, least, len(pixels))):
            for column in range(*columns):
                old = np.int64(pixels[row, column])
                low = (old & 0xFF00FF) * (256 - share) + red_blue
                high = (old >> 8 & 0xFF00FF) * (256 - share) + alpha_green
                pixels[row, column] = low >> 8 & 0xFF00FF | high & 0xFF00FF00


@kernel
def _covered(low: float, high: float, scale: float, least: float, size: int) -> tuple[int, int]:
    """The first and stop of the pixels from `low` to `high` points, at least `least` points."""
    first, stop = round(low * scale), round(high * scale)
    lacking = max(round(least * scale) - (stop - first), 0)
    return max(first - lacking // 2, 0), min(stop + (lacking + 1) // 2, size)
