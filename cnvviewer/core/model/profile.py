"""The probes of one sample. Coordinates are 0-based with the end excluded."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.assembly import Places, rows_from_arrays, sorted_probes, usable_rows
from cnvviewer.core.model.chromosomes import autosomal, bare_name
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.reads import FEWEST_EMPTY_BINS
from cnvviewer.core.model.words import tally


@dataclass(frozen=True)
class Origin:
    """Where a profile came from, and what was done to read it."""

    path: Path | None = None
    format: str = "arrays"
    skipped: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # Every file read, and the options with which `read(path, **options)` reads them again.
    paths: tuple[Path, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    holds_segments: bool = False
    # The format, scale, unit, columns and so on, whether given or guessed. A workspace keeps them.
    reading: Mapping[str, Any] = field(default_factory=dict)
    is_sequenced: bool = False  # The format says so, and so its ratios are not compressed.
    # The bins that were skipped for having no reads, or a value at a floor.
    empty_bins: Places | None = None

    def refuse_segments(self) -> None:
        if self.holds_segments:
            raise InputError(
                f"{self.path}: it holds segments or regions, not probes. Give it to `cnvviewer "
                "cohort`, or show it beside an array with --track. If its rows are probes after "
                "all, add --column value=NAME"
            )


@dataclass(frozen=True, eq=False)
class Profile:
    """Usable probes, sorted by chromosome, start, end and value. Never change the arrays.

    Chromosome i holds the probes offsets[i]:offsets[i + 1], and at least one.
    """

    name: str
    chromosomes: tuple[str, ...]
    offsets: Ints
    start: Ints
    end: Ints
    log2ratio: Floats
    weight: Floats | None = None
    baf: Floats | None = None
    baf_normal: Floats | None = None
    counts: Floats | None = None
    build: str | None = None
    source: Origin = Origin()
    # The sample as it was read, if a panel of normals has corrected it.
    uncorrected: "Profile | None" = None

    @classmethod
    def from_arrays(
        cls,
        chrom: ArrayLike,
        pos: ArrayLike,
        log2ratio: ArrayLike,
        *,
        name: str = "sample",
        end: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        baf: ArrayLike | None = None,
        baf_normal: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        build: str | None = None,
    ) -> "Profile":
        """Probes in any order; `pos` and `end` are 1-based and inclusive.

        `chrom` is one name, or one for each probe. Unusable probes are skipped and counted.
        """
        given = {"pos": pos, "end": end, "log2ratio": log2ratio, "weight": weight}
        given |= {"baf": baf, "baf_normal": baf_normal, "counts": counts}
        return cls.from_rows(name, *rows_from_arrays(chrom, given), Origin(), build)

    @classmethod
    def from_rows(
        cls,
        name: str,
        places: Places,
        columns: dict[str, Floats],
        source: Origin,
        build: str | None = None,
    ) -> "Profile":
        """Skip the unusable rows and sort the rest. `columns` is keyed by the profile's fields.

        The profile takes the arrays over, so that millions of clean probes are never copied.
        """
        usable, skipped = usable_rows(places, columns)
        skipped.update(source.skipped)
        source = replace(source, skipped=dict(sorted(skipped.items())))
        if not usable.any():
            where = f"{source.path}: " if source.path else ""
            reasons = tally(source.skipped) or "no rows"
            raise InputError(f"{where}sample {name} has no usable probe ({reasons})")
        return cls(name, **sorted_probes(places, columns, usable), build=build, source=source)

    def __len__(self) -> int:
        return len(self.log2ratio)

    @property
    def as_read(self) -> "Profile":
        return self.uncorrected or self

    def subset(self, kept: Ints, **changes: Any) -> "Profile":
        """The probes with the given indices, which are in order."""
        present, sizes = np.unique(self.chromosome_of(kept), return_counts=True)
        columns = {
            name: column[kept]
            for name in ("start", "end", "log2ratio", "weight", "baf", "baf_normal", "counts")
            if (column := getattr(self, name)) is not None
        }
        chromosomes = tuple(self.chromosomes[index] for index in present)
        layout = {"chromosomes": chromosomes, "offsets": np.r_[0, np.cumsum(sizes)]}
        return replace(self, **(layout | columns | changes))

    def places(self, probes: Ints) -> Places:
        chromosome = self.chromosome_of(probes).astype(np.int32)
        return Places(self.chromosomes, chromosome, self.start[probes], self.end[probes])

    def probes_of(self, chromosome: int) -> slice:
        return slice(int(self.offsets[chromosome]), int(self.offsets[chromosome + 1]))

    def chromosome_of(self, probes: Ints) -> Ints:
        return np.searchsorted(self.offsets, probes, side="right") - 1

    def index_of(self, chromosome: str) -> int | None:
        """The chromosome may be spelled in any way."""
        return self._indices.get(bare_name(chromosome))

    def spelling_of(self, chromosome: str) -> str | None:
        index = self.index_of(chromosome)
        return None if index is None else self.chromosomes[index]

    def on_autosomes(self, chromosomes: Ints) -> Flags:
        """Which of these chromosome indices are autosomes; all of them if none is."""
        is_autosome = np.array(autosomal(self.chromosomes))[chromosomes]
        return is_autosome | ~is_autosome.any()

    @cached_property
    def after_unmeasured(self) -> Ints:
        """The probes that follow a run of empty bins, which may be a deletion or unreadable."""
        empty, found = self.source.empty_bins, [np.empty(0, np.int64)]
        if empty is None:
            return found[0]
        for code in np.unique(empty.chromosome[empty.chromosome >= 0]):
            if (index := self.index_of(empty.chromosomes[code])) is None:
                continue
            own, start = self.probes_of(index), empty.start[empty.chromosome == code]
            start = start[~np.isin(start, self.start[own])]  # A panel may have restored them.
            probes, bins = np.unique(self.start[own].searchsorted(start), return_counts=True)
            is_inner = (probes > 0) & (probes < own.stop - own.start)
            found.append(own.start + probes[is_inner & (bins >= FEWEST_EMPTY_BINS)])
        after = np.sort(np.concatenate(found))
        return after[self.start[after] > self.end[after - 1]]

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {bare_name(name): index for index, name in enumerate(self.chromosomes)}

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the probes, which the file's row order and encoding do not change."""
        digest = hashlib.sha256("\t".join(self.chromosomes).encode())
        for column in (self.offsets, self.start, self.end, self.log2ratio, self.weight):
            if column is not None:
                digest.update(np.ascontiguousarray(column).data)
        for column in (self.baf, self.baf_normal, self.counts):
            if column is not None:  # NaN has more than one pattern of bits.
                digest.update(np.nan_to_num(column, nan=-1.0).data)
        return digest.hexdigest()
