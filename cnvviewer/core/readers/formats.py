"""What each program writes. To add a format, add its description to FORMATS."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from cnvviewer.core.model.arrays import Flags, Floats
from cnvviewer.core.model.chromosomes import is_numbered_or_lettered
from cnvviewer.core.readers.numbers import NUMBER
from cnvviewer.core.readers.table import Table
from cnvviewer.core.readers.vocabulary import NAMES, key


@dataclass(frozen=True)
class Format:
    """How to recognise a format, and where it differs from a plain table.

    A file has the format if it meets each of these that is given:
    header: patterns, each of which matches the key of some column (see `vocabulary.key`).
    lacking: a pattern that matches no column's key.
    leading: the columns of `header` come first, and in that order.
    preamble: a pattern found in the lines above the table.
    shape: without a header, a pattern for the tab-joined cells of most rows. `names` is then
        the header that the file would have had.
    check: a further test, where the names or the shape are those of another format too.

    columns: for a role, the pattern of its column's key, or None if the file has no such column.
    scale: a key of SCALES; "log" for a logarithm of unstated base; None if the values must tell.
    signed: the scale of signed values near 0, if they must tell.
    unsigned: the scale of all other values, if the format has only one.
    skip: (column key, test of its numbers, reason) for rows to leave out.
    numbering: given the bare chromosome names, a key of NUMBERINGS, or None for the usual rule.
    wide: columns of unknown name may be samples.
    has_windows: a position without an end opens a window, which reaches to the next one.
    has_control: its depths are divided by those of a normal sample, but not centred.
    refusal: why it cannot be read as a sample.
    is_sequenced: its ratios come from reads, and are not compressed as an array's are.
    """

    name: str
    header: tuple[str, ...] = ()
    lacking: str = ""
    leading: bool = False
    preamble: str = ""
    shape: str = ""
    names: tuple[str, ...] = ()
    check: Callable[[Table], bool] = lambda table: True
    columns: Mapping[str, str | None] = field(default_factory=dict)
    scale: str | None = None
    signed: str = "log2"
    unsigned: str | None = None
    first_base: int | None = 1
    skip: tuple[tuple[str, Callable[[Floats], Flags], str], ...] = ()
    numbering: Callable[[Collection[str]], str | None] = lambda names: None
    wide: bool = False
    is_sequenced: bool = False
    has_windows: bool = False
    has_control: bool = False
    refusal: str = ""
    intervals: bool = False
    needs_reference: bool = False
    whole_numbers_are_counts: bool = False

    def matches(self, table: Table, keys: list[str]) -> bool:
        if table.format_name or not (self.header or self.preamble or self.shape):
            return table.format_name == self.name
        if bool(self.shape) == table.has_header:
            return False
        if self.shape:
            rows = ["\t".join(row).rstrip("\t") for row in table.head[:50]]
            fitting = sum(bool(re.fullmatch(self.shape, row, re.IGNORECASE)) for row in rows)
            return fitting > 0.7 * len(rows) and not self._mistakes_names_for_chromosomes(table)
        if self.leading:
            return bool(
                re.match("".join(f"(?:{k})\n" for k in self.header), "\n".join(keys) + "\n")
            )
        lines = "\n".join(keys)
        if self.lacking and re.search(f"(?m)^(?:{self.lacking})$", lines):
            return False
        return all(re.search(f"(?m)^(?:{k})$", lines) for k in self.header) and bool(
            re.search(self.preamble, table.preamble, re.IGNORECASE)
        )

    def _mistakes_names_for_chromosomes(self, table: Table) -> bool:
        """Rows of name, chromosome, position and value have the shape of a bedGraph too."""
        if self.names[0] != "chromosome" or any(map(is_numbered_or_lettered, table.cells(0))):
            return False
        return all(cell in _SHORT_NAMES for cell in table.cells(1))


def _is_named(pattern: str) -> Callable[[Table], bool]:
    return lambda table: bool(re.search(pattern, table.path.name, re.IGNORECASE))


def _log2_is_of_depth(table: Table) -> bool:
    """CNVkit's coverage files have the columns of its ratio files."""
    keys = [key(name) for name in table.names]
    depth, log2 = (table.head_numbers(keys.index(name)) for name in ("depth", "log2"))
    if len(depth) != len(log2) or not (depth > 0).any():
        return False
    return bool(np.allclose(np.log2(depth[depth > 0]), log2[depth > 0], atol=0.02))


def _has_a_row_a_base(table: Table) -> bool:
    """Unlike a BED of three columns, whose third is an end."""
    position, third = table.head_numbers(1), table.head_numbers(2)
    if min(len(position), len(third)) < 3:
        return False
    return bool(np.median(np.diff(position)) == 1 and np.median(np.diff(third)) != 1)


_ALLELES_ALONE = "it holds allele frequencies alone. Open it together with its file of log ratios"
_SHORT_NAMES = {"X", "Y", "MT", *map(str, range(1, 30))}
_CHROMOSOME, _START, _END = ("|".join(NAMES[role]) for role in ("chromosome", "start", "end"))
_SEGMENT_MEAN = (
    r"seg(?:ment)?(?:mean|median|value|cn)(?:logr|log2(?:ratio)?)?|meanlog2copyratio|"
    r"log2copyratioposterior50|cnlrmedian|medianlogr"
)
_WHOLE = r"\d[\d,]*|\d(?:\.\d+)?e\+\d+"
_VALUE = rf"(?:{NUMBER}|na|nan|-?inf|\.)"
_FRACTION = r"(?:[-+−]?\d*[.,]\d+(?:e[-+]?\d+)?|na|nan)"
_SPAN = rf"[^\t]+\t(?:{_WHOLE})\t(?:{_WHOLE})"
_BED = ("chromosome", "start", "end", "name", "score", "strand")

FORMATS = (
    Format(
        "Agilent Feature Extraction",
        header=("features|featurenum", "controltype", "logratio"),
        columns={"value": "logratio", "probe": "probename", "locus": "systematicname"},
        scale="log10",
        skip=(("controltype", lambda kind: abs(kind) > 0, "control probes"),),
    ),
    Format("Agilent CytoGenomics", header=("probename", "chrname"), wide=True),
    Format("Illumina Final Report", preamble=r"\[header\]"),
    Format("Illumina Final Report", header=("snpname", "logrratio")),
    Format("Illumina or PennCNV signals", header=("name|snpname", ".*logrratio")),
    Format(
        "Affymetrix",
        header=("probeset(?:name|id)?", ".*log2ratio.*"),
        numbering=lambda names: None if "23" in names else "affymetrix",
    ),
    Format(
        "NimbleGen pair",
        header=("probeid", "seqid", "pm"),
        columns={"value": "pm", "position": None, "locus": None},
        scale="ratio",
        needs_reference=True,
    ),
    Format(
        "NimbleGen ratios",
        header=("probeid", "ratiocorrected"),
        columns={"value": "ratiocorrected"},
        scale="log2",
    ),
    Format(
        "GenePix",
        header=("block", "row", "column", "flags"),
        columns={"value": r"logratio\d*"},
        scale="log2",
        skip=(("flags", lambda flags: flags < 0, "flagged as bad"),),
        numbering=lambda names: None if "25" in names else "human",
    ),
    Format(
        "UCSF SPROC",
        header=("clone", "log2rat", "kbposition"),
        skip=(("badp", lambda bad: bad > 0, "flagged as bad"),),
        numbering=lambda names: "human",
    ),
    Format(
        "CNVkit segments",
        header=("chromosome", "start", "end", "gene", "log2", "probes"),
        first_base=0,
        intervals=True,
    ),
    Format(
        "CNVkit coverage",
        header=("chromosome", "start", "end", "gene", "depth", "log2"),
        check=_log2_is_of_depth,
        columns={"value": "depth"},
        scale="counts",
        first_base=0,
        is_sequenced=True,
    ),
    Format(
        "CNVkit",
        header=("chromosome", "start", "end", "gene", "log2"),
        first_base=0,
        columns={"reads": "depth"},
        is_sequenced=True,
    ),
    Format(
        "GATK copy ratios",
        header=("contig", "start", "end", "log2copyratio"),
        scale="log2",
        is_sequenced=True,
    ),
    Format("GATK read counts", header=("contig", "start", "end", "count"), scale="counts"),
    Format(
        "GATK gCNV",
        header=("contig", "start", "end", "linearcopyratio"),
        columns={"value": "linearcopyratio"},
        scale="copies",
        is_sequenced=True,
    ),
    Format("GATK allele counts", refusal=_ALLELES_ALONE),
    Format("FACETS pileup", scale="counts", is_sequenced=True, has_control=True),
    Format("Sequenza", scale="counts", is_sequenced=True, has_control=True),
    Format("Gens", first_base=0, is_sequenced=True, columns={"value": "value"}),
    Format("Gens allele frequencies", first_base=0, refusal=_ALLELES_ALONE),
    Format("VCF", scale="log2"),
    Format("VCF of read depths", scale="counts", is_sequenced=True),
    Format("GEO SOFT", columns={"value": "value"}, wide=True),
    Format(
        "samtools depth",
        header=("chrom", "pos", ".*(?:bam|cram|sam)"),
        leading=True,
        scale="counts",
        wide=True,
        is_sequenced=True,
    ),
    Format(
        "COBALT",
        header=("chromosome", "position", "tumorgcratio"),
        columns={"value": "tumorgcratio"},
        scale="ratio",
        skip=(("tumorgcratio", lambda ratio: ratio == -1, "without a value"),),
        is_sequenced=True,
        has_windows=True,
    ),
    Format(
        "AMBER",
        header=("chromosome", "position", "tumorbaf", "tumormodifiedbaf"),
        refusal=_ALLELES_ALONE,
    ),
    Format(
        "DRAGEN",
        header=("contig", "start", "stop", "name", ".+", "improperpairs"),
        leading=True,
        first_base=0,
        wide=True,
        is_sequenced=True,
        unsigned="counts",
    ),
    Format(
        "ichorCNA",
        header=("chr", "start", "end", "log2tnratiocorrected"),
        columns={"value": "log2tnratiocorrected"},
        scale="log2",
        is_sequenced=True,
    ),
    Format(
        "Control-FREEC",
        has_windows=True,
        is_sequenced=True,
        header=("chromosome", "start", "ratio", "medianratio"),
        columns={"value": "ratio", "baf": None},
        scale="ratio",
        skip=(("ratio", lambda ratio: ratio == -1, "without a value"),),
    ),
    Format(
        "SEG",
        header=(_CHROMOSOME, _START, _END, _SEGMENT_MEAN),
        # Tables of probes may give the mean of each probe's segment too.
        lacking="log2?(?:r?ratio|r)?|ratio",
        columns={"value": _SEGMENT_MEAN, "sample": "id|sample(?:id|name)?"},
        intervals=True,
    ),
    Format(
        "SEG",
        header=(_CHROMOSOME, _START, _END, NAMES["probes"][0]),
        columns={"value": f"{_SEGMENT_MEAN}|mean|median", "sample": "id|sample(?:id|name)?"},
        intervals=True,
    ),
    Format(
        "SEG",
        header=(_CHROMOSOME, _START, _END, "copynumber", "majorcopynumber"),
        columns={"value": "copynumber"},
        scale="copies",
        intervals=True,
    ),
    Format(
        "QDNAseq",
        header=("feature", "chromosome", "start", "end"),
        leading=True,
        wide=True,
        is_sequenced=True,
    ),
    Format(
        "IGV", header=(_CHROMOSOME, _START, _END, "feature|probe"), leading=True, first_base=0,
        wide=True,
    ),
    Format("IGV copy numbers", header=("snp", "chromosome", "physicalposition"), wide=True),
    Format("GEO series matrix", header=("idref",), wide=True),
    Format("ROMA", header=("chrom", "chrompos", "probeid|abspos"), signed="ln", wide=True),
    Format("ASCAT", header=("", "chrs?", "pos|position"), leading=True, wide=True),
    Format("WIG", first_base=0, whole_numbers_are_counts=True),
    Format("bigWig", first_base=0, whole_numbers_are_counts=True),
    Format(
        "NimbleGen GFF",
        shape=rf"[^\t]+\t[^\t]*\t[^\t]*\t\d+\t\d+\t{_VALUE}\t[-+.]\t[.012](?:\t.*)?",
        names=("chromosome", "source", "sample", "start", "end", "value"),
    ),
    Format(
        "PLINK map",
        shape=rf"\w+\t[^\t]+\t{NUMBER}\t-?\d+(?:\t[^\t]+\t[^\t]+)?",
        names=("chromosome", "probe", "cm", "position"),
        check=_is_named(r"\.(?:bim|map)\b"),
    ),
    *(
        Format(
            "mosdepth",
            shape=_SPAN + r"\t[^\t]+" * len(name) + r"\t\d[\d.]*",
            names=(*_BED[:3], *name, "count"),
            check=_is_named(r"\.(?:regions|per-base)\.bed\b"),
            scale="counts",
            first_base=0,
            is_sequenced=True,
        )
        for name in ((), ("gene",))
    ),
    Format(
        "samtools depth",
        shape=rf"[^\t]+(?:\t(?:{_WHOLE})){{2,}}",
        names=("chromosome", "position"),
        check=_has_a_row_a_base,
        scale="counts",
        wide=True,
        is_sequenced=True,
    ),
    Format(
        "bedGraph",
        shape=rf"{_SPAN}\t{_VALUE}",
        names=(*_BED[:3], "value"),
        first_base=0,
        whole_numbers_are_counts=True,
    ),
    Format(
        "QDNAseq BED",
        is_sequenced=True,
        shape=rf"{_SPAN}\t\w+:\d+-\d+\t{_VALUE}\t\+",
        names=(*_BED[:4], "value"),
        first_base=0,
    ),
    Format(
        "SEG",
        shape=rf"[^\t]+\t{_SPAN}(?:\t\d+)\t{_VALUE}",
        names=("sample", *_BED[:3], "probes", "value"),
        intervals=True,
    ),
    Format("BED", shape=rf"{_SPAN}(?:\t.*)?", names=_BED, first_base=0, intervals=True),
    Format(
        "table",
        shape=rf"[^\t]+\t(?:{_WHOLE})\t{_FRACTION}",
        names=("chromosome", "position", "value"),
    ),
)  # fmt: skip
"""The first that matches is used."""

PLAIN = Format("table", first_base=None, wide=True)


def recognise(table: Table) -> Format:
    keys = [key(name) for name in table.names]
    return next((one for one in FORMATS if one.matches(table, keys) and one.check(table)), PLAIN)
