"""A short command against the import of numba and polars, and the wait for compiling."""

import compileall
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import cnvviewer
from benchmarks.harness import best_time, profile, show
from tests.driver import write_table


def main(folder: Path) -> None:
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}

    def python(*words: object) -> None:
        command = [sys.executable, *map(str, words)]
        subprocess.run(command, check=True, capture_output=True, env=environment)

    compileall.compile_dir(Path(cnvviewer.__file__).parent, quiet=1)  # as pip does
    path = write_table(profile("tumour", 3000), folder / "small.tsv")
    segment = partial(python, "-m", "cnvviewer", "segment", path, "-o", folder / "small.bed")
    show("prepare", best_time(partial(python, "-m", "cnvviewer", "prepare"), 1), "s")
    show("first analysis after that", best_time(segment, 1), "s", "≤ 3")
    imports = partial(python, "-c", "import numba, polars")
    ours, theirs = map(
        min, zip(*((best_time(segment, 1), best_time(imports, 1)) for _ in range(9)), strict=True)
    )
    show(f"segment, {ours:.2f} s, over the import of numba and polars", ours / theirs, "×", "≤ 1.4")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
