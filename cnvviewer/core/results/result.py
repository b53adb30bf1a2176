"""What the pipeline returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cnvviewer.core.genome.builds import build_of
from cnvviewer.core.genome.genome import Genome, build_warning, chromosome_ends
from cnvviewer.core.genome.sex import FEMALE, MALE, Sexes, judge_sexes
from cnvviewer.core.genome.sex_signals import X_TRANSPOSED, inside
from cnvviewer.core.model.arrays import Flags, Floats, Ints
from cnvviewer.core.model.chromosomes import autosomal, bare_name
from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.signout import SignOut
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.copies.model import Copies, CopyModel, learn_model
from cnvviewer.core.results.copies.purity import Landscape, fit_purity
from cnvviewer.core.results.filters import hidden_calls
from cnvviewer.core.results.kinds import CODES, KINDS
from cnvviewer.core.results.notes import Note, notes_by_row
from cnvviewer.core.results.tracks import Context, IntervalTrack
from cnvviewer.core.segmentation.segments import REGULAR, Confidence, Segments, WhyNot

_LONG_SEGMENT, _LONGEST_MIMIC = 1_000_000, 15_000_000
_NORMAL_COPIES = {("X", FEMALE): 2.0, ("X", MALE): 1.0, ("Y", MALE): 1.0}
_REASONS = {
    WhyNot.EVIDENCE: "evidence",
    WhyNot.BAND: "p_r",
    WhyNot.FLOOR: "floor",
    WhyNot.ALLELES: "alleles",
}
_WORDS = {
    "evidence": "too little evidence",
    "p_r": "inside the p_r band",
    "floor": "under the call floor",
    "alleles": "balanced alleles",
}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The segments of a profile.

    `requested` are the settings as they were given, with None for each automatic one.
    `settings` has the values that were used in their place.
    """

    profile: Profile
    requested: Settings
    settings: Settings
    edits: Edits
    segments: Segments
    confidence: Confidence | None = None
    notes: tuple[Note, ...] = ()
    context: Context = field(default_factory=Context)
    # All the samples that share these breaks, if there are several.
    group: tuple[Profile, ...] = ()
    parents: Mapping[str, "Result"] = field(default_factory=dict)  # By `mother` and `father`.
    sign_out: SignOut = field(default_factory=SignOut)

    def __post_init__(self) -> None:
        # The last bin of a chromosome often reaches past its end, which other tools refuse.
        end = np.minimum(self.segments.end, self.furthest_ends).astype(np.int64)
        if (end != self.segments.end).any():
            object.__setattr__(self, "segments", replace(self.segments, end=end))

    def __repr__(self) -> str:
        facts = [
            counted(len(self.profile), "probe"),
            self.build,
            counted(len(self.segments), "segment"),
        ]
        if (model := self.copy_model).purity:
            facts.append(f"purity {model.purity:.0%}, ploidy {model.ploidy:.3g}")
        return f"{self.profile.name}: {self.call_summary} ({', '.join(filter(None, facts))})"

    @property
    def call_summary(self) -> str:
        """Such as `1 gain, 2 losses`."""
        kinds, counts = np.unique(self.calls[self.call_rows], return_counts=True)
        parts = [
            counted(int(count), name)
            if (name := KINDS[kind].name).islower()
            else f"{count:,} {name}"
            for kind, count in zip(kinds, counts, strict=True)
        ]
        return ", ".join(parts[::-1]) or "no calls"

    @property
    def furthest_ends(self) -> Floats:
        """How far each segment may reach. One that starts past the end shows a wrong build."""
        ends = chromosome_ends(self.genome, self.profile.chromosomes)[self.segments.chromosome]
        return np.where(self.segments.start < ends, ends, np.inf)

    @property
    def build(self) -> str | None:
        return build_of(self.profile, self.settings.facts)

    @property
    def input_paths(self) -> tuple[Path, ...]:
        sources = [profile.source for profile in self.group or (self.profile,)]
        files = (path for source in sources for path in (source.path, *source.paths) if path)
        parents = (path for parent in self.parents.values() for path in parent.input_paths)
        return (*files, *self.context.paths, *parents)

    @property
    def partners(self) -> tuple[Profile, ...]:
        return tuple(other for other in self.group if other is not self.profile)

    @property
    def used_counts(self) -> bool:
        """Whether read counts were segmented under the Poisson model."""
        has_counts = self.settings.use_counts and self.profile.counts is not None
        return has_counts and not self.group and self.segments.baf is None

    @cached_property
    def build_warning(self) -> str:
        return build_warning(self.profile, self.genome)

    @cached_property
    def genome(self) -> Genome | None:
        return self.context.genome(self.build)

    def genome_with(self, part: str) -> Genome:
        """`part` is `bands` or `genes`."""
        if self.genome and getattr(self.genome, part):
            return self.genome
        why = f"none ship for {self.build}" if self.build else "its genome build is not stated"
        raise InputError(
            f"this needs the {part} of {self.profile.name}, and {why}: "
            f"choose a build (--build) or give your own file (--{part})"
        )

    @property
    def tracks(self) -> tuple[IntervalTrack, ...]:
        return self.context.tracks_for(self.profile.name)

    @property
    def track_warning(self) -> str:
        return self.context.warning(self.profile.name, self.genome)

    @cached_property
    def own_edits(self) -> Edits:
        """The edits without the regions that mask tracks added."""
        added = set(self.context.masked(self.profile.chromosomes))
        return replace(self.edits, masked=tuple(r for r in self.edits.masked if r not in added))

    @cached_property
    def notes_by_row(self) -> dict[int, Note]:
        return notes_by_row(self.notes, self.profile, self.segments)

    @cached_property
    def sexes(self) -> Sexes:
        settings = self.settings
        return judge_sexes(self.profile, settings.facts, settings.mu or 0.0, settings.fit)

    @cached_property
    def in_par(self) -> Flags:
        """The segments in a pseudo-autosomal region."""
        segments, found = self.segments, np.zeros(len(self.segments), np.bool_)
        for name, par in self.sexes.par:
            here = segments.chromosome == self.profile.index_of(name)
            found |= here & inside((segments.start + segments.end) // 2, par)
        return found

    @cached_property
    def normal_copies(self) -> Floats:
        """Each segment's copies in a normal cell; NaN where that depends on an unknown sex."""
        names, sex = self.profile.chromosomes, self.sexes.sample or ""
        copies = [
            2.0 if is_autosome else _NORMAL_COPIES.get((bare_name(name), sex), np.nan)
            for name, is_autosome in zip(names, autosomal(names), strict=True)
        ]
        return np.where(self.in_par, 2.0, np.array(copies)[self.segments.chromosome])

    @cached_property
    def copy_model(self) -> CopyModel:
        facts, mu = self.settings.facts, self.settings.mu or 0.0
        normal, measured = self.normal_copies, self.sexes.response
        return learn_model(self.profile, self.segments, facts, mu, normal, measured)

    def copies(self, rows: Ints) -> Copies:
        """What the table, the plot, the exports and the report all read. Do not change it.

        The last answer is kept, as six columns of a table ask for the same rows.
        """
        kept, key = self._latest_copies, tuple(rows.tolist())
        if (found := kept.get(key)) is None:
            kept.clear()
            found = kept[key] = self._count_copies(rows)
        return found

    @cached_property
    def _latest_copies(self) -> dict[tuple[int, ...], Copies]:
        return {}

    def _count_copies(self, rows: Ints) -> Copies:
        normal = self.normal_copies[rows]
        found = self.copy_model.copies(self.segments, rows, self.calls[rows], normal)
        for row, note in self.notes_by_row.items():
            if (
                note.copies is not None
                and (here := (rows == row) & (found.whole != note.copies)).any()
            ):
                found.whole[here], found.fraction[here] = note.copies, 1.0
                found.minor[here] = 0 if note.copies <= 1 else np.nan
        return found

    @cached_property
    def overruled(self) -> Flags:
        """The segments whose kind or copies the user has set."""
        return self._noted(lambda note: bool(note.kind) or note.copies is not None)

    def _noted(self, test: Callable[[Note], bool]) -> Flags:
        found = np.zeros(len(self.segments), np.bool_)
        found[[row for row, note in self.notes_by_row.items() if test(note)]] = True
        return found

    @cached_property
    def _vouched_for(self) -> Flags:
        """What the user has judged, no filter hides."""
        return (
            self._noted(lambda note: bool(note.classification) and note.call != "regular")
            | self.overruled
        )

    @cached_property
    def landscape(self) -> Landscape:
        """The fits of purity and ploidy that the segments support, whatever is set."""
        return fit_purity(
            self.profile,
            self.segments,
            self.requested.response,
            self.requested.ploidy if self.requested.purity == "auto" else None,
        )

    @cached_property
    def slight_on_single_copy(self) -> Flags:
        """Short parts of a man's X or Y that have moved by under half a copy, in a genome that is
        otherwise nearly normal. Probes respond unevenly to a single copy, and mimic such changes.
        """
        segments = self.segments
        is_single, changed = self.normal_copies == 1, abs(segments.call) == 1
        is_tumour = segments.probes[changed & ~is_single].sum() > 0.05 * segments.probes.sum()
        if is_tumour or self.settings.purity or not (is_single & changed).any():
            return np.zeros(len(segments), np.bool_)
        is_part = segments.probes < 0.7 * np.diff(self.profile.offsets)[segments.chromosome]
        is_part &= segments.end - segments.start < _LONGEST_MIMIC
        copies = 2 ** (segments.amplitude / self.copy_model.response).clip(max=2)
        return is_single & is_part & (abs(copies - 1) < 0.5)

    @cached_property
    def in_transposed_region(self) -> Flags:
        """A man's gains of one copy where probes see both X and Y, which is normal."""
        segments, found = self.segments, np.zeros(len(self.segments), np.bool_)
        for name, (start, end) in X_TRANSPOSED.items() if self.sexes.is_human else ():
            shared = np.minimum(segments.end, end) - np.maximum(segments.start, start)
            here = segments.chromosome == self.profile.index_of(name)
            found |= here & (2 * shared > segments.end - segments.start)
        is_one_copy = (segments.amplitude > 0) & (segments.amplitude < 1.2)
        return found & is_one_copy & (self.sexes.sample == MALE)

    @cached_property
    def on_absent_y(self) -> Flags:
        """The segments on the Y of a sample that has none, whose ratios are only background."""
        return (self.segments.chromosome == self.profile.index_of("Y")) & self.sexes.y_absent

    @cached_property
    def hidden(self) -> dict[str, Flags]:
        """For each filter, the segments that it keeps from being calls."""
        normal = {
            "sample has no Y": self.on_absent_y,
            "X-transposed": self.in_transposed_region,
            "less than a copy": self.slight_on_single_copy,
        }
        hidden = hidden_calls(self.segments, self.settings.filters, self.confidence, normal)
        return {name: rows & ~self._vouched_for for name, rows in hidden.items()}

    def hidden_summary(self, rows: Ints | slice = slice(None)) -> str:
        """Such as `3 hidden (size: 2, support: 1)`; empty if none is hidden."""
        return _summary({name: hid[rows] for name, hid in self.hidden.items()}, "hidden")

    @property
    def floor(self) -> float:
        """The least distance of a call from its expected level."""
        return self.settings.min_amplitude or 0.0

    @cached_property
    def uncalled(self) -> dict[str, Flags]:
        """The segments that stand out but are no calls even before the filters, by reason."""
        why_not = np.where(self.on_absent_y | self.overruled, WhyNot.NOTHING, self.segments.why_not)
        return {name: why_not == reason for reason, name in _REASONS.items()}

    @cached_property
    def stands_out_uncalled(self) -> Flags:
        return np.any(list(self.uncalled.values()), axis=0)

    def why_not_called(self, row: int) -> str:
        """Such as `too little evidence`; empty for a call, or a segment that does not stand out."""
        filtered = [f"hidden by filter: {name}" for name, hid in self.hidden.items() if hid[row]]
        return next(iter(filtered + [_WORDS[n] for n, f in self.uncalled.items() if f[row]]), "")

    def uncalled_summary(self, rows: Ints | slice = slice(None)) -> str:
        """Such as `3 not called (too little evidence: 2, under the call floor: 1)`, or empty."""
        return _summary({_WORDS[n]: f[rows] for n, f in self.uncalled.items()}, "not called")

    @cached_property
    def calls(self) -> Ints:
        """Each segment's kind after the filters: what plots and exports show."""
        segments = self.segments
        calls = np.where(np.any(list(self.hidden.values()), axis=0), REGULAR, segments.call)
        under_floor = self._vouched_for & (segments.why_not == WhyNot.FILTER)
        calls[under_floor] = np.sign(segments.amplitude[under_floor])
        for row, note in self.notes_by_row.items():
            calls[row] = CODES.get(note.kind, calls[row])
        return calls

    @cached_property
    def call_rows(self) -> Ints:
        return np.flatnonzero(self.calls != REGULAR)

    @cached_property
    def baf(self) -> Floats:
        """Each segment's B-allele frequency; NaN where it is not known."""
        segments = self.segments
        if segments.baf is None:
            return np.full(len(segments), np.nan)
        # 0.5 means that no imbalance was detected, and a short segment has too few SNPs to tell.
        unclear = (segments.baf == 0.5) & (segments.end - segments.start < _LONG_SEGMENT)
        return np.where(unclear, np.nan, segments.baf)

    def region(self, row: int) -> Region:
        return self.segments.region(self.profile, row)

    def rows_in(self, region: Region) -> Ints:
        return self.segments.rows_in(self.profile, region)


def _summary(reasons: dict[str, Flags], what: str) -> str:
    counts = {name: int(these.sum()) for name, these in reasons.items()}
    listed = ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count)
    return f"{sum(counts.values()):,} {what} ({listed})" if listed else ""
