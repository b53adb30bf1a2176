"""Write a report for each sample."""

import argparse
import re
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from cnvviewer.cli.drawing import (
    add_drawing_arguments,
    inputs_from,
    palette_from,
    prepare,
    results_from,
)
from cnvviewer.cli.terminal import remark
from cnvviewer.core.files.atomic import together
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.signout import FIELDS
from cnvviewer.core.model.words import numbered

SUFFIXES = (".html", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    several = "with several samples, out.pdf becomes out.SAMPLE.pdf"
    add_drawing_arguments(parser, f"may repeat; {', '.join(SUFFIXES)}; {several}")
    group = parser.add_argument_group("the report's fields", "as free text")
    for name in FIELDS:
        group.add_argument(f"--{name}", metavar="TEXT")


def run(arguments: argparse.Namespace) -> int:
    prepare(arguments, SUFFIXES)
    from cnvviewer.core.pipeline import with_confidence
    from cnvviewer.gui.figures.report import save_report

    results = results_from(arguments)
    first = list(islice(results, 2))
    if not first:
        raise InputError("there is no such sample to report on")
    taken: set[str] = set()
    given = {name: text for name in FIELDS if (text := getattr(arguments, name)) is not None}
    for result in chain(first, results):
        paths: list[Path] = arguments.outputs
        if len(first) > 1:
            label = _label(result.profile.name, taken)
            paths = [path.with_suffix(f".{label}{path.suffix}") for path in paths]
            remark(f"writing {path}" for path in paths)
        result = with_confidence(replace(result, sign_out=replace(result.sign_out, **given)))
        with together():
            for path in paths:
                save_report(result, path, palette_from(arguments), inputs_from(arguments))
    return 0


def _label(name: str, taken: set[str]) -> str:
    """A part of a file name that no other sample has, even where letter case is ignored."""
    label = re.sub(r"[^\w.+-]+", "_", name)[:80]
    if label.casefold() in taken:
        label = numbered(label, taken, str.casefold)
    taken.add(label.casefold())
    return label
