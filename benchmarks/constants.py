"""Leave out each part of the noise model in turn, and score the real suites without it."""

import sys
from unittest.mock import patch

from benchmarks import suites
from cnvviewer.core.model.cache import LatestCache
from cnvviewer.core.panel import storage

NEVER = 1e9
# The part, and the value of a constant that switches it off.
PARTS = (
    ("nothing", "noise.waves._PLACES", 16384),
    ("growth of waves", "noise.waves._GROWTH", 0),
    ("prior on waves", "noise.waves._PRIOR_PAIRS", 0),
    ("variance from the tail", "noise.waves._TAIL", 0.5),
    ("allowance for missed breaks", "noise.waves._MISSED_BREAKS", 0),
    ("more of them in a broken genome", "noise.waves._MISSED_SHARE", 0),
    ("rounds of measuring waves", "noise.survey._ROUNDS", 1),
    ("price for small samples", "noise.breaktest._SMALL_SAMPLE", 0),
    ("damping", "noise.outliers._CLIP", 100.0),
    ("calibration of weights", "noise.precision._TRUST", 0),
    ("on and off target apart", "noise.precision._TWO_KINDS", NEVER),
    ("drift", "noise.drift._WIDEST", 1e-9),
    ("caution about drift", "noise.drift._CAUTION", 0.5),
    ("price of a call", "evidence.ratios._SEGMENTS_TESTED", 1),
    ("call floor", "evidence.ratios._HIGHEST_FLOOR", 1e-9),
    ("balanced alleles contradict", "evidence.alleles._SLIGHT", 0),
    ("limit on a hidden break's say", "selection._WORST_FIT", NEVER),
    ("ties of scores", "selection._SAME_SCORE", 0),
)

if __name__ == "__main__":
    if not suites.DATA.is_dir():
        sys.exit("Skipped: the suites are absent.")
    names = (*suites.BREAK_SUITES, *suites.CALL_SUITES)
    print(" | ".join(("left out", *names)))
    for part, constant, value in PARTS:
        with (
            patch(f"cnvviewer.core.segmentation.{constant}", value),
            patch.object(storage, "_latest", LatestCache()),
        ):
            print(" | ".join((part, *map(suites.summary, names))), flush=True)
