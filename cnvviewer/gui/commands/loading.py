"""Read whatever files were opened or dropped. All of it runs off the UI thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.tracks import IntervalTrack, read_tracks
from cnvviewer.core.saved.case import Case
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.toolkit import preferences

if TYPE_CHECKING:
    from cnvviewer.core.readers import NeedsAnswer


@dataclass
class Loaded:
    """One bad file does not stop the others."""

    samples: list[Sample] = field(default_factory=list)
    tracks: list[tuple[IntervalTrack, ...]] = field(default_factory=list)
    gene_lists: list[Path] = field(default_factory=list)
    questions: list["NeedsAnswer"] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def load(paths: Sequence[Path], options: dict[str, Any], settings: Settings, job: Job) -> Loaded:
    from cnvviewer.core.readers import NeedsAnswer, file_kind, group_files
    from cnvviewer.core.readers.gene_lists import is_clingen_list

    loaded, checksum = Loaded(gene_lists=list(filter(is_clingen_list, paths))), cache(file_checksum)
    paths = [path for path in paths if path not in loaded.gene_lists]
    intervals = [
        path for path in paths if not options.get("columns") and file_kind(path) == "intervals"
    ]
    arrays = [path for path in paths if path not in intervals]
    files = [
        *(group_files(arrays, **options) if arrays else ()),
        *((path, None) for path in intervals),
    ]
    for number, (path, its_options) in enumerate(files):
        part = _part(job, number, len(files))
        try:
            if its_options is None:
                loaded.tracks.append(read_tracks(path, job=part))
            else:
                profiles = _read(path, its_options, part)
                loaded.samples += [
                    ready(profile, Case.of(profile, settings, checksum)) for profile in profiles
                ]
        except NeedsAnswer as question:
            loaded.questions.append(question)
        except InputError as error:
            loaded.errors.append(str(error))
    preferences.remember_files(sample.profile.source.path for sample in loaded.samples)
    return loaded


def load_demo(settings: Settings, job: Job) -> Loaded:
    from cnvviewer.core.genome.simulate import demo

    profile = demo()
    return Loaded([ready(profile, Case.of(profile, settings))])


def ready(profile: Profile, case: Case) -> Sample:
    """A sample that the UI thread can draw without waiting for a kernel."""
    from cnvviewer.gui.drawing import raster

    raster.warm_up()
    return Sample.of(profile, case)


def warm_up(job: Job) -> None:
    """Load numba and the kernels while the user is still choosing a file."""
    from cnvviewer.gui.drawing import raster

    raster.warm_up()
    job.check()
    from cnvviewer.core import pipeline

    pipeline.warm_up()
    import scipy.special  # noqa: F401  The table needs it for the F-test, on the UI thread.


def _read(path: Path, options: dict[str, Any], job: Job) -> list[Profile]:
    from cnvviewer.core.readers import NeedsAnswer, read

    try:
        return read(path, job=job, **options)
    except NeedsAnswer:
        from cnvviewer.core.readers.answers import remembered_options

        remembered = remembered_options(path)
        if not remembered:
            raise
        return read(path, job=job, **remembered | options)


def _part(job: Job, number: int, count: int) -> Job:
    """A job for one of several files, which reports to the whole and is cancelled with it."""
    job.report(number / count)
    part = Job(lambda fraction, text: job.report((number + fraction) / count, text))
    part.stop_flag = job.stop_flag
    return part
