"""Read the files that labs have.

text, workbook, wiggle -> table -> formats, columns (a plan) -> places, rows -> scale -> profiles
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.readers.bins import Bins, read_bins
from cnvviewer.core.readers.companions import file_kind, group_files
from cnvviewer.core.readers.intervals import Intervals, read_intervals
from cnvviewer.core.readers.numbers import to_numbers
from cnvviewer.core.readers.opening import open_table, read_table
from cnvviewer.core.readers.options import NeedsAnswer, ReadOptions
from cnvviewer.core.readers.profiles import read_profiles

__all__ = [
    "Bins",
    "Intervals",
    "NeedsAnswer",
    "ReadOptions",
    "file_kind",
    "group_files",
    "read",
    "read_bins",
    "read_intervals",
    "read_table",
    "to_numbers",
]


def read(
    paths: str | Path | Iterable[str | Path],
    job: Job | None = None,
    *,
    probes_only: bool = False,
    **options: Any,
) -> list[Profile]:
    """The samples of one file or of several. `options` are the fields of ReadOptions.

    Probe maps, files of B-allele frequencies and second channels among the files are matched
    with the files that they belong to. The segments of a SEG file come as one row each,
    or are refused with `probes_only`.
    """
    profiles = []
    for path, own in group_files(
        [paths] if isinstance(paths, str | os.PathLike) else paths, **options
    ):
        chosen = ReadOptions(**own)
        profiles += read_profiles(open_table(path, chosen.sheet), chosen, job or Job(), probes_only)
    return profiles
