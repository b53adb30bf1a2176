"""Saved work: samples, settings, edits, notes, calls, tracks and the view, in one JSON file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cnvviewer import __version__
from cnvviewer.core.files import stored
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.family import Pedigree
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.model.settings import Settings
from cnvviewer.core.results.family.matching import with_parents
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.saved.case import Case, SampleFile, pedigree_of
from cnvviewer.core.saved.datafiles import DataFiles, PanelFiles, TrackFile
from cnvviewer.core.saved.groups import groups_of, joined

_MOST_CALLS_NAMED = 50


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


@dataclass(frozen=True)
class WorkspaceFile:
    """What the file holds. Its field names, at every depth, are the file format.

    `release` is the one that saved it, and empty for version 1.
    """

    release: str
    cases: tuple[Case, ...] = ()
    tracks: tuple[TrackFile, ...] = ()
    bands_file: Path | None = None
    genes_file: Path | None = None
    view: dict[str, Any] = field(default_factory=dict)
    panel: PanelFiles | None = None
    gene_lists: tuple[Path, ...] = ()

    @property
    def paths(self) -> list[Path]:
        samples = [file for case in self.cases for file in case.sample.files.values()]
        others = [*(track.path for track in self.tracks), self.bands_file, self.genes_file]
        others += self.gene_lists
        return [*samples, *filter(None, others), *(self.panel.paths if self.panel else ())]


def _to_version_2(content: dict[str, Any]) -> None:
    """Version 1 kept the values that Auto chose among the settings, and listed their names."""
    content["release"] = ""
    for case in content.get("cases", ()):
        for name in case.pop("automatic", ()):
            case.setdefault("settings", {})[name] = None


FORMAT = stored.DocumentFormat("workspace", WorkspaceFile, (_to_version_2,))


def save_workspace(workspace: Workspace, path: str | Path) -> None:
    context = workspace.context
    tracks = tuple(
        TrackFile(track.name, track.path, track.features.checksum, track.mask, track.file_checksum)
        for track in context.tracks
        if track.path
    )
    panel = PanelFiles.of(context.panel) if context.panel else None
    annotation = tracks, context.bands_file, context.genes_file
    document = WorkspaceFile(
        __version__, workspace.cases, *annotation, workspace.view, panel, context.gene_lists
    )
    stored.save(FORMAT, document, path, document.paths)


def read_workspace_file(path: str | Path) -> WorkspaceFile:
    """The file's content alone: its data files are not read, and need not exist."""
    return stored.load(path, FORMAT, locate=DataFiles(Path(path), Job(), {}, False).locate)


def open_workspace(
    path: str | Path,
    job: Job | None = None,
    moved: Mapping[Path, Path | None] | None = None,
    accept_changed: bool = False,
) -> Opened:
    """Read a workspace and its files. `moved` gives new places; None there leaves a file out."""
    files = DataFiles(Path(path), job or Job(), moved or {}, accept_changed)
    document: WorkspaceFile = stored.load(path, FORMAT, locate=files.locate)
    cases = [case for case in document.cases if files.has(*case.sample.files.values())]
    tracks = [track for track in document.tracks if files.has(track.path)]
    bands, genes = (
        file if file and files.has(file) else None
        for file in (document.bands_file, document.genes_file)
    )
    profiles = tuple(files.profile(case.sample) for case in cases)
    cases = [
        replace(case, sample=SampleFile.of(profile, files.checksum))
        for case, profile in zip(cases, profiles, strict=True)
    ]
    panel = files.panel(document.panel) if document.panel else None
    context = Context(
        tuple(map(files.track, tracks)),
        bands,
        genes,
        panel,
        tuple(filter(files.has, document.gene_lists)),
    )
    notices = list(dict.fromkeys(files.notices))
    if not document.release:
        notices.append(
            f"{Path(path).name} was saved by cnvviewer 0.2.0 or earlier, which did not record the "
            "calls. They may differ from those that were seen then."
        )
    return Opened(Workspace(tuple(cases), context, document.view), profiles, tuple(notices))


def workspace_results(
    path: str | Path,
    job: Job | None = None,
    adjust: Callable[[str, Settings], Settings] = lambda sample, settings: settings,
    extend: Callable[[Context], Context] = lambda context: context,
    tell: Callable[[tuple[str, ...]], object] = lambda notices: None,
    joint: bool = False,
    pedigree: Pedigree | None = None,
) -> Iterator[Result]:
    """Each sample's result at its saved settings and context, or at changed ones.

    `tell` hears about the files, and about calls that differ even at the saved settings.
    """
    opened = open_workspace(path, job)
    if not opened.profiles:
        raise InputError(f"{path} holds no sample")
    tell(opened.notices)
    results = _results(opened, Path(path), job, adjust, extend, tell, joint)
    pedigree = pedigree or pedigree_of(opened.workspace.cases)
    yield from with_parents(results, pedigree, lambda notes: tell(tuple(notes)))


def _results(
    opened: Opened,
    path: Path,
    job: Job | None,
    adjust: Callable[[str, Settings], Settings],
    extend: Callable[[Context], Context],
    tell: Callable[[tuple[str, ...]], object],
    joint: bool,
) -> Iterator[Result]:
    # numba and polars are slow to import
    from cnvviewer.core.pipeline import analyses_of
    from cnvviewer.core.saved.calls import calls_of, compare

    profiles, saved = opened.profiles, opened.workspace
    context = extend(saved.context)
    cases = joined(profiles, saved.cases) if joint else saved.cases
    analyses = analyses_of(profiles, groups_of(profiles, cases))
    unjoined = analyses_of(profiles, groups_of(profiles, saved.cases))
    for case, old, analysis in zip(cases, saved.cases, analyses, strict=True):
        settings = adjust(analysis.profile.name, case.settings)
        result = analysis.run(settings, case.edits, job, context, case.notes)
        result = replace(result, sign_out=case.sign_out)
        as_saved = next(unjoined) if joint else analysis
        if old.calls:
            is_same = not joint and (result.requested, context) == (old.settings, saved.context)
            again = (
                result
                if is_same
                else as_saved.run(old.settings, old.edits, job, saved.context, old.notes)
            )
            if difference := compare(old.calls, calls_of(again)):
                advice = f"`cnvviewer segment {path.name} --saved-calls` exports the old ones"
                tell((f"{difference.describe(_MOST_CALLS_NAMED)} {advice}.",))
        yield result
