"""Batches, the heat map, the permutation tests and the classifier."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.harness import SHARED, best_time, profile, show
from cnvviewer.core.batch.segments import SampleSegments
from cnvviewer.core.cohort import ordering
from cnvviewer.core.cohort.assembly import assemble
from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.cohort import Cohort
from cnvviewer.core.cohort.comparison import compare_groups
from cnvviewer.core.cohort.matrix import Scale, read_matrix
from cnvviewer.core.cohort.percentile10 import Bootstrap, accuracy_curve, nested_accuracy
from cnvviewer.core.cohort.recurrence import recurrent_regions
from cnvviewer.core.model.job import Job


def batch() -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with ThreadPoolExecutor() as pool:
            files = list(pool.map(lambda seed: write_array(folder, seed), range(200)))
        segment(files[:1], folder)
        for count, target in ((1, ""), (20, ""), (200, "≤ 15")):
            seconds, megabytes = segment(files[:count], folder)
            show(f"{count} × 100,000 probes, files to SEG", seconds, "s", target)
            show("  peak memory", megabytes, "MB")


def write_array(folder: Path, seed: int) -> Path:
    made, path = profile("tumour", 100_000, seed), folder / f"tumour{seed}.tsv"
    names = pl.Series(made.chromosomes).gather(made.chromosome_of(np.arange(len(made))))
    table = pl.DataFrame({"chrom": names, "pos": made.start + 1, "log2ratio": made.log2ratio})
    table.write_csv(path, separator="\t", float_precision=4)
    return path


def segment(files: list[Path], folder: Path) -> tuple[float, float]:
    """Seconds and peak memory of the whole command. Linux reports the memory in kilobytes."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "cnvviewer", "segment", *files, "-o", folder / "all.seg"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def random_cohort(samples: int, segments: int) -> Cohort:
    """22 chromosomes of 130 Mb, cut at random, with a call in a third of the segments."""
    random, length, parts = np.random.default_rng(0), 130_000_000, []
    for sample in range(samples):
        cuts = np.union1d(random.integers(22 * length, size=segments - 22), np.arange(23) * length)
        chromosome, start = np.divmod(cuts[:-1], length)
        end, call = start + np.diff(cuts), random.choice([-1, 0, 0, 0, 0, 1], len(start))
        value, names = 0.5 * call + random.normal(0, 0.03, len(start)), (chromosome + 1).astype(str)
        parts.append(SampleSegments(f"S{sample}", names, start, end, 0 * start, value, call))
    return assemble(parts)


def heat_map(cohort: Cohort) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from cnvviewer.gui.cohort.plot import CohortPlot
    from cnvviewer.gui.cohort.scene import make_scene
    from cnvviewer.gui.state.view import View

    application = QApplication.instance() or QApplication([])
    plot = CohortPlot()
    plot.resize(1920, 1000)
    plot.show()
    plot.show_scene(make_scene(cohort, ordering.by_clustering(cohort), None))
    application.processEvents()
    for title, span in (("most of the genome", 2.5e9), ("50 Mb", 5e7)):
        start, frames = time.perf_counter(), 100
        for frame in range(frames):
            plot.move_to(View(None, frame * span / 1000, (1 + frame / 1000) * span))
            application.processEvents()
        rate = frames / (time.perf_counter() - start)
        show(f"heat map of 1,000 samples at 1920 × 1000, panning {title}", rate, "frames/s", "≥ 30")


def tests(cohort: Cohort) -> None:
    even = np.arange(len(cohort.samples)) % 2 == 0
    for title, work in (
        ("clustering", lambda: ordering.by_clustering(cohort)),
        ("recurrent regions", lambda: recurrent_regions(cohort)),
        ("two groups compared", lambda: compare_groups(cohort, Groups(("a", "b"), even, ~even))),
    ):
        show(f"{title}, 1,000 samples of 200 segments", best_time(work, 1), "s")


def classifier() -> None:
    values, second = np.random.default_rng(0).normal(size=(72, 7129)), np.arange(72) < 25
    if (golub := SHARED / "data/cohorts/golub_expression.tsv.gz").exists():
        values = Scale(log2=True, clip=(100, 16_000)).apply(read_matrix(golub)).values.T
        labels = pl.read_csv(golub.with_name("golub_samples.tsv"), separator="\t")
        second = (labels["class"] == "AML").to_numpy()
    arguments = values, second, Bootstrap(), Job()
    seconds = best_time(lambda: accuracy_curve(*arguments))
    show("classifier curve, 7,129 × 72, B = 100, p ≤ 200", seconds, "s", "≤ 5")
    show("  nested estimate", best_time(lambda: nested_accuracy(*arguments), 1), "s")


if __name__ == "__main__":
    batch()
    thousand = random_cohort(1000, 200)
    heat_map(thousand)
    tests(thousand)
    classifier()
