"""Everything that the cohort plot shows, worked out ahead of drawing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.frequency import CHANGES, Frequencies, frequencies
from cnvviewer.core.cohort.ordering import Order
from cnvviewer.core.cohort.regions import peak_labels, regions_of
from cnvviewer.core.model.arrays import Floats, Ints
from cnvviewer.core.model.words import counted
from cnvviewer.core.segmentation.segments import GAIN, LOSS
from cnvviewer.gui.state.view import Axis


@dataclass(frozen=True, eq=False)
class FrequencyPanel:
    """By direction, the share of the panel's samples that has a call on each piece."""

    title: str
    shares: dict[int, Floats]


@dataclass(frozen=True)
class PeakLabel:
    text: str
    direction: int
    place: float  # on the axis


@dataclass(frozen=True, eq=False)
class Scene:
    """`marks` has, by direction, the start and end of each significant region on the axis."""

    cohort: Cohort
    axis: Axis
    order: Order
    pieces: Frequencies
    panels: list[FrequencyPanel]
    marks: dict[int, Ints]
    highest_share: float
    labels: tuple[PeakLabel, ...]


def make_scene(
    cohort: Cohort, order: Order, regions: pl.DataFrame | None, groups: Groups | None = None
) -> Scene:
    pieces = frequencies(cohort)
    members = {"All": np.ones(len(cohort.samples), bool)}
    if groups:
        first, second = (f"{groups.column}: {name}".removeprefix(": ") for name in groups.names)
        members = {first: groups.first, second: groups.second}
    panels = [
        FrequencyPanel(
            f"{name} ({counted(int(among.sum()), 'sample')})",
            {way: pieces.events[way].counts(among) / among.sum() for way in (GAIN, LOSS)},
        )
        for name, among in members.items()
    ]
    marks = {}
    for direction, change in CHANGES.items():
        own = [] if regions is None else regions_of(regions.filter(pl.col("change") == change))
        marks[direction] = np.array([cohort.span(region) for region in own]).reshape(-1, 2)
    labels = () if regions is None else tuple(_labels(cohort, regions))
    highest = max(float(share.max()) for panel in panels for share in panel.shares.values())
    return Scene(cohort, Axis(cohort.outline, None), order, pieces, panels, marks, highest, labels)


def _labels(cohort: Cohort, regions: pl.DataFrame) -> Iterator[PeakLabel]:
    """The most significant first, as they get the room."""
    regions = regions.sort("q", maintain_order=True)
    texts, peaks = peak_labels(regions, cohort.genome), regions_of(regions, "peak_")
    for text, peak, change in zip(texts, peaks, regions["change"], strict=True):
        yield PeakLabel(text, GAIN if change == "gain" else LOSS, sum(cohort.span(peak)) / 2)
