"""What kind each file is, and which files belong together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from cnvviewer.core.model.chromosomes import natural_key
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.readers.columns import Plan, make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import FILE_OPTIONS, ReadOptions
from cnvviewer.core.readers.rows import file_sample_name
from cnvviewer.core.readers.scale import head_appearance
from cnvviewer.core.readers.vocabulary import key

_WAVELENGTH = re.compile(r"(?<!\d)(?:532|635)(?!\d)")


@dataclass
class _File:
    """A summary of a file for matching, much smaller than the file's first rows."""

    path: Path
    kind: str = "probes"
    needs_map: bool = False
    has_baf: bool = False
    is_channel: bool = False
    samples: frozenset[str] = frozenset()
    probes: frozenset[str] = frozenset()


def file_kind(path: str | Path) -> str:
    """`probes`, `intervals`, `probe_map` or `baf`. An unreadable file counts as `probes`."""
    return _summarise(Path(path)).kind


def group_files(
    paths: Iterable[str | Path], dye_swap_files: Iterable[str | Path] = (), **options: Any
) -> list[tuple[Path, dict[str, Any]]]:
    """Each file of measurements with the options to read it, which name its companions."""
    groups = _grouped(paths, ReadOptions(**options).as_dict())
    for swapped in map(Path, dye_swap_files):
        matches = [own for path, own in groups if path.resolve() == swapped.resolve()]
        if not matches:
            raise SettingError(f"{swapped} is named as a dye swap, but is not among the arrays")
        for own in matches:
            own["dye_swap"] = True
    return groups


def _grouped(paths: Iterable[str | Path], given: dict[str, Any]) -> list[tuple[Path, dict]]:
    named = {given.get(name) for name in FILE_OPTIONS}
    unique = list(dict.fromkeys(map(Path, paths)))
    unique = [path for path in unique if str(path.absolute()) not in named] or unique
    if len(unique) == 1:
        return [(unique[0], given)]
    files = [_summarise(path) for path in unique]
    found: dict[Path, dict[str, Path]] = {file.path: {} for file in files}
    maps = [file for file in files if file.kind == "probe_map"]
    for file in files:
        if file.needs_map and maps:
            found[file.path]["probe_map"] = _best_map(file, maps).path
    if "baf_file" not in given:
        _match_bafs(files, found)
    if "reference" not in given:
        _match_channels([file.path for file in files if file.is_channel], found)
    used = {path for companions in found.values() for path in companions.values()}
    return [
        (path, {name: str(other.absolute()) for name, other in companions.items()} | given)
        for path, companions in found.items()
        if path not in used
    ]


def _summarise(path: Path) -> _File:
    try:
        plan = make_plan(open_table(path), ReadOptions())
    except InputError:
        return _File(path)
    kind = _kind(plan)
    return _File(
        path,
        kind,
        needs_map=not (plan.has_places or plan.table.probe_map),
        has_baf=bool(plan.bafs),
        is_channel=plan.format.needs_reference,
        samples=frozenset(name or file_sample_name(plan) for name in plan.values.values()),
        probes=frozenset(plan.table.cells(plan.roles["probe"]) if "probe" in plan.roles else ()),
    )


def _kind(plan: Plan) -> str:
    if plan.format.intervals or (plan.has_seg_suffix and "end" in plan.roles):
        return "intervals"
    if plan.format.name == "VCF of read depths":
        return "baf"  # Beside a file of ratios; alone, its depths are segmented.
    is_track = plan.format.name in ("WIG", "bigWig", "bedGraph")
    if plan.scale not in (None, "counts") or is_track or plan.format.is_sequenced:
        return "probes"
    looks = head_appearance(plan)
    if looks in ("signed", "ratio", "copies"):
        return "probes"
    if looks == "fractions" or (not plan.values and "baf" in plan.roles):
        return "baf"
    is_bed = [key(name) for name in plan.names[:2]] == ["chrom", "chromstart"]
    is_named = ("probe" in plan.roles or "block" in plan.roles) and not is_bed
    if plan.has_places and is_named and (plan.scale == "counts" or not plan.values_are_named):
        return "probe_map"
    return "intervals" if "end" in plan.roles and not plan.values else "probes"


def _name_similarity(one: Path, other: Path) -> float:
    return SequenceMatcher(None, str(one), str(other), autojunk=False).ratio()


def _best_map(file: _File, maps: list[_File]) -> _File:
    return max(
        maps, key=lambda m: (len(m.probes & file.probes), _name_similarity(m.path, file.path))
    )


def _match_bafs(files: list[_File], found: dict[Path, dict[str, Path]]) -> None:
    """A file of allele frequencies goes with the file of its samples that has the nearest name."""
    for baf in (file for file in files if file.kind == "baf"):
        free = [f for f in files if f.kind == "probes" and "baf_file" not in found[f.path]]
        free = [file for file in free if not (file.has_baf and baf.has_baf)]
        fitting = [file for file in free if file.samples & baf.samples]
        if not fitting and len(free) == 1 and max(len(free[0].samples), len(baf.samples)) == 1:
            fitting = free
        if fitting:
            nearest = max(fitting, key=lambda file: _name_similarity(file.path, baf.path))
            found[nearest.path]["baf_file"] = baf.path


def _match_channels(paths: list[Path], found: dict[Path, dict[str, Path]]) -> None:
    """NimbleGen's CGH protocol labels the sample with Cy3 (532 nm), the reference with Cy5."""
    arrays: dict[Path, list[Path]] = {}
    for path in sorted(paths, key=lambda path: natural_key(path.name)):
        arrays.setdefault(path.with_name(_WAVELENGTH.sub("λ", path.name)), []).append(path)
    pairs = [channels for channels in arrays.values() if len(channels) == 2]
    if not pairs and len(paths) == 2:
        # Without wavelengths in the names, the later name is divided by the earlier.
        pairs = [[channels[0] for channels in reversed(arrays.values())]]
    for sample, reference in pairs:
        found[sample]["reference"] = reference
