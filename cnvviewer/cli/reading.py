"""The flags that say how to read a file, shared by every command."""

import argparse
from pathlib import Path
from typing import Any

_OPTIONS = (
    *("scale", "unit", "dye_swap", "numbering", "samples", "sheet"),
    *("probe_map", "baf_file", "reference", "gc", "mappability", "dye_swap_files"),
)


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "each one left out is taken from the file")
    add = group.add_argument
    add("--scale", help="of the values: log2, log10, ln, ratio, copies or counts")
    add("--unit", type=_unit, help="of the positions: bp, kb or Mb")
    add("--dye-swap", action="store_true", help="flip the sign of every log ratio")
    add(
        "--dye-swap-file",
        dest="dye_swap_files",
        action="append",
        metavar="FILE",
        help="flip it in this one of the files only; may repeat",
    )
    add(
        "--numbering",
        help="what chromosomes above 22 are: human (23 is X, 24 is Y), affymetrix (24 is X, "
        "25 is Y), plink or autosomes",
    )
    add(
        "--column",
        dest="columns",
        action="append",
        type=_column,
        metavar="ROLE=NAME",
        help="the column, by name or number, that holds the chromosome, position, end, value, "
        "sample, probe, weight or baf; may repeat",
    )
    add("--sample", dest="samples", action="append", metavar="NAME", help="read only this sample")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--probe-map", metavar="FILE", help="a table of probe, chromosome and position")
    add("--baf-file", metavar="FILE", help="B-allele frequencies of the same samples")
    add("--reference", metavar="FILE", help="the other channel or a control sample, to divide by")
    add("--gc", metavar="FILE", help="a track of GC content, to correct counts or ratios by")
    add("--mappability", metavar="FILE", help="a track of mappability, to correct read counts by")


def read_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Keywords for `core.readers.read`."""
    options = {name: getattr(arguments, name) for name in _OPTIONS}
    if pairs := arguments.columns:
        values = [name for role, name in pairs if role == "value"]
        options["columns"] = dict(pairs) | ({"value": values} if values else {})
    if not options["numbering"] and _has_chromosome_23(getattr(arguments, "bands", None)):
        options["numbering"] = "autosomes"
    return {name: value for name, value in options.items() if value}


def _has_chromosome_23(bands: Path | None) -> bool:
    if not bands:
        return False
    from cnvviewer.core.results.annotation import own_features

    features = own_features("bands", bands)
    return features is not None and len(features.on("23")) > 0


def _unit(text: str) -> str:
    return "Mb" if text.lower() == "mb" else text.lower()


def _column(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write ROLE=NAME, such as value={text}")
    return {"chrom": "chromosome", "pos": "position", "start": "position"}.get(role, role), name
