"""Segments, calls and regions made by other tools: SEG, BED and tables like them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.assembly import extents
from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Origin
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers import places
from cnvviewer.core.readers.columns import Plan, make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import ReadOptions
from cnvviewer.core.readers.positions import bases_per_unit, first_base
from cnvviewer.core.readers.rows import file_sample_name
from cnvviewer.core.readers.scale import LINEAR, appearance, to_log2
from cnvviewer.core.readers.table import Batch

# The name that our own BED export gives a segment: sample, call and mean.
_OWN_NAME = r"^(.+)\|[^|]+\|([-+]?\d+\.\d+|nan)(?:\|edited)?$"
_NO_RATIO = re.compile(r"minor|major|baf|call|event|state|p.?val|loh", re.IGNORECASE)
_MEAN = r"mean|median|log2(?:mean|ratio)?|meanlog2(?:ratio)?|value"


@dataclass(frozen=True, eq=False)
class Intervals:
    """The intervals of one sample in genome order: 0-based, end excluded.

    `value` is a log2 ratio or NaN; `probes` is 0 and `name` is "" where the file gives none.
    """

    sample: str
    chromosome: tuple[str, ...]
    start: Ints
    end: Ints
    value: Floats
    name: tuple[str, ...]
    probes: Ints
    source: Origin

    def __len__(self) -> int:
        return len(self.start)


def read_intervals(path: str | Path, job: Job | None = None, **options: Any) -> list[Intervals]:
    """One entry for each sample, in natural order. A BED file without rows gives an empty one."""
    path, chosen = Path(path), ReadOptions(**options)
    plan = make_plan(open_table(path, chosen.sheet), chosen)
    notes = list(plan.table.notes)
    frame, chromosomes = _read(plan, chosen, job or Job(), notes)
    usable = frame.filter((pl.col("chromosome") >= 0) & (pl.col("start") >= 0))
    skipped = dict(+plan.table.skipped)
    if frame.height > usable.height:
        if not usable.height:
            raise InputError(f"{path}: no row has both a chromosome and a position")
        skipped["without a position"] = frame.height - usable.height
    source = Origin(path, plan.format.name, skipped, tuple(notes), (path,))
    groups = usable.sort(usable.columns).partition_by("sample", as_dict=True) or {("",): usable}
    return [
        Intervals(
            str(sample) or file_sample_name(plan),
            tuple(chromosomes[index] for index in rows["chromosome"]),
            *(rows[name].to_numpy(writable=True) for name in ("start", "end", "value")),  # type: ignore[arg-type]
            name=tuple(rows["name"]),
            probes=rows["probes"].to_numpy(writable=True),
            source=source,
        )  # type: ignore[misc]
        for (sample,), rows in sorted(groups.items(), key=lambda item: natural_key(str(item[0][0])))
    ]


_SCHEMA = pl.Schema(
    {"chromosome": pl.Int32, "start": pl.Int64, "end": pl.Int64, "value": pl.Float64}
    | {"probes": pl.Int64, "name": pl.String, "sample": pl.String}
)


def _read(
    plan: Plan, options: ReadOptions, job: Job, notes: list[str]
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    table = plan.table
    if not table.head:
        return pl.DataFrame(schema=_SCHEMA), ()
    if not plan.has_places:
        raise InputError(
            f"{table.path}: intervals need columns for chromosome, start and end, "
            f"but the columns are {cell_listing(table.names)}"
        )
    own, extra = places.CoordinateColumns(plan), _extra_columns(plan)
    parts, labels = [], []
    for batch in table.batches(own.columns + list(extra.values()), job):
        parts.append(own(batch))
        labels.append(_labels(plan, batch, extra, len(parts[-1]["start"])))
        places.check_probe_count(table.path, sum(map(len, labels)))
    if not parts:
        return pl.DataFrame(schema=_SCHEMA), ()
    fields = places.concatenate(parts)
    unit = bases_per_unit(plan, [fields], own.encoder.texts, options, notes)
    ends = fields["end"] * unit if "end" in fields else None
    start, end = extents(fields["start"] * unit, ends, first_base(plan, fields, notes))
    chromosomes, index = places.name_chromosomes(
        own.encoder.texts, [fields], unit, plan, options, notes
    )
    where = pl.DataFrame({"chromosome": index[fields["chromosome"]], "start": start, "end": end})
    return where.hstack(_as_log2(pl.concat(labels), plan, options, notes)), chromosomes


def _extra_columns(plan: Plan) -> dict[str, int]:
    columns = {role: plan.roles.get(role) for role in ("sample", "probes")}
    named = (plan.column(name) for name in ("name", "call", "type", "label", "gene"))
    columns["name"] = next((column for column in named if column is not None), None)
    columns["value"] = (
        next(iter(plan.values), None) if plan.values_are_named else plan.column(_MEAN)
    )
    if plan.has_seg_suffix and plan.table.has_header:
        # By definition the value comes last, under any name that does not say otherwise.
        last = len(plan.names) - 1
        if columns["value"] is None and last > 3 and last not in plan.roles.values():
            columns["value"] = None if _NO_RATIO.search(plan.names[last]) else last
    elif columns["value"] is None and (score := plan.column("score")) is not None:
        fractional = any(re.search(r"[.,-]\d", cell) for cell in plan.table.cells(score))
        columns["value"] = score if fractional else None
    return {role: column for role, column in columns.items() if column is not None}


def _labels(plan: Plan, batch: Batch, extra: dict[str, int], size: int) -> pl.DataFrame:
    blank = pl.repeat("", size, eager=True)
    value, probes, name, sample = (
        batch[extra[role]].cast(pl.String).fill_null("").str.strip_chars()
        if role in extra
        else blank
        for role in ("value", "probes", "name", "sample")
    )
    if "value" not in extra and name.str.contains(_OWN_NAME).all():
        sample, value = (name.str.extract(_OWN_NAME, group) for group in (1, 2))
    # Our own tables put a quote before a name that a spreadsheet would take for a formula.
    sample = sample.str.replace(r"^'([=+@-])", "$1")
    counts = np.nan_to_num(plan.table.numbers(probes)).clip(0, 2**53).astype(np.int64)
    return pl.DataFrame(
        {"value": plan.table.numbers(value), "probes": counts, "name": name, "sample": sample}
    )


def _stated_linear_scale(plan: Plan, values: Floats) -> str | None:
    """By the column's name, or by IGV's line `#type=COPY_NUMBER`, which log ratios may have too."""
    known = values[np.isfinite(values)]
    if not len(known) or known.min() < 0:
        return None
    is_typed = "type=copy_number" in plan.table.preamble.lower() and np.median(known) >= 1
    return plan.scale if plan.scale in ("ratio", "copies") else "copies" if is_typed else None


def _as_log2(
    labels: pl.DataFrame, plan: Plan, options: ReadOptions, notes: list[str]
) -> pl.DataFrame:
    """Some tools write copy numbers or linear ratios into SEG files."""
    values = labels["value"].to_numpy()
    scale = options.scale or plan.format.scale or _stated_linear_scale(plan, values)
    if not scale:
        scale = appearance(values)
        is_signed = plan.scale == "log2" or (values < 0).any()
        if is_signed or len(values) < 20 or scale not in ("ratio", "copies"):
            return labels
        notes.append(
            f"Took the values as {'linear ratios' if scale == 'ratio' else 'copy numbers'}."
        )
    # No copies at all is a deep loss, not a missing value.
    floored = np.maximum(values, 1 / 32) if scale in LINEAR else values
    return labels.with_columns(value=to_log2(floored, scale))
