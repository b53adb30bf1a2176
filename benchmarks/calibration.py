"""By simulation: false calls, small events, the detection limit, and the bootstrap's honesty."""

import sys

import numpy as np

import cnvviewer
from benchmarks.harness import SIGMA, best_time, profile, show, with_values
from cnvviewer import Analysis, Profile, Settings
from cnvviewer.core.genome.simulate import simulate


def false_calls(seed: int) -> None:
    for shape in ("flat", "heavy", "wavy"):
        for probes, genomes in ((3_000, 200), (30_000, 100), (200_000, 60), (1_000_000, 40)):
            clean = [
                not cnvviewer.segment(profile(shape, probes, seed + trial)).segments.call.any()
                for trial in range(genomes)
            ]
            name = f"{genomes} normal genomes, {shape}, {probes:,} probes: no call"
            show(name, 100 * np.mean(clean), "%", "≥ 95")


def share_called(noise: Profile, length: int, level: float) -> float:
    """Plant one event in the middle of each chromosome."""
    values, firsts = noise.log2ratio.copy(), (noise.offsets[:-1] + noise.offsets[1:]) // 2
    for first in firsts:
        values[first : first + length] += level
    segments = cnvviewer.segment(with_values(noise, values)).segments
    rows = np.searchsorted(segments.first, firsts + length // 2, side="right") - 1
    return np.mean(segments.call[rows] == np.sign(level))


def small_events(seed: int) -> None:
    genomes = [profile("flat", 100_000, seed + trial) for trial in range(20)]
    for name, length, level in (("5 probes of 4σ", 5, 4 * SIGMA), ("3 probes at −3", 3, -3)):
        called = np.mean([share_called(genome, length, level) for genome in genomes])
        show(f"events of {name}: called", 100 * called, "%", "≥ 95")
    for probes in (3_000, 100_000):
        called = []
        for trial in range(40):
            noise = profile("flat", probes, seed + trial)
            values, chromosome = noise.log2ratio.copy(), trial % 22
            values[noise.probes_of(chromosome)] += 0.14
            segments = cnvviewer.segment(with_values(noise, values)).segments
            called.append((segments.call[segments.chromosome == chromosome] == 1).all())
        show(f"20% mosaic trisomy, {probes:,} probes: called", 100 * np.mean(called), "%")


def detection_limit(seed: int) -> None:
    for shape, scale in (("flat", 1), ("flat", 2), ("wavy", 1), ("heavy", 1)):
        genomes = [profile(shape, 100_000, seed + trial) for trial in range(10)]
        genomes = [with_values(genome, scale * genome.log2ratio) for genome in genomes]
        quality = Analysis(genomes[0]).quality()
        limit = quality.detection_probes
        for length, target in ((limit, "about 90"), (limit // 2, "")):
            called = np.mean(
                [share_called(genome, length, -quality.one_copy_step) for genome in genomes]
            )
            name = (
                f"{shape}, σ {scale * SIGMA:.1f}, limit {limit}: losses of {length} probes called"
            )
            show(name, 100 * called, "%", target)


def bootstrap(seed: int) -> None:
    covered, steps, support, true = [], [], [], []
    for trial in range(60):
        made = simulate(30_000, seed + trial, p_b=0.002, p_r=0.8, sigma=(0.3, 0.5)[trial % 2])
        analysis = Analysis(made.profile)
        result = analysis.run(Settings(strictness=0))  # Lenient, so that some calls are false.
        found, sure = result.segments, analysis.confidence(result)
        edges, position = made.edges, made.profile.start
        for row in result.call_rows:
            inside = np.sign(made.truth[found.first[row] : found.stop[row]]) == found.call[row]
            support.append(sure.support[row])
            true.append(inside.mean() > 0.5)
            if true[-1] and found.first[row] not in made.profile.offsets:
                nearest = edges[abs(edges - found.first[row]).argmin()].clip(0, len(position) - 1)
                covered.append(sure.start_low[row] <= position[nearest] <= sure.start_high[row])
                steps.append(abs(found.mean[row] - found.mean[row - 1]) / result.settings.sigma)
    covered, steps = np.array(covered), np.array(steps)
    for low, high in ((0, 1), (1, 2), (2, 99), (0, 99)):
        chosen = (low <= steps) & (steps < high)
        name = f"{chosen.sum():,} 80% intervals, steps of {low} to {high}σ: cover the break"
        show(name, 100 * covered[chosen].mean(), "%")
    support, true = np.array(support), np.array(true)
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.01)):
        chosen = (low <= support) & (support < high)
        name = f"{chosen.sum():,} calls with support {low} to {min(high, 1)}: true"
        show(name, 100 * true[chosen].mean(), "%")
    for shape in ("tumour", "dense"):
        analysis = Analysis(profile(shape, 1_000_000, seed))
        result = analysis.run(Settings())
        seconds = best_time(lambda a=analysis, r=result: a.confidence(r), 1)
        show(f"100 replicates, {shape}, 1M probes", seconds, "s", "≤ 3")


if __name__ == "__main__":
    parts = (false_calls, small_events, detection_limit, bootstrap)
    for part in parts:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part(seed=5000)
