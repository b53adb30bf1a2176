"""Break blocks into pages: no row is split, and a heading stays with what follows it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter, QTextDocument

from cnvviewer.gui.figures.figure import figure_font
from cnvviewer.gui.figures.markup import PAGE_WIDTH, Block, Heading, Table, document

_ABOVE_HEADING, _ABOVE_BLOCK = 20, 7


@dataclass(frozen=True)
class Piece:
    """The part of a document from `top` on, placed at `y` on its page."""

    document: QTextDocument
    y: float
    top: float
    height: float

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.translate(0, self.y - self.top)
        self.document.drawContents(painter, QRectF(0, self.top, PAGE_WIDTH, self.height))
        painter.restore()


@dataclass(frozen=True)
class _Part:
    """`space` lies above it. `head` goes first if it opens a page."""

    document: QTextDocument
    space: float
    stays_with_next: bool = False
    head: "_Part | None" = None

    @property
    def height(self) -> float:
        return self.document.size().height()


def paginate(blocks: Iterable[Block], height: float) -> list[list[Piece]]:
    pages: list[list[Piece]] = [[]]
    y = 0.0
    for group in _groups(part for block in blocks if block for part in _parts(block)):
        if y and y + sum(part.space + part.height for part in group) > height:
            pages.append([])
            y, group = 0.0, [*filter(None, [group[0].head]), *group]
        for part in group:
            y += part.space * bool(y)
            room = height - y
            if part.height <= room:
                pages[-1].append(Piece(part.document, y, 0, part.height))
                y += part.height
                continue
            # Only a text that is longer than a page gets here. Qt breaks it between lines.
            part.document.setPageSize(QSizeF(PAGE_WIDTH, room))
            pages[-1].append(Piece(part.document, y, 0, room))
            for number in range(1, part.document.pageCount()):
                pages.append([Piece(part.document, 0, number * room, room)])
            y = height
    return pages


def _groups(parts: Iterable[_Part]) -> Iterator[list[_Part]]:
    group = []
    for part in parts:
        group.append(part)
        if not part.stays_with_next:
            yield group
            group = []


def _parts(block: Block) -> Iterator[_Part]:
    if isinstance(block, Heading):
        yield _Part(_set(block.html), _ABOVE_HEADING, stays_with_next=True)
    elif isinstance(block, Table):
        head = _Part(_set(block.html([])), _ABOVE_BLOCK, True) if block.head else None
        yield from [head] if head and block.rows else []
        for number, row in enumerate(block.rows):
            space = 0 if number or head else _ABOVE_BLOCK
            yield _Part(_set(block.html([row], with_head=False)), space, head=head)
    else:
        yield _Part(_set(block), _ABOVE_BLOCK)


def _set(html: str) -> QTextDocument:
    text = QTextDocument()
    text.setDefaultFont(figure_font(13))
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    # Qt does not know <wbr>, and a browser would copy a zero-width space.
    text.setHtml(document("", html.replace("<wbr>", "&#8203;"), "h1, h2, p { margin: 0; }"))
    text.setTextWidth(PAGE_WIDTH)
    return text
