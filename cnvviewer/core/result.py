"""What the pipeline returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from cnvviewer.core import writers
from cnvviewer.core.arrays import Flags, Floats, Ints
from cnvviewer.core.edits import Edits, Region
from cnvviewer.core.genome.builds import build_of
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.genome.sex import Sexes, judge_sexes
from cnvviewer.core.profile import Profile
from cnvviewer.core.review.calls import hidden_calls
from cnvviewer.core.review.notes import Note, notes_by_row
from cnvviewer.core.review.tracks import Context, Track
from cnvviewer.core.segmentation.segments import REGULAR, Segments
from cnvviewer.core.settings import Settings

if TYPE_CHECKING:
    import polars as pl

    from cnvviewer.core.pipeline import Analysis
    from cnvviewer.core.segmentation.bootstrap import Confidence

_LONG_SEGMENT = 1_000_000


@dataclass(frozen=True, eq=False)
class Result:
    """The segments of a profile, with the settings used: none of p_r, p_b, mu, sigma is None."""

    profile: Profile
    settings: Settings
    edits: Edits
    segments: Segments
    confidence: "Confidence | None" = None
    notes: tuple[Note, ...] = ()
    context: Context = field(default_factory=Context)
    # All the samples that share these breaks, if there are several.
    group: tuple[Profile, ...] = ()
    # Which of mu and sigma were estimated, not given.
    estimated: tuple[str, ...] = ()

    @property
    def build(self) -> str | None:
        return build_of(self.profile, self.settings)

    @property
    def input_paths(self) -> tuple[Path, ...]:
        sources = [profile.source for profile in self.group or (self.profile,)]
        files = (path for source in sources for path in (source.path, *source.paths) if path)
        return (*files, *self.context.paths)

    @property
    def partners(self) -> tuple[Profile, ...]:
        return tuple(other for other in self.group if other is not self.profile)

    @property
    def used_counts(self) -> bool:
        """Whether read counts were segmented under the Poisson model."""
        return self.settings.use_counts and self.profile.counts is not None and not self.group

    @cached_property
    def genome(self) -> Genome | None:
        return self.context.genome(self.build)

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.context.tracks_for(self.profile.name)

    @property
    def track_warning(self) -> str:
        return self.context.warning(self.profile.name)

    @cached_property
    def own_edits(self) -> Edits:
        """The edits without the regions that mask tracks added."""
        added = set(self.context.masked(self.profile.chromosomes))
        return replace(self.edits, masked=tuple(r for r in self.edits.masked if r not in added))

    @cached_property
    def notes_by_row(self) -> dict[int, Note]:
        return notes_by_row(self)

    @cached_property
    def sexes(self) -> Sexes:
        return judge_sexes(self.profile, self.settings)

    @cached_property
    def on_absent_y(self) -> Flags:
        """The segments on the Y of a sample that has none, whose ratios are only background."""
        return (self.segments.chromosome == self.profile.index_of("Y")) & self.sexes.y_absent

    @cached_property
    def hidden(self) -> dict[str, Flags]:
        """For each filter, the segments that it keeps from being calls."""
        return hidden_calls(self)

    @cached_property
    def unproven(self) -> Flags:
        """The segments that lie far enough out for a call, but have too little evidence."""
        segments = self.segments
        large = abs(segments.mean - segments.expected) >= self.settings.min_amplitude
        return large & segments.deviated & (segments.call == REGULAR)

    @cached_property
    def calls(self) -> Ints:
        """Each segment's kind after the filters: what plots and exports show."""
        return np.where(np.any(list(self.hidden.values()), axis=0), REGULAR, self.segments.call)

    @cached_property
    def call_rows(self) -> Ints:
        return np.flatnonzero(self.calls != REGULAR)

    @cached_property
    def baf(self) -> Floats:
        """Each segment's B-allele frequency; NaN where it is not known."""
        segments = self.segments
        if segments.baf is None:
            return np.full(len(segments), np.nan)
        # A half only says that no imbalance is evident, which in a short segment is no finding.
        unclear = (segments.baf == 0.5) & (segments.end - segments.start < _LONG_SEGMENT)
        return np.where(unclear, np.nan, segments.baf)

    def region(self, row: int) -> Region:
        segments = self.segments
        name = self.profile.chromosomes[segments.chromosome[row]]
        return Region(name, int(segments.start[row]), int(segments.end[row]))

    def rows_in(self, region: Region) -> Ints:
        """The segments that overlap a region, whose chromosome may be spelled in any way."""
        segments = self.segments
        here = segments.chromosome == self.profile.index_of(region.chromosome)
        return np.flatnonzero(here & (segments.start < region.end) & (segments.end > region.start))

    def with_confidence(self) -> "Result":
        """This result with the support and the intervals of its calls."""
        if self.confidence is not None:
            return self
        return replace(self, confidence=self.new_analysis().confidence(self))

    def new_analysis(self) -> "Analysis":
        """One like that which gave this result: joint, if the result is."""
        from cnvviewer.core.pipeline import Analysis

        group = self.group or (self.profile,)
        return Analysis.jointly(group)[group.index(self.profile)]

    def table(
        self, columns: Iterable[str] | None = None, rows: Ints | None = None
    ) -> "pl.DataFrame":
        """The segment table, or some of its columns and rows. Positions are 1-based, inclusive."""
        from cnvviewer.core.review.table import segment_table

        return segment_table(self, columns, rows)

    def write(
        self, path: str | Path, chromosome_style: str = "input", track_line: bool = False
    ) -> None:
        """Export in the format that the suffix names."""
        options = writers.ExportOptions(chromosome_style, track_line, self.confidence is not None)
        writers.write([self], path, options)
