"""Save a figure."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cnvviewer.core.files.atomic import suffix_among, write_bytes
from cnvviewer.core.genome.locus import around, find_gene, parse_locus
from cnvviewer.core.model.edits import Region
from cnvviewer.core.results.result import Result
from cnvviewer.gui.figures import devices
from cnvviewer.gui.figures.child_process import draw_without_blocking
from cnvviewer.gui.figures.figure import Figure
from cnvviewer.gui.toolkit.palette import LIGHT, Palette

DEVICES = {".png": devices.png, ".svg": devices.svg, ".pdf": devices.pdf}


def save_figure(
    results: Sequence[Result],
    path: str | Path,
    region: Region | None = None,
    y_range: tuple[float, float] | None = None,
    palette: Palette = LIGHT,
    inputs: Iterable[Path] = (),
) -> None:
    """Draw the samples, one under the other, over the region or else the whole genome."""
    suffix = suffix_among(path, DEVICES)
    inputs = [*inputs, *(source for result in results for source in result.input_paths)]
    # Copies lack the cached values, such as the genome, and so are quicker to pickle.
    draw = partial(
        figure_bytes, suffix, [replace(one) for one in results], region, y_range, palette
    )
    write_bytes(path, draw() if suffix == ".png" else draw_without_blocking(draw), inputs)


def figure_bytes(suffix: str, *arguments: Any) -> bytes:
    """`arguments` are those of Figure."""
    devices.ensure_application()
    return DEVICES[suffix](Figure(*arguments))


def region_named(text: str, result: Result) -> Region:
    """A gene is shown with its surroundings, for it seldom holds many probes."""
    region = parse_locus(text, result.profile, result.genome)
    return around(region, result.profile) if find_gene(text, result.genome) else region
