"""The window: slider to repaint, frames a second, longest block, launch and peak memory.

Run it on a display (`xvfb-run -a python -m benchmarks.window`), or offscreen without one.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from scipy.ndimage import uniform_filter1d

from benchmarks import harness
from benchmarks.harness import show
from benchmarks.sources import replicates
from cnvviewer.core.genome.locus import complete, parse_locus
from cnvviewer.core.genome.simulate import demo
from cnvviewer.core.model.profile import Profile
from cnvviewer.gui.state.view import View
from tests.driver import Driver, application, pause, private_folders, wait_until, write_table

# The real command, which reports once segments are drawn and then ends.
_LAUNCH = """
import os, sys, time
from cnvviewer.cli.main import program
from cnvviewer.gui import launch

def watched(wanted, original=launch.launch):
    window = original(wanted)
    print(time.time(), flush=True)
    def report():
        if window.state.result and not marks:
            window.repaint()
            marks.append(time.time())
    def leave():
        if marks and window.state.idle:
            status = open("/proc/self/status").read() if sys.platform == "linux" else "VmHWM: nan"
            print(marks[0], 1024 * float(status.split("VmHWM:")[1].split()[0]), flush=True)
            os._exit(0)
    window.sample_view.plot.redrawn.connect(report)
    window.sample_view.plot.redrawn.connect(leave)
    window.state.detailed.connect(leave)
    return window

marks = []
launch.launch = watched
program()
"""


def repainted(user: Driver, ready: Callable[[], bool] = lambda: True) -> None:
    """Return once the tracks are drawn with `ready()` true, and are on the screen."""
    loop = QEventLoop()
    link = user.sample_view.plot.redrawn.connect(lambda: ready() and loop.quit())
    loop.exec()
    user.sample_view.plot.redrawn.disconnect(link)
    QApplication.processEvents()


def slider_latency(user: Driver, name: str) -> float:
    """95th percentile in ms, over a drag to and fro around the automatic value."""
    slider, state = user.control(name).slider, user.state
    middle, times = slider.value(), []
    slider.setSliderDown(True)
    for step in range(100):
        position = min(max(middle + 4 * (abs(step % 20 - 10) - 5), 0), slider.maximum())
        before, start = state.sample, time.perf_counter()
        slider.setValue(position)
        if state.sample is not before:
            wanted = getattr(state.sample.case.settings, name)
            repainted(user, lambda v=wanted: getattr(state.drawn.settings, name) == v)
            times.append(time.perf_counter() - start)
    slider.setSliderDown(False)
    user.menu("Tune > Auto")
    return 1000 * float(np.percentile(times, 95))


def frames_a_second(user: Driver, view: View) -> float:
    """Zoom and pan together, with most of the view's probes in sight."""
    whole, start = user.navigator.axis.fit(view), time.perf_counter()
    for frame in range(120):
        span = whole.span * (0.75 + 0.2 * math.sin(frame / 9))
        left = (whole.span - span) * (0.5 + 0.5 * math.cos(frame / 13))
        user.navigator.show(replace(whole, left=left, right=left + span))
        repainted(user)
    return 120 / (time.perf_counter() - start)


def longest_block(work: Callable[[], object]) -> float:
    """The longest wait, in ms, of a timer that is due every millisecond."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    work()
    timer.stop()
    return 1000 * float(np.diff(ticks).max())


def with_all_tracks(user: Driver, sample: Profile, folder: Path) -> None:
    """BAF, ideogram, genes, and the sample's own segments as another tool's."""
    baf = np.random.default_rng(0).choice((0.02, 0.5, 0.98), len(sample))
    user.add(replace(sample, baf=baf + sample.log2ratio / 10, build="GRCh38"))
    user.state.result.write(folder / "other.seg")
    user.open(folder / "other.seg")


def _profile(shape: str, probes: int) -> Profile:
    """The harness's shapes, and `steps`: 10,000 segments, half of them calls."""
    if shape != "steps":
        return harness.profile(shape, probes, seed=5)
    flat = harness.profile("flat", probes, seed=5)
    levels = np.resize((0.0, 0.6, 0.0, -0.8), 10_000).repeat(probes // 10_000)
    return harness.with_values(flat, flat.log2ratio + levels)


def interact(shape: str, probes: int, folder: Path, all_tracks: bool) -> None:
    user, sample = Driver(), _profile(shape, probes)
    if all_tracks:
        with_all_tracks(user, sample, folder)
    else:
        user.add(sample)
    name = f"{shape} {probes:,}, {len(user.state.result.segments):,} segments"
    name += ", all tracks" if all_tracks else ""
    small = probes <= 1_000_000
    for where, view in (("genome", View()), ("chr", View(sample.chromosomes[0]))):
        rate = frames_a_second(user, view)
        show(f"{name}: pan, {where}", rate, "frames/s", "≥ 60" if small else "≥ 30")
        user.navigator.show(view)
        latency = max(slider_latency(user, setting) for setting in ("p_b", "p_r", "mu"))
        show(f"{name}: slider, {where}", latency, "ms", "≤ 33" if small else "≤ 80")
    user.close()


def modes() -> None:
    """The sliders over the first chromosome, with each kind of evidence."""
    tumour, layout = demo(1_000_000), harness.profile("tumour", 200_000, seed=5)
    random = np.random.default_rng(0)
    reads = random.poisson(5 * 2 ** uniform_filter1d(tumour.log2ratio, 301)).astype(float)
    counted = replace(tumour, baf=None, counts=reads, log2ratio=np.log2(np.maximum(reads, 0.5) / 5))
    truth = uniform_filter1d(layout.log2ratio, 51)
    for name, samples, settings, sliders in (
        ("BAF, 1M probes", [tumour], {}, ()),
        ("counts, 1M bins", [counted], {}, ()),
        ("cells of 1 Mb, BAF, 1M probes", [tumour], {"cell_width": 10**6}, ()),
        ("purity and ploidy, BAF, 1M probes", [tumour], {"purity": 0.7}, ("purity", "ploidy")),
        ("4 × 200,000 probes jointly", replicates(layout, truth, 4, 0), {}, ()),
        ("10 × 200,000 probes jointly", replicates(layout, truth, 10, 0), {}, ()),
    ):
        user = Driver()
        user.add(*samples)
        if len(samples) > 1:
            user.window.joining.join(samples)
        user.state.tune("Mode", **settings)
        user.navigator.show(View(samples[0].chromosomes[0]))
        user.settle()
        latency = max(slider_latency(user, own) for own in sliders or ("p_b", "p_r", "mu"))
        show(f"{name}: slider, chr", latency, "ms", "≤ 100")
        user.close()


def blocks(path: Path) -> None:
    user, folder = Driver(), path.parent
    steps = {
        "open": lambda: user.open(path),
        "choose a build": lambda: user.menu("Genome > Genome Build > GRCh38"),
        "go to a gene": lambda: user.go("MYC"),
        "confidence": lambda: user.menu("Tune > Show Confidence"),
        "recentre": lambda: user.type(user.control("mu").field, "0.05"),
        "export and report": lambda: _export(user, folder),
        "cohort window": lambda: user.menu("Cohort > Open Cohort Window"),
    }
    for name, step in steps.items():
        show(f"longest UI block, {path.stem}: {name}", longest_block(step), "ms", "≤ 50")
    axis = user.navigator.axis
    search = harness.best_time(
        lambda: [find("BRCA2", axis.profile, axis.genome) for find in (complete, parse_locus)]
    )
    show("gene search with completion", 1000 * search, "ms", "≤ 50")
    user.close()


def _export(user: Driver, folder: Path) -> None:
    """As the menus do once the file is named: the system's file dialog is not ours to time."""
    user.window.exporting.export_table(folder / "calls.xlsx")
    user.window.exporting.export_report(folder / "report.pdf")
    wait_until(lambda: (folder / "report.pdf").exists())
    user.settle()


def launch(path: Path, limits: tuple[str, str]) -> None:
    runs = []
    for _ in range(2):
        start, command = time.time(), [sys.executable, "-c", _LAUNCH, str(path)]
        with tempfile.TemporaryDirectory() as own:  # or it would offer the last run's work
            environment = os.environ | private_folders(Path(own))
            output = subprocess.run(
                command, capture_output=True, text=True, check=True, timeout=120, env=environment
            )
        shown, drawn, peak = map(float, output.stdout.split())
        runs.append((drawn - start, shown - start, peak))
    drawn, shown, peak = min(runs)
    show(f"launch, {path.stem}: window shown", shown, "s", "≤ 2")
    show(f"launch, {path.stem}: segments on screen", drawn, "s", limits[0])
    show(f"launch, {path.stem}: peak memory", peak / 1e9, "GB", limits[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ("interact", "modes", "blocks", "launch", "large")
    parser.add_argument("--only", choices=parts, action="append")
    chosen = parser.parse_args().only or parts
    with application() as folder:
        million = write_table(harness.profile("tumour", 1_000_000, 5), folder / "1M probes.tsv")
        if "blocks" in chosen:
            blocks(million)
        if "interact" in chosen:
            for shape in (*harness.SHAPES, "steps"):
                interact(shape, 1_000_000, folder, all_tracks=shape in ("tumour", "steps"))
        if "modes" in chosen:
            modes()
        if "launch" in chosen:
            launch(million, ("≤ 3", ""))
        if "large" in chosen:
            large = write_table(harness.profile("tumour", 7_000_000, 5), folder / "7M probes.tsv")
            launch(large, ("", "≤ 1.2"))
            interact("tumour", 7_000_000, folder, all_tracks=False)
        pause(1)


if __name__ == "__main__":
    main()
