"""Named intervals along a genome: bands, genes, gaps, a user's track. 0-based, end excluded."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name


@dataclass(frozen=True, eq=False)
class Spans:
    """The intervals of one chromosome, by start. They may overlap."""

    start: Ints
    end: Ints
    name: NDArray[np.object_]
    value: Floats

    @classmethod
    def plain(cls, start: Ints, end: Ints) -> "Spans":
        return cls(start, end, np.full(len(start), "", object), np.full(len(start), np.nan))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Flags) -> "Spans":
        return Spans(self.start[rows], self.end[rows], self.name[rows], self.value[rows])

    def within(self, start: float, end: float) -> Ints:
        """The rows that overlap start..end."""
        # Searching integers for a float would convert the whole array.
        start, end = int(np.floor(start)), int(np.ceil(end))
        low, high = self._max_end.searchsorted(start, "right"), self.start.searchsorted(end)
        return low + np.flatnonzero(self.end[low:high] > start)

    def count(self, start: Ints, end: Ints) -> Ints:
        """How many intervals overlap each stretch."""
        return self.start.searchsorted(end) - self._sorted_ends.searchsorted(start, "right")

    def covered(self, start: Ints, end: Ints) -> Ints:
        """How many bases of each stretch lie in some interval."""
        if not len(self):
            return np.zeros(len(start), np.int64)
        edges, total = self._coverage
        return np.rint(np.interp(end, edges, total) - np.interp(start, edges, total)).astype(int)

    @cached_property
    def union(self) -> "Spans":
        """The same bases, with overlapping and touching intervals made one."""
        if not len(self):
            return self
        first = np.flatnonzero(np.append(True, self.start[1:] > self._max_end[:-1]))
        return Spans.plain(self.start[first], np.maximum.reduceat(self.end, first))

    @cached_property
    def _max_end(self) -> Ints:
        """The running maximum of the ends: sorted even where intervals nest, so searchable."""
        return np.maximum.accumulate(self.end)

    @cached_property
    def _sorted_ends(self) -> Ints:
        return np.sort(self.end)

    @cached_property
    def _coverage(self) -> tuple[Floats, Floats]:
        """The bases covered up to each edge of the union."""
        start, end = self.union.start, self.union.end
        total = np.cumsum(end - start, dtype=float)
        edges = np.column_stack((start, end)).astype(float)
        return edges.ravel(), np.column_stack((total - (end - start), total)).ravel()


_NONE = Spans.plain(np.zeros(0, np.int64), np.zeros(0, np.int64))


@dataclass(frozen=True, eq=False)
class Features:
    """Spans by the chromosome's bare name, so that any spelling finds them."""

    spans: Mapping[str, Spans]

    @classmethod
    def of(
        cls,
        chromosome: Sequence[str],
        start: ArrayLike,
        end: ArrayLike,
        name: ArrayLike,
        value: ArrayLike,
    ) -> "Features":
        """From columns, in any order."""
        bare = {spelling: bare_name(spelling) for spelling in set(chromosome)}
        numbers = {name: number for number, name in enumerate(sorted(set(bare.values())))}
        codes = np.array([numbers[bare[spelling]] for spelling in chromosome], np.int64)
        rows = Spans(
            np.array(start, np.int64),
            np.array(end, np.int64),
            np.array(name, object),
            np.array(value, np.float64),
        )
        order = np.lexsort((rows.end, rows.start, codes))
        parts = np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)
        return cls({name: rows[part] for name, part in zip(numbers, parts, strict=False)})

    def __len__(self) -> int:
        return sum(len(spans) for spans in self.spans.values())

    def __iter__(self) -> Iterator[tuple[str, Spans]]:
        return iter(self.spans.items())

    def on(self, chromosome: str) -> Spans:
        return self.spans.get(bare_name(chromosome), _NONE)

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256()
        for chromosome, spans in self:
            digest.update(chromosome.encode() + spans.start.tobytes() + spans.end.tobytes())
        return digest.hexdigest()
