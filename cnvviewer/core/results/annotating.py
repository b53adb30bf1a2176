"""Add, replace and find a reviewer's notes on segments."""

from dataclasses import replace
from typing import Any

from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.notes import Note, rows_of
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import REGULAR


def annotate(
    result: Result,
    row: int,
    classification: str | None = None,
    text: str | None = None,
    **changes: Any,
) -> tuple[Note, ...]:
    """All the notes, with some fields of one segment's changed. A blank note is removed."""
    given = {"classification": classification, "text": text}
    changes |= {name: value for name, value in given.items() if value is not None}
    notes = []
    for note in result.notes:
        rows = rows_of(note, result.profile, result.segments)
        if row not in rows:
            notes.append(note)
        else:
            # The call has since been split, and its other parts keep the note.
            notes += [_placed(note, result, other) for other in rows[rows != row]]
    old = note_of(result, row) or Note(result.region(row), "")
    if not (new := _placed(replace(old, **changes), result, row)).is_blank:
        notes.append(new)
    return tuple(sorted(notes, key=lambda note: note.region))


def as_reported(result: Result) -> Result:
    """With artefacts, and the calls that the user left out, made regular."""
    rows = [row for row, note in result.notes_by_row.items() if note.is_left_out]
    for row in rows:
        result = replace(result, notes=annotate(result, row, kind=KINDS[REGULAR].name, copies=None))
    return result


def note_of(result: Result, row: int) -> Note | None:
    return result.notes_by_row.get(row)


def orphans(result: Result) -> tuple[Note, ...]:
    """The notes whose call is gone at these settings. They return with it."""
    return tuple(
        note for note in result.notes if not len(rows_of(note, result.profile, result.segments))
    )


def _placed(note: Note, result: Result, row: int) -> Note:
    return replace(note, region=result.region(row), call=KINDS[result.segments.call[row]].name)
