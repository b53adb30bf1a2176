"""Add, replace and find a reviewer's notes on segments."""

from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.notes import Note, rows_of
from cnvviewer.core.results.result import Result


def annotate(result: Result, row: int, classification: str, text: str) -> tuple[Note, ...]:
    """All the notes, with that of one segment replaced. Empty class and text remove it."""
    notes = []
    for note in result.notes:
        rows = rows_of(note, result.profile, result.segments)
        if row not in rows:
            notes.append(note)
        else:
            # The call has since been split, and its other parts keep the note.
            notes += [
                _note_on(result, other, note.classification, note.text)
                for other in rows[rows != row]
            ]
    if classification or text.strip():
        notes.append(_note_on(result, row, classification, text))
    return tuple(sorted(notes, key=lambda note: note.region))


def note_of(result: Result, row: int) -> Note | None:
    return result.notes_by_row.get(row)


def orphans(result: Result) -> tuple[Note, ...]:
    """The notes whose call is gone at these settings. They return with it."""
    return tuple(
        note for note in result.notes if not len(rows_of(note, result.profile, result.segments))
    )


def _note_on(result: Result, row: int, classification: str, text: str) -> Note:
    return Note(result.region(row), KINDS[result.segments.call[row]].name, classification, text)
