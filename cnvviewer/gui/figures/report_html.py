"""A sample's report as one HTML page, in the part of HTML that Qt can also set as a PDF."""

import hashlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer.core.genome.locus import around, format_locus, format_size
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.words import tally
from cnvviewer.core.pipeline import Analysis
from cnvviewer.core.results.annotating import orphans
from cnvviewer.core.results.iscn import DRAFT, iscn
from cnvviewer.core.results.karyotype import findings, sex_finding
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import provenance
from cnvviewer.core.writers.methods import methods
from cnvviewer.gui.figures.devices import png
from cnvviewer.gui.figures.figure import Figure
from cnvviewer.gui.toolkit.palette import Palette

RESEARCH_USE = "For research use only. Not for use in diagnostic procedures."
PAGE_WIDTH = 860
_MOST_CALLS, _MOST_CLOSE_UPS, _MOST_GENES, _MOST_IN_ISCN = 200, 6, 8, 40
_STYLE = """
body { color: #1c2128; font-family: Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans', sans-serif;
  font-size: 13px; }
h1 { margin-bottom: 2px; } h2 { margin-top: 22px; margin-bottom: 6px; color: #0f766e; }
table { border-collapse: collapse; }
td, th { padding: 4px 7px; vertical-align: top; border-bottom: 1px solid #d9dce2; font-size: 12px; }
th { background-color: #f3f4f6; } .muted { color: #5f6875; } .warning { color: #a35200; }
"""
_SCREEN_STYLE = f"""
body {{ max-width: {PAGE_WIDTH}px; margin: 24px auto; padding: 0 16px; background: white; }}
table {{ width: 100%; }}
@media (max-width: 700px) {{ table {{ display: block; overflow-x: auto; }} }}
img {{ max-width: 100%; height: auto; }} td, p {{ overflow-wrap: break-word; }}
"""


def report_html(result: Result, palette: Palette, paged: bool = False) -> str:
    name = escape(result.profile.name)
    body = [
        f"<h1>Copy-number report: {name}</h1>",
        _paragraph(RESEARCH_USE, "warning"),
        _paragraph(result.build_warning, "warning"),
        _paragraph(result.track_warning, "warning"),
        _image(Figure([result], palette=palette), "The whole genome"),
        _paragraph(" ".join([sex_finding(result), *findings(result)]).strip()),
        *_calls(result, palette, paged),
        *_other_notes(result),
        *_close_ups(result, palette),
        *_fits(result),
        "<h2>Quality</h2>",
        _pairs(_quality(result)),
        "<h2>Methods</h2>",
        _paragraph(methods(result)),
        "<h2>Input and settings</h2>",
        _pairs(_inputs(result)),
    ]
    style = _STYLE if paged else _STYLE + _SCREEN_STYLE
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Copy-number report: {name}</title>\n<style>{style}</style></head>\n<body>\n"
        + "\n".join(filter(None, body))
        + "\n</body></html>\n"
    )


def _calls(result: Result, palette: Palette, paged: bool) -> Iterator[str]:
    count = len(result.call_rows)
    rows = np.sort(_foremost(result, max(_MOST_CALLS, len(result.notes_by_row))))
    yield f"<h2>Calls: {count:,}</h2>"
    yield _paragraph(result.hidden_summary(), "muted")
    yield _paragraph(result.uncalled_summary(), "muted")
    if len(rows) < count:
        shown = f"The {len(rows):,} annotated or largest calls are shown; the exports have all."
        yield _paragraph(shown, "warning")
    if count:
        header = [
            "Call",
            "Place",
            "Size",
            "Probes",
            "Mean",
            "Copies",
            "Support",
            "Genes and remarks",
        ]
        cells = segment_table(result, rows=rows).iter_rows(named=True)
        colours = (palette.of_call(call) for call in result.calls[rows].tolist())
        yield _table(map(_call, cells, colours), (10, 23, 8, 8, 7, 8, 9, 27), header)
    if result.genome and result.genome.bands and count <= _MOST_IN_ISCN:
        # Qt does not know <wbr>, and a browser would copy a zero-width space.
        terms = escape(iscn(result)).replace(",", ",&#8203;" if paged else ",<wbr>")
        yield f"<p><b>Draft ISCN.</b> {terms}</p>"
        yield _paragraph(DRAFT, "muted")


def _foremost(result: Result, count: int) -> Ints:
    """The annotated calls, then the largest."""
    rows, segments = result.call_rows, result.segments
    plain = ~np.isin(rows, list(result.notes_by_row))
    return rows[np.lexsort((segments.start[rows] - segments.end[rows], plain))][:count]


def _call(cells: dict[str, Any], colour: str) -> list[str]:
    place = format_locus(Region(cells["chromosome"], cells["start"] - 1, cells["end"]))
    gap = cells["gap"] and f"{format_size(cells['gap'])} of it has no probes."
    remarks = [
        cells["class"] and f"<b>{escape(cells['class'])}</b>",
        _text(cells["note"]),
        _state(cells),
        _genes(cells.get("genes", "")),
        escape(cells["overlap"]),
        gap and f'<span class="muted">{gap}</span>',
    ]
    edited = "<br>edited" if cells["edited"] else ""
    return [
        f'<b style="color: {colour}">{cells["state"]}</b>{edited}',
        "<br>".join(_unbroken(part) for part in (cells.get("band"), place) if part),
        _unbroken(format_size(cells["size"])),
        f"{cells['probes']:,}",
        _unbroken(f"{cells['mean']:+z.2f}".replace("-", "−")),
        "" if cells["whole_copies"] is None else f"{cells['whole_copies']}",
        "" if cells["support"] is None else f"{cells['support']:.0%}",
        "<br>".join(filter(None, remarks)),
    ]


def _state(cells: dict[str, Any]) -> str:
    parts = [f"BAF {cells['baf']:.2f} ({cells['alleles']})"] if cells["alleles"] else []
    if (share := cells["mosaic_fraction"]) is not None and share < 1:
        neutral = cells["call"] not in ("gain", "loss")
        change = "LOH" if neutral else f"×{cells['whole_copies']}"
        parts.append(f"{change} in {share:.0%} of the cells")
    return "; ".join(parts)


def _fits(result: Result) -> Iterator[str]:
    """Only for a sample that was said to be a tumour."""
    if not (result.requested.purity or result.requested.ploidy):
        return
    landscape = result.landscape
    fits = [f"purity {fit.purity:.0%} with ploidy {fit.ploidy:g}" for fit in landscape.fits]
    yield "<h2>Purity and ploidy</h2>"
    yield _paragraph(f"The levels suggest {', or else '.join(fits)}." if fits else "")
    yield _paragraph(landscape.doubt, "warning")


def _genes(cell: str) -> str:
    names = cell.split(",")
    more = f" and {len(names) - _MOST_GENES:,} more" if len(names) > _MOST_GENES else ""
    return cell and f"<i>{escape(', '.join(names[:_MOST_GENES]))}</i>{more}"


def _other_notes(result: Result) -> Iterator[str]:
    called = set(result.call_rows.tolist())
    notes = [note for row, note in result.notes_by_row.items() if row not in called]
    if notes := list(dict.fromkeys([*notes, *orphans(result)])):
        yield "<h2>Notes on places that are not called</h2>"
        rows = ([format_locus(n.region), n.call, n.classification, n.text] for n in notes)
        yield _table(
            ([*map(_text, row)] for row in rows),
            (27, 12, 16, 45),
            ["Place", "Written on", "Class", "Note"],
        )


def _close_ups(result: Result, palette: Palette) -> Iterator[str]:
    rows = np.sort(_foremost(result, _MOST_CLOSE_UPS))
    if len(rows):
        some = len(rows) < len(result.call_rows)
        yield f"<h2>{'The annotated or largest calls' if some else 'The calls'}, close up</h2>"
    for row in rows.tolist():
        call = result.region(row)
        region = around(call, result.profile)
        title = f"{KINDS[result.calls[row]].name} at {format_locus(call)}"
        yield _image(Figure([result], region, palette=palette, title=title), title)


def _quality(result: Result) -> Iterator[tuple[str, str]]:
    analysis = Analysis(result.profile.as_read)
    quality, skipped = analysis.quality(context=result.context), result.profile.source.skipped
    others = " or ".join(f"{level:+g}" for level in analysis.other_baselines(result))
    yield "Baseline", f"{result.settings.mu:+z.3f}" + (others and f"; also plausible: {others}")
    yield "Probes used", f"{len(result.profile):,}"
    yield "Probes skipped", tally(skipped) or "none"
    yield "Noise", f"DLRS {quality.dlrs:.3f}, MAPD {quality.mapd:.3f}"
    yield "Waviness", f"{quality.waviness:.3f}"
    yield "Outliers", f"{quality.outlier_share:.2%} of the probes"
    yield "Detection limit", quality.detection_limit


def _inputs(result: Result) -> Iterator[tuple[str, str]]:
    source, values = result.profile.source, provenance(result)
    for path in dict.fromkeys(filter(None, (source.path, *source.paths))):
        yield "File", f"{path.name}\nSHA-256 {_file_checksum(path)}"
    for other in result.partners:
        yield "Jointly with", f"{other.name}\nProbes' SHA-256 {other.checksum}"
    yield "Read as", "\n".join([source.format, *source.notes])
    yield "Probes' SHA-256", values.pop("sha256")
    yield "Genome build", result.build or "not stated"
    yield "Settings", ", ".join(f"{name}={value}" for name, value in values.items())


def _file_checksum(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return "unknown: the file can no longer be read"


def _image(figure: Figure, description: str) -> str:
    size = f'width="{PAGE_WIDTH}" height="{round(PAGE_WIDTH * figure.height / figure.width)}"'
    data = b64encode(png(figure)).decode()
    return f'<p><img {size} alt="{escape(description)}" src="data:image/png;base64,{data}"></p>'


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _unbroken(text: str) -> str:
    return f'<span style="white-space: nowrap">{escape(text)}</span>'


def _paragraph(text: str, role: str = "plain") -> str:
    return text and f'<p class="{role}">{_text(text)}</p>'


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return _table(([f"<b>{name}</b>", _text(value)] for name, value in pairs), (17, 83))


def _table(rows: Iterable[Sequence[str]], widths: Sequence[int], header: Sequence[str] = ()) -> str:
    """The cells are HTML already. The columns' widths are in percent."""
    titles = "".join(f'<th align="left">{title}</th>' for title in header)
    head = titles and f"<thead><tr>{titles}</tr></thead>"
    cell = '<td width="{}%">{}</td>'.format
    body = "\n".join(f"<tr>{''.join(map(cell, widths, row))}</tr>" for row in rows)
    return f'<table width="100%" cellspacing="0">{head}\n{body}</table>'
