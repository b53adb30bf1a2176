"""BED with nine columns: 0-based, end excluded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO
from urllib.parse import quote

from cnvviewer.core.model.chromosomes import chromosome_key
from cnvviewer.core.results.gaps import unmeasured
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import HOMOZYGOUS, IMBALANCE, LOH
from cnvviewer.core.writers.common import PROGRAM, one_word, provenance, write_lines
from cnvviewer.core.writers.options import ExportOptions

_TRACK_LINE = 'track name=cnvviewer description="Copy-number calls" itemRgb=On'


def render(result: Result, options: ExportOptions) -> dict[str, Any]:
    values = " ".join(f"{name}={value}" for name, value in provenance(result).items())
    return {"sample": result.profile.name, "values": values, "rows": list(_rows(result, options))}


def write(pieces: Iterable[dict[str, Any]], stream: BinaryIO, options: ExportOptions) -> None:
    samples, comments, rows = list(pieces), [], []
    labels = _labels({piece["sample"] for piece in samples})
    for piece in samples:
        label = labels[piece["sample"]]
        comments.append(f"# sample={label} {piece['values']}")
        rows += [(*place, f"{label}|{rest}") for *place, rest in piece["rows"]]
    order = {name: (chromosome_key(name), name) for name in {row[0] for row in rows}}
    rows.sort(key=lambda row: (order[row[0]], *row[1:]))
    write_lines(stream, [_TRACK_LINE] if options.track_line else [])
    write_lines(stream, [f"# {PROGRAM}", *sorted(comments)])
    write_lines(stream, ("\t".join(map(str, row)) for row in rows))


def _labels(names: set[str]) -> dict[str, str]:
    """Sample names with `_` for spaces, or percent-encoded if two would then be the same."""
    uses = Counter(map(one_word, names))
    return {name: one_word(name) if uses[one_word(name)] == 1 else quote(name) for name in names}


def _strength(result: Result, row: int) -> float:
    segments = result.segments
    if segments.baf is not None and result.calls[row] in (LOH, HOMOZYGOUS, IMBALANCE):
        return float(2 * segments.baf[row] - 1)
    return float(abs(segments.mean[row] - segments.expected[row]))


def _rows(result: Result, options: ExportOptions) -> Iterator[tuple[str, int, int, str]]:
    segments = result.segments
    names = [one_word(options.spell(name)) for name in result.profile.chromosomes]
    for row in range(len(segments)) if result.settings.all_segments else result.call_rows:
        kind, mean = KINDS[result.calls[row]], segments.mean[row]
        start, end = int(segments.start[row]), int(segments.end[row])
        name = f"{kind.name}|{mean:z.4f}" + (
            "|edited" if segments.edited[row] or result.overruled[row] else ""
        )
        score = round(1000 * min(1.0, _strength(result, row)))
        colour = ",".join(map(str, kind.rgb))
        rest = f"{name}\t{score}\t.\t{start}\t{end}\t{colour}"
        yield names[segments.chromosome[row]], start, end, rest
    for gap in unmeasured(result.profile) if result.settings.all_segments else ():
        if not len(result.rows_in(gap)):  # A call across it has it in its `gap`.
            rest = f"not_measured|nan\t0\t.\t{gap.start}\t{gap.end}\t220,220,220"
            yield one_word(options.spell(gap.chromosome)), gap.start, gap.end, rest
