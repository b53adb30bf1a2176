"""Saved work: samples, settings, edits, notes, tracks and the view, in one JSON file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cnvviewer.core.files import stored
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context, IntervalTrack, read_tracks
from cnvviewer.core.saved.case import Case, SampleFile
from cnvviewer.core.saved.groups import groups_of, joined

SUFFIX = ".cnvw"


@dataclass(frozen=True)
class Workspace:
    """`view` is JSON data that only the window reads."""

    cases: tuple[Case, ...] = ()
    context: Context = field(default_factory=Context)
    view: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Opened:
    """One profile a case, and what the user should know about the files."""

    workspace: Workspace
    profiles: tuple[Profile, ...]
    notices: tuple[str, ...]


class FileProblem(InputError):
    def __init__(self, message: str, path: Path | None = None) -> None:
        super().__init__(message)
        self.path = path


class MissingFile(FileProblem):
    """Ask where `path` is now, and open again with `moved`."""


class ChangedFile(FileProblem):
    """Ask whether to go on with the new data, and open again with `accept_changed`."""


@dataclass(frozen=True)
class TrackFile:
    name: str
    path: Path
    checksum: str
    mask: bool = False


@dataclass(frozen=True)
class WorkspaceFile:
    """What the file holds. Its field names, at every depth, are the file format."""

    cases: tuple[Case, ...] = ()
    tracks: tuple[TrackFile, ...] = ()
    bands_file: Path | None = None
    genes_file: Path | None = None
    view: dict[str, Any] = field(default_factory=dict)


def is_workspace(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def save_workspace(workspace: Workspace, path: str | Path) -> None:
    context, cases = workspace.context, workspace.cases
    tracks = tuple(
        TrackFile(track.name, track.path, track.features.checksum, track.mask)
        for track in context.tracks
        if track.path
    )
    document = WorkspaceFile(cases, tracks, context.bands_file, context.genes_file, workspace.view)
    inputs = [*context.paths, *(file for case in cases for file in _files(case.sample))]
    stored.save("workspace", document, path, inputs)


def open_workspace(
    path: str | Path,
    job: Job | None = None,
    moved: Mapping[Path, Path | None] | None = None,
    accept_changed: bool = False,
) -> Opened:
    """Read a workspace and its files. `moved` gives new places; None there leaves a file out."""
    opener = _Opener(Path(path), job or Job(), moved or {}, accept_changed)
    document: WorkspaceFile = stored.load(path, {"workspace": WorkspaceFile}, opener.locate)
    cases = [case for case in document.cases if opener.has(*_files(case.sample))]
    tracks = [track for track in document.tracks if opener.has(track.path)]
    bands, genes = (
        file if file and opener.has(file) else None
        for file in (document.bands_file, document.genes_file)
    )
    cases = [replace(case, sample=opener.with_unit(case.sample)) for case in cases]
    profiles = tuple(opener.profile(case.sample) for case in cases)
    cases = [
        replace(case, sample=replace(case.sample, name=profile.name, checksum=profile.checksum))
        for case, profile in zip(cases, profiles, strict=True)
    ]
    context = Context(tuple(map(opener.track, tracks)), bands, genes)
    workspace = Workspace(tuple(cases), context, document.view)
    return Opened(workspace, profiles, tuple(dict.fromkeys(opener.notices)))


def workspace_results(
    path: str | Path,
    job: Job | None = None,
    adjust: Callable[[Settings], Settings] = lambda settings: settings,
    extend: Callable[[Context], Context] = lambda context: context,
    tell: Callable[[tuple[str, ...]], object] = lambda notices: None,
    joint: bool = False,
) -> Iterator[Result]:
    """Each sample's result as the window showed it, or with its settings and context changed."""
    from cnvviewer.core.pipeline import analyses_of  # numba is slow to import

    opened = open_workspace(path, job)
    if not opened.profiles:
        raise InputError(f"{path} holds no sample")
    tell(opened.notices)
    context = extend(opened.workspace.context)
    profiles, cases = opened.profiles, list(opened.workspace.cases)
    if joint:
        cases = joined(profiles, cases)
    analyses = analyses_of(profiles, groups_of(profiles, cases))
    for case, analysis in zip(cases, analyses, strict=True):
        yield analysis.run(adjust(case.settings), case.edits, job, context, case.notes)


def shows_confidence(path: str | Path) -> bool:
    """Whether the window showed confidence, and so put it in its tables."""
    return bool(stored.load(path, {"workspace": WorkspaceFile}).view.get("confidence"))


def _files(sample: SampleFile) -> list[Path]:
    return [sample.path, *sample.companions.values()] if sample.path else []


def _lacks(profiles: list[Profile], sample: SampleFile) -> bool:
    named = [profile for profile in profiles if profile.name == sample.name]
    return all(profile.checksum != sample.checksum for profile in named or profiles)


class _Opener:
    """Finds and reads the files of one workspace, each of them once."""

    def __init__(
        self, path: Path, job: Job, moved: Mapping[Path, Path | None], accept_changed: bool
    ) -> None:
        self._path, self._job, self._moved, self._accept = path, job, moved, accept_changed
        self._profiles: dict[str, list[Profile]] = {}
        self._tracks: dict[Path, tuple[IntervalTrack, ...]] = {}
        self.notices: list[str] = []

    def locate(self, old: Path, alongside: Path) -> Path:
        if old in self._moved:
            return Path(self._moved[old] or old).absolute()
        # Files that lay together have usually moved together.
        folders = [new.parent for new in self._moved.values() if new] + [self._path.parent]
        for place in (alongside, old, *(folder / old.name for folder in folders)):
            if place.is_file():
                if place not in (alongside, old):
                    self.notices.append(f"{old.name} has moved: it was found in {place.parent}.")
                return place.absolute()
        return old

    def has(self, *files: Path) -> bool:
        """False if the user chose to do without one of the files."""
        if any(self._moved.get(file, file) is None for file in files):
            return False
        for file in files:
            if not file.is_file():
                advice = "put it back or beside the workspace, or locate it in the window"
                raise MissingFile(f"{self._path} needs {file}, which is missing: {advice}", file)
        return True

    def with_unit(self, sample: SampleFile) -> SampleFile:
        """Release 0.1.0 took whole kilobases for bases, and the edits are at those positions."""
        if not sample.path or "unit" in sample.options or not _lacks(self._read(sample), sample):
            return sample
        in_bases = replace(sample, options=sample.options | {"unit": "bp"})
        return sample if _lacks(self._read(in_bases), sample) else in_bases

    def profile(self, sample: SampleFile) -> Profile:
        profiles = self._read(sample)
        named = [profile for profile in profiles if profile.name == sample.name]
        if not named:
            # A sample that is named after its file changes name with it.
            same = [profile for profile in profiles if profile.checksum == sample.checksum]
            named = [replace(profile, name=sample.name) for profile in same or profiles]
        if len(named) > 1 and named[0].checksum != sample.checksum:
            raise InputError(f"{self._path}: {sample.path} no longer has the sample {sample.name}")
        if named[0].checksum != sample.checksum:
            self._changed(f"The probes of {sample.name}", sample.path)
        return named[0]

    def track(self, saved: TrackFile) -> IntervalTrack:
        if saved.path not in self._tracks:
            self._tracks[saved.path] = read_tracks(saved.path, job=self._job)
        tracks = self._tracks[saved.path]
        found = [track for track in tracks if track.name == saved.name] or tracks
        if len(found) > 1:
            raise InputError(f"{self._path}: {saved.path} no longer has the track {saved.name}")
        if found[0].features.checksum != saved.checksum:
            self._changed(f"The regions of {saved.name}", saved.path, harmless=not saved.mask)
        return replace(found[0], name=saved.name, mask=saved.mask)

    def _read(self, sample: SampleFile) -> list[Profile]:
        from cnvviewer.core.genome.simulate import demo
        from cnvviewer.core.readers import read

        companions = {key: str(file) for key, file in sample.companions.items()}
        options: dict[str, Any] = sample.options | companions
        key = repr((sample.path, sorted(options.items())))
        if key not in self._profiles:
            path = sample.path
            self._profiles[key] = read(path, job=self._job, **options) if path else [demo()]
        return self._profiles[key]

    def _changed(self, what: str, file: Path | None, harmless: bool = False) -> None:
        message = f"{what} in {file or 'the demo'} have changed since {self._path.name} was saved"
        if not self._accept and not harmless:
            advice = "restore the file, or open the workspace in the window to accept the change"
            raise ChangedFile(f"{message}: {advice}", file)
        self.notices.append(f"{message}.")
