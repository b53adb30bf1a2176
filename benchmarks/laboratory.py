"""A laboratory's large jobs: a panel of 100 arrays, and a trio, of 1M probes each."""

import secrets
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import cnvviewer
from benchmarks.harness import best_time, profile, show, with_values
from benchmarks.scaling import command
from cnvviewer.core.files.suffixes import PANEL
from cnvviewer.core.genome.simulate import demo
from cnvviewer.core.panel.correction import corrected
from cnvviewer.core.panel.storage import open_panel
from cnvviewer.core.pipeline import warm_up
from cnvviewer.core.results.karyotype import findings
from tests.driver import write_table

MILLION = 1_000_000


def panel(seed: int) -> None:
    random, shared = np.random.default_rng(seed), profile("wavy", MILLION, seed)

    def array() -> cnvviewer.Profile:
        values = random.uniform(0.3, 0.9) * shared.log2ratio + random.normal(0, 0.12, MILLION)
        return with_values(shared, values)

    with tempfile.TemporaryDirectory() as name:
        (normals := Path(name, "normals")).mkdir()
        for number in range(100):
            write_table(array(), normals / f"{number}.tsv")
        command(
            "100 × 1M, ≤ 40 s in ≤ 2 GB", "panel", normals, "-o", saved := Path(name, f"a{PANEL}")
        )
        made, samples = open_panel([saved]), [array() for _ in range(3)]
        show("apply it", best_time(lambda: corrected(samples.pop(), made)), "s", "≤ 0.3")


def trio(seed: int) -> None:
    random, child = np.random.default_rng(seed), replace(demo(MILLION), build="GRCh38")
    parents = [
        replace(
            child,
            name=name,
            log2ratio=random.normal(0, 0.18, MILLION),
            baf=np.where(abs(child.baf - 0.5) > 0.4, child.baf, random.normal(0.5, 0.03, MILLION)),
        )
        for name in ("mother", "father")
    ]
    start = time.perf_counter()
    mother, father, own = (cnvviewer.segment(one, purity="auto") for one in (*parents, child))
    result = own.with_parents(mother=mother, father=father)
    result.table(), findings(result), mother.table(), father.table()
    show("trio: segments, purity, annotation and family", time.perf_counter() - start, "s", "≤ 2")


if __name__ == "__main__":
    warm_up()
    cnvviewer.segment(demo(2000))
    for part in (trio, panel):
        part(secrets.randbelow(10**6))
