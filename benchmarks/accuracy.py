"""The automatic result on the real suites with truth."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

import cnvviewer
from benchmarks import suites
from benchmarks.harness import SHARED, show
from cnvviewer.cli.main import main
from cnvviewer.core.model.chromosomes import is_autosome

SUITES = SHARED / "data/accuracy"
STRICTNESSES = (1, 2, 3, 4, 5)
_DNACOPY = """suppressMessages(library(DNAcopy)); set.seed(1); given <- commandArgs(TRUE)
probes <- read.delim(given[1], colClasses = c(sample = "character", chrom = "character"))
found <- lapply(split(probes, probes$sample), function(one) {
  data <- smooth.CNA(CNA(one$log2ratio, one$chrom, one$pos))
  transform(segment(data, undo.splits = given[2], verbose = 0)$output, ID = one$sample[1])
})
write.table(do.call(rbind, found), given[3], sep = "\\t", quote = FALSE, row.names = FALSE)"""


def score(suite: Path, seg: Path) -> dict[str, float]:
    command = [sys.executable, SHARED / "tools/score.py", suite, seg]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def segmented(suite: str, out: Path, *flags: str) -> Path:
    main(["segment", str(SUITES / suite / "profiles.tsv.gz"), "-o", str(out), *flags])
    return out


def coriell_calls(bed: Path) -> tuple[int, int]:
    """How many karyotyped events are called with their sign, and how many other calls there are."""
    rows = [line.split("\t") for line in bed.read_text().splitlines() if line[0] != "#"]
    events = pl.read_csv(SUITES / "coriell/events.tsv", separator="\t").rows()
    found, others = set(), 0
    for chrom, start, end, name, *_ in rows:
        hits = {
            event
            for event in events
            if (event[0] in name and event[4] in name and str(event[1]) == chrom)
            and (int(start) <= event[3] and event[2] <= int(end))
        }
        found |= hits
        others += not hits and is_autosome(chrom)
    return len(found), others


def cross_validated(suite: str, folder: Path, folds: int = 5) -> float:
    """Wrong labels, in %, when the strictness is chosen on the other folds of samples."""
    labels = pl.read_csv(SUITES / suite / "labels.tsv", separator="\t", infer_schema=False)
    fold = labels["sample"].rank("dense") % folds
    wrong = {}
    for strictness in STRICTNESSES:
        seg = segmented(suite, folder / "cv.seg", "--strictness", str(strictness))
        for held_out in range(folds):
            labels.filter(fold == held_out).write_csv(folder / "labels.tsv", separator="\t")
            counts = score(folder, seg)
            wrong[strictness, held_out] = counts["too_many"] + counts["too_few"]
    total = 0.0
    for held_out in range(folds):
        rest = {s: sum(wrong[s, f] for f in range(folds) if f != held_out) for s in STRICTNESSES}
        total += wrong[min(rest, key=rest.get), held_out]
    return 100 * total / len(labels)


def dnacopy(suite: str, undo: str, out: Path) -> dict[str, float] | None:
    """DNAcopy's score after smooth.CNA, or None if it is not installed."""
    words = ["Rscript", "-e", _DNACOPY, SUITES / suite / "profiles.tsv.gz", undo, out]
    failed = not shutil.which("Rscript") or subprocess.run(words, capture_output=True).returncode
    return None if failed else score(SUITES / suite, out)


def peers(folder: Path) -> None:
    for suite in ("neuroblastoma", "highdensity", "coriell", "dilution"):
        for undo in ("none", "sdundo"):
            print(
                f"{suite}: DNAcopy, undo.splits {undo}: {dnacopy(suite, undo, folder / 'cbs.seg')}"
            )
        unmerged = segmented(suite, folder / "out.seg", "--no-merge")
        print(f"{suite}: ours, --no-merge: {score(SUITES / suite, unmerged)}")


def run(folder: Path) -> None:
    for suite, target in (("neuroblastoma", "≤ 7"), ("highdensity", "≤ 19")):
        found = score(SUITES / suite, segmented(suite, folder / "out.seg"))
        show(f"{suite}: wrong labels", found["error_percent"], "%", target)
        show(f"{suite}: the same, cross-validated", cross_validated(suite, folder), "%")
    found = score(SUITES / "dilution", segmented("dilution", folder / "out.seg"))
    show("dilution: F1", found["f1"], "", "≥ 0.81")
    found = score(SUITES / "coriell", segmented("coriell", folder / "out.seg"))
    show("coriell: breaks found", found["found"], "of 19", "≥ 18")
    show("coriell: false breaks", found["false"], "", "0")
    called, others = coriell_calls(segmented("coriell", folder / "out.bed"))
    show("coriell: events called", called, "of 22", "≥ 21")
    show("coriell: other autosomal calls", others, "", "≤ 2")
    for suite in suites.CALL_SUITES:
        print(f"{suite}: {suites.summary(suite)}")
    normals = cnvviewer.read(SHARED / "data/examples/normal_bac_arrays.tsv.gz")
    show(
        "three normal BAC arrays: calls", sum(len(cnvviewer.segment(p).call_rows) for p in normals)
    )


if __name__ == "__main__":
    if not SUITES.is_dir():
        sys.exit("Skipped: the suites are absent.")
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch))
        peers(Path(scratch))
