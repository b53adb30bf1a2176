"""What Qt paints on, with the result as bytes: PNG, SVG and PDF."""

import os
import re
from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import QBuffer, QHashSeed, QMarginsF, QRectF, QSize, QSizeF, QUuid
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from cnvviewer.core.writers.common import PROGRAM
from cnvviewer.gui.figures.canvas import PIXELS_PER_POINT

_MILLIMETRES = 180  # the width of two columns in most journals
# Characters that XML forbids, which Qt would copy from a sample's name into an SVG.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


class Drawing(Protocol):
    width: int
    height: int

    def paint(self, painter: QPainter) -> None: ...


def ensure_application() -> None:
    """Fonts need a Qt application. Outside the window it needs no display."""
    if QGuiApplication.instance() is None:
        # A PDF lists its fonts in hash order, so equal bytes need a fixed seed.
        QHashSeed.setDeterministicGlobalSeed()
        # On Windows the offscreen platform finds no fonts, and the usual one needs no display.
        platform = [] if os.name == "nt" else ["-platform", "offscreen"]
        QGuiApplication(["cnvviewer", *platform])


def png(drawing: Drawing) -> bytes:
    size = QSize(drawing.width, drawing.height) * PIXELS_PER_POINT
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.scale(PIXELS_PER_POINT, PIXELS_PER_POINT)
        drawing.paint(painter)
    per_metre = round(size.width() / _MILLIMETRES * 1000)
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    return _written(lambda buffer: image.save(buffer, "PNG"))  # type: ignore[call-overload]


def svg(drawing: Drawing) -> bytes:
    def draw(buffer: QBuffer) -> None:
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(round(drawing.width / _MILLIMETRES * 25.4))
        generator.setSize(QSize(drawing.width, drawing.height))
        generator.setViewBox(QRectF(0, 0, drawing.width, drawing.height))
        generator.setTitle("Copy-number profile")
        generator.setDescription(f"Drawn by {PROGRAM}")
        with QPainter(generator) as painter:
            drawing.paint(painter)

    return _NOT_XML.sub(b" ", _written(draw))


def pdf(drawing: Drawing) -> bytes:
    def draw(writer: QPdfWriter, painter: QPainter) -> None:
        painter.scale(writer.width() / drawing.width, writer.width() / drawing.width)
        drawing.paint(painter)

    size = QSizeF(_MILLIMETRES, _MILLIMETRES * drawing.height / drawing.width)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    return pdf_pages(QPageSize(size, QPageSize.Unit.Millimeter, "", exact), 0, draw)


def pdf_pages(
    size: QPageSize, margin: float, draw: Callable[[QPdfWriter, QPainter], None], title: str = ""
) -> bytes:
    """`margin` is in printer's points."""

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setPageSize(size)
        writer.setPageMargins(QMarginsF(*[margin] * 4), writer.pageLayout().Unit.Point)
        writer.setCreator(PROGRAM)
        writer.setTitle(title)
        writer.setDocumentId(QUuid())
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            draw(writer, painter)

    return _undated(_written(write))


def _undated(document: bytes) -> bytes:
    """Blank the time stamps, so that equal results give equal bytes.

    Spaces take their place, which keeps the byte offsets in the PDF's index right.
    """
    stamps = rb"/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:(?:Create|Modify|Metadata)Date=\"[^\"]*\""
    return re.sub(stamps, lambda stamp: b" " * len(stamp[0]), document)


def _written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())
