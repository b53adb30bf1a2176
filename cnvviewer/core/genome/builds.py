"""The genome builds that ship with the program, and their other names."""

import re
from dataclasses import dataclass

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import SampleFacts

Stretches = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Build:
    """ucsc and ensembl name it in those browsers. par_x and par_y are pseudo-autosomal, 0-based."""

    name: str
    species: str
    ucsc: str
    aliases: tuple[str, ...] = ()
    ensembl: str | None = None
    par_x: Stretches = ()
    par_y: Stretches = ()

    @property
    def title(self) -> str:
        return f"{self.name} ({self.ucsc}, {self.species})"


_BUILDS = (
    Build(
        "GRCh38",
        "human",
        "hg38",
        ("b38", "38", "hs38", "hs38DH"),
        "www.ensembl.org/Homo_sapiens",
        par_x=((10_000, 2_781_479), (155_701_382, 156_030_895)),
        par_y=((10_000, 2_781_479), (56_887_902, 57_217_415)),
    ),
    Build(
        "GRCh37",
        "human",
        "hg19",
        ("b37", "37", "hs37", "hs37d5", "NCBI37"),
        "grch37.ensembl.org/Homo_sapiens",
        par_x=((60_000, 2_699_520), (154_931_043, 155_260_560)),
        par_y=((10_000, 2_649_520), (59_034_049, 59_363_566)),
    ),
    Build(
        "NCBI36",
        "human",
        "hg18",
        ("b36", "36", "GRCh36"),
        par_x=((0, 2_709_520), (154_584_237, 154_913_754)),
        par_y=((0, 2_709_520), (57_443_437, 57_772_954)),
    ),
    Build(
        "T2T-CHM13v2.0",
        "human",
        "hs1",
        ("T2T", "CHM13", "T2T-CHM13", "CHM13v2", "CHM13v2.0", "T2T-CHM13v2"),
        par_x=((0, 2_394_410), (153_925_834, 154_259_566)),
        par_y=((0, 2_458_320), (62_122_809, 62_460_029)),
    ),
    Build("GRCm38", "mouse", "mm10"),
    Build("GRCm39", "mouse", "mm39", ensembl="www.ensembl.org/Mus_musculus"),
)
BUILDS = {build.name: build for build in _BUILDS}
_BY_ALIAS = {
    alias.casefold(): build.name
    for build in _BUILDS
    for alias in (build.name, build.ucsc, *build.aliases)
}


def canonical_build(name: str) -> str:
    """`hg19` and `GRCh37.p13` give `GRCh37`. The name of any other genome is kept."""
    name = name.strip()
    return _BY_ALIAS.get(re.sub(r"\.p\d+$", "", name.casefold()), name)


def build_of(profile: Profile, facts: SampleFacts) -> str | None:
    """The build that the user or else the file stated. It is never assumed."""
    name = facts.build or profile.build
    return canonical_build(name) if name else None
