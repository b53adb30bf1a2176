"""The kinds of call, and the filters that hide calls from plots and exports alike."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cnvviewer.core.arrays import Flags, Ints
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, IMBALANCE, LOH, LOSS, REGULAR
from cnvviewer.core.settings import Settings

if TYPE_CHECKING:
    from cnvviewer.core.result import Result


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


def hidden_calls(result: "Result") -> dict[str, Flags]:
    """The deviated segments that each filter hides. One that fails several counts for the first."""
    segments, settings = result.segments, result.settings
    called = segments.call != REGULAR
    amplitude = np.abs(segments.mean - segments.expected)
    # Nearly every segment deviates a little: only those above the usual floor were ever calls.
    between = (Settings.min_amplitude <= amplitude) & (amplitude < settings.min_amplitude)
    hidden = {"amplitude": segments.deviated & between}
    called = called & ~hidden["amplitude"]
    support = result.confidence.support if result.confidence else np.ones(len(segments))
    for name, fails in (
        ("sample has no Y", result.on_absent_y),
        ("size", segments.end - segments.start < settings.min_size),
        ("probes", segments.probes < settings.min_probes),
        ("support", support < settings.min_support),
    ):
        hidden[name] = called & fails
        called = called & ~fails
    return hidden


def hidden_summary(result: "Result", rows: Ints | slice = slice(None)) -> str:
    """Such as `3 hidden (size: 2, support: 1)`; empty if none is hidden."""
    counts = {name: int(hid[rows].sum()) for name, hid in result.hidden.items() if hid[rows].any()}
    reasons = ", ".join(f"{name}: {count:,}" for name, count in counts.items())
    return f"{sum(counts.values()):,} hidden ({reasons})" if counts else ""
