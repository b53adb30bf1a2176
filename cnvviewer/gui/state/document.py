"""Everything that is saved and undone, as immutable snapshots."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.model.signout import SignOut
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.groups import Groups, following, groups_of
from cnvviewer.gui.state.view import chromosome_ranges, fitting_range

_UNDO_STEPS = 500
_stamps = count(1)


@dataclass(frozen=True, eq=False)
class Sample:
    """An open sample. Its profile is its identity, which outlasts every change to its case."""

    profile: Profile
    case: Case
    y_range: tuple[float, float]
    chromosome_ranges: dict[str, tuple[float, float]]
    scatter: float  # roughly σ, for the range of its slider
    opened_with: object = None  # the same for files that were opened together

    @staticmethod
    def of(profile: Profile, case: Case) -> "Sample":
        y_range = fitting_range(profile)
        return Sample(
            profile, case, y_range, chromosome_ranges(profile, y_range), _scatter(profile)
        )

    def is_automatic(self, name: str) -> bool:
        return getattr(self.case.settings, name) is None

    def with_settings(self, settings: Settings) -> "Sample":
        return replace(self, case=replace(self.case, settings=settings))


def _scatter(profile: Profile) -> float:
    first = np.arange(0, len(profile) - 1, 1 + len(profile) // 20_000)
    steps = abs(profile.log2ratio[first + 1] - profile.log2ratio[first])
    return float(np.median(steps) or steps.mean() or 0.1) if len(steps) else 0.1


@dataclass(frozen=True, eq=False)
class Document:
    """Two documents with the same stamp hold the same work."""

    samples: tuple[Sample, ...] = ()
    context: Context = field(default_factory=Context)
    stamp: int = 0

    def find(self, profile: Profile | None) -> Sample | None:
        return next((sample for sample in self.samples if sample.profile is profile), None)

    @property
    def paths(self) -> list[Path]:
        """Every file that was read, which no export may replace."""
        files = [file for sample in self.samples for file in sample.profile.source.paths]
        return [*files, *self.context.paths]

    @cached_property
    def groups(self) -> Groups:
        return groups_of([s.profile for s in self.samples], [s.case for s in self.samples])

    def parents_of(self, child: Sample) -> dict[str, Sample]:
        """Those that are open, by role."""
        return {
            role: sample
            for role, name in child.case.parents.named.items()
            for sample in self.samples
            if sample.profile.name == name
        }

    def aligned(self, current: Profile | None) -> "Document":
        """Each group with the settings and edits of the current sample, or else of its first."""
        leads = {s.case.group: s.case for s in (*self.samples[::-1], self.find(current)) if s}

        def follow(sample: Sample) -> Sample:
            if not sample.case.group:
                return sample
            case = following(leads[sample.case.group], sample.case, sample.profile)
            return sample if case == sample.case else replace(sample, case=case)

        return replace(self, samples=tuple(map(follow, self.samples)))

    def with_sample(self, changed: Sample) -> "Document":
        samples = (changed if old.profile is changed.profile else old for old in self.samples)
        return replace(self, samples=tuple(samples))


@dataclass(frozen=True)
class Step:
    """A document, with the change that led to it and the sample on which that was made."""

    document: Document
    label: str = ""
    profile: Profile | None = None


class History:
    def __init__(self, document: Document) -> None:
        self._steps = [Step(document)]
        self._now = 0

    @property
    def document(self) -> Document:
        return self._steps[self._now].document

    @property
    def to_undo(self) -> Step | None:
        return self._steps[self._now] if self._now else None

    @property
    def to_redo(self) -> Step | None:
        return self._steps[self._now + 1] if self._now + 1 < len(self._steps) else None

    def holds_work(self, sample: Sample) -> bool:
        """Whether the sample has notes or edits, or other settings than it was opened with."""
        first, case = self._steps[0].document.find(sample.profile), sample.case
        is_signed = case.parents or case.sign_out != SignOut()
        return bool(
            case.notes
            or case.edits
            or is_signed
            or not first
            or first.case.settings != case.settings
        )

    def push(self, step: Step, amend: bool = False) -> None:
        """`amend` replaces the last step, so that a whole drag is undone at once."""
        step = replace(step, document=replace(step.document, stamp=next(_stamps)))
        self._steps = [*self._steps[: self._now + 1 - amend], step][-_UNDO_STEPS:]
        self._now = len(self._steps) - 1

    def move(self, steps: int) -> None:
        self._now += steps

    def add_everywhere(self, samples: tuple[Sample, ...]) -> None:
        """Opening a file is no edit: undo does not close it."""
        self._steps = [
            replace(step, document=replace(step.document, samples=step.document.samples + samples))
            for step in self._steps
        ]
