"""The coordinates of rows: from the table's own columns, or from a probe map."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from cnvviewer.core.model.chromosomes import bare_name, unify
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.numbering import likely_numbering
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers import limits
from cnvviewer.core.readers.columns import LOCUS, Plan, make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.table import Batch

Fields = dict[str, NDArray]
"""Arrays with an entry for each row: `chromosome` (a code), `start`, `end` and so on."""

_GRID = ("block", "row", "column")


class CategoryEncoder:
    """Numbers the distinct texts of a column, so that rows take 4 bytes each."""

    def __init__(self, path: Path, what: str) -> None:
        self._codes: dict[str, int] = {"": 0}
        self._path, self._what = path, what

    @property
    def texts(self) -> list[str]:
        return list(self._codes)

    def __call__(self, cells: pl.Series) -> NDArray[np.int32]:
        runs = cells.fill_null("").rle().struct.unnest()
        texts = runs["value"].unique()
        codes = [self._codes.setdefault(text.strip(), len(self._codes)) for text in texts]
        if len(self._codes) > limits.NAMES_PER_COLUMN:
            limit = f"{limits.NAMES_PER_COLUMN:,} {self._what}"
            raise InputError(f"{self._path}: it has more than the limit of {limit}")
        ranks = runs["value"].cast(pl.Enum(texts)).to_physical().to_numpy()
        return np.repeat(np.array(codes, np.int32)[ranks], runs["len"].to_numpy())


class CoordinateColumns:
    """Coordinates read from the table's own columns."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        roles = ("locus",) if "locus" in plan.roles else ("chromosome", "start", "end")
        self._roles = {role: plan.roles[role] for role in roles if role in plan.roles}
        self.columns = list(self._roles.values())
        self.encoder = CategoryEncoder(plan.table.path, "chromosomes")

    def __call__(self, batch: Batch) -> Fields:
        cells = {role: batch[column] for role, column in self._roles.items()}
        if "locus" in cells:
            parts = cells["locus"].str.extract_groups(LOCUS).struct.unnest()
            chromosome, *ends = parts.get_columns()
            start, end = (part.str.replace_all(",", "", literal=True) for part in ends)
            cells = {"chromosome": chromosome, "start": start, "end": end}
        fields: Fields = {"chromosome": self.encoder(cells.pop("chromosome"))}
        return fields | {role: self.plan.table.numbers(column) for role, column in cells.items()}


class ProbeMap:
    """Places looked up in another file, by probe name or by place on the slide."""

    def __init__(self, data: Plan, options: ReadOptions, job: Job) -> None:
        table = open_table(Path(options.probe_map)) if options.probe_map else data.table.probe_map
        assert table is not None
        self.plan, path = make_plan(table, ReadOptions()), table.path
        if not self.plan.has_places:
            cause = f"the probe map {path.name} has no columns for chromosome and position"
            raise NeedsAnswer.about(data.table.path, options, "probe_map", cause)
        own = CoordinateColumns(self.plan)
        self.encoder = own.encoder
        keys, self._fields = _read_map(own, job)
        matches = [
            (_head_keys(data, columns).is_in(names.implode()).sum(), columns, names)
            for columns in _key_choices(data)
            for length, names in keys
            if length == len(columns)
        ]
        if not matches:
            cause = f"it has no column of probe names in common with the probe map {path.name}"
            raise NeedsAnswer.about(data.table.path, options, "probe_map", cause)
        _, self.columns, names = max(matches, key=lambda match: match[0])
        self._index(names)

    def _index(self, names: pl.Series) -> None:
        """Index the map by probe name. A probe that maps to several loci is dropped."""
        rows = pl.DataFrame({"name": names, **self._fields}).drop_nulls("name")
        rows = rows.unique().unique("name", keep="none")
        self._names = pl.Enum(rows["name"])
        nowhere = {"chromosome": 0, "start": np.nan, "end": np.nan}
        self._fields = {
            role: np.append(rows[role].to_numpy(), np.array(nowhere[role], column.dtype))
            for role, column in self._fields.items()
        }

    def __call__(self, batch: Batch) -> Fields:
        names = _joined([batch[column] for column in self.columns])
        rows = names.cast(self._names, strict=False).to_physical().cast(pl.Int64).fill_null(-1)
        index = rows.to_numpy()
        return {role: column[index] for role, column in self._fields.items()} | {
            "known": index >= 0
        }


def _key_choices(plan: Plan) -> list[list[int]]:
    grid = [[plan.roles[role] for role in _GRID]] if plan.roles.keys() >= set(_GRID) else []
    named = [plan.roles["probe"]] if "probe" in plan.roles else []
    columns = dict.fromkeys([*named, *plan.with_role("probe")]) or [0]
    return grid + [[column] for column in columns]


def _joined(columns: Sequence[pl.Series]) -> pl.Series:
    trimmed = [pl.lit(column.cast(pl.String).str.strip_chars()) for column in columns]
    return pl.select(pl.concat_str(trimmed, separator=" ")).to_series()


def _head_keys(plan: Plan, columns: list[int]) -> pl.Series:
    rows = [row for row in plan.table.head if len(row) > max(columns)]
    return pl.Series([" ".join(row[column] for column in columns) for row in rows], dtype=pl.String)


def _read_map(own: CoordinateColumns, job: Job) -> tuple[list[tuple[int, pl.Series]], Fields]:
    choices = _key_choices(own.plan)
    # The first column names the probes only if it is not a coordinate.
    choices = [columns for columns in choices if columns[0] not in own.columns[:3]]
    wanted = own.columns + [column for columns in choices for column in columns]
    names, fields, rows = [], [], 0
    for batch in own.plan.table.batches(wanted, job):
        names.append([_joined([batch[column] for column in columns]) for columns in choices])
        fields.append(own(batch))
        rows += len(fields[-1]["start"])
        check_probe_count(own.plan.table.path, rows)
    if not fields:
        raise InputError(f"{own.plan.table.path}: the probe map has no rows")
    keys = zip(map(len, choices), map(pl.concat, zip(*names, strict=True)), strict=True)
    return list(keys), concatenate(fields)


def concatenate(parts: list[Fields]) -> Fields:
    """Empties the parts as it goes, so that only one column is ever held twice."""
    return {role: np.concatenate([part.pop(role) for part in parts]) for role in list(parts[0])}


def check_probe_count(path: Path, rows: int) -> None:
    if rows > limits.PROBES_PER_SAMPLE:
        limit = f"{limits.PROBES_PER_SAMPLE:,} probes a sample"
        raise InputError(f"{path}: it has more than the limit of {limit}")


def locator(plan: Plan, options: ReadOptions, job: Job) -> CoordinateColumns | ProbeMap:
    if options.probe_map or plan.table.probe_map:
        return ProbeMap(plan, options, job)
    if plan.has_places:
        return CoordinateColumns(plan)
    if "probe" in plan.roles and "chromosome" not in plan.roles and plan.values:
        raise NeedsAnswer.about(
            plan.table.path, options, "probe_map",
            "it gives no chromosomes and positions. Open it together with its probe map (a table "
            "of probe, chromosome and position), or add --probe-map FILE",
        )  # fmt: skip
    needed = {"chromosome": "chromosome", "start": "position"}
    lacking = [word for role, word in needed.items() if role not in plan.roles]
    flags = " ".join(f"--column {role}=NAME" for role in lacking)
    raise NeedsAnswer.about(
        plan.table.path, options, "columns",
        f"no column is named as the {' or the '.join(lacking)}. Add {flags}, or --probe-map FILE. "
        f"The columns are {cell_listing(plan.table.names)}",
    )  # fmt: skip


def name_chromosomes(
    spellings: list[str],
    parts: Iterable[Fields],
    unit: int,
    plan: Plan,
    options: ReadOptions,
    notes: list[str],
) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """The chromosomes in order, and for each code its chromosome or -1.

    The positions in `parts` count `unit` bases each.
    """
    spellings = ["" if spelling.startswith("#") else spelling for spelling in spellings]
    bare = {bare_name(spelling) for spelling in spellings}
    positions = (
        (part["chromosome"], part[role] * unit)
        for part in parts
        for role in part.keys() & {"start", "end"}
    )
    stated = options.numbering or plan.format.numbering(bare)
    numbering = stated or likely_numbering(spellings, positions)
    plan.reading["numbering"] = numbering
    chromosomes, index = unify(spellings, numbering)
    renamed = {
        bare_name(spelling): bare_name(chromosomes[rank])
        for spelling, rank in zip(spellings, index, strict=True)
        if rank >= 0 and bare_name(spelling) != bare_name(chromosomes[rank])
    }
    if renamed:
        taken = " and ".join(f"{old} as {new}" for old, new in sorted(renamed.items()))
        notes.append(f"Took chromosome {taken} (--numbering changes this).")
    elif "23" in bare and not options.numbering:
        notes.append("Took chromosomes 23 and above as autosomes (--numbering changes this).")
    return chromosomes, np.array(index, np.int32)
