"""The quality table of a batch, with its poor samples flagged."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median, median_low
from typing import Any

import polars as pl

from cnvviewer.core.batch.recipe import Outcome
from cnvviewer.core.model.words import listing

_NOTE_SEPARATOR = " | "
_COUNTS = ("probes", "segments", "calls")
_FIGURES = ("dlrs", "mapd", "waviness", "outlier_share", "called_share")


# For each flag its figure, and how many times the batch's median raises it. That threshold is
# clipped to a floor and a ceiling.
_FLAGS = {
    "noisy": ("dlrs", 1.5, 0.15, 0.5),
    "wavy": ("waviness", 2, 0.05, 0.15),
    "many outliers": ("outlier_share", 3, 0.03, 0.1),
}


def quality_flags(batch: Sequence[Mapping[str, Any]]) -> list[str]:
    """Such as `noisy, wavy` for each sample's figures; empty for a good one."""

    def known(name: str) -> list[float]:
        return [value for own in batch if math.isfinite(value := own.get(name, math.nan))] or [0]

    limits = {
        flag: (name, min(max(times * median_low(known(name)), floor), ceiling))
        for flag, (name, times, floor, ceiling) in _FLAGS.items()
    }
    fewest = median(known("probes")) / 2
    return [
        ", ".join(
            [flag for flag, (name, limit) in limits.items() if own.get(name, 0) > limit]
            + ["few probes"] * (own.get("probes", fewest) < fewest)
        )
        for own in batch
    ]


def quality_table(outcomes: Iterable[Outcome]) -> pl.DataFrame:
    """A row a sample or failed file. `flags` is empty for a good sample."""
    schema = {
        "sample": pl.String,
        "flags": pl.String,
        **dict.fromkeys(_COUNTS, pl.Int64),
        **dict.fromkeys(_FIGURES, pl.Float64),
        **dict.fromkeys(("detection_probes", "detection_bases"), pl.Int64),
        "file": pl.String,
        "message": pl.String,
    }
    rows = [
        (outcome.quality or {})
        | {
            "sample": outcome.name or Path(outcome.file).name,
            "flags": "failed" if outcome.error else None,
            "file": outcome.file,
            "message": outcome.error or _NOTE_SEPARATOR.join(outcome.notes) or None,
        }
        for outcome in outcomes
    ]
    for row, flags in zip(rows, quality_flags(rows), strict=True):
        row["flags"] = row["flags"] or flags or None
    table = pl.DataFrame([[row.get(name) for name in schema] for row in rows], schema, orient="row")
    return table.with_columns(pl.col(_FIGURES).fill_nan(None).round(4))


def quality_remarks(table: pl.DataFrame) -> list[str]:
    """The failures, the poor samples, and each note once with the samples that it is about."""
    errors, remarks = [], defaultdict(list)
    for sample, flags, message in table.select("sample", "flags", "message").rows():
        if flags == "failed":
            errors.append(message)
            continue
        for note in message.split(_NOTE_SEPARATOR) if message else ():
            remarks[note].append(sample)
        if flags:
            remarks[f"poor quality ({flags})"].append(sample)
    lines = [f"{listing(samples, 5)}: {note}" for note, samples in remarks.items()]
    return lines + errors
