"""Save a sample's report, as HTML or PDF."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QTextDocument

from cnvviewer.core.files.atomic import check_target, suffix_among, write_bytes
from cnvviewer.core.pipeline import with_confidence
from cnvviewer.core.results.result import Result
from cnvviewer.gui.figures.child_process import draw_without_blocking
from cnvviewer.gui.figures.devices import ensure_application, pdf_pages
from cnvviewer.gui.figures.figure import figure_font
from cnvviewer.gui.figures.report_html import PAGE_WIDTH, RESEARCH_USE, report_html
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
    page, name = report_html(with_confidence(result), palette, paged), result.profile.name
    if not paged:
        return page.encode(errors="replace")
    draw = partial(_set_pages, page, name)
    return pdf_pages(QPageSize(QPageSize.PageSizeId.A4), _MARGIN, draw, f"Report: {name}")


def _set_pages(page: str, name: str, writer: QPdfWriter, painter: QPainter) -> None:
    scale = writer.width() / PAGE_WIDTH
    height = writer.height() / scale - _FOOTER
    document = QTextDocument()
    document.setDefaultFont(figure_font(13))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(page)
    document.setPageSize(QSizeF(PAGE_WIDTH, height))
    painter.scale(scale, scale)
    for number in range(document.pageCount()):
        if number:
            writer.newPage()
        painter.save()
        painter.translate(0, -number * height)
        document.drawContents(painter, QRectF(0, number * height, PAGE_WIDTH, height))
        painter.restore()
        footer = QRectF(0, height + _FOOTER / 2, PAGE_WIDTH, _FOOTER / 2)
        painter.setFont(figure_font(11))
        painter.setPen(QColor(LIGHT.muted))
        painter.drawText(footer, Qt.AlignmentFlag.AlignLeft, RESEARCH_USE)
        text = f"{name[:50]}  ·  page {number + 1} of {document.pageCount()}"
        painter.drawText(footer, Qt.AlignmentFlag.AlignRight, text)
