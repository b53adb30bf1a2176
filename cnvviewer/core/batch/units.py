"""The pieces of work that a batch hands to its workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cnvviewer import __version__
from cnvviewer.core.batch.recipe import Outcome, Recipe, analyse, outcome_of
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.readers import group_files, read
from cnvviewer.core.readers.options import FILE_OPTIONS


@dataclass(frozen=True)
class Unit:
    """A file for a worker to read, or `profiles` of it that are read already.

    `names` gives new names to samples whose own are taken.
    """

    path: Path
    options: Mapping[str, Any]
    profiles: tuple[Profile, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)

    @property
    def input_paths(self) -> list[Path]:
        companions = (self.options.get(name) for name in FILE_OPTIONS)
        return [self.path, *(Path(path) for path in companions if path)]

    def read(self, job: Job) -> list[Profile]:
        return read(self.path, job, probes_only=True, **self.options)


def plan(files: Sequence[Path], options: Mapping[str, Any], job: Job) -> list[Unit]:
    """One unit for each file. A single file is read here, and gives one for each sample."""
    units = [Unit(path.absolute(), own) for path, own in group_files(files, **options)]
    if len(units) != 1:
        return units
    (unit,) = units
    return [replace(unit, profiles=(profile,)) for profile in unit.read(job)]


def work(unit: Unit, recipe: Recipe, job: Job) -> list[Outcome]:
    """What a worker runs. Whatever is wrong with the unit comes back as an outcome."""
    try:
        job.check()
        if recipe.version != __version__:
            raise InputError(f"the worker has cnvviewer {__version__}, not {recipe.version}")
        profiles = [
            replace(profile, name=unit.names[profile.name])
            if profile.name in unit.names
            else profile
            for profile in unit.profiles or unit.read(job)
        ]
        outcomes = [outcome_of(*pair, recipe, job) for pair in analyse(profiles, recipe, job)]
        return [_with_old_name(outcome, unit) for outcome in outcomes]
    except (Cancelled, SettingError):
        raise
    except Exception as error:
        return [failure(unit, error)]


def _with_old_name(outcome: Outcome, unit: Unit) -> Outcome:
    for old, new in unit.names.items():
        if new == outcome.name:
            note = f"is {old} of {unit.path}, renamed because an earlier sample has that name"
            return replace(outcome, notes=[*outcome.notes, note], name_in_file=old)
    return outcome


def failure(unit: Unit, error: BaseException) -> Outcome:
    name = ", ".join(profile.name for profile in unit.profiles)
    cause = str(error) if isinstance(error, InputError) else f"unexpected error: {error!r}"
    if unit.path.name not in cause:
        cause = f"{unit.path}: sample {name}: {cause}" if name else f"{unit.path}: {cause}"
    return Outcome(name, str(unit.path), error=cause)
