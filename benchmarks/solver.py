"""The exact solver on one core, the whole analysis, and the peers that are installed.

Peers: DNAcopy and changepoint through Rscript (set RSCRIPT_CHANGEPOINT if the latter lives in
another R), and ruptures and skchange from the `benchmarks` extra.
"""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import numpy as np

import cnvviewer
from benchmarks.harness import SHAPES, best_time, profile, show
from cnvviewer.core.model.job import Job
from cnvviewer.core.pipeline import warm_up
from cnvviewer.core.segmentation.noise.signal import log_ratio_signal
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model

MILLION = 1_000_000
one_core = patch.dict(os.environ, NUMBA_NUM_THREADS="1")

_DNACOPY = """suppressMessages(library(DNAcopy)); set.seed(1)
data <- CNA(x, chrom, seq_along(x), presorted = TRUE)
cat(system.time(segment(smooth.CNA(data), verbose = 0))[["elapsed"]])"""
_CHANGEPOINT = """suppressMessages(library(changepoint))
seconds <- system.time(found <- cpt.mean(x, "Manual", 28, "PELT", class = FALSE))[["elapsed"]]
cat(seconds, head(found, -1))"""


def cells_of(z: np.ndarray, offsets: np.ndarray) -> Cells:
    return Cells(np.arange(len(z) + 1), np.ones((len(z), 1)), z.reshape(-1, 1), offsets)


def model_of(cells: Cells, p_r: float, beta: float) -> Model:
    return Model(cells.spans, p_r, math.exp(-beta), np.zeros(1))


def solve_times(cells: Cells, p_r: float, beta: float) -> tuple[float, float]:
    """Nanoseconds a probe: with the screen still to build, and at a later step of a drag."""
    model, scale = model_of(cells, p_r, beta), 1e9 / len(cells)
    first = best_time(lambda: model.solve(replace(cells), Job()), 5)
    tried = cells.shortlist if model.is_strict else cells
    return first * scale, best_time(lambda: model.solve(tried, Job()), 5) * scale


def shortlist_time(cells: Cells) -> float:
    """Nanoseconds a probe, which the first step of a drag pays once."""
    return best_time(lambda: Cells.shortlist.func(cells), 5) * 1e9 / len(cells)


@one_core
def solver() -> None:
    for shape in SHAPES:
        signal = log_ratio_signal(profile(shape, MILLION), cnvviewer.Settings())
        cells = cells_of(signal.value, signal.offsets)
        for p_r in (0.505, 0.55):
            first, again = solve_times(cells, p_r, 14)
            show(f"{shape}, p_r {p_r}: first solve, β 14", first, "ns/probe", "≤ 25")
            show(f"{shape}, p_r {p_r}: again, β 14", again, "ns/probe", "≤ 15")
            show(
                f"{shape}, p_r {p_r}: again, β 7", solve_times(cells, p_r, 7)[1], "ns/probe", "≤ 35"
            )
        show(f"{shape}: making the shortlist", shortlist_time(cells), "ns/probe")


@one_core
def growth() -> None:
    for probes in (100_000, MILLION, 7 * MILLION):
        shapes = {
            "noise": np.random.default_rng(0).normal(size=probes),
            "trend with no noise": np.linspace(0, 5, probes),
        }
        for name, z in shapes.items():
            cells = cells_of(z, np.array([0, probes]))
            model = model_of(cells, 0.55, 14)
            tracemalloc.start()
            seconds = best_time(lambda m=model, c=cells: m.solve(replace(c), Job()), 2)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            show(f"{name}, one chromosome of {probes:,}", seconds / probes * 1e9, "ns/probe")
            show("  memory reserved", peak / probes, "B/probe")


def run_r(rscript: str | None, program: str, x: np.ndarray, chrom: np.ndarray) -> list[float]:
    """The numbers that the program prints; none if R or the package is missing."""
    if not rscript:
        return []
    with tempfile.TemporaryDirectory() as folder:
        np.r_[x, chrom].astype(np.float64).tofile(Path(folder) / "data")
        load = f"n <- {len(x)}; all <- readBin('data', 'double', 2 * n)\n"
        load += "x <- all[1:n]; chrom <- all[-(1:n)]\n"
        done = subprocess.run([rscript, "-e", load + program], cwd=folder, capture_output=True)
    return [float(word) for word in done.stdout.split()] if done.returncode == 0 else []


def analysis() -> None:
    for shape in (*SHAPES, "wavy"):
        sample = profile(shape, MILLION)
        ours = best_time(lambda p=sample: cnvviewer.segment(p))
        show(f"{shape}: whole automatic analysis", ours * 1e3, "ms")
        chrom = sample.chromosome_of(np.arange(len(sample)))
        for seconds in run_r(shutil.which("Rscript"), _DNACOPY, sample.log2ratio, chrom):
            show(f"{shape}: DNAcopy, {seconds:.1f} s, over ours", seconds / ours, "×", "≥ 250")


def _timed(work: Callable[[], list[int]]) -> list[float]:
    start = time.perf_counter()
    breaks = work()
    return [time.perf_counter() - start, *breaks]


def _ruptures(z: np.ndarray) -> list[float]:
    from ruptures import KernelCPD

    return _timed(lambda: KernelCPD("linear", min_size=1).fit(z).predict(pen=28)[:-1])


def _skchange(z: np.ndarray) -> list[float]:
    from skchange.detectors import FPOP

    FPOP(penalty=28).fit(z[:100, None]).predict(z[:100, None])
    return _timed(lambda: list(FPOP(penalty=28).fit(z[:, None]).predict(z[:, None])))


def _changepoint(z: np.ndarray) -> list[float]:
    rscript = os.environ.get("RSCRIPT_CHANGEPOINT") or shutil.which("Rscript")
    return run_r(rscript, _CHANGEPOINT, z, np.zeros(len(z)))


@one_core
def peers() -> None:
    """At p_r = 0.5 the model is least squares with a penalty of 2β a break."""
    solvers = {"changepoint": _changepoint}
    solvers |= {n: f for n, f in (("ruptures", _ruptures), ("skchange", _skchange)) if find_spec(n)}
    for shape in SHAPES:
        z = log_ratio_signal(profile(shape, MILLION), cnvviewer.Settings()).value[:45_000, 0].copy()
        cells = cells_of(z, np.array([0, len(z)]))
        ours = solve_times(cells, 0.5, 14)[0] * len(z) / 1e9
        breaks = model_of(cells, 0.5, 14).solve(cells, Job()).edges[1:-1].tolist()
        for name, peer in solvers.items():
            if answer := peer(z):
                verdict = f"same {len(breaks)} breaks" if answer[1:] == breaks else "DIFFERENT"
                show(f"{shape}, 45,000 probes: {name} over ours", answer[0] / ours, "×", verdict)


if __name__ == "__main__":
    warm_up()
    for part in (solver, growth, analysis, peers):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
