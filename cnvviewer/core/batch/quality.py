"""The quality table of a batch, with its poor samples flagged."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from cnvviewer.core.batch.recipe import Outcome
from cnvviewer.core.model.words import listing

_NOTE_SEPARATOR = " | "
_COUNTS = ("probes", "segments", "calls")
_FIGURES = ("dlrs", "mapd", "waviness", "outlier_share", "called_share")


def _unusual(name: str, times: float, floor: float, ceiling: float) -> pl.Expr:
    """Above `times` the batch's median, with that threshold clipped to `floor`..`ceiling`."""
    typical = pl.col(name).quantile(0.5, interpolation="lower")
    return pl.col(name) > (times * typical).clip(floor, ceiling)


_FLAGS = {
    "noisy": _unusual("dlrs", 1.5, 0.15, 0.5),
    "wavy": _unusual("waviness", 2, 0.05, 0.15),
    "many outliers": _unusual("outlier_share", 3, 0.03, 0.1),
    "few probes": pl.col("probes") < pl.col("probes").median() / 2,
}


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
    raised = [pl.when(test).then(pl.lit(flag)) for flag, test in _FLAGS.items()]
    return (
        pl.DataFrame([[row.get(name) for name in schema] for row in rows], schema, orient="row")
        .with_columns(pl.col(_FIGURES).fill_nan(None).round(4))
        .with_columns(
            flags=pl.concat_str("flags", *raised, separator=", ", ignore_nulls=True).replace(
                "", None
            )
        )
    )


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
