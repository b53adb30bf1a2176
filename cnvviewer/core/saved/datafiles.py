"""Find and read the files that a workspace refers to, and tell whether they have changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.panel.panel import Panel, PanelSource
from cnvviewer.core.readers.options import FILE_OPTIONS
from cnvviewer.core.results.tracks import IntervalTrack, read_tracks
from cnvviewer.core.saved.case import SampleFile

# The entries of `SampleFile.reading` that `read` takes as options.
_GUESSED_OPTIONS = ("sheet", "columns", "scale", "unit", "numbering")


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
    """`checksum` is of the regions as they were read, and `file_checksum` of the bytes."""

    name: str
    path: Path
    checksum: str
    mask: bool = False
    file_checksum: str = ""


@dataclass(frozen=True)
class PanelFiles:
    """`checksum` is of the panel as it was made, and `file_checksums` of the bytes of `paths`.

    `companions` are the options that name a file, kept apart so that they are found after a move.
    """

    files: tuple[Path, ...]
    options: dict[str, Any]
    checksum: str
    file_checksums: tuple[str, ...]
    companions: dict[str, Path] = field(default_factory=dict)

    @classmethod
    def of(cls, panel: Panel) -> "PanelFiles":
        source, companions = panel.source, panel.source.companions
        options = {name: value for name, value in source.options.items() if name not in companions}
        return cls(source.files, options, panel.checksum, panel.file_checksums, companions)

    @property
    def paths(self) -> tuple[Path, ...]:
        return (
            *self.files,
            *(self.companions[name] for name in FILE_OPTIONS if name in self.companions),
        )


class DataFiles:
    """The files of one workspace. `notices` collects what the user should know about them."""

    def __init__(
        self, workspace: Path, job: Job, moved: Mapping[Path, Path | None], accept_changed: bool
    ) -> None:
        self._workspace, self._job, self._moved = workspace, job, moved
        self._accept_changed = accept_changed
        self._profiles: dict[str, list[Profile]] = {}
        self._tracks: dict[Path, tuple[IntervalTrack, ...]] = {}
        self._saved_paths: set[Path] = set()
        self.checksum = cache(file_checksum)
        self.notices: list[str] = []

    def locate(self, old: Path, alongside: Path) -> Path:
        self._saved_paths.add(old)
        if old in self._moved:
            return Path(self._moved[old] or old).absolute()
        # Files that lay together have usually moved together.
        folders = [new.parent for new in self._moved.values() if new] + [self._workspace.parent]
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
                message = f"{self._workspace} needs {file}, which is missing: {advice}"
                raise MissingFile(message, file)
        return True

    def profile(self, sample: SampleFile) -> Profile:
        """The sample, read as it was when saved as far as this release can."""
        checksums = {file: sample.file_checksums.get(key, "") for key, file in sample.files.items()}
        same_bytes = all(self.checksum(file) == saved for file, saved in checksums.items())
        profiles, failure = [], None
        for options in self._ways_to_read(sample):
            try:
                profiles.append(self._sample_among(self._read(sample, options), sample))
            except InputError as error:
                failure = failure or error
                continue
            if profiles[-1].checksum == sample.checksum:
                break
        if not profiles:
            assert failure
            raise failure
        # The saved guesses hold for the saved data only: a new file may be on another scale.
        is_same_data = same_bytes or profiles[-1].checksum == sample.checksum
        profile = profiles[-1 if is_same_data else 0]
        if profile.checksum != sample.checksum:
            what = f"the probes of {sample.name}"
            self.explain_change(what, checksums, _changes(sample, profile))
        build = sample.reading.get("build", profile.build)
        return replace(profile, build=build) if same_bytes and build != profile.build else profile

    def track(self, saved: TrackFile) -> IntervalTrack:
        if saved.path not in self._tracks:
            self._tracks[saved.path] = read_tracks(saved.path, job=self._job)
        tracks = self._tracks[saved.path]
        found = [track for track in tracks if track.name == saved.name] or tracks
        if len(found) > 1:
            message = f"{saved.path} no longer has the track {saved.name}"
            raise InputError(f"{self._workspace}: {message}")
        if found[0].features.checksum != saved.checksum:
            what, checksums = f"the regions of {saved.name}", {saved.path: saved.file_checksum}
            self.explain_change(what, checksums, shapes_calls=saved.mask)
        return replace(found[0], name=saved.name, mask=saved.mask)

    def panel(self, saved: PanelFiles) -> Panel | None:
        """Of the files that the user did not choose to do without."""
        from cnvviewer.core.panel.storage import load_source  # numba is slow to import

        files = tuple(file for file in saved.files if self.has(file))
        if not (files and self.has(*saved.companions.values())):
            return None
        options = saved.options | {name: str(file) for name, file in saved.companions.items()}
        panel = load_source(PanelSource(files, options), self._job)
        checksums = dict(zip(saved.paths, saved.file_checksums, strict=False))
        if len(files) < len(saved.files):
            self.notices.append("The panel of normals now has fewer files.")
        elif panel.checksum != saved.checksum:
            self.explain_change("the panel of normals", checksums)
        return panel

    def explain_change(
        self, what: str, checksums: Mapping[Path, str], details: str = "", shapes_calls: bool = True
    ) -> None:
        """Data were read otherwise than when saved: is that due to their files or to the reader?

        `checksums` has the saved checksum of each file's bytes, or "" if none was saved.
        Raises ChangedFile for a changed file that shapes the calls, unless changes are accepted.
        """
        name, first = self._workspace.name, next(iter(checksums), "the demo")
        if changed := [file for file, saved in checksums.items() if self._changed(file, saved)]:
            message = f"{changed[0]} has changed since {name} was saved, and with it {what}"
            if shapes_calls and not self._accept_changed:
                advice = "restore the file, or open the workspace in the window to accept it"
                raise ChangedFile(f"{message}: {advice}", changed[0])
            self.notices.append(f"{message}.")
        elif all(checksums.values()):
            self.notices.append(
                f"This release reads {what} otherwise than when {name} was saved{details}. "
                f"{first} itself is unchanged."
            )
        else:
            self.notices.append(
                f"{name} was saved with other data for {what}: either this release reads {first} "
                "otherwise, or the file has changed. So old a workspace cannot tell which."
            )

    def _changed(self, file: Path, saved_checksum: str) -> bool:
        if saved_checksum:
            return self.checksum(file) != saved_checksum
        # Version 1 has only the files' times to go by. Copying resets them, so they count only
        # for a file that is still at its saved path.
        written_later = file.stat().st_mtime_ns > self._workspace.stat().st_mtime_ns
        return written_later and file in self._saved_paths

    def _ways_to_read(self, sample: SampleFile) -> Iterator[dict[str, Any]]:
        """The user's own options, and then those with the saved guesses that now differ."""
        yield sample.options
        try:
            now = self._read(sample, sample.options)[0].source.reading
        except InputError:
            now = {}
        # Version 1 recorded no guesses, but release 0.1.0 took whole kilobases for bases.
        saved = sample.reading or {"unit": "bp"}
        guesses = {name: saved[name] for name in _GUESSED_OPTIONS if name in saved}
        if differing := {name: old for name, old in guesses.items() if now.get(name) != old}:
            yield differing | sample.options
        if not sample.reading:
            # Release 0.2.0 did not ask about repeated arrays, or about columns of unknown name.
            for columns in ({"sample": ""}, {"value": sample.name}):
                yield {"columns": columns} | sample.options
            yield {"scale": "log2"} | sample.options  # Nor did it refuse calls as values.

    def _sample_among(self, profiles: list[Profile], sample: SampleFile) -> Profile:
        named = [profile for profile in profiles if profile.name == sample.name]
        # A sample that is named after its file changes name with it.
        found = named or [profile for profile in profiles if profile.checksum == sample.checksum]
        if not found and len(profiles) > 1:
            message = f"{sample.path} no longer has the sample {sample.name}"
            raise InputError(f"{self._workspace}: {message}")
        return named[0] if named else replace((found or profiles)[0], name=sample.name)

    def _read(self, sample: SampleFile, options: dict[str, Any]) -> list[Profile]:
        from cnvviewer.core.genome.simulate import demo
        from cnvviewer.core.readers import read

        options = options | {key: str(file) for key, file in sample.companions.items()}
        key = repr((sample.path, sorted(options.items())))
        if key not in self._profiles:
            path = sample.path
            self._profiles[key] = read(path, job=self._job, **options) if path else [demo()]
        return self._profiles[key]


def _changes(sample: SampleFile, profile: Profile) -> str:
    """Such as ` (probes: 980, now 1000)`."""
    now = {**profile.source.reading, "probes": len(profile)}
    changes = [
        f"{name.replace('_', ' ')}: {old}, now {now[name]}"
        for name, old in sample.reading.items()
        if now.get(name, old) != old
    ]
    return f" ({'; '.join(changes)})" if changes else ""
