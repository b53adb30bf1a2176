"""What the user is looking at: the view, the selection and which tracks are shown."""

from dataclasses import replace
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from cnvviewer.core.genome.locus import around
from cnvviewer.core.model.chromosomes import POSITION_BITS, bare_name
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.view import Axis, View

_FLANK = 12  # probes shown on each side of a region, at least


class CurrentSample(Protocol):
    """The sample that the navigator moves through."""

    @property
    def profile(self) -> Profile | None: ...

    @property
    def result(self) -> Result | None: ...


class Navigator(QObject):
    """The selection is a point, `marker`, so that it outlasts a new segmentation."""

    moved = Signal()
    selected = Signal()
    arrived = Signal()  # at a place that the user typed
    said = Signal(str)  # a passing remark

    def __init__(self, current: CurrentSample, parent: QObject) -> None:
        super().__init__(parent)
        self._current = current
        self.axis: Axis | None = None
        self.view = View()
        self.y_zoom = 1.0
        self.marker: tuple[str, int] | None = None
        self.marked: Region | None = None
        self.named_gene: tuple[Region, str] | None = None  # the gene last gone to
        self.hidden_tracks: frozenset[str] = frozenset()
        self.shows_uncorrected = False  # the probes as they were before the panel of normals
        self._left_at: WeakKeyDictionary[Profile, tuple] = WeakKeyDictionary()

    @property
    def chromosome(self) -> int | None:
        return self.axis.index(self.view.chromosome) if self.axis else None

    @property
    def region(self) -> Region | None:
        return self.view.region

    @property
    def row(self) -> int | None:
        """The selected segment."""
        return self.row_at(self._current.result, self.marker)

    @property
    def selection(self) -> Region | None:
        """The marked region, or else the selected segment's."""
        result, row = self._current.result, self.row
        return self.marked or (result.region(row) if result and row is not None else None)

    def row_at(self, result: Result | None, point: tuple[str, int] | None) -> int | None:
        """The segment of the current sample at a point or, between segments, the nearer one."""
        index = self.axis.index(point[0]) if self.axis and point else None
        if result is None or point is None or index is None:
            return None
        segments = result.segments
        rows = slice(*np.searchsorted(segments.chromosome, (index, index + 1)))
        distance = np.maximum(segments.start[rows] - point[1], point[1] + 1 - segments.end[rows])
        return int(rows.start + distance.argmin()) if len(distance) else None

    def y_range(self, sample: Sample) -> tuple[float, float]:
        """In the view of one chromosome, the range widens to hold its extreme changes."""
        name = bare_name(self.view.chromosome or "")
        low, high = sample.chromosome_ranges.get(name, sample.y_range)
        result, region = self._current.result, self.region
        if result and region and result.profile.as_read is sample.profile:
            # An amplification of one or two probes, or one far out, needs room too.
            rows = result.rows_in(Region(region.chromosome, 0, 1 << POSITION_BITS))
            means = result.segments.mean[rows[result.calls[rows] == GAIN]]
            high = max(high, float(np.ceil(2 * means.max(initial=-9) + 0.5) / 2))
        middle = float(np.clip(0, low + 1, high - 1))
        return middle + (low - middle) / self.y_zoom, middle + (high - middle) / self.y_zoom

    def turn_from(self, left: Profile) -> None:
        """Another case opens as it was left, or on its whole genome with nothing selected."""
        self._left_at[left] = self.view, self.y_zoom, self.marker, self.marked, self.named_gene
        profile, fresh = self._current.profile, (View(), 1.0, None, None, None)
        place = self._left_at.get(profile, fresh) if profile else fresh
        self.view, self.y_zoom, self.marker, self.marked, self.named_gene = place
        self.axis = None
        self.said.emit("")

    def refit(self) -> None:
        """Follow a change of sample or genome."""
        profile, result, old = self._current.profile, self._current.result, self.axis
        if profile is None:
            self.axis, self.view = None, View()
            self.marker = self.marked = self.named_gene = None
            return
        genome = result.genome if result else None
        if old and old.profile is profile and old.genome is genome:
            return
        # A view of a whole genome or chromosome stays whole, though the lengths may change.
        wholes = (View(), View(self.view.chromosome))
        view = next(filter(self._shows, wholes), self.view)
        if old and old.genome and old.genome is not genome:
            self.named_gene = None
        self.axis = Axis(profile, genome)
        self.show(view)

    def show(self, view: View) -> None:
        if self.axis:
            self.view = self.axis.fit(view)
            self.moved.emit()

    def show_region(self, region: Region, with_flanks: bool = False) -> None:
        index = self.axis.index(region.chromosome) if self.axis else None
        if with_flanks and self.axis and index is not None:
            region = around(
                replace(region, chromosome=self.axis.names[index]), self.axis.profile, _FLANK
            )
        self.show(View(region.chromosome, region.start, region.end))

    def go_to(self, region: Region, with_flanks: bool, name: str = "") -> None:
        """Show what the user asked for. Unless it is a whole chromosome, select its middle."""
        self.show_region(region, with_flanks)
        whole = region.start == 0 and self._shows(View(region.chromosome))
        self.named_gene = (region, name) if name and not whole else None
        middle = self._called_part(region) if name else region
        self.select(None if whole else (region.chromosome, (middle.start + middle.end) // 2))
        self.arrived.emit()

    def _called_part(self, gene: Region) -> Region:
        """What the first call in a gene holds of it; all of it if there is no call."""
        if result := self._current.result:
            for row in np.intersect1d(result.rows_in(gene), result.call_rows).tolist():
                call = result.region(row)
                return replace(gene, start=max(gene.start, call.start), end=min(gene.end, call.end))
        return gene

    def _shows(self, view: View) -> bool:
        return self.axis is not None and self.view == self.axis.fit(view)

    def zoom(self, factor: float) -> None:
        """Magnify about the middle of the view."""
        middle, half = (self.view.left + self.view.right) / 2, self.view.span / factor / 2
        self.show(replace(self.view, left=middle - half, right=middle + half))

    def pan(self, bases: float) -> None:
        self.show(replace(self.view, left=self.view.left + bases, right=self.view.right + bases))

    def zoom_y(self, factor: float) -> None:
        self.y_zoom = float(np.clip(self.y_zoom * factor, 0.1, 20))
        self.moved.emit()

    def step_chromosome(self, step: int) -> None:
        if self.axis:
            now = self.chromosome if self.chromosome is not None else (-1 if step > 0 else 0)
            self.show(View(self.axis.names[(now + step) % len(self.axis.names)]))

    def select(self, marker: tuple[str, int] | None, marked: Region | None = None) -> None:
        self.marker, self.marked = marker, marked
        self.selected.emit()

    def show_segment(self, result: Result, row: int) -> None:
        region = result.region(row)
        self.show_region(region, with_flanks=True)
        self.select((region.chromosome, (region.start + region.end) // 2))

    def step_call(self, step: int) -> None:
        """Show the next (1) or the previous (-1) call, going round at the ends."""
        result = self._current.result
        if result is None or not len(result.call_rows):
            self.said.emit("There are no calls to step through.")
            return
        rows, row = result.call_rows, self.row
        if row is None:
            place = 0 if step > 0 else -1
        else:
            place = int(np.searchsorted(rows, row + (step > 0))) - (step < 0)
        place %= len(rows)
        self.show_segment(result, int(rows[place]))
        self.said.emit(f"Call {place + 1:,} of {len(rows):,}")

    def show_uncorrected(self, shown: bool) -> None:
        self.shows_uncorrected = shown
        self.moved.emit()

    def toggle_track(self, title: str) -> None:
        self.hidden_tracks ^= {title}
        self.moved.emit()

    def saved_view(self) -> dict[str, Any]:
        """The part of a saved workspace that `restore` reads."""
        return {
            "chromosome": self.view.chromosome,
            "range": [self.view.left, self.view.right] if self.axis else None,
            "y_zoom": self.y_zoom,
            "marker": self.marker,
            "hidden_tracks": sorted(self.hidden_tracks),
        }

    def restore(self, view: dict[str, Any]) -> None:
        marker, chromosome = view.get("marker"), view.get("chromosome")
        self.hidden_tracks = frozenset(map(str, view.get("hidden_tracks", ())))
        self.y_zoom = 1.0
        self.zoom_y(float(view.get("y_zoom", 1)))
        left, right = map(float, view.get("range") or (0, np.inf))
        self.show(
            View(chromosome and str(chromosome), left, right) if 0 <= left < right else View()
        )
        self.select((str(marker[0]), int(marker[1])) if marker else None)
