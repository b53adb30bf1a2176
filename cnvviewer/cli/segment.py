"""Segment files or folders, and export all their samples."""

import argparse
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cnvviewer.cli import options
from cnvviewer.cli.reading import add_read_arguments, read_options
from cnvviewer.cli.terminal import remark, shown_progress
from cnvviewer.core.files.atomic import check_target, together
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import counted, listing
from cnvviewer.core.writers import FORMATS, check_output, write_rendered

if TYPE_CHECKING:
    from cnvviewer.core.batch.recipe import Outcome, Recipe
    from cnvviewer.core.model.profile import Profile
    from cnvviewer.core.results.result import Result


def configure(parser: argparse.ArgumentParser, output_help: str = "") -> None:
    suffixes = ", ".join(known.suffix for known in FORMATS)
    options.add_file_arguments(
        parser,
        "array files, folders, or a workspace",
        output_help or f"for all samples; may repeat; {suffixes}",
    )
    options.add_joint_argument(parser)
    options.add_family_argument(parser)
    options.add_sample_table_argument(parser)
    options.add_settings_arguments(parser)
    options.add_export_arguments(parser).add_argument(
        "--saved-calls",
        action="store_true",
        help="export a workspace's calls as they were saved, as BED, SEG or TSV; nothing is rerun",
    )
    add_read_arguments(parser)
    add_batch_arguments(parser).add_argument(
        "--quality", type=Path, metavar="TSV", help="write the quality table, a row a sample"
    )


def add_batch_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("batch", "run an interrupted command again to resume it")
    group.add_argument(
        "--workers", type=int, metavar="N", help="files worked on at once (default: one a core)"
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return group


def run(arguments: argparse.Namespace) -> int:
    if arguments.saved_calls:
        return _export_saved_calls(arguments)
    return export_files(recipe_from(arguments), arguments)


def recipe_from(arguments: argparse.Namespace) -> "Recipe":
    from cnvviewer.core.batch.recipe import Recipe

    return Recipe(
        options.settings_from(arguments),
        options.context_from(arguments),
        tuple(path.absolute() for path in dict.fromkeys(arguments.outputs)),
        options.export_options_from(arguments),
        quality=arguments.quality is not None,
        sample_table=options.sample_table_from(arguments),
    )


def export_files(recipe: "Recipe", arguments: argparse.Namespace) -> int:
    from cnvviewer.core.readers.folders import find_inputs

    _check_outputs(arguments, recipe.paths)
    inputs = find_inputs(arguments.files, recipe.sample_table.path)
    _check_outputs(arguments, inputs.used)
    remark(inputs.notes)
    if not inputs.workspaces:
        are_related = arguments.joint or arguments.family
        return (_run_together if are_related else _run_files)(inputs.used, recipe, arguments)
    if len(inputs.used) > 1:
        raise SettingError("give a workspace alone; to use its settings on files, use --preset")
    return _run_workspace(inputs.workspaces[0], recipe, arguments)


def _run_files(files: list[Path], recipe: "Recipe", arguments: argparse.Namespace) -> int:
    from cnvviewer.core.batch.batch import Batch
    from cnvviewer.core.batch.units import plan, work
    from cnvviewer.core.batch.workers import open_workers

    with shown_progress() as job:
        units = plan(files, read_options(arguments), job)
    _check_outputs(arguments, {path for unit in units for path in unit.input_paths})
    with open_workers(len(units), arguments.workers, arguments.scheduler) as workers:
        if len(units) == 1 and not arguments.scheduler:
            return _export(work(units[0], recipe, Job()), recipe, arguments)
        recipe = replace(recipe, quality=True)
        folder = recipe.outputs[0].with_name(f".{recipe.outputs[0].name}.resume")
        batch = Batch(units, recipe, folder)
        try:
            with shown_progress() as job:
                batch.run(workers, job)
        except KeyboardInterrupt:
            remark(["interrupted; run the same command again to resume"])
            raise
    if batch.resumed:
        remark([f"resumed: {counted(batch.resumed, 'sample')} done already"])
    status = _export(batch, recipe, arguments)
    batch.remove()
    return status


def _run_together(files: list[Path], recipe: "Recipe", arguments: argparse.Namespace) -> int:
    """For samples whose results depend on each other: joint ones, and families."""
    from cnvviewer.core.batch.recipe import analyse, outcome_of
    from cnvviewer.core.readers import group_files, read
    from cnvviewer.core.results.family.matching import with_parents

    if arguments.scheduler:
        raise SettingError("--joint and --family run on this machine: leave out --scheduler")
    job, pedigree, analyses = Job(), options.pedigree_from(arguments), deque()  # type: ignore[var-annotated]
    groups: Iterable[list[Profile]]
    if arguments.joint:
        groups = [options.read_samples(files, arguments)]
    else:
        named = group_files(files, **read_options(arguments))
        groups = (read(path, probes_only=True, **own) for path, own in named)

    def results() -> Iterator["Result"]:
        for profiles in groups:
            _check_outputs(arguments, {path for one in profiles for path in one.source.paths})
            for analysis, result in analyse(profiles, recipe, job, arguments.joint):
                analyses.append(analysis)
                yield result

    outcomes = [
        outcome_of(analyses.popleft(), result, recipe, job)
        for result in with_parents(results(), pedigree, remark)
    ]
    return _export(outcomes, recipe, arguments)


def _run_workspace(path: Path, recipe: "Recipe", arguments: argparse.Namespace) -> int:
    from cnvviewer.core.batch.recipe import outcome_of
    from cnvviewer.core.pipeline import Analysis
    from cnvviewer.core.saved.workspace import read_workspace_file

    # The window puts confidence in its tables while it shows it.
    shown = bool(read_workspace_file(path).view.get("confidence"))
    export = replace(recipe.export, confidence=arguments.confidence or shown)
    recipe, outcomes = replace(recipe, export=export), []
    for result in options.results_from_workspace(path, arguments, recipe.sample_table):
        _check_outputs(arguments, result.input_paths)
        outcomes.append(outcome_of(Analysis.of(result), result, recipe, Job()))
    return _export(outcomes, recipe, arguments)


def _export_saved_calls(arguments: argparse.Namespace) -> int:
    from cnvviewer.core.files.suffixes import is_workspace
    from cnvviewer.core.saved.calls import export_saved
    from cnvviewer.core.saved.workspace import read_workspace_file

    path, *others = arguments.files
    if others or not is_workspace(path):
        raise SettingError("--saved-calls takes one workspace, and no other file")
    _check_saved_calls_flags(arguments)
    saved = read_workspace_file(path)
    cases = [c for c in saved.cases if not arguments.samples or c.sample.name in arguments.samples]
    calls = [case.calls for case in cases if case.calls]
    if not saved.release:
        raise InputError(f"{path} holds no calls: cnvviewer 0.2.0 and earlier did not save them")
    if not calls:
        raise InputError(f"{path} holds no calls of {listing(arguments.samples or ['any sample'])}")
    missing = [case.sample.name for case in cases if not case.calls]
    remark(f"{path} holds no calls of {name}" for name in missing)
    with together():
        for output in dict.fromkeys(arguments.outputs):
            export_saved(calls, output, options.export_options_from(arguments), saved.paths)
    return int(bool(missing))


def _check_saved_calls_flags(arguments: argparse.Namespace) -> None:
    """Refuse the flags that would change calls, since they could only be ignored."""
    parser = argparse.ArgumentParser()
    configure(parser)
    allowed = {"files", "outputs", "saved_calls", "samples", "chromosome_style", "track_line"}
    defaults = vars(parser.parse_args(["FILE", "-o", "OUT"]))
    if any(getattr(arguments, name) != defaults[name] for name in defaults.keys() - allowed):
        raise SettingError(
            "--saved-calls goes only with --sample, --chromosome-style and --track-line"
        )


def _check_outputs(arguments: argparse.Namespace, inputs: Iterable[Path]) -> None:
    inputs = [*inputs, *filter(None, [arguments.preset, arguments.family])]
    for path in arguments.outputs:
        check_output(path, inputs)
    if arguments.quality:
        check_target(arguments.quality, inputs)
        if arguments.quality.resolve() in {path.resolve() for path in arguments.outputs}:
            raise SettingError(f"{arguments.quality} is named by both -o and --quality")


def _export(outcomes: Iterable["Outcome"], recipe: "Recipe", arguments: argparse.Namespace) -> int:
    """Write every sample that succeeded. The status is 1 if any did not."""
    from cnvviewer.core.batch.quality import quality_remarks, quality_table
    from cnvviewer.core.writers.tables import write_table

    quality = quality_table(outcomes)
    remark(quality_remarks(quality))
    done = quality.filter(quality["flags"].ne_missing("failed"))
    remark(recipe.sample_table.notes(done["sample"].to_list()))
    failed = len(quality) - len(done)
    if failed < len(quality):
        with together():
            for index, path in enumerate(recipe.outputs):
                pieces = (outcome.pieces[index] for outcome in outcomes if not outcome.error)
                write_rendered(pieces, path, recipe.export)
            if arguments.quality:
                write_table(quality, arguments.quality)
    if len(quality) > 1:
        written = counted(len(quality) - failed, "sample")
        remark([f"{written} written, {failed:,} failed" if failed else f"{written} written"])
    return int(failed > 0)
