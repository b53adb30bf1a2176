"""What is known of genes and regions: ClinGen's dosage scores, cancer genes, a lab's own list."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from cnvviewer.core.genome import bundled
from cnvviewer.core.model.edits import Region

SUFFICIENT, EMERGING, RECESSIVE, UNLIKELY = 3, 2, 30, 40  # Four of ClinGen's scores.
_SENSITIVITY = {"loss": "haploinsufficiency", "gain": "triplosensitivity"}
_DRIVER = {"loss": "suppressor", "gain": "oncogene"}
_PLACE = re.compile(r"(?:chr)?(\w+): ?(\d+) ?- ?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Dosage:
    """A gene or region of ClinGen. `scores` and `diseases` are by change, `places` by build."""

    name: str
    scores: Mapping[str, int]
    diseases: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, Region] = field(default_factory=dict)

    def is_sensitive(self, change: str) -> bool:
        return self.scores.get(change) in (SUFFICIENT, EMERGING)

    def score_text(self, change: str) -> str:
        score = self.scores.get(change)
        if score == RECESSIVE:
            return "recessive"
        word = "unlikely" if score == UNLIKELY else score
        return "" if score is None else f"{_SENSITIVITY[change]} {word}"

    def updated(self, newer: "Dosage") -> "Dosage":
        """ClinGen's lists give no names of diseases, and places on one build only."""
        return replace(newer, diseases=self.diseases, places={**self.places, **newer.places})


@dataclass(frozen=True, eq=False)
class Curation:
    """Genes go by their symbol in upper case, regions by ClinGen's identifier."""

    genes: Mapping[str, Dosage] = field(default_factory=dict)
    regions: Mapping[str, Dosage] = field(default_factory=dict)
    cancer_roles: Mapping[str, str] = field(default_factory=dict)
    listed: Mapping[str, str] = field(default_factory=dict)  # The name of the list that has it.
    sources: tuple[str, ...] = ()

    def __or__(self, newer: "Curation") -> "Curation":
        """What a newer list lacks is kept: ClinGen withholds entries while it reviews them."""
        genes, regions = (
            {
                **old,
                **{key: old[key].updated(one) if key in old else one for key, one in new.items()},
            }
            for old, new in ((self.genes, newer.genes), (self.regions, newer.regions))
        )
        listed, sources = {**self.listed, **newer.listed}, self.sources + newer.sources
        return Curation(genes, regions, self.cancer_roles, listed, sources)

    @cached_property
    def key_genes(self) -> frozenset[str]:
        sensitive = (s for s, gene in self.genes.items() if any(map(gene.is_sensitive, _DRIVER)))
        return frozenset((*sensitive, *self.cancer_roles, *self.listed))

    def drives(self, symbol: str, change: str) -> bool:
        """Whether this change of the gene is of the kind that promotes cancer."""
        return _DRIVER[change] in self.cancer_roles.get(symbol.upper(), "")

    def weight(self, symbol: str, change: str) -> int:
        """0 for no key gene, 1 if what is known concerns the opposite change, and else up to 5."""
        symbol = symbol.upper()
        if symbol not in self.key_genes:
            return 0
        if symbol in self.listed:
            return 5
        gene, drives = self.genes.get(symbol), self.drives(symbol, change)
        score = gene.scores[change] if gene and gene.is_sensitive(change) else 0
        return max(score + (drives and score == SUFFICIENT), SUFFICIENT * drives, 1)

    def about(self, symbol: str, change: str = "") -> str:
        """Such as `tumour suppressor; haploinsufficiency 3`, for one change or for both."""
        symbol = symbol.upper()
        words = [f"in {self.listed[symbol]}"] if symbol in self.listed else []
        words.append(self.cancer_roles.get(symbol, ""))
        if gene := self.genes.get(symbol):
            own = [
                one
                for one in _DRIVER
                if gene.is_sensitive(one) or gene.scores.get(one) == RECESSIVE
            ]
            words += map(gene.score_text, [change] if change in own else own)
        return "; ".join(filter(None, words))


def parse_place(text: str) -> Region | None:
    """ClinGen writes chr22:18924718-21111383, from 1, or `tbd`."""
    found = _PLACE.fullmatch(text.replace(",", "").strip())
    return Region(found[1], int(found[2]) - 1, int(found[3])) if found else None


def by_change(loss: str | None, gain: str | None) -> dict[str, int]:
    """The scores that are given; a cell may say `Not yet evaluated`."""
    found = {"loss": re.match(r"\d+", loss or ""), "gain": re.match(r"\d+", gain or "")}
    return {change: int(score[0]) for change, score in found.items() if score}


@cache
def bundled_curation() -> Curation:
    genes: dict[str, Dosage] = {}
    regions: dict[str, Dosage] = {}
    for key, name, *cells in zip(*bundled.columns("human.dosage", 8), strict=True):
        places = zip(("GRCh37", "GRCh38"), map(parse_place, cells[4:]), strict=True)
        diseases = {"loss": cells[2], "gain": cells[3]}
        dosage = Dosage(name, by_change(*cells[:2]), diseases, {b: at for b, at in places if at})
        (regions if key else genes)[key or name.upper()] = dosage
    cancer = bundled.resource("human.cancer_genes.tsv")
    assert cancer is not None
    roles = dict(line.split("\t") for line in cancer.read_text().splitlines()[1:])
    sources = (
        "Dosage: ClinGen (February 2024)",
        "Cancer genes: a model-labelled list (January 2027)",
    )
    return Curation(genes, regions, roles, {}, sources)
