"""One file, with its companions, as profiles."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer.core.genome.builds import canonical_build
from cnvviewer.core.model.arrays import Floats
from cnvviewer.core.model.assembly import Places, placeholders
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Origin, Profile
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers.columns import Plan, column_roles, columns_option, make_plan
from cnvviewer.core.readers.deletions import keep_deletions
from cnvviewer.core.readers.measurements import measured_samples
from cnvviewer.core.readers.options import FILE_OPTIONS, SCALES, NeedsAnswer, ReadOptions
from cnvviewer.core.readers.pairing import (
    add_bafs,
    divide,
    fractions,
    gc_correction,
    pooled_reads,
    reads_to_ratios,
)
from cnvviewer.core.readers.rows import Rows, read_rows
from cnvviewer.core.readers.scale import (
    LINEAR,
    are_counts,
    choose_scale,
    to_log2,
)
from cnvviewer.core.readers.table import Table

_BUILD = re.compile(
    r"(?<![a-z0-9])(hg1[6-9]|hg38|GRCh3[78]|GRCm3[89]|mm(?:9|10|39))(?![a-z0-9])", re.IGNORECASE
)
_SAMPLE_NAME = re.compile(r"^@RG\t.*", re.MULTILINE)  # A sample may be called MM10.


def read_profiles(
    table: Table, options: ReadOptions, job: Job, probes_only: bool = False
) -> list[Profile]:
    plan = make_plan(table, options)
    segments = (plan.format.intervals or plan.is_seg) and "value" not in (options.columns or {})
    source = Origin(
        table.path, plan.format.name, holds_segments=segments, is_sequenced=plan.format.is_sequenced
    )
    if probes_only:
        source.refuse_segments()
    notes = list(table.notes)
    if plan.format.needs_reference and not options.reference:
        raise NeedsAnswer.about(
            table.path, options, "reference",
            "it holds the raw intensities of one channel. Open it together with the other channel "
            "and the probe map (.pos), or add --reference FILE --probe-map FILE",
        )  # fmt: skip
    unused = plan.unused_numbers() if plan.format.wide else plan.derived
    if unused and not options.columns:
        columns = "columns" if unused[1:] else "column"
        notes.append(f"Left out the {columns} {cell_listing(unused)} (--column chooses).")
    samples = measured_samples(plan, read_rows(plan, options, job, notes), options, notes)
    scale = choose_scale(
        plan, {rows.name: rows.columns["value"] for rows in samples}, options, notes
    )
    arrays = _passes_over_the_genome(samples[0].places)
    counted = _are_reads(plan, _chosen(samples, table.path, options), scale, options)
    for rows in samples:
        _convert(rows, scale, counted)
    if options.reference and not counted:
        divide(samples, scale, options, job, notes)
    if options.baf_file:
        add_bafs(samples, options, job, notes)
    if options.dye_swap:
        notes.append("Flipped the sign of every value (dye swap).")
        for rows in () if counted else samples:
            rows.columns["log2ratio"] = _flipped(rows.columns["log2ratio"])
    are_ratios = scale != "counts" or bool(options.reference) or plan.format.has_control
    if keep_deletions(samples, are_ratios, scale):
        notes.append("Took runs of probes at a floor, or without reads, for homozygous deletions.")
    pooled = pooled_reads(samples) if counted else None
    # Only now, since the other samples tell where the platform can read.
    samples = _chosen(samples, table.path, options)
    if counted:
        files = (options.gc, options.mappability, options.reference)
        uses = ("Corrected for GC content by", "Corrected for mappability by", "Divided by")
        notes += [f"{use} {Path(f).name}." for use, f in zip(uses, files, strict=True) if f]
    elif options.gc:
        notes.append(f"Corrected for GC content by {Path(options.gc).name}.")
    stored = options.as_dict()
    paths = (table.path, *(Path(stored[name]) for name in FILE_OPTIONS if name in stored))
    reading = _reading(plan, scale)
    source = replace(source, notes=tuple(notes), paths=paths, options=stored, reading=reading)
    finish = reads_to_ratios(options, job, pooled) if counted else gc_correction(options, job)
    profiles = _assembled(samples, source, stated_build(table), finish, job)
    _check_one_sample(plan, profiles[0], arrays, options)
    return profiles


def _reading(plan: Plan, scale: str) -> dict[str, Any]:
    """Every choice that was made, as JSON data, under the name of its option if it has one."""
    columns = columns_option(plan.table.names, column_roles(plan)[: len(plan.table.names)])
    sheet = {"sheet": plan.table.sheet} if plan.table.sheet else {}
    return {"format": plan.format.name, **sheet, "columns": columns, "scale": scale, **plan.reading}


def stated_build(table: Table) -> str | None:
    builds = {
        canonical_build(name) for name in _BUILD.findall(_SAMPLE_NAME.sub("", table.preamble))
    }
    return builds.pop() if len(builds) == 1 else None


def _chosen(samples: list[Rows], path: Path, options: ReadOptions) -> list[Rows]:
    if not options.samples:
        return samples
    wanted = [options.samples] if isinstance(options.samples, str) else options.samples
    if chosen := [rows for rows in samples if rows.name in wanted]:
        return chosen
    names = cell_listing([rows.name for rows in samples])
    raise InputError(f"{path}: there is no sample {cell_listing(wanted)}, only {names}")


def _are_reads(plan: Plan, samples: list[Rows], scale: str, options: ReadOptions) -> bool:
    """The scale `counts` also covers intensities, which are only divided."""
    depths = scale == "counts" and not plan.format.needs_reference
    if options.mappability and not depths:
        raise InputError(
            f"{plan.table.path}: mappability corrects read counts, but it holds "
            f"{'intensities' if scale == 'counts' else SCALES[scale]}"
        )
    if options.gc or options.mappability:
        return depths
    return depths and all(are_counts(rows.columns["value"]) for rows in samples)


def _convert(rows: Rows, scale: str, counted: bool) -> None:
    values = rows.columns.pop("value")
    if counted:  # 0 marks a usable bin; `reads_to_ratios` computes the ratios after sorting.
        rows.columns["log2ratio"] = np.where(np.isfinite(values) & (values >= 0), 0, np.nan)
        rows.columns["counts"] = values
    else:
        rows.columns["log2ratio"] = to_log2(values, scale)
    for role in rows.columns.keys() & {"baf", "baf_normal"}:
        rows.columns[role] = fractions(rows.columns[role])
    for role in rows.columns.keys() & {"baf", "baf_normal", "weight"}:
        if np.isnan(rows.columns[role]).all():
            del rows.columns[role]
    if scale in LINEAR and not counted:
        # A value a little under 0 is noise around no copies; -1 is a code for no value.
        rows.columns["log2ratio"][(values <= 0) & (values > -0.5)] = -np.inf


def _assembled(
    samples: list[Rows],
    source: Origin,
    build: str | None,
    finish: Callable[[Profile], Profile] | None,
    job: Job,
) -> list[Profile]:
    """An empty sample is left out with a note, unless all are empty."""
    profiles, empty = [], {}
    samples.reverse()
    while samples:
        job.check()
        rows = samples.pop()
        own = replace(source, skipped=+rows.skipped, empty_bins=rows.empty)
        try:
            profile = Profile.from_rows(rows.name, rows.places, rows.columns, own, build)
            profiles.append(finish(profile) if finish else profile)
        except InputError as error:
            empty[rows.name] = error
    if not profiles:
        raise next(iter(empty.values()))
    if not empty:
        return profiles
    notes = (*source.notes, f"Left out {cell_listing(list(empty))}: no usable probe.")
    return [replace(p, source=replace(p.source, notes=notes)) for p in profiles]


def _flipped(values: Floats) -> Floats:
    return np.where(placeholders(values), values, -values)


def _passes_over_the_genome(places: Places) -> int:
    """How many times the rows run through the same positions, in the same order."""
    start, chromosome = places.start, places.chromosome
    passes = np.count_nonzero((start == start[0]) & (chromosome == chromosome[0]))
    if passes < 2 or len(start) % passes or len(start) < 20 * passes:
        return 1
    same = (start.reshape(passes, -1) == start[: len(start) // passes]).all()
    return int(passes) if same and np.ptp(start) else 1


def _check_one_sample(plan: Plan, profile: Profile, arrays: int, options: ReadOptions) -> None:
    """Refuse a long table whose sample column has a name that we do not know."""
    if "sample" in plan.roles or options.columns or plan.format.first_base is not None:
        return
    if 5 * np.count_nonzero(np.diff(profile.start) == 0) < 2 * len(profile) or len(profile) < 20:
        return
    used = {n for role, n in plan.roles.items() if role != "probe"} | plan.values.keys()
    for column, name in enumerate(plan.names):
        cells = plan.table.cells(column)
        if column not in used and cells and 4 * len(set(cells)) <= len(cells):
            raise NeedsAnswer.about(
                plan.table.path, options, "columns",
                f"most positions occur more than once. If the column {name} names samples, add "
                f"--column sample={name}; if all rows are of one sample, add --column sample=",
            )  # fmt: skip
    if arrays > 1:
        raise NeedsAnswer.about(
            plan.table.path, options, "columns",
            f"it runs through the same positions {arrays} times, like {arrays} arrays. Name each "
            "in a column `sample`; if all rows are of one sample, add --column sample=",
        )  # fmt: skip
