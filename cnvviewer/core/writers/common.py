"""What several formats share."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO

import polars as pl

from cnvviewer import __version__
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.results.result import Result
from cnvviewer.core.writers.options import ExportOptions

PROGRAM = f"cnvviewer {__version__}"


def provenance(result: Result) -> dict[str, str]:
    """The probes' checksum and the values used: enough to make the same result again."""
    values = {
        "sha256": result.profile.as_read.checksum,
        **asdict(result.settings),
        "build": result.build,
    }
    values["build_is_doubtful"] = bool(result.build_warning) or None
    evidence = "counts" if result.used_counts else "log2ratio"
    values["evidence"] = evidence if result.segments.baf is None else f"{evidence}+baf"
    values["model"] = "poisson" if result.used_counts else "gaussian"
    values["joint_with"] = ",".join(other.name for other in result.partners) or None
    for option in ("reference", "gc", "mappability"):
        if file := result.profile.source.options.get(option):
            values[option] = Path(file).name
    if panel := result.context.panel:
        values |= {
            "panel": panel.title,
            "panel_samples": len(panel),
            "panel_sha256": panel.checksum,
        }
    values |= {f"edited_{kind}": len(made) for kind, made in vars(result.edits).items() if made}
    return {name: _plain(value) for name, value in values.items() if value is not None}


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        # The shortest text that reads back exactly; 8 and 8.0 are one setting.
        return repr(float(value) + 0.0).removesuffix(".0")
    return one_word(str(value))


def one_word(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", "_", text)


def spelled(table: pl.DataFrame, options: ExportOptions) -> pl.DataFrame:
    """The table with its chromosomes in the style asked for."""
    if options.chromosome_style == "input":
        return table
    names = {name: options.spell(name) for name in table["chromosome"].unique()}
    return table.with_columns(pl.col("chromosome").replace(names))


def write_lines(stream: BinaryIO, lines: Iterable[str]) -> None:
    stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def table_text(table: pl.DataFrame, header: bool = True, decimals: int | None = None) -> str:
    """Tab-separated lines, with a quote before text that would read as a formula."""
    text = pl.col(pl.String).str.replace_all(r"[\t\r\n]+", " ").str.replace(r"^([=+@-])", "'$1")
    table = table.with_columns(text.replace("", None))
    return table.write_csv(separator="\t", include_header=header, float_precision=decimals)


def write_texts(pieces: Iterable[str], stream: BinaryIO, options: object = None) -> None:
    """Tables as text, under the longest header: the others lack only its last columns."""
    header = ""
    with SpooledTemporaryFile(1 << 24) as rows:
        for piece in pieces:
            own, _, text = piece.partition("\n")
            header = max(header, own, key=len)
            rows.write(text.encode())
        rows.seek(0)
        write_lines(stream, [header] if header else [])
        tabs = header.count("\t")
        stream.writelines(row[:-1] + b"\t" * (tabs - row.count(b"\t")) + b"\n" for row in rows)


def require_one_build(sample_by_build: dict[str | None, str]) -> None:
    """For formats that cannot say which build a row is on."""
    known = [f"{name} is on {build}" for build, name in sample_by_build.items() if build]
    if len(known) > 1:
        raise InputError(f"{known[0]} and {known[1]}: export each build to a file of its own")
