"""Choices that change how a result is written, not what it is."""

from dataclasses import dataclass

from cnvviewer.core.model.chromosomes import styled
from cnvviewer.core.model.errors import SettingError

CHROMOSOME_STYLES = ("input", "chr", "plain")


@dataclass(frozen=True)
class ExportOptions:
    """chromosome_style: as in the input, `chr1` or `1`. track_line: start BED with `track`.

    confidence: fill in support and intervals in the tables, which takes a bootstrap.
    genes: write the table of these genes, in place of the segments.
    """

    chromosome_style: str = "input"
    track_line: bool = False
    confidence: bool = False
    genes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.chromosome_style not in CHROMOSOME_STYLES:
            raise SettingError(f"chromosome_style must be one of {', '.join(CHROMOSOME_STYLES)}")

    def spell(self, chromosome: str) -> str:
        return styled(chromosome, self.chromosome_style)
