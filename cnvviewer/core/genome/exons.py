"""One transcript of each coding gene, and which of its exons a stretch holds."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cnvviewer.core.genome import bundled
from cnvviewer.core.model.arrays import Ints

SOURCE = "Exons: MANE Select, else GENCODE (2016)"


@dataclass(frozen=True, eq=False)
class Transcript:
    """The exons are in the order of the chromosome, and numbered in that of transcription."""

    name: str
    chromosome: str
    is_forward: bool
    start: Ints
    end: Ints

    def part_in(self, start: int, end: int) -> str:
        """Such as `45-51` or `intron 44`; empty if the stretch holds all of it, or none."""
        first, last = self.start[0], self.end[-1]
        if end <= first or start >= last or (start <= first and end >= last):
            return ""
        before, upto = self.end.searchsorted(start, "right"), self.start.searchsorted(end)
        if not self.is_forward:
            before, upto = len(self.start) - upto, len(self.start) - before
        if before == upto:
            return f"intron {before}"
        return f"{upto}" if upto == before + 1 else f"{before + 1}-{upto}"


def exon_words(part: str) -> str:
    """What `part_in` gives, in full: `exons 45-51`, `exon 2` or `intron 44`."""
    return f"exon{'s' * ('-' in part)} {part}" if part[:1].isdigit() else part


def transcript_of(build: str, symbol: str, chromosome: str) -> Transcript | None:
    """`chromosome` is a bare name."""
    if (row := _table(build).get(symbol)) is None or row[1] != chromosome:
        return None
    edges = np.cumsum(np.array(row[3].split(","), np.int64))
    return Transcript(row[0], chromosome, row[2] == "+", edges[::2], edges[1::2])


@lru_cache(maxsize=2)
def _table(build: str) -> dict[str, tuple[str, ...]]:
    symbols, *others = bundled.columns(f"{build}.exons", 5)
    return dict(zip(symbols, zip(*others, strict=True), strict=True))
