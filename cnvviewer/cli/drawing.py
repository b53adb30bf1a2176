"""What `plot` and `report` share."""

import argparse
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from cnvviewer.cli import options
from cnvviewer.cli.reading import add_read_arguments, read_options
from cnvviewer.cli.terminal import remark
from cnvviewer.core.files.atomic import check_target, suffix_among
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.gui.toolkit.palette import LIGHT, Palette

if TYPE_CHECKING:
    from cnvviewer.core.batch.sample_table import SampleTable
    from cnvviewer.core.results.result import Result


def add_drawing_arguments(parser: argparse.ArgumentParser, output_help: str) -> None:
    options.add_file_arguments(parser, "array files, or a workspace", output_help)
    parser.add_argument("--blue-gains", action="store_true", help="gains blue and losses red")
    options.add_joint_argument(parser)
    options.add_family_argument(parser)
    options.add_sample_table_argument(parser)
    options.add_settings_arguments(parser)
    add_read_arguments(parser)


def prepare(arguments: argparse.Namespace, suffixes: Sequence[str]) -> None:
    """Refuse before any work what would fail after it."""
    for path in arguments.outputs:
        suffix_among(path, suffixes)
        check_target(path, inputs_from(arguments))
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise InputError(
            f"cannot draw: {error}\nOn Debian or Ubuntu: sudo apt install libegl1 libgl1 "
            "libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libx11-6 fonts-dejavu-core"
        ) from error


def inputs_from(arguments: argparse.Namespace) -> list[Path]:
    return [*arguments.files, *filter(None, [arguments.sample_table, arguments.family])]


def palette_from(arguments: argparse.Namespace) -> Palette:
    return LIGHT.swapped() if arguments.blue_gains else LIGHT


def results_from(arguments: argparse.Namespace) -> Iterator["Result"]:
    table, names = options.sample_table_from(arguments), []
    for result in _results(arguments, table):
        names.append(result.profile.name)
        sexes = result.sexes.doubt and f"{result.profile.name}: {result.sexes.doubt}"
        warnings = result.build_warning, result.track_warning, sexes
        remark(filter(None, warnings))
        yield result
    remark(table.notes(names))


def _results(arguments: argparse.Namespace, table: "SampleTable") -> Iterator["Result"]:
    from cnvviewer.core.batch.recipe import Recipe, analyse
    from cnvviewer.core.files.suffixes import is_workspace
    from cnvviewer.core.model.job import Job
    from cnvviewer.core.results.family.matching import with_parents

    reading = read_options(arguments)
    if arguments.joint and len(arguments.files) > 1 and any(map(is_workspace, arguments.files)):
        raise SettingError("--joint takes array files, or one workspace alone")
    for path in filter(is_workspace, arguments.files):
        for result in options.results_from_workspace(path, arguments, table):
            if not reading.get("samples") or result.profile.name in reading["samples"]:
                yield result
    if files := [path for path in arguments.files if not is_workspace(path)]:
        recipe = Recipe(
            options.settings_from(arguments), options.context_from(arguments), sample_table=table
        )
        pedigree, profiles = (
            options.pedigree_from(arguments),
            options.read_samples(files, arguments),
        )
        results = (result for _, result in analyse(profiles, recipe, Job(), arguments.joint))
        yield from with_parents(results, pedigree, remark)
