"""A simulated profile as a table of probes, and its truth as SEG."""

from pathlib import Path

import numpy as np
import polars as pl

from cnvviewer.core.files.atomic import atomic_path, together
from cnvviewer.core.genome.simulate import Simulation


@together()
def write_simulation(simulation: Simulation, path: Path, truth_path: Path | None) -> None:
    profile = simulation.profile
    names = pl.Series(profile.chromosomes, dtype=pl.Enum(profile.chromosomes))
    probes = pl.DataFrame(
        {
            "sample": profile.name,
            "chrom": names.gather(profile.chromosome_of(np.arange(len(profile)))),
            "pos": profile.end,
            "log2ratio": profile.log2ratio,
        }
    )
    _write(probes, path)
    if truth_path:
        first, stop = simulation.edges[:-1], simulation.edges[1:]
        truth = {
            "ID": profile.name,
            "chrom": names.gather(profile.chromosome_of(first)),
            "loc.start": profile.end[first],
            "loc.end": profile.end[stop - 1],
            "num.mark": stop - first,
            "seg.mean": simulation.truth[first],
        }
        _write(pl.DataFrame(truth), truth_path)


def _write(table: pl.DataFrame, path: Path) -> None:
    with atomic_path(path) as temporary:
        table.write_csv(
            temporary,
            separator="\t",
            float_precision=5,
            compression="gzip" if path.suffix.lower() == ".gz" else "uncompressed",
            check_extension=False,
        )
