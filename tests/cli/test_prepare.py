"""Compiled code is there when it is needed, and never older than its source."""

import os
import subprocess
import sys

from cnvviewer.core.genome.simulate import demo, simulate
from cnvviewer.core.segmentation import kernel_cache
from tests.driver import write_table


def test_nothing_is_compiled_after_preparing(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "cnvviewer", *map(str, words)]
        watching = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
        return subprocess.check_output(command, cwd=tmp_path, env=watching, text=True)

    run("prepare")
    tumour = write_table(demo(9000), tmp_path / "tumour.tsv")
    plain = [write_table(simulate(5000, seed).profile, tmp_path / f"{seed}.tsv") for seed in (1, 2)]
    for words in (
        ("report", tumour, "--purity", "auto", "--build", "hg38", "-o", "a.html"),
        ("segment", *plain, "--joint", "--cell-probes", "3", "-o", "a.vcf"),
        ("cohort", *plain, "--figure", "a.png"),
    ):
        log = run(*words)
        assert "data loaded" in log and "data saved" not in log, words


def test_a_change_to_what_a_kernel_imports_makes_it_stale(tmp_path, monkeypatch):
    def digest(inner):
        (tmp_path / "segmentation" / "inner.py").write_text(inner)
        kernel_cache.source_digest.cache_clear()
        return kernel_cache.source_digest(outer)

    monkeypatch.setattr(kernel_cache, "_CORE", tmp_path)
    (tmp_path / "segmentation").mkdir()
    (outer := tmp_path / "outer.py").write_text("from cnvviewer.core.segmentation.inner import f\n")
    assert digest("f = 1") == digest("f = 1") != digest("f = 2")
