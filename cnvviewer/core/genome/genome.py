"""The bands and genes of one genome, and those that ship with the program."""

from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import numpy as np

from cnvviewer.core.genome import bundled, exons, population
from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.genome.curation import Curation, bundled_curation
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.stains import darkness
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile

CODING = 1.0
_GENES = "Genes: GENCODE 32 (2019), with the symbols of MANE 1.5"


@dataclass(frozen=True, eq=False)
class Genome:
    """A band's value is its darkness or CENTROMERE; a gene's is CODING or 0."""

    name: str
    bands: Features
    genes: Features
    own_lists: Curation = field(default_factory=Curation)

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

    def band_of(self, region: Region) -> str:
        return self.band_labels(region.chromosome, *np.array([[region.start], [region.end]]))[0]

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
        return _aliases() if self._has_human_genes else {}

    @cached_property
    def curation(self) -> Curation:
        return (bundled_curation() if self._has_human_genes else Curation()) | self.own_lists

    @cached_property
    def key_genes(self) -> Features:
        wanted = self.curation.key_genes
        return Features({
            chromosome: genes[np.array([name.upper() in wanted for name in genes.name], bool)]
            for chromosome, genes in self.genes
        })  # fmt: skip

    def transcript(self, symbol: str, chromosome: str) -> exons.Transcript | None:
        return exons.transcript_of(self.name, symbol, bare_name(chromosome))

    @property
    def sources(self) -> list[str]:
        """Where its knowledge comes from, with dates; or that it has none."""
        if not self.genes:
            return [f"No genes ship for {self.name}; only GRCh37 and GRCh38 have them"]
        is_bundled = self.name in BUILDS and self.genes is bundled_genome(self.name).genes
        found = [_GENES] * is_bundled + [*self.curation.sources]
        return found + [exons.SOURCE, population.SOURCE] * population.has_frequencies(self.name)

    @property
    def _has_human_genes(self) -> bool:
        return self.name in BUILDS and BUILDS[self.name].species == "human" and bool(self.genes)


@lru_cache(maxsize=8)
def bundled_genome(build: str) -> Genome:
    """A build that does not ship with the program has no bands and no genes."""
    chromosome, start, end, band, stain = bundled.columns(f"{build}.bands", 5)
    bands = Features.of(chromosome, start, end, band, [darkness(word) for word in stain])
    return Genome(build or "own genome", bands, Features.of(*bundled.columns(f"{build}.genes", 5)))


@cache
def _aliases() -> dict[str, str]:
    alias, symbol = bundled.columns("human.aliases", 2)
    return dict(zip(alias, map(str.upper, symbol), strict=True))


def current_symbol(name: str) -> str:
    """Of a human gene, in upper case."""
    return _aliases().get(name.upper(), name.upper())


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
