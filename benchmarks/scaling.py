"""Each feature through the API, the command line and the window, from 3,000 to 7M probes."""

import argparse
import os
import secrets
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import cnvviewer
from benchmarks.harness import SHARED, best_time, profile, show
from benchmarks.window import launch
from cnvviewer import Analysis, Profile, Settings
from cnvviewer.core.pipeline import warm_up
from tests.driver import application, write_table

SIZES = (3_000, 100_000, 1_000_000, 7_000_000)
REAL = ("examples/roma_breast_tumours.tsv.gz", "accuracy/highdensity/profiles.tsv.gz")
# The peak of a child includes that of its parent at the fork, so each reports its own.
_COMMAND = """import sys
from cnvviewer.cli.main import program
status = program()
figures = open("/proc/self/status").read() if sys.platform == "linux" else "VmHWM: nan"
print(figures.split("VmHWM:")[1].split()[0])
sys.exit(status)"""


def through_api(name: str, path: Path) -> None:
    sample = cnvviewer.read(path)[0]
    analysis, settings = Analysis(sample), Settings(build="GRCh38")
    result = analysis.run(settings)
    # Each at a new value, or the analysis would answer from memory.
    moved = (replace(result.settings, p_b=p_b) for p_b in (1e-5, 1e-6))
    steps = {
        "read": lambda: cnvviewer.read(path),
        "segment": lambda: Analysis(sample).run(settings),
        "segment again": lambda: analysis.run(next(moved)),
        "confidence": lambda: analysis.confidence(result),
        "write BED and TSV": lambda: [result.write(path.with_name(n)) for n in ("a.bed", "a.tsv")],
    }
    for step, work in steps.items():
        show(f"{name}: API, {step}", 1e3 * best_time(work, 2), "ms")


def command(name: str, *words: object) -> None:
    start = time.perf_counter()
    line = [sys.executable, "-c", _COMMAND, *map(str, words)]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    peak = float(done.stdout.split()[-1]) / 1e3
    show(f"{name}: command {words[0]}", time.perf_counter() - start, "s", f"peak {peak:,.0f} MB")


def everywhere(name: str, sample: Profile, folder: Path) -> None:
    path = write_table(sample, folder / f"{name}.tsv")
    through_api(name, path)
    command(name, "inspect", path)
    for verb, output in (("segment", "b.seg"), ("plot", "b.png"), ("report", "b.html")):
        command(name, verb, path, "--build", "GRCh38", "-o", folder / output)
    launch(path, ("", ""))


def awkward(seed: int, folder: Path) -> None:
    flat = profile("flat", 1_000_000, seed)
    steps = np.resize((0.0, 0.6, 0.0, -0.8), 10_000).repeat(100)
    everywhere("10,000 segments", replace(flat, log2ratio=flat.log2ratio + steps), folder)
    contig, position = np.divmod(np.arange(len(flat)), 200)
    names = np.char.add("contig", contig.astype(str))
    everywhere(
        "5,000 contigs", Profile.from_arrays(names, 1000 * position + 1, flat.log2ratio), folder
    )
    (folder / "small").mkdir()
    for index in range(1000):
        write_table(profile("tumour", 3000, seed + index), folder / "small" / f"s{index}.tsv")
    command("1,000 samples of 3,000", "segment", folder / "small", "-o", folder / "small.seg")
    command("1,000 samples of 3,000", "cohort", folder / "small.seg", "-o", folder / "cohort")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", choices=("sizes", "awkward", "real"), action="append")
    arguments = parser.parse_args()
    chosen = arguments.only or ("sizes", "awkward", "real")
    print(f"seed {arguments.seed}, {os.cpu_count()} cores")
    warm_up()
    with application() as folder:
        for probes in SIZES if "sizes" in chosen else ():
            everywhere(f"{probes:,} probes", profile("tumour", probes, arguments.seed), folder)
        if "awkward" in chosen:
            awkward(arguments.seed, folder)
        for file in REAL if "real" in chosen and SHARED.is_dir() else ():
            command(file.split("/")[1], "segment", SHARED / "data" / file, "-o", folder / "c.seg")


if __name__ == "__main__":
    main()
