"""Joint segmentation, allele frequencies, read counts and panels: how right and how fast."""

import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import polars as pl

import cnvviewer
from benchmarks.harness import SHARED, SIGMA, best_time, profile, show, with_values
from cnvviewer import Analysis, Profile, Result, Settings
from cnvviewer.core.genome.simulate import demo, simulate
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.reads import log_ratio
from cnvviewer.core.panel.building import Member, build_panel
from cnvviewer.core.panel.correction import corrected
from cnvviewer.core.pipeline import warm_up
from cnvviewer.core.segmentation.noise import survey


def per_probe(result: Result) -> np.ndarray:
    return np.repeat(result.segments.call, result.segments.probes)


def replicates(layout: Profile, truth: np.ndarray, count: int, seed: int) -> list[Profile]:
    noise = np.random.default_rng(seed).normal(0, SIGMA, (count, len(layout)))
    return [replace(with_values(layout, truth + row), name=f"r{i}") for i, row in enumerate(noise)]


def joint() -> None:
    layout, together, alone, false = profile("flat", 100_000), [], [], 0
    middles = (layout.offsets[:-1] + layout.offsets[1:]) // 2
    truth = np.zeros(len(layout))
    truth[middles[:, None] + np.arange(-6, 6)] = 1.4 * SIGMA
    for seed in range(10):
        samples = replicates(layout, truth, 4, seed)
        result = cnvviewer.segment_jointly(samples)[0]
        together.append(per_probe(result)[middles] == 1)
        alone.append(per_probe(cnvviewer.segment(samples[0]))[middles] == 1)
        false += len(result.call_rows) - together[-1].sum()
    show(
        "12 probes of 1.4σ: called in one of 4 replicates, jointly",
        100 * np.mean(together),
        "%",
        "≥ 90",
    )
    show("  alone", 100 * np.mean(alone), "%")
    show("  other calls in 10 genomes", false)


def candidates() -> None:
    """Long chromosomes are solved over candidate breaks: how often is that not the optimum?"""
    same, near, total = 0, 0, 0
    for seed in range(10):
        made = simulate(6000, seed, p_b=0.003, chromosomes=2)
        samples = replicates(made.profile, made.truth, 4, seed)
        fixed = {"p_r": 0.51, "p_b": 1e-7, "merge": False}
        found = cnvviewer.segment_jointly(samples, **fixed)[0].segments.first
        with patch.object(survey, "EXACT_UP_TO", 6000):
            exact = cnvviewer.segment_jointly(samples, **fixed)[0].segments.first
        distance = abs(exact[:, None] - found).min(axis=1)
        same, near, total = same + sum(distance == 0), near + sum(distance <= 3), total + len(exact)
    show(
        f"of {total} exact breaks, found at the same probe over candidates", 100 * same / total, "%"
    )
    show("  within 3 probes", 100 * near / total, "%")


def resampled(signals: pl.DataFrame, seed: int, normal: bool) -> tuple[Profile, np.ndarray]:
    """21 segments of 500 to 3,000 probes, each of another state than the one before."""
    random, pools = np.random.default_rng(seed), signals.partition_by("region")
    states = np.cumsum(random.integers(1, len(pools), 21)) % len(pools)
    lengths = random.integers(500, 3000, 21)
    rows = pl.concat(
        pools[state].sample(n, with_replacement=True, seed=random.integers(1 << 30))
        for state, n in zip(states, lengths, strict=True)
    )
    sample = Profile.from_arrays(
        ["1"] * len(rows),
        5000 * np.arange(1, len(rows) + 1),
        rows["log2ratio"].to_numpy(),
        baf=rows["b"].to_numpy(),
        baf_normal=rows["genotype"].to_numpy() if normal else None,
    )
    return sample, np.cumsum(lengths)[:-1]


def alleles() -> None:
    path = SHARED / "data/examples/h1395_signals_by_true_state.tsv.gz"
    if not path.exists():
        return
    table = pl.read_csv(path, separator="\t", null_values="NA", infer_schema_length=None)
    for fraction in (1.0, 0.7, 0.5, 0.3):
        signals = table.filter(pl.col("cellularity") == fraction).drop_nulls("log2ratio")
        for name, normal, use in (
            ("paired", True, True),
            ("unpaired", False, True),
            ("no BAF", False, False),
        ):
            hits = total = 0
            for seed in range(20):
                sample, truth = resampled(signals, seed, normal)
                found = cnvviewer.segment(sample, use_baf=use).segments.first[1:]
                hits += sum(abs(truth[:, None] - found).min(axis=1, initial=99) <= 50)
                total += len(found) + len(truth)
            target = "≥ 0.9" if use and fraction >= 0.5 else ""
            show(f"tumour fraction {fraction}, {name}: F1", 2 * hits / total, "", target)


def counted(layout: Profile, mean: np.ndarray, size: float, seed: int) -> Profile:
    """Negative binomial counts, whose variance is mean + mean² / size."""
    reads = np.random.default_rng(seed).negative_binomial(size, size / (size + mean)).astype(float)
    values = log_ratio(reads, np.median(mean))
    return replace(with_values(layout, values), counts=reads)


def counts() -> None:
    for depth, size in ((5, 5), (50, 10), (1000, 100)):
        layout = profile("flat", 30_000)
        seeds = range(1000 * depth, 1000 * depth + 200)
        nulls = (counted(layout, np.full(len(layout), depth), size, seed) for seed in seeds)
        clean = np.mean([not len(cnvviewer.segment(null).call_rows) for null in nulls])
        show(f"{depth} reads a bin, variance × {1 + depth / size:g}: no call", 100 * clean, "%")
    wrong = np.zeros(2)
    for seed in range(20):
        made = simulate(30_000, seed, p_b=0.002, p_r=0.75)
        ratio = np.where(made.truth > 0, 1.5, np.where(made.truth < 0, 0.5, 1))
        sample = counted(made.profile, 5 * ratio, 1e6, seed)
        for index, use in enumerate((True, False)):
            calls = per_probe(cnvviewer.segment(sample, use_counts=use))
            wrong[index] += np.mean(calls != np.sign(made.truth)) / 20
    show("5 reads a bin: misclassified, Poisson", 100 * wrong[0], "%")
    show("  Gaussian on logs", 100 * wrong[1], "%")


def speed() -> None:
    made, deep = simulate(200_000), simulate(1_000_000)
    cases = {
        "log ratio with BAF, 1M probes": ([demo(1_000_000)], "≤ 1"),
        "10 samples × 200,000 probes": (replicates(made.profile, made.truth, 10, 0), "≤ 2"),
        "read counts, 1M bins": ([counted(deep.profile, 20 * 2**deep.truth, 50, 0)], ""),
    }
    for name, (samples, target) in cases.items():
        show(name, best_time(lambda s=samples: cnvviewer.segment_jointly(s)), "s", target)
        analysis = Analysis.jointly(samples)[0]
        chosen = analysis.run(Settings()).settings
        moved = iter([replace(chosen, p_b=p_b) for p_b in (1e-5, 2e-5, 3e-5)])
        seconds = best_time(lambda a=analysis, moved=moved: a.draft(next(moved), chromosome=0))
        show("  chromosome 1 again", 1e3 * seconds, "ms", "≤ 100 with the repaint")


def panel(samples: int = 20) -> None:
    layout, random = profile("tumour", 1_000_000), np.random.default_rng(0)
    effects = random.normal(0, SIGMA, len(layout))
    members = [
        Member.of(with_values(layout, random.normal(effects, SIGMA))) for _ in range(samples)
    ]
    case = with_values(layout, random.normal(layout.log2ratio + effects, SIGMA))
    corrected(case, build_panel(members[:2], Job()))  # Compiles the kernels.
    made = []
    seconds = best_time(lambda: made.append(build_panel(members, Job())), repeats=1)
    show(f"making a panel of {samples} samples × 1M probes", seconds, "s", f"≤ {0.4 * samples:g}")
    show("  applying it", best_time(lambda: corrected(case, made[0])), "s", "≤ 0.3")


if __name__ == "__main__":
    warm_up()
    for part in (joint, candidates, alleles, counts, speed, panel):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
