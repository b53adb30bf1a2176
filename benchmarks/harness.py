"""What the benchmarks share: profiles of each shape, a timer and the output format."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import cnvviewer
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.profile import Profile

SHARED = Path(__file__).parents[2] / "shared"
SHAPES = ("flat", "tumour", "dense", "real") if SHARED.is_dir() else ("flat", "tumour", "dense")
SIGMA = 0.2


def profile(shape: str, probes: int, seed: int = 0) -> Profile:
    """flat, wavy, heavy (tails), tumour (about 100 breaks), dense (one in 100 probes) or real."""
    if shape == "real":
        return with_values(profile("flat", probes, seed), np.resize(_real_values(), probes))
    events = {"tumour": min(60 / probes, 0.005), "dense": 0.0065}.get(shape, 0)
    made = simulate(probes, seed, p_b=events, sigma=SIGMA).profile
    random = np.random.default_rng([seed, 1])
    if shape == "heavy":
        return with_values(made, SIGMA / np.sqrt(3) * random.standard_t(3, probes))
    if shape == "wavy":
        waves = lfilter([np.sqrt(1 - 0.99**2)], [1, -0.99], random.standard_normal(probes))
        return with_values(made, made.log2ratio + 0.4 * SIGMA * waves)
    return made


def with_values(layout: Profile, values: np.ndarray) -> Profile:
    return Profile(
        layout.name, layout.chromosomes, layout.offsets, layout.start, layout.end, values
    )


def _real_values() -> np.ndarray:
    """The largest high-density arrays, end to end."""
    samples = cnvviewer.read(SHARED / "data/accuracy/highdensity/profiles.tsv.gz")
    return np.concatenate([p.log2ratio for p in sorted(samples, key=len, reverse=True)[:6]])


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """Seconds that the quickest of a few runs takes."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def show(name: str, value: float, unit: str = "", target: str = "") -> None:
    figure = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    print(f"{name:<64}{figure:>10} {unit:<10}{target}".rstrip(), flush=True)
