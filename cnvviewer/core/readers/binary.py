"""Binary files that people try to open, and what to do instead."""

from pathlib import Path

from cnvviewer.core.model.errors import InputError

_CEL = (
    "an Affymetrix CEL file of raw intensities. Analyse it in Chromosome Analysis Suite (ChAS) or "
    "Analysis Power Tools, export the probe-level log2 ratios as text and open that"
)
_CHP = (
    "an Affymetrix result file (CYCHP, OSCHP or CNCHP). Load it in Chromosome Analysis Suite "
    "(ChAS), export the probe-level data with Log2Ratio as text and open that"
)
_ILLUMINA = (
    "an Illumina {} file. Load it in GenomeStudio, export a Final Report with SNP Name, Sample ID, "
    "Chr, Position, Log R Ratio and B Allele Freq, and open that"
)
_HDF5 = (
    "an HDF5 file. Export it as text and open that: an OncoScan or CytoScan result from "
    "Chromosome Analysis Suite (ChAS), GATK read counts with --format TSV"
)
_READS = "a file of aligned reads. Count them in bins first, for example with CNVkit or QDNAseq"
_SCAN = "a scanner image. Open the text output of Feature Extraction, GenePix or NimbleScan"
_ADVICE = {
    b"@\0\0\0\x04\0\0\0": _CEL,
    b"[CEL]": _CEL,
    b"IDAT": _ILLUMINA.format("IDAT"),
    b"gtc": _ILLUMINA.format("GTC"),
    b"\x89HDF": _HDF5,
    b"BAM\x01": _READS,
    b"CRAM": _READS,
    b"II*\0": _SCAN,
    b"MM\0*": _SCAN,
}
_COMMAND_CONSOLE = b";\x01\0\0"


def refuse_binary(path: Path, head: bytes) -> None:
    if head.startswith(_COMMAND_CONSOLE):
        is_cel = b"calvin-intensity" in head[:100] or b"multi-intensity" in head[:100]
        raise InputError(f"{path}: this is {_CEL if is_cel else _CHP}")
    for magic, advice in _ADVICE.items():
        # A table may start with such letters too, but has no NUL bytes.
        if head.startswith(magic) and (b"\0" in head or magic == b"[CEL]"):
            raise InputError(f"{path}: this is {advice}")
