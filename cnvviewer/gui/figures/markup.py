"""A page as blocks, in the part of HTML that both browsers and Qt can set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

PAGE_WIDTH = 860
_STYLE = """
body { color: #1c2128; font-family: Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans', sans-serif;
  font-size: 13px; }
h1 { margin-bottom: 2px; } h2 { margin-top: 22px; margin-bottom: 6px; color: #0f766e; }
table { border-collapse: collapse; }
td, th { padding: 4px 7px; vertical-align: top; border-bottom: 1px solid #d9dce2; font-size: 12px; }
td.open { border-bottom: none; padding-bottom: 0; }
th { background-color: #f3f4f6; } .muted { color: #5f6875; } .warning { color: #a35200; }
"""
_SCREEN_STYLE = f"""
body {{ max-width: {PAGE_WIDTH}px; margin: 24px auto; padding: 0 16px; background: white; }}
table {{ width: 100%; }} tbody, img {{ break-inside: avoid; }} h2 {{ break-after: avoid; }}
@media (max-width: 700px) {{ table {{ display: block; overflow-x: auto; }} }}
img {{ max-width: 100%; height: auto; }} td, p {{ overflow-wrap: break-word; }}
"""


@dataclass(frozen=True)
class Heading:
    html: str


@dataclass(frozen=True)
class Table:
    """Each of `rows` is HTML that stays on one page. `head` is repeated on every page."""

    head: str
    rows: Sequence[str]

    def html(self, rows: Iterable[str], with_head: bool = True) -> str:
        head = f"<thead>{self.head}</thead>" if with_head and self.head else ""
        body = "\n".join(f"<tbody>{row}</tbody>" for row in rows)
        return f'<table width="100%" cellspacing="0">{head}\n{body}</table>'


Block = str | Heading | Table


def web_page(title: str, blocks: Iterable[Block]) -> str:
    return document(title, "\n".join(map(_html, filter(None, blocks))), _SCREEN_STYLE)


def _html(block: Block) -> str:
    if isinstance(block, Table):
        return block.html(block.rows) if block.rows else ""
    return block.html if isinstance(block, Heading) else block


def document(title: str, body: str, style: str = "") -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}{style}</style></head>\n"
        f"<body>\n{body}\n</body></html>\n"
    )


def heading(words: str) -> Heading:
    return Heading(f"<h2>{escape(words)}</h2>")


def text(words: str) -> str:
    return escape(words).replace("\n", "<br>")


def unbroken(words: str) -> str:
    return f'<span style="white-space: nowrap">{escape(words)}</span>'


def paragraph(words: str, role: str = "plain") -> str:
    return words and f'<p class="{role}">{text(words)}</p>'


def pairs(entries: Iterable[tuple[str, str]]) -> Table:
    return table(([f"<b>{name}</b>", text(value)] for name, value in entries), (17, 83))


def table(
    rows: Iterable[Sequence[str]], widths: Sequence[int], titles: Sequence[str] = ()
) -> Table:
    """The cells are HTML, and the widths in percent. One cell more than there are columns runs
    under the others, which leaves room for a long text.
    """
    head = "".join(map('<th align="left" width="{}%">{}</th>'.format, widths, titles))
    return Table(head and f"<tr>{head}</tr>", [_row(cells, widths) for cells in rows])


def _row(cells: Sequence[str], widths: Sequence[int]) -> str:
    under = "".join(cells[len(widths) :])
    cell = ('<td class="open" width="{}%">{}</td>' if under else '<td width="{}%">{}</td>').format
    second = under and f'<tr><td></td><td colspan="{len(widths) - 1}">{under}</td></tr>'
    return f"<tr>{''.join(map(cell, widths, cells))}</tr>{second}"
