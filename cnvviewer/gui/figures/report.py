"""Save a sample's report, as HTML or PDF."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from cnvviewer.core.files.atomic import check_target, suffix_among, write_bytes
from cnvviewer.core.pipeline import with_confidence
from cnvviewer.core.results.result import Result
from cnvviewer.gui.figures.child_process import draw_without_blocking
from cnvviewer.gui.figures.devices import ensure_application, pdf_pages
from cnvviewer.gui.figures.figure import figure_font
from cnvviewer.gui.figures.markup import PAGE_WIDTH, Block, web_page
from cnvviewer.gui.figures.pages import paginate
from cnvviewer.gui.figures.report_html import RESEARCH_USE, report_blocks
from cnvviewer.gui.toolkit.palette import LIGHT, Palette

SUFFIXES = (".html", ".pdf")
_MARGIN, _FOOTER = 36, 30


def save_report(
    result: Result, path: str | Path, palette: Palette = LIGHT, inputs: Iterable[Path] = ()
) -> None:
    paged = suffix_among(path, SUFFIXES) == ".pdf"
    inputs = [*inputs, *result.input_paths]
    check_target(path, inputs)
    draw = partial(_report, replace(result), palette, paged)
    write_bytes(path, draw_without_blocking(draw) if paged else draw(), inputs)


def _report(result: Result, palette: Palette, paged: bool) -> bytes:
    ensure_application()
    blocks, name = list(report_blocks(with_confidence(result), palette)), result.profile.name
    if not paged:
        return web_page(f"Copy-number report: {name}", blocks).encode(errors="replace")
    draw = partial(_set_pages, blocks, name)
    return pdf_pages(QPageSize(QPageSize.PageSizeId.A4), _MARGIN, draw, f"Report: {name}")


def _set_pages(blocks: list[Block], name: str, writer: QPdfWriter, painter: QPainter) -> None:
    scale = writer.width() / PAGE_WIDTH
    height = writer.height() / scale - _FOOTER
    painter.scale(scale, scale)
    pages = paginate(blocks, height)
    for number, pieces in enumerate(pages):
        if number:
            writer.newPage()
        for piece in pieces:
            piece.paint(painter)
        footer = QRectF(0, height + _FOOTER / 2, PAGE_WIDTH, _FOOTER / 2)
        painter.setFont(figure_font(11))
        painter.setPen(QColor(LIGHT.muted))
        painter.drawText(footer, Qt.AlignmentFlag.AlignLeft, RESEARCH_USE)
        text = f"{name[:50]}  ·  page {number + 1} of {len(pages)}"
        painter.drawText(footer, Qt.AlignmentFlag.AlignRight, text)
