"""`cnvviewer prepare`: compile every kernel, by running each kind of analysis on a small sample."""

import argparse
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cnvviewer.cli.terminal import remark

if TYPE_CHECKING:
    from cnvviewer.core.results.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no flags."""


def run(arguments: argparse.Namespace) -> int:
    remark(["compiling for this computer; the first time, that takes up to a minute"])
    results = _analyse()
    with suppress(ImportError):  # A server may lack Qt's libraries, and then draws nothing.
        _draw(results)
    return 0


def _analyse() -> list["Result"]:
    import numpy as np

    from cnvviewer.core.cohort.voting import leave_one_out
    from cnvviewer.core.genome.simulate import demo, simulate
    from cnvviewer.core.model.job import Job
    from cnvviewer.core.panel.building import Member, build_panel
    from cnvviewer.core.panel.correction import corrected
    from cnvviewer.core.pipeline import segment_jointly

    random, plain = np.random.default_rng(0), simulate(2000).profile
    reads = random.poisson(5 * 2**plain.log2ratio).astype(np.float64)
    counted = replace(plain, counts=reads, log2ratio=np.log2(np.maximum(reads, 0.5) / 5))
    twins = [replace(plain, name=n, log2ratio=random.normal(plain.log2ratio, 0.1)) for n in "abc"]
    cleaned = corrected(plain, build_panel(map(Member.of, twins), Job()))
    leave_one_out(random.normal(size=(8, 4)), np.arange(8) < 4, np.arange(8), 2)
    groups = [plain], [demo(2000)], [counted], [cleaned], twins
    return [segment_jointly(group)[0].with_confidence() for group in groups]


def _draw(results: list["Result"]) -> None:
    import numpy as np

    from cnvviewer.core.batch.segments import from_result
    from cnvviewer.core.cohort.assembly import assemble
    from cnvviewer.gui.cohort.heat import heat_image
    from cnvviewer.gui.drawing import raster
    from cnvviewer.gui.toolkit.palette import LIGHT

    raster.warm_up()
    heat_image(assemble([from_result(results[0])]), np.arange(1), (0, 9), (9, 9), LIGHT)
