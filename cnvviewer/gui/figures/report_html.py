"""What a sample's report says, as blocks of HTML."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from pathlib import Path

from cnvviewer.core.genome.locus import around, format_locus
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.words import counted, tally
from cnvviewer.core.pipeline import Analysis
from cnvviewer.core.results.annotating import as_reported, orphans
from cnvviewer.core.results.family.inheritance import family_of
from cnvviewer.core.results.iscn import DRAFT, iscn
from cnvviewer.core.results.karyotype import findings, sex_finding
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.significance import by_gravity
from cnvviewer.core.writers.common import provenance
from cnvviewer.core.writers.methods import methods
from cnvviewer.gui.figures.devices import png
from cnvviewer.gui.figures.figure import Figure
from cnvviewer.gui.figures.markup import PAGE_WIDTH, Block, heading, pairs, paragraph, table, text
from cnvviewer.gui.figures.report_calls import calls_table
from cnvviewer.gui.toolkit.palette import Palette

RESEARCH_USE = "For research use only. Not for use in diagnostic procedures."
_MOST_CALLS, _MOST_CLOSE_UPS, _MOST_IN_ISCN = 200, 6, 40


def report_blocks(whole: Result, palette: Palette) -> Iterator[Block]:
    result, signed = as_reported(whole), whole.sign_out
    rows, cautions = by_gravity(result), family_of(result).cautions
    yield f"<h1>Copy-number report: {escape(result.profile.name)}</h1>"
    for warning in (RESEARCH_USE, result.build_warning, result.track_warning, *cautions):
        yield paragraph(warning, "warning")
    parents = [(role.title(), parent.profile.name) for role, parent in result.parents.items()]
    fields = [(name.title(), getattr(signed, name)) for name in ("specimen", "indication")]
    fields += parents + [(name.title(), getattr(signed, name)) for name in ("reviewer", "date")]
    yield pairs(fields)
    if signed.conclusion:
        yield heading("Conclusion")
        yield paragraph(signed.conclusion)
    yield heading(f"Calls: {len(rows):,}")
    yield from _calls(result, rows, palette)
    yield paragraph(_left_out(whole), "muted")
    sentences = (line for line in findings(result) if line not in cautions)
    yield paragraph(" ".join([sex_finding(result), *sentences]).strip())
    yield _image(Figure([result], palette=palette), "The whole genome")
    yield from _other_notes(result)
    yield from _close_ups(result, rows[:_MOST_CLOSE_UPS], palette)
    yield from _fits(result)
    yield from (heading("Quality"), pairs(_quality(result)))
    yield from (heading("Methods"), paragraph(methods(whole)))
    yield paragraph("\n".join(result.genome.sources) if result.genome else "", "muted")
    yield from (heading("Input and settings"), pairs(_inputs(result)))


def _calls(result: Result, rows: Ints, palette: Palette) -> Iterator[Block]:
    if len(rows) > _MOST_CALLS:
        yield paragraph(f"The {_MOST_CALLS} gravest are shown; the exports have all.", "warning")
    yield calls_table(result, rows[:_MOST_CALLS], palette)
    if not result.genome:
        yield paragraph("Bands and genes are not named, as no genome build is set.", "muted")
    elif result.genome.bands and len(rows) <= _MOST_IN_ISCN:
        yield f"<p><b>Draft ISCN.</b> {escape(iscn(result)).replace(',', ',<wbr>')}</p>"
        yield paragraph(DRAFT, "muted")


def _left_out(result: Result) -> str:
    notes = (result.notes_by_row.get(row) for row in result.call_rows.tolist())
    count = sum(not note.reported and note.classification != "artefact" for note in notes if note)
    chosen = f"{counted(count, 'call')} left out by the reviewer" if count else ""
    return "; ".join(filter(None, (chosen, result.hidden_summary(), result.uncalled_summary())))


def _fits(result: Result) -> Iterator[Block]:
    """Only for a sample that was said to be a tumour."""
    if not (result.requested.purity or result.requested.ploidy):
        return
    landscape = result.landscape
    fits = [f"purity {fit.purity:.0%} with ploidy {fit.ploidy:g}" for fit in landscape.fits]
    yield heading("Purity and ploidy")
    yield paragraph(f"The levels suggest {', or else '.join(fits)}." if fits else "")
    yield paragraph(landscape.doubt, "warning")


def _other_notes(result: Result) -> Iterator[Block]:
    called = set(result.call_rows.tolist())
    notes = [note for row, note in result.notes_by_row.items() if row not in called]
    if notes := [n for n in dict.fromkeys([*notes, *orphans(result)]) if not n.is_left_out]:
        yield heading("Notes on places that are not called")
        rows = ([format_locus(n.region), n.call, n.classification, n.text] for n in notes)
        titles = "Place", "Written on", "Class", "Note"
        yield table(([*map(text, row)] for row in rows), (27, 11, 14, 48), titles)


def _close_ups(result: Result, rows: Ints, palette: Palette) -> Iterator[Block]:
    if len(rows):
        some = len(rows) < len(result.call_rows)
        yield heading(f"{'The gravest calls' if some else 'The calls'}, close up")
    for row in rows.tolist():
        call, family = result.region(row), [result, *result.parents.values()]
        title = f"{KINDS[result.calls[row]].name} at {format_locus(call)}"
        shown = [one for one in family if one.build in (None, result.build)]
        yield _image(
            Figure(shown, around(call, result.profile), palette=palette, title=title), title
        )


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
