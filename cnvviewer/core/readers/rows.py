"""A table's rows as arrays, one set for each sample, with the values as stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.assembly import Places, extents
from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import cell_listing, distinct, tally
from cnvviewer.core.readers import limits, places
from cnvviewer.core.readers.columns import Plan
from cnvviewer.core.readers.numbers import misspelt
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.places import CategoryEncoder, Fields
from cnvviewer.core.readers.positions import bases_per_unit, first_base
from cnvviewer.core.readers.table import Batch

_SUFFIXES = re.compile(
    r"(?:\.(?:txt|tsv|csv|tab|dat|xlsx?|xlsm|ods|cnr|cns|cn|igv|gpr|gff3?|pair|wig|bw|bigwig|bed|"
    r"bedgraph|bdg|bg|seg|cnn|seqz|vcf|bcf|soft|gz|bz2|xz|zip))+$",
    re.IGNORECASE,
)
_SHARED = ("weight", "baf_normal", "reads")  # Columns that hold for all samples of a row.
_INDEX_SEPARATOR = "\0"
_READ_GROUP_SAMPLE = re.compile(r"^@RG\t.*\bSM:([^\t\n]+)", re.MULTILINE)


@dataclass
class Rows:
    """One sample. `columns` holds `value` and any of `weight`, `baf`, `baf_normal`, `reads`."""

    name: str
    places: Places
    columns: dict[str, Floats]
    skipped: Counter[str]
    empty: Places | None = None  # The rows that were dropped for having no reads.

    def drop(self, rows: Flags, reason: str) -> None:
        if rows.any():
            self.skipped[reason] += int(np.count_nonzero(rows))
            self.places = self.places[~rows]
            self.columns = {role: column[~rows] for role, column in self.columns.items()}


def read_rows(plan: Plan, options: ReadOptions, job: Job, notes: list[str]) -> list[Rows]:
    if not plan.table.head:
        raise InputError(f"{plan.table.path}: the file has no rows of data")
    locate = places.locator(plan, options, job)
    _check_values(plan, options)
    groups, skipped = _collect(plan, locate, job)
    unit = bases_per_unit(locate.plan, list(groups.values()), locate.encoder.texts, options, notes)
    base = first_base(locate.plan, next(iter(groups.values())), notes)
    chromosomes, index = places.name_chromosomes(
        locate.encoder.texts, groups.values(), unit, plan, options, notes
    )
    plan.reading |= locate.plan.reading | {"first_base": base}
    samples = []
    for group in list(groups):
        job.check()
        fields = groups.pop(group)
        for role in fields.keys() & {"start", "end"} if unit != 1 else ():
            fields[role] *= unit
        if plan.format.has_windows and "end" not in fields and len(fields["start"]) > 1:
            fields["end"] = fields["start"] + _window(fields["start"]) - base
        start, end = extents(fields.pop("start"), fields.pop("end", None), base)
        where = Places(chromosomes, index[fields.pop("chromosome")], start, end)
        for name, columns in _samples(plan, group.partition(_INDEX_SEPARATOR)[0].strip(), fields):
            samples.append(Rows(name, where, columns, skipped[group] + plan.table.skipped))
    for rows, name in zip(samples, distinct([rows.name for rows in samples]), strict=True):
        rows.name = name
    return samples


def _window(start: Floats) -> float:
    """The width of the windows that open at these positions."""
    steps = np.diff(np.unique(start[np.isfinite(start)]))
    return float(np.median(steps)) if len(steps) else 1.0


def file_sample_name(plan: Plan) -> str:
    stated = _READ_GROUP_SAMPLE.search(plan.table.preamble)
    return stated[1].strip() if stated else stem(plan.table.path)


def stem(path: Path) -> str:
    return _SUFFIXES.sub("", path.name) or path.name


def _check_values(plan: Plan, options: ReadOptions) -> None:
    if not plan.values and plan.format.refusal:
        raise InputError(f"{plan.table.path}: {plan.format.refusal}")
    if not plan.values:
        cause = "no column is named as a log ratio"
        if plan.derived:
            cause = "several columns could hold the measurements"
        if plan.format.intervals:
            cause = f"it is a {plan.format.name} file of intervals, which has no measurements"
        elif plan.format.name.startswith("Illumina"):
            cause = "it has no column Log R Ratio; export the report again with that column"
    elif "sample" in plan.roles and len(plan.values) > 1 and not plan.values_are_named:
        cause = "several columns could hold the measurements"
    else:
        return
    advice = (
        f"To choose one, add --column value=NAME. The columns are {cell_listing(plan.table.names)}"
    )
    raise NeedsAnswer.about(plan.table.path, options, "columns", f"{cause}. {advice}")


def _collect(
    plan: Plan, locate: places.CoordinateColumns | places.ProbeMap, job: Job
) -> tuple[dict[str, Fields], dict[str, Counter[str]]]:
    """The rows and skipped counts for each text of the sample column, in natural order."""
    table = plan.table
    measured = {f"value {column}": column for column in plan.values}
    measured |= {f"baf {sample}": column for sample, column in plan.bafs.items()}
    measured |= {role: plan.roles[role] for role in _SHARED if role in plan.roles}
    rules, sample = plan.skip_rules(), _sample_columns(plan)
    wanted = [*locate.columns, *measured.values(), *sample, *(rule[0] for rule in rules)]
    encoder = CategoryEncoder(table.path, "samples")
    parts: dict[int, list[Fields]] = defaultdict(list)
    skipped: dict[int, Counter[str]] = defaultdict(Counter)
    sizes: Counter[int] = Counter()
    is_counted = False
    for batch in table.limited_batches(wanted, job):
        fields = locate(batch) | {role: table.numbers(batch[n]) for role, n in measured.items()}
        size = len(fields["start"])
        _check_numbers(plan, batch, fields)
        fields["sample"] = encoder(_labels(batch, sample)) if sample else np.zeros(size, np.int32)
        fields = _without_skipped(fields, _rows_to_skip(plan, rules, batch, fields), skipped)
        for code, part in _by_sample(fields):
            parts[code].append(part)
            sizes[code] += len(part["start"])
            places.check_probe_count(table.path, sizes[code])
        rows = sizes.total()
        if not is_counted and rows * (len(measured) + 3) > limits.VALUES_BEFORE_COUNTING:
            most = limits.VALUES_PER_FILE // len(measured)
            most = most if sample else min(most, limits.PROBES_PER_SAMPLE)
            rows, is_counted = max(rows, table.count_rows(most, job)), True
            places.check_probe_count(table.path, 0 if sample else rows)
        if rows * len(measured) > limits.VALUES_PER_FILE:
            limit = f"{limits.VALUES_PER_FILE:,} values a file"
            raise InputError(f"{table.path}: it has more than the limit of {limit}; split it")
    if not parts:
        cause = tally(sum(skipped.values(), Counter(+table.skipped)))
        detail = f" ({cause})" if cause else ""
        raise InputError(f"{table.path}: it has no usable rows{detail}")
    if plan.table.has_header and 0 in parts and len(parts) > 1:
        if 10 * sizes[0] > sizes.total():
            raise InputError(
                f"{table.path}: {sizes[0]:,} rows have nothing in the sample column; "
                "write the sample's name in every row"
            )
        del parts[0]
        table.skipped["without a sample name"] = sizes[0]
    names = encoder.texts
    order = sorted(parts, key=lambda code: natural_key(names[code]))
    groups = {names[code]: places.concatenate(parts.pop(code)) for code in order}
    return groups, {names[code]: skipped[code] for code in order}


def _sample_columns(plan: Plan) -> list[int]:
    """Illumina's replicates share their name, and differ in their index."""
    if "sample" not in plan.roles:
        return []
    index = plan.column("sampleindex") if plan.format.name.startswith("Illumina") else None
    return [n for n in dict.fromkeys([plan.roles["sample"], index]) if n is not None]


def _labels(batch: Batch, columns: list[int]) -> pl.Series:
    names, *index = (batch[column] for column in columns)
    return names + _INDEX_SEPARATOR + index[0].fill_null("") if index else names


def _check_numbers(plan: Plan, batch: Batch, fields: Fields) -> None:
    """Refuse a column with many unparsable numbers: skipping them could bias the profile."""
    for column in plan.values:
        numbers = fields[f"value {column}"]
        tolerated = max(2, len(numbers) // 20)
        if np.count_nonzero(np.isnan(numbers)) <= tolerated:
            continue
        if len(cells := misspelt(batch[column], numbers)) > tolerated:
            raise InputError(
                f"{plan.table.path}: many cells of the column {plan.names[column]} are not plain "
                f"numbers, such as “{cells[0][:40]}”"
            )


def _rows_to_skip(plan: Plan, rules: list, batch: Batch, fields: Fields) -> Fields:
    faults = {reason: test(plan.table.numbers(batch[column])) for column, test, reason in rules}
    if "known" in fields:
        faults["not in the probe map"] = ~fields.pop("known")
    return faults


def _without_skipped(fields: Fields, faults: Fields, skipped: dict[int, Counter[str]]) -> Fields:
    if not faults:
        return fields
    kept = np.ones(len(fields["sample"]), np.bool_)
    for reason, rows in faults.items():
        codes, counts = np.unique(fields["sample"][rows & kept], return_counts=True)
        for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
            skipped[code][reason] += count
        kept &= ~rows
    return fields if kept.all() else {role: column[kept] for role, column in fields.items()}


def _by_sample(fields: Fields) -> Iterator[tuple[int, Fields]]:
    codes = fields.pop("sample")
    if not len(codes):
        return
    if (codes == codes[0]).all():
        yield int(codes[0]), fields
        return
    order = np.argsort(codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        yield int(codes[rows[0]]), {role: column[rows] for role, column in fields.items()}


def _samples(plan: Plan, group: str, fields: Fields) -> Iterator[tuple[str, dict[str, Floats]]]:
    shared: Fields = {role: fields[role] for role in _SHARED if role in fields}
    for column, sample in plan.values.items():
        columns: dict[str, Floats] = {"value": fields.pop(f"value {column}"), **shared}
        if f"baf {sample}" in fields:
            columns["baf"] = fields[f"baf {sample}"]
        parts = [group] if group and len(plan.values) == 1 else [group, sample]
        yield " ".join(filter(None, parts)) or file_sample_name(plan), columns
