"""Make a panel from samples, which need not be normal: each one's own changes are taken out."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS, bare_name, chromosome_key
from cnvviewer.core.model.edits import Edits
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import expected_reads
from cnvviewer.core.model.regression import on_one_thread
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.panel import prediction
from cnvviewer.core.panel.panel import (
    STEP,
    Packed,
    Panel,
    autosomal_probes,
    distinct_positions,
    packed,
    position_keys,
    with_empty_bins,
)
from cnvviewer.core.segmentation.fitter import Fitter
from cnvviewer.core.segmentation.kernel import in_parallel

LEAST_SHARED = 0.7  # Of a sample's probes. With fewer in the panel, its platform is another.
MOST_VALUES = 500_000_000
_MISSING = np.int16(-32768)
_BLOCK, _PARTS = 16_384, 4
_NO_COPY = -5.0
_FEWEST_READS = 4  # With fewer in a bin, no reads look too like some: empty runs count as missing.
_CLIP = 4.0  # In σ: a sample's own outliers must not become a pattern.
_WAVE = 0.12  # In log2. A slighter change may be a wave, which the panel has to learn.
_BEYOND_REPAIR = 1.0  # In log2. A change this large has noise of its own, and is replaced.


@dataclass(frozen=True, eq=False)
class Member:
    """One sample, in a tenth of a profile's memory. `label` names it in messages."""

    name: str
    label: str
    chromosomes: tuple[str, ...]
    offsets: Ints
    start: Ints
    values: Packed
    depth: float

    @classmethod
    def of(cls, profile: Profile) -> "Member":
        depth = 0.0
        middle = np.median(
            profile.log2ratio[autosomal_probes(profile.chromosomes, profile.offsets)]
        )
        if profile.counts is not None:
            depth = float(np.median(expected_reads(profile.counts, profile.log2ratio)) * 2**middle)
        if depth >= _FEWEST_READS:
            profile = with_empty_bins(profile)
        label = f"{profile.source.path}: {profile.name}" if profile.source.path else profile.name
        layout = tuple(map(bare_name, profile.chromosomes)), profile.offsets, profile.start
        return cls(profile.name, label, *layout, packed(profile.log2ratio - middle), depth)

    def keys(self, order: tuple[str, ...]) -> Ints:
        return position_keys(order, self.chromosomes, self.offsets, self.start)


def members_of(panel: Panel) -> Iterator[Member]:
    layout = panel.chromosomes, panel.offsets, panel.start
    for name, values, depth in zip(panel.names, panel.values, panel.depths, strict=True):
        yield Member(name, f"{panel.title}: {name}", *layout, values, float(depth))


@on_one_thread()
def build_panel(members: Iterable[Member], job: Job) -> Panel:
    """The result does not depend on the order of the members."""
    panel = _tabulate(members)
    imputed = sum((row == _MISSING).astype(np.int16) for row in panel.values)
    centre, own_centres = _typical(panel.values), _centres_by_sex(panel)

    def clean(first: int, stop: int) -> None:
        for row in range(first, stop):
            job.report(row / len(panel), f"Taking the changes out of {panel.names[row]}")
            own = centre.copy()
            for on, typical in own_centres[row]:
                own[on] = typical
            panel.values[row] = _cleaned(panel, row, own, job)

    in_parallel(clean, np.arange(len(panel) + 1) * len(centre))
    # A value that was filled in has no residual, so it is given the usual one.
    return replace(panel, scatter=_scatter(panel, job) + imputed)


class _Row(NamedTuple):
    name: str
    depth: float
    values: Packed


def _tabulate(members: Iterable[Member]) -> Panel:
    """Each distinct sample once, at the positions that at least half of them have."""
    order, keys, rows = _collect(members)
    present = np.zeros(len(keys), np.int32)
    for row in rows:
        present[: len(row.values)] += row.values != _MISSING
    kept = np.flatnonzero(2 * present >= len(rows))
    chromosomes, offsets, start, ordered = _layout(order, keys[kept])
    names, depths = tuple(row.name for row in rows), np.array([row.depth for row in rows])
    columns, table = kept[ordered], np.empty((len(rows), len(kept)), np.int16)
    for line in table:
        values = rows.pop(0).values  # Freed one by one, so that the panel is in memory only once.
        line[:] = np.pad(values, (0, len(keys) - len(values)), constant_values=_MISSING)[columns]
    return Panel(names, chromosomes, offsets, start, table, depths, np.zeros(len(kept)))


def _collect(members: Iterable[Member]) -> tuple[tuple[str, ...], Ints, list[_Row]]:
    """The chromosomes and the keys of the positions as they came, and the rows by checksum.

    A row ends with the last position that was known when it came.
    """
    order: tuple[str, ...] = ()
    keys = in_order = sorter = np.empty(0, np.int64)
    rows: dict[bytes, _Row] = {}
    first = None
    for member in members:
        first = first or member
        order += tuple(name for name in member.chromosomes if name not in order)
        own, values = distinct_positions(member.keys(order), member.values)
        is_same = np.array_equal(own, in_order)
        place = np.arange(len(own)) if is_same else np.searchsorted(in_order, own)
        new = own[np.append(in_order, -1)[place] != own]
        _check_alike(member, first, len(own) - len(new), min(len(own), len(keys)))
        if len(new):
            keys = np.r_[keys, new]
            sorter = np.argsort(keys)
            in_order = keys[sorter]
            place = np.searchsorted(in_order, own)
        row = _Row(member.name, member.depth, np.full(len(keys), _MISSING))
        row.values[sorter[place]] = np.rint(values)
        digest = hashlib.sha256(member.values.data).digest()
        rows[digest] = min(rows.get(digest, row), row, key=lambda copy: copy.name)
        if len(rows) * len(keys) > MOST_VALUES:
            raise InputError(f"{member.label}: a panel holds at most {MOST_VALUES:,} values")
    if not rows:
        raise InputError("a panel needs at least one sample")
    return order, keys, [rows[digest] for digest in sorted(rows)]


def _layout(order: tuple[str, ...], keys: Ints) -> tuple[tuple[str, ...], Ints, Ints, Ints]:
    """The chromosomes, offsets and starts of the keys in genome order, and what sorts them so."""
    chromosomes = sorted(order, key=chromosome_key)
    rank = np.array([chromosomes.index(name) for name in order])[keys >> POSITION_BITS]
    start = keys & ((1 << POSITION_BITS) - 1)
    ordered = np.lexsort((start, rank))
    used, sizes = np.unique(rank, return_counts=True)
    names = tuple(chromosomes[index] for index in used)
    return names, np.r_[0, np.cumsum(sizes)], start[ordered], ordered


def _check_alike(member: Member, first: Member, shared: int, most: int) -> None:
    if bool(member.depth) != bool(first.depth):
        cause = "one holds read counts and the other log ratios"
    elif shared < LEAST_SHARED * most:
        cause = f"they share only {shared / most:.0%} of their positions"
    else:
        return
    raise InputError(f"{member.label} cannot be in one panel with {first.label}: {cause}")


def _typical(values: Packed) -> Floats:
    """Each column's median. Of two middle values it is the one nearer to 0, which is the less
    likely to be a change; and one sample alone tells nothing.
    """
    centre = np.zeros(values.shape[1])
    for first in range(0, len(centre) if len(values) > 1 else 0, _BLOCK):
        block = np.sort(np.ascontiguousarray(values[:, first : first + _BLOCK].T), kind="stable")
        missing, columns = (block == _MISSING).sum(axis=1), np.arange(len(block))
        middle = (np.minimum((missing + len(values) - up) // 2, len(values) - 1) for up in (1, 0))
        low, high = (block[columns, place] * STEP for place in middle)
        nearer = np.where(abs(low) <= abs(high), low, high)
        centre[first : first + _BLOCK] = np.where(missing < len(values), nearer, 0)
    return centre


def _centres_by_sex(panel: Panel) -> list[list[tuple[slice, Floats]]]:
    """For each sample, the typical values of X and Y among the samples with as many copies."""
    centres: list[list[tuple[slice, Floats]]] = [[] for _ in panel.names]
    for on in panel.sex_chromosomes.values():
        known = (row[row != _MISSING] for row in panel.values[:, on])
        levels = np.array([np.median(row) * STEP if len(row) else _NO_COPY for row in known])
        for group in prediction.by_copies(levels):
            typical = _typical(panel.values[group, on])
            typical += 0 if typical.any() else np.median(levels[group])
            for row in group:
                centres[row].append((on, typical))
    return centres


def _cleaned(panel: Panel, row: int, centre: Floats, job: Job) -> Packed:
    """A sample's values without its gains, losses and outliers, which show against the centre."""
    known = np.flatnonzero(panel.values[row] != _MISSING)
    residual = panel.values[row, known] * STEP - centre[known]
    weight = prediction.read_precision(panel.depths[row], centre[known])
    offsets, start = np.searchsorted(known, panel.offsets), panel.start[known]
    # The names are hidden, so that X and Y are judged like autosomes.
    names = tuple(map(str, range(np.count_nonzero(np.diff(offsets)))))
    given = weight if panel.holds_counts else None
    profile = Profile("", names, np.unique(offsets), start, start + 1, residual, given)
    fitter = Fitter(profile)
    fit = fitter.fit(Settings().fit, Settings().facts, Edits(), job)
    segments = fitter.segment(fit, job)[0]
    verdicts = fit.judge(segments, _WAVE)
    change = np.repeat(verdicts.amplitude * (verdicts.call != 0), np.diff(segments.edges))
    limit = _CLIP * fit.evidence.unit / np.sqrt(fit.evidence.own.signal.weight[:, 0])
    values = centre.copy()
    left = (residual - change - fit.mu).clip(-limit, limit)
    values[known] += np.where(abs(change) < _BEYOND_REPAIR, left, 0)
    return packed(values)


def _scatter(panel: Panel, job: Job) -> Floats:
    """What is left of each sample when it is predicted from the others, squared and summed."""
    details = prediction.sampled_details(panel.values, np.flatnonzero(panel.autosomal))[1]
    details = [scale[:, :: 1 + len(panel) // 25] for scale in details]  # Rough weights will do.
    rows = len(panel) if len(panel) > 1 else 0

    def of_part(part: int) -> Floats:
        total = np.zeros(len(panel.start))
        for row in range(part, rows, _PARTS):
            job.report(row / len(panel), "Measuring how reliable each probe is")
            own, others = [scale[row] for scale in details], np.arange(len(panel)) != row
            weights = prediction.mixing_weights(own, details, others)
            total += prediction.own_scatter(panel, row, weights)
        return total

    # The parts are fixed, so that the sum is the same on any number of cores.
    sizes = np.arange(_PARTS + 1) * len(panel.start)
    runs = in_parallel(lambda first, stop: list(map(of_part, range(first, stop))), sizes)
    return np.sum([total for run in runs for total in run], axis=0)
