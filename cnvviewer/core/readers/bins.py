"""Tracks of read counts, GC content or mappability, with their values as stored."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Origin, Profile
from cnvviewer.core.readers.columns import make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import ReadOptions
from cnvviewer.core.readers.rows import read_rows


@dataclass(frozen=True, eq=False)
class Bins:
    """Laid out like a Profile. Zero and negative values are kept; a missing one is NaN."""

    name: str
    chromosomes: tuple[str, ...]
    offsets: Ints
    start: Ints
    end: Ints
    value: Floats

    def __len__(self) -> int:
        return len(self.value)

    def over(self, profile: Profile) -> Floats:
        """The mean over each bin of a profile; NaN where there are only gaps or negative values."""
        means = np.full(len(profile), np.nan)
        number = {bare_name(name): index for index, name in enumerate(self.chromosomes)}
        for index, name in enumerate(profile.chromosomes):
            if (own := number.get(bare_name(name))) is None:
                continue
            rows, bins = slice(*self.offsets[own : own + 2]), profile.probes_of(index)
            start, known = self.start[rows], self.value[rows] >= 0
            end = np.minimum(self.end[rows], np.append(start[1:], self.end[rows][-1]))
            edges, limits = np.c_[start, end].ravel(), (profile.start[bins], profile.end[bins])
            bases, total = (
                np.diff(np.interp(limits, edges, np.r_[0, np.cumsum(part).repeat(2)[:-1]]), axis=0)
                for part in (
                    (end - start) * known,
                    (end - start) * np.where(known, self.value[rows], 0),
                )
            )
            np.divide(total[0], bases[0], means[bins], where=bases[0] >= 0.5)
        return means


def read_bins(path: str | Path, job: Job | None = None, word: str = "", **options: Any) -> Bins:
    """A WIG, bedGraph, bigWig or table of one sample. `options` are those of `read`.

    In a table, a column with `word` in its name is preferred.
    """
    given = ReadOptions(**options)
    plan = make_plan(open_table(Path(path), given.sheet), given)
    named = [n for n, name in enumerate(plan.names) if word and word in name.lower()]
    if named := [column for column in named if plan.table.is_numeric(column)]:
        plan.values = {named[0]: ""}
    elif not plan.values and plan.table.is_numeric(last := len(plan.names) - 1):
        plan.values = {} if last in plan.roles.values() else {last: ""}
    samples = read_rows(plan, given, job or Job(), [])
    samples = [rows for rows in samples if not given.samples or rows.name in given.samples]
    if len(samples) != 1:
        raise InputError(f"{path}: one track is needed, but it has {len(samples)}")
    (rows,) = samples
    columns = {"log2ratio": np.zeros(len(rows.places.start)), "counts": rows.columns["value"]}
    ordered = Profile.from_rows(rows.name, rows.places, columns, Origin(Path(path)))
    assert ordered.counts is not None
    return Bins(
        rows.name, ordered.chromosomes, ordered.offsets, ordered.start, ordered.end, ordered.counts
    )


def read_fractions(path: str | None, word: str, job: Job) -> Bins | None:
    """A track of GC content or mappability, written from 0 to 1 or in percent."""
    if not path:
        return None
    track = read_bins(path, job, word)
    track = replace(track, value=np.where(np.isfinite(track.value), track.value, np.nan))
    highest = np.nanmax(track.value, initial=0)
    if not 0 < highest <= 100:
        raise InputError(
            f"{path}: GC content and mappability lie between 0 and 1 (or 100%), but its highest "
            f"value is {highest:g}"
        )
    return replace(track, value=track.value / 100) if highest > 1.5 else track
