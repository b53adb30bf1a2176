"""Panels from array files, and to and from a file of their own."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from cnvviewer.core.files.atomic import atomic_path
from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.files.suffixes import is_panel
from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.panel.building import MOST_VALUES, Member, build_panel, members_of
from cnvviewer.core.panel.panel import Panel, PanelSource
from cnvviewer.core.readers import ReadOptions, group_files, read
from cnvviewer.core.readers.folders import find_inputs

_FORMAT, _VERSION = "cnvviewer panel", 1
_ARRAYS = {"offsets": "i8", "start": "i8", "values": "i2", "depths": "f8", "scatter": "f8"}
# The options of `read` that belong to one sample, and not to its platform.
_OF_ONE_SAMPLE = ("samples", "baf_file", "dye_swap_files")
_latest, _lock = LatestCache(), Lock()


def open_panel(
    paths: Iterable[str | Path], options: Mapping[str, Any] | None = None, job: Job | None = None
) -> Panel:
    """From array files, folders of them and saved panels. `options` are those of `read`."""
    paths = [Path(path) for path in paths]
    found = find_inputs(path for path in paths if not is_panel(path))
    if wrong := found.segments + found.workspaces:
        raise InputError(f"{wrong[0]}: a panel is made of probes, not of segments or workspaces")
    files = dict.fromkeys(path.absolute() for path in (*filter(is_panel, paths), *found.arrays))
    shared = {key: value for key, value in (options or {}).items() if key not in _OF_ONE_SAMPLE}
    shared = ReadOptions(**shared).as_dict() if found.arrays else {}
    return load_source(PanelSource(tuple(files), shared), job)


def load_source(source: PanelSource, job: Job | None = None) -> Panel:
    """The last panel is kept while its files are unchanged: each sample of a batch asks for it."""
    stats = [file.stat() if file.is_file() else None for file in source.paths]
    key = source, [stat and (stat.st_mtime_ns, stat.st_size) for stat in stats]
    with _lock:
        return _latest.recall("panel", key, lambda: _made(source, job or Job()))


def save_panel(panel: Panel, path: str | Path) -> None:
    """As a NumPy .npz archive."""
    header = {"format": _FORMAT, "version": _VERSION}
    text = json.dumps(header | {"names": panel.names, "chromosomes": panel.chromosomes})
    arrays = {name: getattr(panel, name) for name in _ARRAYS}
    with atomic_path(path, panel.source.paths) as temporary, temporary.open("wb") as stream:
        np.savez(stream, header=np.array(text), **arrays)


def _made(source: PanelSource, job: Job) -> Panel:
    is_saved = len(source.files) == 1 and is_panel(source.files[0])
    panel = _load(source.files[0]) if is_saved else build_panel(_members(source, job), job)
    checksums = tuple(map(file_checksum, source.paths))
    return replace(panel, source=source, file_checksums=checksums, reload=load_source)


def _members(source: PanelSource, job: Job) -> Iterator[Member]:
    for file in filter(is_panel, source.files):
        yield from members_of(_load(file))
    arrays = [file for file in source.files if not is_panel(file)]
    groups = group_files(arrays, **source.options) if arrays else []
    for done, (file, options) in enumerate(groups):
        job.report(done / len(groups), f"Reading {file.name} for the panel")
        yield from map(Member.of, read(file, probes_only=True, **options))


def _load(path: Path) -> Panel:
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
            if sum(part.file_size for part in archive.zip.infolist()) > 4 * MOST_VALUES:
                raise InputError(f"{path}: a panel holds at most {MOST_VALUES:,} values")
            header = json.loads(str(archive["header"]))
            if header["format"] == _FORMAT and header["version"] > _VERSION:
                raise InputError(
                    f"{path} was saved by a later release of cnvviewer: please upgrade"
                )
            arrays: dict[str, Any] = {
                name: np.ascontiguousarray(archive[name], t) for name, t in _ARRAYS.items()
            }
        names, chromosomes = (tuple(map(str, header[key])) for key in ("names", "chromosomes"))
        panel = Panel(names, chromosomes, **arrays, source=PanelSource((path,)))
        sizes = len(panel.offsets) - 1, panel.offsets[-1], len(panel.scatter), len(panel.depths)
        wanted = len(panel.chromosomes), len(panel.start), len(panel.start), len(panel)
        if sizes != wanted or panel.values.shape != (len(panel), len(panel.start)):
            raise ValueError("its parts differ in size")
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged, or not a cnvviewer panel") from None
    return panel
