"""Try an installed or standalone cnvviewer from outside: python check_program.py PROGRAM"""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_WINDOW_SECONDS = 10
_BATCH = 100  # enough samples to be shared among processes
_SEGMENT = ("segment", "array.tsv", "--build", "GRCh38", "-o", "out.tsv", "-o", "out.xlsx")


def check_program(program: Path) -> None:
    with TemporaryDirectory() as name:
        user = _User(program.resolve(), Path(name))
        write_array(user.home / "array.tsv")
        if not program.with_name("_internal").exists():  # A standalone one needs no preparing.
            user.run("prepare")
        log = user.run(*_SEGMENT)
        _check_gain(user.home / "out.tsv")
        require("data loaded" in log and "data saved" not in log, "the kernels are not cached")
        user.run("inspect", "out.xlsx")
        user.run("report", "array.tsv", "--build", "GRCh38", "-o", "report.pdf")
        require((user.home / "report.pdf").read_bytes().startswith(b"%PDF"), "no PDF was drawn")
        _check_vcf(user)
        _check_batch(user)
        user.open_window()
    print(f"{program} works.")


def require(sound: bool, fault: str) -> None:
    if not sound:
        raise SystemExit(fault)


class _User:
    """Someone new, with an empty home folder, who watches numba's cache."""

    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        folders = [f"XDG_{kind}_HOME" for kind in ("CACHE", "CONFIG", "STATE")]
        folders += ["HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"]
        self.variables = os.environ | dict.fromkeys(folders, str(home))
        self.variables |= {"NUMBA_DEBUG_CACHE": "1", "QT_QPA_PLATFORM": "offscreen"}

    def start(self, *words: str) -> subprocess.Popen:
        return subprocess.Popen(
            [self.program, *words],
            cwd=self.home,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )

    def run(self, *words: str) -> str:
        process = self.start(*words)
        log, _ = process.communicate()
        require(process.returncode == 0, f"cnvviewer {' '.join(words)} failed:\n{log}")
        return log

    def open_window(self) -> None:
        process = self.start("--demo")
        time.sleep(_WINDOW_SECONDS)
        running = process.poll() is None
        process.kill()
        log, _ = process.communicate()
        require(running and "Traceback" not in log, f"the window failed:\n{log}")


def write_array(path: Path) -> None:
    """Chromosome 8, with a gain around MYC."""
    rows = ["chromosome\tposition\tlog2ratio"]
    for probe in range(1, 1400):
        level = 0.6 if 1260 <= probe < 1290 else 0
        rows.append(f"chr8\t{probe * 100_000}\t{level + (probe * 37 % 101 - 50) / 500:.3f}")
    path.write_text("\n".join(rows))


def _check_vcf(user: _User) -> None:
    lines = [
        "##fileformat=VCFv4.2",
        '##FORMAT=<ID=LRR,Number=1,Type=Float,Description="Log R ratio">',
        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tarray",
    ]
    for row in (user.home / "array.tsv").read_text().splitlines()[1:]:
        chromosome, position, ratio = row.split()
        lines.append(f"{chromosome}\t{position}\t.\tA\tC\t.\t.\t.\tLRR\t{ratio}")
    (user.home / "array.vcf").write_text("\n".join(lines))
    user.run("segment", "array.vcf", "--build", "GRCh38", "-o", "from-vcf.tsv")
    _check_gain(user.home / "from-vcf.tsv")


def _check_batch(user: _User) -> None:
    (user.home / "arrays").mkdir()
    for number in range(_BATCH):
        write_array(user.home / "arrays" / f"{number}.tsv")
    user.run("segment", "arrays", "--workers", "2", "-o", "batch.bed")
    gains = (user.home / "batch.bed").read_text("utf-8").count("|gain|")
    require(gains == _BATCH, f"a batch of {_BATCH} samples gave {gains} gains")


def _check_gain(path: Path) -> None:
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    gains = [row for row in csv.DictReader(lines, delimiter="\t") if row["call"] == "gain"]
    found = len(gains) == 1 and "q24" in gains[0]["band"] and "MYC" in gains[0]["genes"]
    require(found, f"expected one gain, of MYC in 8q24, but got {gains}")


if __name__ == "__main__":
    require(len(sys.argv) == 2, __doc__)
    check_program(Path(sys.argv[1]))
