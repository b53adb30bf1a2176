"""Run every benchmark, each in a process of its own."""

import subprocess
import sys

_TIMINGS = ("scaling", "startup", "laboratory", "solver", "window", "reading", "review", "cohort")
_ACCURACY = ("sources", "accuracy", "constants", "calibration", "paper")

failed = []
for name in (*_TIMINGS, *_ACCURACY):
    print(f"\n# {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
