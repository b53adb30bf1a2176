"""The calls that a workspace keeps: record them, compare them with new ones, export them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from cnvviewer import __version__
from cnvviewer.core import writers
from cnvviewer.core.files.atomic import suffix_among
from cnvviewer.core.model.chromosomes import bare_name, chromosome_key
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.words import listing
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.saved.case import SavedCalls
from cnvviewer.core.writers import bed, seg
from cnvviewer.core.writers.common import one_word, spelled, table_text
from cnvviewer.core.writers.options import ExportOptions

SUFFIXES = (".bed", ".seg", ".tsv")
_COMPARED = ("chromosome", "start", "end", "call", "whole_copies")


@dataclass(frozen=True)
class Call:
    """Two calls are equal if their place, kind and whole copy number are."""

    chromosome: str
    start: int
    end: int
    kind: str
    copies: int | None
    row: Mapping[str, Any] = field(compare=False)

    @property
    def locus(self) -> str:
        return f"{self.row['chromosome']}:{self.start}-{self.end}"

    @property
    def order(self) -> tuple:
        return chromosome_key(self.chromosome), self.start

    def __str__(self) -> str:
        copies = "" if self.copies is None else f" ×{self.copies}"
        return f"{self.kind}{copies} at {self.locus}"


@dataclass(frozen=True)
class Difference:
    """The calls that were saved and are no longer made, and those that are made only now."""

    sample: str
    release: str
    gone: tuple[Call, ...] = ()
    new: tuple[Call, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.gone or self.new)

    def describe(self, most: int) -> str:
        """Names at most `most` calls of each of the two kinds."""
        text = f"The calls of {self.sample} differ from those saved by cnvviewer {self.release}."
        for title, calls in (("No longer made", self.gone), ("New", self.new)):
            if calls:
                text += f" {title}: {listing(map(str, calls), most)}."
        return text


def record(result: Result, confidence: bool = False) -> SavedCalls:
    """What the exports of this result hold. `confidence` is the option of that name."""
    from cnvviewer.core.pipeline import with_confidence  # numba is slow to import

    if confidence:
        result = with_confidence(result)
    elif not result.settings.min_support:
        result = replace(result, confidence=None)
    piece = bed.render(result, ExportOptions())
    table = segment_table(result).to_dict(as_series=False)
    return SavedCalls(__version__, table, piece["values"], tuple(piece["rows"]))


def calls_in(table: Mapping[str, Sequence[Any]]) -> list[Call]:
    """The rows of a segment table that are calls."""
    calls = []
    for index, kind in enumerate(table["call"]):
        if kind != "regular":
            row = {name: cells[index] for name, cells in table.items()}
            place = bare_name(row["chromosome"]), row["start"], row["end"]
            calls.append(Call(*place, kind, row.get("whole_copies"), row))
    return calls


def calls_of(result: Result) -> list[Call]:
    return calls_in(segment_table(result, _COMPARED, result.call_rows).to_dict(as_series=False))


def compare(saved: SavedCalls, now: Sequence[Call]) -> Difference:
    before = calls_in(saved.table)
    both = set(before) & set(now)
    gone, new = (tuple(call for call in calls if call not in both) for calls in (before, now))
    return Difference(str(saved.table["sample"][0]), saved.release, gone, new)


def export_saved(
    samples: Sequence[SavedCalls],
    path: str | Path,
    options: ExportOptions,
    inputs: Iterable[str | Path] = (),
) -> None:
    """Write the calls of all the samples as they were saved."""
    suffix = suffix_among(path, (known.suffix for known in writers.FORMATS))
    pieces: list[Any]
    if suffix == ".bed":
        pieces = [_bed_piece(saved, options) for saved in samples]
    elif suffix == ".seg":
        pieces = [seg.render_table(_frame(saved), options) for saved in samples]
    elif suffix == ".tsv":
        table = pl.concat(map(_frame, samples), how="diagonal_relaxed")
        pieces = [table_text(spelled(table, options))]
    else:
        raise SettingError(f"saved calls are exported as {', '.join(SUFFIXES)}, not as {suffix}")
    writers.write_rendered(pieces, path, options, inputs)


def _frame(saved: SavedCalls) -> pl.DataFrame:
    return pl.DataFrame(saved.table, strict=False)


def _bed_piece(saved: SavedCalls, options: ExportOptions) -> dict[str, Any]:
    comment = saved.bed_comment
    if saved.release != __version__:  # The file's first line names the release that writes it.
        comment += f" called_by={one_word(saved.release)}"
    rows = [(options.spell(chromosome), *rest) for chromosome, *rest in saved.bed_rows]
    return {"sample": saved.table["sample"][0], "values": comment, "rows": rows}
