"""Classes and notes. Each is tied to a place and a kind of call, so it outlasts retuning."""

from dataclasses import dataclass, replace

import numpy as np

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.segmentation.segments import Segments

CLASSES = (
    "pathogenic",
    "likely pathogenic",
    "uncertain significance",
    "likely benign",
    "benign",
    "artefact",
)
# A note follows a call only if it covers this share of it, so not to a much larger call.
_LEAST_SHARE = 0.25
_SAME_PLACE = 0.8  # The reciprocal overlap at which two regions count as the same.


@dataclass(frozen=True)
class Note:
    """`call` names the kind of segment that it was written on. `kind` and `copies` overrule."""

    region: Region
    call: str
    classification: str = ""
    text: str = ""
    kind: str = ""
    copies: int | None = None
    reported: bool = True

    @property
    def is_blank(self) -> bool:
        return replace(self, text=self.text.strip()) == Note(self.region, self.call)

    @property
    def is_left_out(self) -> bool:
        """Of the report and the ISCN string."""
        return not self.reported or self.classification == "artefact"


def notes_by_row(notes: tuple[Note, ...], profile: Profile, segments: Segments) -> dict[int, Note]:
    """Where annotated calls have merged, the segment shows all their classes and texts."""
    found: dict[int, Note] = {}
    for note in notes:
        for row in rows_of(note, profile, segments).tolist():
            old = found.get(row, note)
            classification = _joined(old.classification, note.classification)
            text, reported = _joined(old.text, note.text), old.reported or note.reported
            found[row] = replace(old, classification=classification, text=text, reported=reported)
    return found


def _joined(old: str, new: str) -> str:
    return " | ".join(dict.fromkeys(filter(None, (old, new))))


def rows_of(note: Note, profile: Profile, segments: Segments) -> Ints:
    """The segments that a note now belongs to."""
    region = note.region
    rows = segments.rows_in(profile, region)
    start, end, call = segments.start[rows], segments.end[rows], segments.call[rows]
    shared = np.minimum(end, region.end) - np.maximum(start, region.start)
    same_kind = np.isin(call, [code for code, kind in KINDS.items() if kind.name == note.call])
    # A call keeps its note when only its kind changes, also to regular.
    same_place = shared >= _SAME_PLACE * np.maximum(end - start, region.end - region.start)
    return rows[(same_kind & (shared >= _LEAST_SHARE * (end - start))) | same_place]
