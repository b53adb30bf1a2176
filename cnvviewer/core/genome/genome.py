"""The bands and genes of one genome, and those that ship with the program."""

import gzip
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files

import numpy as np

from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.stains import darkness
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.profile import Profile

CODING = 1.0


@dataclass(frozen=True, eq=False)
class Genome:
    """A band's value is its darkness or CENTROMERE; a gene's is CODING or 0."""

    name: str
    bands: Features
    genes: Features

    def length(self, chromosome: str) -> int | None:
        bands = self.bands.on(chromosome)
        return int(bands.end.max()) if len(bands) else None

    def band_labels(self, chromosome: str, start: Ints, end: Ints) -> np.ndarray:
        """Such as `8q24.21`, or `8q23.1q24.3` as ISCN writes a range; empty beyond the bands."""
        if not len(bands := self.bands.on(chromosome)):
            return np.full(len(start), "", object)
        first, last = (bands.start[1:].searchsorted(base, "right") for base in (start, end - 1))
        label = bands.name[first] + np.where(last > first, bands.name[last], "")
        return np.where(start < bands.end[-1], bare_name(chromosome) + label, "")

    @cached_property
    def coding_genes(self) -> Features:
        return Features({name: genes[genes.value == CODING] for name, genes in self.genes})

    @cached_property
    def gene_index(self) -> dict[str, tuple[str, int]]:
        """Chromosome and row by upper-case symbol. Coding genes come first, and X before Y."""
        index: dict[str, tuple[str, int]] = {}
        for coding in (True, False):
            for chromosome, genes in self.genes:
                rows = np.flatnonzero((genes.value == CODING) == coding)
                for row, name in zip(rows.tolist(), genes.name[rows], strict=True):
                    index.setdefault(name.upper(), (chromosome, row))
        return index

    @cached_property
    def aliases(self) -> dict[str, str]:
        """Upper-case symbols by their former, newer and informal names."""
        if self.name not in BUILDS or BUILDS[self.name].species != "human" or not self.genes:
            return {}
        alias, symbol = _bundled("human.aliases", 2)
        return dict(zip(alias, map(str.upper, symbol), strict=True))


@lru_cache(maxsize=8)
def bundled_genome(build: str) -> Genome:
    """A build that does not ship with the program has no bands and no genes."""
    chromosome, start, end, band, stain = _bundled(f"{build}.bands", 5)
    bands = Features.of(chromosome, start, end, band, [darkness(word) for word in stain])
    return Genome(build or "own genome", bands, Features.of(*_bundled(f"{build}.genes", 5)))


def _bundled(name: str, width: int) -> list[list[str]]:
    """The columns of a bundled table; empty ones if there is no such table."""
    resource = files("cnvviewer_resources") / "genomes" / f"{name}.tsv.gz"
    shipped = name.rpartition(".")[0] in (*BUILDS, "human") and resource.is_file()
    cells = gzip.decompress(resource.read_bytes()).decode().split() if shipped else []
    return [cells[column::width] for column in range(width)]


@lru_cache(maxsize=8)
def chromosome_ends(genome: Genome | None, names: tuple[str, ...]) -> Floats:
    """The length of each named chromosome; infinite where it is not known."""
    return np.array([(genome and genome.length(name)) or np.inf for name in names], np.float64)


def build_warning(profile: Profile, genome: Genome | None) -> str:
    """Why the probes cannot be on this genome; empty if they fit."""
    stated = profile.build and canonical_build(profile.build)
    if stated and genome and genome.name in BUILDS and stated != genome.name:
        return (
            f"The file of {profile.name} states {stated}, but the bands and genes are those of "
            f"{genome.name}. Check the build."
        )
    if genome is None or not genome.bands:
        return ""
    lengths = [genome.length(name) for name in profile.chromosomes]
    if not any(lengths):
        return f"No chromosome of {profile.name} is in {genome.name}: is that the right build?"
    beyond = [
        (name, int(last) + 1, length)
        for name, last, length in zip(
            profile.chromosomes, profile.start[profile.offsets[1:] - 1], lengths, strict=True
        )
        if length and last >= length
    ]
    if not beyond:
        return ""
    name, last, length = beyond[0]
    others = f" and of {len(beyond) - 1} more" if len(beyond) > 1 else ""
    return (
        f"Positions of {profile.name} exceed {genome.name}: they lie beyond the end of chromosome "
        f"{name} ({last:,} against {length:,}){others}. Check the build."
    )
