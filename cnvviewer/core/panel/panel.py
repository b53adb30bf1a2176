"""The samples of a panel, on one grid of positions and without their own copy-number changes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import POSITION_BITS, autosomal, bare_name
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.reads import DELETED, expected_reads, log_ratio
from cnvviewer.core.readers.options import FILE_OPTIONS

# Log ratios are held as 16-bit whole multiples of this, so a hundred large arrays fit in memory.
STEP = 1 / 1024
Packed = NDArray[np.int16]


@dataclass(frozen=True)
class PanelSource:
    """Array files and saved panels, and the options of `read` for the former."""

    files: tuple[Path, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def companions(self) -> dict[str, Path]:
        """The files that the options name, such as a probe map."""
        return {name: Path(self.options[name]) for name in FILE_OPTIONS if name in self.options}

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.files, *self.companions.values())


@dataclass(frozen=True, eq=False)
class Panel:
    """values has a row a sample and a column a position. Each row has a median of about 0.

    Chromosome i has the positions start[offsets[i]:offsets[i + 1]]. depths has each sample's reads
    in a typical bin, or zeros for log ratios. scatter is each position's sum of squared residuals,
    in units of each sample's own variance.
    """

    names: tuple[str, ...]
    chromosomes: tuple[str, ...]
    offsets: Ints
    start: Ints
    values: Packed
    depths: Floats
    scatter: Floats
    source: PanelSource = field(default_factory=PanelSource)
    file_checksums: tuple[str, ...] = ()
    reload: "Callable[[PanelSource], Panel] | None" = None

    def __len__(self) -> int:
        return len(self.names)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A worker in another process reads the files once, which is less than a copy a task."""
        if self.reload:
            return self.reload, (self.source,)
        return super().__reduce_ex__(protocol)

    @property
    def title(self) -> str:
        files = self.source.files
        if len(files) > 1 and len({file.parent for file in files}) == 1:
            return files[0].parent.name
        return files[0].name if len(files) == 1 else "panel"

    @property
    def holds_counts(self) -> bool:
        return bool(self.depths.any())

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256("\t".join(self.chromosomes).encode())
        for column in (self.offsets, self.start, self.values):
            digest.update(np.ascontiguousarray(column).data)
        return digest.hexdigest()

    @cached_property
    def keys(self) -> Ints:
        return position_keys(self.chromosomes, self.chromosomes, self.offsets, self.start)

    def columns_of(self, profile: Profile) -> Ints:
        """The column of each of a sample's probes; −1 where the panel has none."""
        keys = position_keys(self.chromosomes, profile.chromosomes, profile.offsets, profile.start)
        if np.array_equal(keys, self.keys):
            return np.arange(len(keys))
        columns = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[columns] == keys, columns, -1)

    @cached_property
    def autosomal(self) -> Flags:
        return autosomal_probes(self.chromosomes, self.offsets)

    @cached_property
    def sex_chromosomes(self) -> dict[str, slice]:
        """The columns of each chromosome that is no autosome, if the panel has autosomes."""
        spans = zip(self.chromosomes, pairwise(self.offsets.tolist()), strict=True)
        return {name: slice(*span) for name, span in spans if not self.autosomal[span[0]]}


def autosomal_probes(chromosomes: tuple[str, ...], offsets: Ints) -> Flags:
    """Which probes lie on autosomes; all of them, if none does."""
    flags = np.array(autosomal(chromosomes))
    return np.repeat(flags | ~flags.any(), np.diff(offsets))


def distinct_positions(keys: Ints, values: NDArray) -> tuple[Ints, Floats]:
    """The distinct keys in order, and the mean of the values at each."""
    if (keys[1:] > keys[:-1]).all():
        return keys, values.astype(np.float64)
    distinct, index, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return distinct, np.bincount(index, values) / counts


def position_keys(
    order: tuple[str, ...], chromosomes: tuple[str, ...], offsets: Ints, start: Ints
) -> Ints:
    """One number for each position, with chromosomes ranked as in `order`; negative if absent."""
    ranks = {name: rank for rank, name in enumerate(order)}
    rank = np.array([ranks.get(bare_name(name), -1) for name in chromosomes], np.int64)
    return np.repeat(rank << POSITION_BITS, np.diff(offsets)) + start


def packed(values: Floats) -> Packed:
    return np.rint(values / STEP).clip(-32767, 32767).astype(np.int16)


def with_empty_bins(profile: Profile) -> Profile:
    """The profile with the runs of bins that were skipped for having no reads.

    Alone, a sample cannot tell a homozygous deletion from a place that its platform cannot read.
    """
    empty = profile.source.empty_bins
    if empty is None:
        return profile
    level = np.array([DELETED])
    if profile.counts is not None:
        expected = np.median(expected_reads(profile.counts, profile.log2ratio))
        level = log_ratio(np.zeros(1), np.array(expected))
    known = {name: rank for rank, name in enumerate(profile.chromosomes)}
    rank = np.array([known.get(name, -1) for name in empty.chromosomes], np.int32)
    empty = replace(empty, chromosomes=profile.chromosomes, chromosome=rank[empty.chromosome])
    empty = empty[empty.chromosome >= 0]
    chromosome = np.r_[profile.chromosome_of(np.arange(len(profile))), empty.chromosome]
    order = np.lexsort((np.r_[profile.start, empty.start], chromosome))
    added: dict[str, Any] = {"start": empty.start, "end": empty.end, "counts": 0.0, "weight": 1.0}
    added |= {
        "log2ratio": level,
        "baf": np.nan,
        "baf_normal": np.nan,
    }
    columns = {
        name: np.r_[column, np.broadcast_to(more, len(empty.start))][order]
        for name, more in added.items()
        if (column := getattr(profile, name)) is not None
    }
    return replace(profile, offsets=np.r_[0, np.cumsum(np.bincount(chromosome))], **columns)
