"""`cnvviewer simulate`: write a profile whose true segments are known."""

import argparse
from pathlib import Path

from cnvviewer.core.files.atomic import suffix_among
from cnvviewer.core.model.errors import SettingError

_TEXT = (".tsv", ".txt", ".gz")
_MODEL = ("probes", "seed", "p_r", "p_b", "mu", "sigma", "chromosomes")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, help="table of probes: TSV, or .gz")
    add("--truth", type=Path, help="also write the true segments, as SEG")
    add("--probes", type=int, help="number of probes (100000)")
    add("--seed", type=int, help="the same seed gives the same file (0)")
    add("--p-r", type=float, help="share of regular probes (0.55)")
    add("--p-b", type=float, help="chance that an event begins at a probe (30 events a genome)")
    add("--mu", type=float, help="regular level (0)")
    add("--sigma", type=float, help="noise of a probe (0.15)")
    add("--chromosomes", type=int, help="number of chromosomes, up to 23 (22)")


def run(arguments: argparse.Namespace) -> int:
    suffix_among(arguments.output, _TEXT)
    if arguments.truth:
        suffix_among(arguments.truth, (".seg", *_TEXT))
        if arguments.truth.resolve() == arguments.output.resolve():
            raise SettingError(f"{arguments.truth} is named by both -o and --truth")
    from cnvviewer.core.genome.simulate import simulate
    from cnvviewer.core.writers.simulation import write_simulation

    given = {name: value for name in _MODEL if (value := getattr(arguments, name)) is not None}
    write_simulation(simulate(**given), arguments.output, arguments.truth)
    return 0
