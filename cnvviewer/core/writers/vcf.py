"""VCF: one record a call, and one column a sample.

The version is 4.2 and POS is never 0, as htsjdk and bedtools stop otherwise.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from cnvviewer.core.model.chromosomes import chromosome_key
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import (
    PROGRAM,
    one_word,
    provenance,
    require_one_build,
    write_lines,
)
from cnvviewer.core.writers.options import ExportOptions

_ALLELES = {"DEL": "Loss of copies", "DUP": "Gain of copies", "CNV": "Change of alleles only"}
_FIELDS = (
    ("INFO", "IMPRECISE", "0", "Flag", "The ends are those of the outermost probes"),
    ("INFO", "END", "1", "Integer", "Last base of the variant"),
    ("INFO", "SVTYPE", "1", "String", "Type of the variant, for readers of older VCF"),
    ("INFO", "SVLEN", "A", "Integer", "Length of the variant"),
    ("INFO", "SVCLAIM", "A", "String", "D: the claim is of abundance, not of adjacency"),
    ("INFO", "CIPOS", ".", "Integer", "10th to 90th percentile of POS, relative to it"),
    ("INFO", "CIEND", ".", "Integer", "10th to 90th percentile of END, relative to it"),
    ("INFO", "PROBES", "1", "Integer", "Number of probes"),
    ("INFO", "LOG2", "1", "Float", "Measured mean log2 ratio"),
    ("INFO", "CALL", "1", "String", "For a change of alleles only: cnLOH, ROH or imbalance"),
    ("INFO", "BAF", "1", "Float", "Frequency of the commoner allele at heterozygous SNPs"),
    (
        "INFO",
        "ALLELES",
        "1",
        "String",
        "Their state: balanced, imbalance, LOH, homozygous or hemizygous",
    ),
    ("INFO", "WHOLECN", "1", "Integer", "The most probable whole number of copies"),
    ("INFO", "MINORCN", "1", "Integer", "Copies of the rarer allele"),
    ("INFO", "MOSAIC", "1", "Float", "Share of the (tumour) cells that carry the change"),
    ("INFO", "SUPPORT", "1", "Float", "Share of noisy replicates that repeat the call"),
    ("INFO", "GAP", "1", "Integer", "Bases in long stretches without probes"),
    ("INFO", "INHERITANCE", "1", "String", "de_novo, maternal, paternal or both"),
    ("INFO", "EDITED", "0", "Flag", "Shaped by a reviewer's edit"),
    ("INFO", "CLASS", "1", "String", "The reviewer's class"),
    ("INFO", "NOTE", "1", "String", "The reviewer's note"),
    ("FORMAT", "GT", "1", "String", "Genotype"),
    ("FORMAT", "CN", "1", "Float", "Copy number, estimated at the purity and ploidy, if set"),
)
_COLUMNS = ("chromosome", "start", "end", "probes", "mean", "copy_number", "gap", "edited")
_COLUMNS_OF_STATE = ("call", "baf", "alleles", "whole_copies", "minor_copies", "mosaic_fraction")
_COLUMNS_OF_REVIEW = (
    "support",
    "start_low",
    "start_high",
    "end_low",
    "end_high",
    "class",
    "note",
    "inheritance",
)
_HEADER = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT")


def render(result: Result, options: ExportOptions) -> dict[str, Any]:
    spelled = {name: _contig(options.spell(name)) for name in result.profile.chromosomes}
    rows = result.call_rows
    table = segment_table(result, _COLUMNS + _COLUMNS_OF_STATE + _COLUMNS_OF_REVIEW, rows)
    records = [
        _record(spelled[cells["chromosome"]], KINDS[call].vcf_allele, normal, cells)
        for call, normal, cells in zip(
            result.calls[rows], result.normal_copies[rows], table.iter_rows(named=True), strict=True
        )
    ]
    genome = result.genome
    return {
        "sample": re.sub(r"[\x00-\x1f]+", "_", result.profile.name),
        "values": provenance(result),
        "contigs": {new: genome.length(old) if genome else None for old, new in spelled.items()},
        "records": records,
    }


def write(pieces: Iterable[dict[str, Any]], stream: BinaryIO, options: ExportOptions) -> None:
    samples = list(pieces)
    names = [piece["sample"] for piece in samples]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{count} samples are named {name}, which VCF does not allow")
    require_one_build({piece["values"].get("build"): piece["sample"] for piece in samples})
    write_lines(stream, _meta(samples))
    write_lines(stream, ["\t".join([*_HEADER, *names] if names else _HEADER[:-1])])
    records = sorted(
        (chromosome_key(contig), contig, position, column, rest, own)
        for column, piece in enumerate(samples)
        for contig, position, rest, own in piece["records"]
    )
    for _, contig, position, column, rest, own in records:
        cells = "./.:.\t" * column + own + "\t./.:." * (len(samples) - column - 1)
        write_lines(stream, [f"{contig}\t{position}\t{rest}\t{cells}"])


def _meta(samples: list[dict[str, Any]]) -> Iterator[str]:
    yield "##fileformat=VCFv4.2"
    yield f"##source={PROGRAM}"
    builds = {piece["values"].get("build") for piece in samples}
    if len(builds) == 1 and None not in builds:
        yield f"##reference={builds.pop()}"
    for piece in samples:
        values = " ".join(f"{name}={value}" for name, value in piece["values"].items())
        yield f"##cnvviewerSettings=sample={one_word(piece['sample'])} {values}"
    contigs = {name: length for piece in samples for name, length in piece["contigs"].items()}
    for name in sorted(contigs, key=lambda name: (chromosome_key(name), name)):
        yield f"##contig=<ID={name}" + (f",length={contigs[name]}>" if contigs[name] else ">")
    for allele, text in _ALLELES.items():
        yield f'##ALT=<ID={allele},Description="{text}">'
    yield '##FILTER=<ID=PASS,Description="All filters passed">'
    for section, key, number, kind, text in _FIELDS:
        yield f'##{section}=<ID={key},Number={number},Type={kind},Description="{text}">'


def _record(
    contig: str, allele: str, normal: float, cells: dict[str, Any]
) -> tuple[str, int, str, str]:
    start, end, copies = cells["start"], cells["end"], cells["copy_number"]
    position = max(start - 1, 1)
    info = {
        "IMPRECISE": True,
        "END": end,
        "SVTYPE": allele,
        "SVLEN": max(end - position, 1),
        "SVCLAIM": "D",
        "CIPOS": _interval(start, cells["start_low"], cells["start_high"]),
        "CIEND": _interval(end, cells["end_low"], cells["end_high"]),
        "PROBES": cells["probes"],
        "LOG2": cells["mean"],
        "CALL": cells["call"] if allele == "CNV" else None,
        "BAF": cells["baf"],
        "ALLELES": cells["alleles"] or None,
        "WHOLECN": cells["whole_copies"],
        "MINORCN": cells["minor_copies"],
        "MOSAIC": cells["mosaic_fraction"],
        "SUPPORT": cells["support"],
        "GAP": cells["gap"] or None,
        "INHERITANCE": one_word(cells["inheritance"]) or None,
        "EDITED": cells["edited"] or None,
        "CLASS": _encoded(cells["class"]),
        "NOTE": _encoded(cells["note"]),
    }
    fields = ";".join(
        key if value is True else f"{key}={value}"
        for key, value in info.items()
        if value is not None
    )
    genotype = _genotype(allele, normal, cells)
    own = f"{genotype}:{'.' if copies is None or math.isinf(copies) else copies}"
    return contig, position, f".\tN\t<{allele}>\t.\tPASS\t{fields}\tGT:CN", own


def _genotype(allele: str, normal: float, cells: dict[str, Any]) -> str:
    """One entry for each copy in a normal cell: 1 if it has changed, 0 if not, . if unknown."""
    whole, minor = cells["whole_copies"], cells["minor_copies"]
    if normal == 1:
        return "." if allele == "CNV" else "1"
    if allele == "CNV":
        return "./."
    if normal == 2 and allele == "DEL" and whole in (0, 1):
        return "0/1" if whole else "1/1"
    if normal == 2 and allele == "DUP" and (minor or (whole == 3 and minor is None)):
        return "0/1" if minor in (1, None) else "1/1"
    # Further copies may lie on either chromosome or on both; CN has their total.
    return "./1" if allele == "DEL" else "./."


def _interval(position: int, low: int | None, high: int | None) -> str | None:
    """The specification wants an interval that holds the position itself."""
    if low is None or high is None:
        return None
    return f"{min(low - position, 0)},{max(high - position, 0)}"


def _encoded(text: str) -> str | None:
    return re.sub(r"[\x00-\x1f%:;=,]", _percent, text) or None


def _contig(name: str) -> str:
    return re.sub(r"""[\s\\,"'`()\[\]{}<>]|^[*=#]""", "_", name)


def _percent(match: re.Match[str]) -> str:
    return f"%{ord(match[0]):02X}"
