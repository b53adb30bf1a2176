"""Draw the samples, one under the other, over the genome or one locus."""

import argparse
import math
from itertools import islice

from cnvviewer.cli.drawing import add_drawing_arguments, palette_from, prepare, results_from
from cnvviewer.core.files.atomic import together
from cnvviewer.core.files.suffixes import FIGURES
from cnvviewer.core.model.errors import InputError, SettingError

SUFFIXES = tuple(FIGURES)


def configure(parser: argparse.ArgumentParser) -> None:
    add_drawing_arguments(parser, f"may repeat; {', '.join(SUFFIXES)}")
    parser.add_argument(
        "--locus", help="chr8, 8:127,000,000-129,000,000, 8q24 or MYC (default: the whole genome)"
    )
    parser.add_argument(
        "--y-range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="of the log2 ratios"
    )


def run(arguments: argparse.Namespace) -> int:
    y_range = tuple(arguments.y_range) if arguments.y_range else None
    if y_range and not 1e-6 < y_range[1] - y_range[0] < math.inf:
        raise SettingError("--y-range needs a low value, then a higher one")
    prepare(arguments, SUFFIXES)
    from cnvviewer.gui.figures.export import region_named, save_figure
    from cnvviewer.gui.figures.figure import MOST_SAMPLES

    results = list(islice(results_from(arguments), MOST_SAMPLES + 1))
    if not 1 <= len(results) <= MOST_SAMPLES:
        raise InputError(f"a figure stacks 1 to {MOST_SAMPLES} samples: choose them with --sample")
    region = region_named(arguments.locus, results[0]) if arguments.locus else None
    with together():
        for path in arguments.outputs:
            save_figure(results, path, region, y_range, palette_from(arguments))
    return 0
