"""The real suites with truth, scored in this process so that a run takes seconds."""

import json
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import cnvviewer
from benchmarks.harness import SHARED
from cnvviewer.core.pipeline import export

DATA = SHARED / "data"
BREAK_SUITES = ("neuroblastoma", "highdensity", "coriell", "dilution")
# The folder of each suite's panel.
CALL_SUITES = {"spliced": None, "planted": "normals", "exomes": "samples", "melanoma": None}


@cache
def samples(suite: str) -> list[cnvviewer.Profile]:
    if suite in BREAK_SUITES:
        return cnvviewer.read(DATA / "accuracy" / suite / "profiles.tsv.gz")
    return cnvviewer.read(sorted((DATA / "truth" / suite / "samples").iterdir()))


def scores(suite: str, **flags: object) -> dict:
    """What the suite's own scoring script says."""
    is_breaks = suite in BREAK_SUITES
    folder = DATA / ("accuracy" if is_breaks else "truth") / suite
    if panel := CALL_SUITES.get(suite):
        flags["panel"] = folder / panel
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out.seg" if is_breaks else "out.tsv")
        export((cnvviewer.segment(profile, **flags) for profile in samples(suite)), out)
        script = SHARED / "tools" / ("score.py" if is_breaks else "score_calls.py")
        run = subprocess.run([sys.executable, script, folder, out], capture_output=True, check=True)
    return json.loads(run.stdout)


def summary(suite: str) -> str:
    """The figures of the manual, in its order."""
    found = scores(suite)
    if suite in ("neuroblastoma", "highdensity"):
        return f"{found['error_percent']}%"
    if suite in BREAK_SUITES:
        return f"{found['found']}+{found['false']}" if suite == "coriell" else str(found["f1"])
    if suite == "melanoma":
        figures = found["large"]["length"], found["focal"]["found"][0], found["neutral"]["length"]
        return ", ".join(map(str, (*figures, found["normal tissue"]["calls"])))
    events = (str(group["found"][0]) for name, group in sorted(found.items()) if "found" in group)
    return f"{', '.join(events)}; {found['elsewhere']['calls']}"
