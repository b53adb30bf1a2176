"""Lay a reference, allele frequencies, GC content and mappability beside a file's own rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.assembly import Places
from cnvviewer.core.model.chromosomes import POSITION_BITS, bare_name
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.words import cell_listing
from cnvviewer.core.readers.bins import read_fractions
from cnvviewer.core.readers.columns import make_plan
from cnvviewer.core.readers.depth import Corrections, corrected
from cnvviewer.core.readers.gc_waves import without_gc_waves
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.rows import Rows, read_rows
from cnvviewer.core.readers.scale import (
    appearance,
    are_counts,
    to_log2,
)

_HOMOZYGOUS = 0.42  # The BAF of such a SNP lies further than this from ½.


def fractions(values: Floats) -> Floats:
    """NaN for missing-value codes such as -1 and 2. Real BAFs may stray a little past 0 or 1."""
    return np.where((values > -0.5) & (values < 1.5), values, np.nan)


def pooled_reads(samples: list[Rows]) -> tuple[Places, Floats] | None:
    """The sum of each bin over the samples of a file, if there are several with the same bins."""
    if len(samples) < 2 or any(rows.places is not samples[0].places for rows in samples):
        return None
    return samples[0].places, np.sum([np.nan_to_num(rows.columns["counts"]) for rows in samples], 0)


def reads_to_ratios(
    options: ReadOptions, job: Job, pooled: tuple[Places, Floats] | None
) -> Callable[[Profile], Profile]:
    """Reads the control and the tracks once, for all the samples of a file."""
    control = _reference(options, job) if options.reference else None
    reads = control.columns["value"] if control else np.ones(1)
    if not are_counts(reads) and appearance(reads) in ("signed", "fractions", None):
        raise InputError(f"{options.reference}: a control for read counts must hold counts")
    gc = read_fractions(options.gc, "gc", job)
    mappability = read_fractions(options.mappability, "map", job)

    def finish(raw: Profile) -> Profile:
        assert raw.counts is not None
        places = raw.places(np.arange(len(raw)))
        columns = [
            _values_at(places, control.places, control.columns["value"]) if control else None,
            *(None if track is None else track.over(raw) for track in (gc, mappability)),
        ]
        files = options.reference, options.gc, options.mappability
        for path, column in zip(files, columns, strict=True):
            if column is not None and np.isnan(column[raw.counts > 0]).sum() > len(raw) / 2:
                raise InputError(f"{path} has no value for most bins of {raw.source.path}")
        if control and abs(_width(control.places) / _width(places) - 1) > 0.1:
            raise InputError(f"{options.reference} has other bins than {raw.source.path}")
        others = (_values_at(places, *pooled) - raw.counts).clip(0) if pooled else None
        poisson = are_counts(raw.counts) and not options.dye_swap
        profile = corrected(
            raw, Corrections(columns[0], columns[1], columns[2], others), keep_empty=poisson
        )
        profile = profile if poisson else replace(profile, counts=None)
        return replace(profile, log2ratio=0 - profile.log2ratio) if options.dye_swap else profile

    return finish


def gc_correction(options: ReadOptions, job: Job) -> Callable[[Profile], Profile] | None:
    """For log ratios. Reads the track once, for all the samples of a file."""
    gc = read_fractions(options.gc, "gc", job)
    return None if gc is None else partial(without_gc_waves, gc=gc, path=options.gc or "")


def divide(
    samples: list[Rows], scale: str, options: ReadOptions, job: Job, notes: list[str]
) -> None:
    path, reference = options.reference or "", _reference(options, job)
    levels = to_log2(reference.columns["value"], scale)
    for rows in samples:
        rows.columns["log2ratio"] -= _values_at(rows.places, reference.places, levels)
    notes.append(f"Divided by {Path(path).name} (--dye-swap reverses this).")


def add_bafs(samples: list[Rows], options: ReadOptions, job: Job, notes: list[str]) -> None:
    path = options.baf_file or ""
    bafs = {rows.name: rows for rows in _companion(path, options, job)}
    if len(bafs) == len(samples) == 1:
        bafs = {samples[0].name: bafs.popitem()[1]}
    if not any(rows.name in bafs for rows in samples):
        raise InputError(
            f"{path}: its samples ({cell_listing(list(bafs))}) are not those of the ratios"
        )
    for rows in samples:
        if other := bafs.get(rows.name):
            values = fractions(other.columns.get("baf", other.columns["value"]))
            normal = fractions(other.columns.get("baf_normal", np.zeros(len(values))))
            # Without a normal sample, AMBER fills its column with zeros.
            given = {"baf": values} | ({"baf_normal": normal} if (normal > 0).any() else {})
            rows.columns |= _frequencies_at(rows.places, other.places, given)
    notes.append(f"Took B-allele frequencies from {Path(path).name}.")


def _companion(path: str, options: ReadOptions, job: Job) -> list[Rows]:
    table = open_table(Path(path))
    plan = make_plan(table, ReadOptions())
    shared = replace(
        options, columns=None, probe_map=None if plan.has_places else options.probe_map
    )
    if not plan.values and "baf" in plan.roles:
        plan.values = {plan.roles["baf"]: ""}
    try:
        return read_rows(plan, shared, job, [])
    except NeedsAnswer as error:
        # Answers apply to the main file, so none could help here.
        raise InputError(str(error).split(". ")[0]) from None


def _reference(options: ReadOptions, job: Job) -> Rows:
    path = options.reference or ""
    reference, *others = _companion(path, options, job)
    if others:
        raise InputError(f"{path}: a reference must hold one sample, not {len(others) + 1}")
    if "reads" in reference.columns:
        reference.drop(reference.columns["reads"] == 0, "without reads")
    return reference


def _frequencies_at(probes: Places, snps: Places, given: dict[str, Floats]) -> dict[str, Floats]:
    """A SNP belongs to the probe at its position or, if few lie at one, to the bin before it.

    A bin takes the median of its heterozygous SNPs by their distance from ½, if it has any.
    """
    ours, theirs = _keys(probes, snps)
    if np.array_equal(ours, theirs) or 2 * np.isin(theirs, ours).sum() > min(
        map(len, (ours, theirs))
    ):
        return {role: _values_at(probes, snps, values) for role, values in given.items()}
    order = np.argsort(ours, kind="stable")
    bins = order[(np.searchsorted(ours[order], theirs, side="right") - 1).clip(0)]
    usable = (ours[bins] >> POSITION_BITS == theirs >> POSITION_BITS) & np.isfinite(given["baf"])
    distance = abs(given["baf"] - 0.5)
    is_heterozygous = abs(given.get("baf_normal", given["baf"]) - 0.5) < _HOMOZYGOUS
    has_one = np.bincount(bins[usable & is_heterozygous], minlength=len(ours)) > 0
    kept = np.flatnonzero(usable & (is_heterozygous | ~has_one[bins]))
    kept = kept[np.lexsort((distance[kept], bins[kept]))]
    filled, first, counts = np.unique(bins[kept], return_index=True, return_counts=True)
    columns = {role: np.full(len(ours), np.nan) for role in given}
    for role, values in given.items():
        columns[role][filled] = values[kept[first + counts // 2]]
    return columns


def _keys(wanted: Places, known: Places) -> tuple[Ints, Ints]:
    """Chromosome and start as one number, which means the same in both."""
    rank = {bare_name(name): index for index, name in enumerate(wanted.chromosomes)}
    ranks = np.array([rank.get(bare_name(name), -1) for name in known.chromosomes] + [-1])
    ours = (wanted.chromosome.astype(np.int64) << POSITION_BITS) + wanted.start
    return ours, (ranks[known.chromosome] << POSITION_BITS) + known.start


def _values_at(wanted: Places, known: Places, values: Floats) -> Floats:
    """The values at the wanted places: row for row if the files agree, else a position's mean."""
    ours, theirs = _keys(wanted, known)
    if np.array_equal(ours, theirs):
        return values
    usable = np.isfinite(values)
    keys, index, counts = np.unique(theirs[usable], return_inverse=True, return_counts=True)
    means = np.append(np.bincount(index, values[usable]) / counts, np.nan)
    return means[np.where(np.isin(ours, keys), np.searchsorted(keys, ours), -1)]


def _width(places: Places) -> float:
    return float(np.median(places.end - places.start))
