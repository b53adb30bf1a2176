"""How each kind of call is named and coloured."""

from dataclasses import dataclass

from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, IMBALANCE, LOH, LOSS, REGULAR


@dataclass(frozen=True)
class Kind:
    """How a kind of segment is named in every table, file and figure. rgb is BED's colour."""

    name: str
    rgb: tuple[int, int, int]
    vcf_allele: str

    @property
    def title(self) -> str:
        """The name at the start of a line."""
        return self.name.capitalize() if self.name.islower() else self.name


KINDS = {
    LOSS: Kind("loss", (33, 102, 172), "DEL"),
    REGULAR: Kind("regular", (128, 128, 128), "CNV"),
    GAIN: Kind("gain", (202, 0, 32), "DUP"),
    LOH: Kind("cnLOH", (123, 50, 148), "CNV"),
    HOMOZYGOUS: Kind("ROH", (0, 136, 55), "CNV"),
    IMBALANCE: Kind("imbalance", (194, 165, 207), "CNV"),
}
CODES = {kind.name: code for code, kind in KINDS.items()}
