import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from cnvviewer.core.model.profile import Profile
from cnvviewer.gui.drawing import raster


def opacity(profile, x_range, size=(200, 100), origins=(0,)):
    image = raster.probe_image(
        profile, profile.log2ratio, np.array(origins), x_range, (-1, 1), size, "#000000", "#ff0000"
    )
    return np.frombuffer(image.constBits(), np.uint32).reshape(size[::-1]) >> 24


def evenly(values):
    start = np.arange(len(values))
    return Profile("", ("1",), np.array([0, len(values)]), start, start + 1, np.asarray(values))


@pytest.mark.parametrize("seed", range(5))
def test_counts_equal_a_plain_histogram(seed):
    random = np.random.default_rng(seed)
    start, values = np.sort(random.integers(0, 10**6, 50_000)), random.normal(0, 0.5, 50_000)
    left, span = 1000 * random.integers(0, 400), 2**19
    counts = np.zeros((256, 66), np.int32)
    layout = start, start, np.array([0, len(start)]), values, np.zeros(1, np.int64)
    raster._count(
        *map(raster._read_only, layout), float(left), float(left + span), -1.0, 1.0, counts
    )
    edges = np.linspace(left, left + span, 257) - 0.5, np.r_[-99, np.linspace(-1, 1, 65), 99]
    np.testing.assert_array_equal(counts, np.histogram2d(start, -values, edges)[0])


def test_a_lone_outlier_shows_among_a_million_probes():
    values = np.random.default_rng(0).normal(0, 0.05, 1_000_000)
    values[502_500] = 0.79
    alpha = opacity(evenly(values), (0, 1e6))
    assert alpha[10, 100] >= 100 and not alpha[:25, :95].any()


def test_values_past_the_range_are_marked_and_missing_ones_are_not():
    alpha = opacity(evenly([5.0, np.nan, -5.0, 0.0]), (0, 4))
    assert alpha[0, 25] == alpha[-1, 125] == 255
    assert not alpha[:, 60:90].any() and alpha[50, 175]


def test_a_chromosome_without_an_origin_is_left_out():
    assert not opacity(evenly([0.0] * 9), (0, 9), origins=(-1,)).any()


@pytest.mark.parametrize("under", [0x00000000, 0x80402010, 0xFFFFFFFF])
def test_a_box_blends_as_qt_does_also_over_transparent_pixels(under):
    pixels = np.full((1, 1), under, np.uint32)
    image = QImage(1, 1, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(under)
    with QPainter(image) as painter:
        painter.fillRect(0, 0, 1, 1, QColor(0xD0, 0x40, 0x20, 64))
    sides = tuple(np.array([side]) for side in (0.0, 1.0, 0.0, 1.0))
    raster.fill_boxes(pixels, sides, (0.0, 1.0), 1.0, 1.0, 0xD04020, 0.25)
    expected = np.frombuffer(image.constBits(), np.uint8)
    np.testing.assert_allclose(pixels.view(np.uint8)[0].astype(int), expected, atol=1)
