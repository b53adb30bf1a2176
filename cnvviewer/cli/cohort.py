"""Find the recurrent changes of a cohort, compare two groups, and export the tables."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cnvviewer.cli import options
from cnvviewer.cli.reading import add_read_arguments, read_options
from cnvviewer.cli.segment import add_batch_arguments
from cnvviewer.cli.terminal import print_table, remark, shown_progress
from cnvviewer.core.files.atomic import check_target, suffix_among, together
from cnvviewer.core.files.suffixes import FIGURES
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.words import counted

if TYPE_CHECKING:
    from cnvviewer.core.batch.recipe import Recipe
    from cnvviewer.core.cohort.attributes import Attributes, Groups
    from cnvviewer.core.cohort.findings import Findings
    from cnvviewer.core.cohort.loading import LoadedCohort
    from cnvviewer.core.cohort.peaks import PermutationTest
    from cnvviewer.core.model.job import Job


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="SEG, arrays, folders or workspaces")
    add("-o", "--output", type=Path, metavar="FOLDER", help="write tables, matrices and SEG here")
    add("--json", action="store_true", help="print the regions as JSON")
    add("--figure", type=Path, metavar="FILE", help="frequencies and heat map; PNG, SVG or PDF")
    add(
        "--sort", metavar="BY", help="its rows: a column of --labels, or a locus (default: cluster)"
    )
    add("--window", action="store_true", help="open the cohort window, as with no FILE")

    add = parser.add_argument_group("groups").add_argument
    add("--labels", type=Path, metavar="TABLE", help="sample attributes, a row a sample")
    add("--compare", metavar="COLUMN", help="compare the two groups of this column")
    add("--groups", nargs=2, metavar=("A", "B"), help="the two to compare, if it has more")

    add = parser.add_argument_group("permutation test").add_argument
    add("--fdr", type=float, default=0.05, metavar="Q", help="false discovery rate (0.05)")
    add("--permutations", type=int, default=2000, metavar="N", help="(2000)")
    add("--seed", type=int, default=0, metavar="N", help="(0)")
    add("--sex-chromosomes", action="store_true", help="test X and Y too")

    options.add_sample_table_argument(parser)
    options.add_settings_arguments(parser)
    add_read_arguments(parser)
    add_batch_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    _check_usage(arguments)
    if arguments.window or not arguments.files:
        return _open_window(arguments)
    from cnvviewer.core.batch.quality import quality_remarks
    from cnvviewer.core.cohort.attributes import find_column, match_attributes
    from cnvviewer.core.cohort.findings import examine
    from cnvviewer.core.genome.genome import build_warning
    from cnvviewer.core.readers import read_table

    test, figure, folder = _test(arguments), arguments.figure, arguments.output
    if figure and not (folder and folder.resolve().is_relative_to(figure.parent.resolve())):
        check_target(figure)  # A folder that -o is about to make need not be there yet.
    labels = read_table(arguments.labels) if arguments.labels else None
    if labels is not None and arguments.compare:
        # Report a mistyped column now, not after the whole batch.
        find_column(arguments.labels, arguments.compare, labels.columns)
    with shown_progress() as job:
        loaded = _load(arguments, job)
    cohort, attributes, groups = loaded.cohort, None, None
    warning = build_warning(cohort.outline, cohort.genome)
    remark(filter(None, [*cohort.notes, warning, *quality_remarks(loaded.quality)]))
    if labels is not None:
        attributes = match_attributes(labels, arguments.labels, cohort.samples)
        remark(attributes.notes)
        groups = (
            attributes.groups(arguments.compare, arguments.groups) if arguments.compare else None
        )
    with shown_progress() as job, together():
        findings = examine(loaded, test, groups, job)
        if arguments.output:
            findings.write(arguments.output, job)
        if arguments.figure:
            _draw(findings, attributes, groups, arguments)
    remark(findings.leftovers(folder) if folder else ())
    _print(findings, attributes, arguments)
    return int((loaded.quality["flags"] == "failed").any())


def _check_usage(arguments: argparse.Namespace) -> None:
    for flag, needs in (("compare", "labels"), ("groups", "compare"), ("sort", "figure")):
        if getattr(arguments, flag) and not getattr(arguments, needs):
            raise SettingError(f"--{flag} needs --{needs}")
    if arguments.figure:
        suffix_among(arguments.figure, FIGURES)
    for flag in ("output", "figure", "json", "compare", "scheduler", "workers"):
        if getattr(arguments, flag) and (arguments.window or not arguments.files):
            raise SettingError(f"--{flag} needs a FILE, and does not go with --window")


def _test(arguments: argparse.Namespace) -> "PermutationTest":
    from cnvviewer.core.cohort.peaks import PermutationTest

    return PermutationTest(
        arguments.fdr, arguments.permutations, arguments.seed, arguments.sex_chromosomes
    )


def _recipe(arguments: argparse.Namespace) -> "Recipe":
    from cnvviewer.core.batch.recipe import Recipe

    table = options.sample_table_from(arguments)
    return Recipe(
        options.settings_from(arguments), options.context_from(arguments), sample_table=table
    )


def _load(arguments: argparse.Namespace, job: "Job") -> "LoadedCohort":
    from cnvviewer.core.batch.workers import open_workers
    from cnvviewer.core.cohort.loading import load_planned, plan_cohort

    recipe = _recipe(arguments)
    planned = plan_cohort(arguments.files, read_options(arguments), job, recipe.sample_table.path)
    # With no array to segment, no cluster is contacted.
    count, scheduler = (arguments.workers, arguments.scheduler) if planned.units else (None, None)
    with open_workers(len(planned.units), count, scheduler) as workers:
        loaded = load_planned(planned, recipe, workers, job)
    return replace(loaded, inputs=(*loaded.inputs, *filter(None, [arguments.labels])))


def _print(
    findings: "Findings", attributes: "Attributes | None", arguments: argparse.Namespace
) -> None:
    cohort, comparison = findings.cohort, findings.comparison
    if arguments.json:
        report = {
            "samples": cohort.samples,
            "regions": findings.regions.to_dicts(),
            "comparison": None if comparison is None else comparison.to_dicts(),
            "notes": [*cohort.notes, *(attributes.notes if attributes else ())],
        }
        print(json.dumps(report, indent=1))
        return
    print(counted(len(cohort.samples), "sample"))
    titles = "Recurrent regions", f"Regions that differ by {arguments.compare}"
    for title, table in zip(titles, (findings.regions, comparison), strict=True):
        if table is not None:
            print(
                f"\n{title} at a false discovery rate of {arguments.fdr:g}: {len(table) or 'none'}"
            )
            if len(table):
                print_table(table.drop("genes", "peak_genes", strict=False))


def _draw(
    findings: "Findings",
    attributes: "Attributes | None",
    groups: "Groups | None",
    arguments: argparse.Namespace,
) -> None:
    from cnvviewer.core.cohort import ordering
    from cnvviewer.core.genome.locus import parse_locus
    from cnvviewer.gui.cohort.drawing import save_figure
    from cnvviewer.gui.cohort.scene import make_scene
    from cnvviewer.gui.figures.devices import ensure_application

    cohort, by = findings.cohort, arguments.sort or arguments.compare
    if not by:
        order = ordering.by_clustering(cohort)
    elif attributes and by.casefold() in map(str.casefold, attributes.columns):
        order = ordering.by_attribute(attributes, by)
    else:
        order = ordering.by_locus(cohort, parse_locus(by, cohort.outline, cohort.genome))
    ensure_application()
    scene = make_scene(cohort, order, findings.comparison if groups else findings.regions, groups)
    save_figure(scene, arguments.figure, inputs=findings.loaded.inputs)


def _open_window(arguments: argparse.Namespace) -> int:
    """Open the cohort window. The main window stays hidden until a sample is clicked."""
    from cnvviewer.gui import app

    recipe, test, reading = _recipe(arguments), _test(arguments), read_options(arguments)
    application = app.start()

    from cnvviewer.gui.window import MainWindow

    main = MainWindow()
    main.cohort.open.trigger()
    window = main.cohort.cohort_window
    assert window
    window.sample_chosen.connect(lambda name, path, region: main.show())
    window.start_with(recipe, test)
    window.study.labels = arguments.labels
    if arguments.files:
        window.study.open_paths(arguments.files, reading)
    return app.run(application, main)
