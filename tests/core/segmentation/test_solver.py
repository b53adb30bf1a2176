"""The solver against Eq. 4, written out as the plain quadratic recursion."""

import math
import threading

import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.segmentation.solver.cells import Cells
from cnvviewer.core.segmentation.solver.model import Model


def segment_costs(x, w, p_r, mu, sigma):
    """Eq. 4's cost of a segment, less its term for the break: if regular, and if deviated."""
    common = len(x) / 2 * math.log(2 * math.pi * sigma**2)
    mean = np.dot(w, x - x[0]) / w.sum() + x[0]
    return (
        common + np.dot(w, (x - mu) ** 2) / (2 * sigma**2) - w.sum() * math.log(p_r),
        common + np.dot(w, (x - mean) ** 2) / (2 * sigma**2) - w.sum() * math.log(1 - p_r),
    )


def entry_cost(k, n, p_b, prior):
    return math.log(k + 1) - math.log(p_b * n) if prior == "printed" else -math.log(p_b)


def plain_recursion(x, w, allowed, p_r, p_b, mu, sigma, prior):
    best = {0: (0.0, [])}
    for stop in [*allowed, len(x)]:
        best[stop] = min(
            (
                cost
                + entry_cost(len(ends), len(x), p_b, prior)
                + min(segment_costs(x[first:stop], w[first:stop], p_r, mu, sigma)),
                [*ends, stop],
            )
            for first, (cost, ends) in best.items()
        )
    return best[len(x)]


def cost_of(ends, x, w, p_r, p_b, mu, sigma, prior):
    return sum(
        entry_cost(k, len(x), p_b, prior) + min(segment_costs(x[a:b], w[a:b], p_r, mu, sigma))
        for k, (a, b) in enumerate(zip([0, *ends], ends, strict=False))
    )


def values_of(kind, n, random):
    levels = random.normal(0, random.choice([0.2, 1]), 8)[np.sort(random.integers(0, 8, n))]
    noisy = levels + random.normal(0, 0.3, n)
    return {
        "steps": noisy,
        "noise": random.normal(0, 0.3, n),
        "rounded": noisy.round(0),
        "constant": np.full(n, random.choice([0, 0.05, 3.0])),
        "trend": np.linspace(-1, 2, n),
        "huge": noisy + 1e9 * (random.random(n) < 0.05) * random.choice([-1, 1], n),
    }[kind]


@pytest.mark.parametrize("prior", ["process", "printed"])
@pytest.mark.parametrize("kind", ["steps", "noise", "rounded", "constant", "trend", "huge"])
@pytest.mark.parametrize("seed", range(6))
def test_pipeline_equals_the_plain_recursion(prior, kind, seed):
    random = np.random.default_rng([seed, len(kind)])
    sizes = [random.integers(30, 90), 1, 2]
    n = sum(sizes)
    start = np.cumsum(random.random(n) < (0.7 if seed % 2 else 1))
    weight = random.uniform(0.2, 3, n) if seed % 3 == 0 else np.ones(n)
    weight /= weight.mean()
    offsets = np.r_[0, np.cumsum(sizes)]
    x = values_of(kind, n, random)
    profile = cnvviewer.Profile("s", ("1", "2", "3"), offsets, start, start + 1, x, weight)
    model = {
        "p_r": random.choice([0.3, 0.5, 0.505, 0.55, 0.9]),
        "p_b": 10 ** random.uniform(-6, -1),
        "mu": random.choice([0, 0.1]),
        "sigma": random.choice([0.15, 0.3, 0.6]),
        "prior": prior,
    }
    segments = cnvviewer.segment(profile, keep_outliers=True, merge=False, **model).segments
    for chromosome in range(3):
        on = profile.probes_of(chromosome)
        allowed = np.flatnonzero(np.diff(start[on])) + 1
        least, expected = plain_recursion(x[on], weight[on], allowed, **model)
        ends = (segments.stop[segments.chromosome == chromosome] - on.start).tolist()
        assert set(ends[:-1]) <= set(allowed)
        assert cost_of(ends, x[on], weight[on], **model) == pytest.approx(least, rel=1e-7)
        if kind in ("steps", "noise") and prior == "process":
            assert ends == expected


def least_cost(x, w, delta, beta):
    """The recursion again, by cumulative sums, for inputs too long for the one above."""
    weights, sums, best = np.r_[0, np.cumsum(w)], np.r_[0, np.cumsum(w * x)], np.zeros(len(x) + 1)
    for t in range(1, len(x) + 1):
        weight, total = weights[t] - weights[:t], sums[t] - sums[:t]
        best[t] = beta + np.min(best[:t] + np.minimum(0, delta * weight - total**2 / weight / 2))
    return best[-1]


def solved_cost(x, w, p_r, p_b, mu=0.0, sigma=1.0, shortlist=False):
    whole = np.array([0, len(x)])
    cells = Cells(np.arange(len(x) + 1), w[:, None], x[:, None], whole)
    model = Model(whole, p_r, p_b, np.array([mu]), sigma)
    found = model.solve(cells.shortlist if shortlist and model.is_strict else cells, Job())
    weight, z = found.weight[:, 0], (found.mean[:, 0] - mu) / sigma
    own = weight * (math.log(p_r / (1 - p_r)) - z**2 / 2)
    return np.sum(np.minimum(own, 0) - math.log(p_b)), cells


@pytest.mark.parametrize("seed", range(120))
def test_the_screen_never_costs_the_optimum(seed):
    random = np.random.default_rng(seed)
    n = 700
    lengths = random.geometric(random.choice([0.01, 0.05, 0.3]), n)
    levels = random.normal(0, random.choice([0.7, 2, 5]), n) * (random.random(n) < 0.7)
    w = random.choice([0.05, 1, 1, 7], n) if seed % 2 else np.ones(n)
    x = np.repeat(levels, lengths)[:n] + random.standard_t(random.choice([3, 50]), n) / np.sqrt(w)
    x = x.round(random.choice([0, 1, 9]))
    for _ in range(3):
        p_r, p_b = random.choice([0.2, 0.5, 0.51, 0.55, 0.8, 0.99]), 10 ** -random.uniform(1, 14)
        mu, sigma = random.normal(0, 0.5), random.choice([0.5, 1, 2])
        expected = least_cost((x - mu) / sigma, w, math.log(p_r / (1 - p_r)), -math.log(p_b))
        for shortlist in (False, True):
            found = solved_cost(x, w, p_r, p_b, mu, sigma, shortlist)[0]
            assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("height", [1e3, 1e5, 1e7])
@pytest.mark.parametrize("seed", range(4))
def test_single_precision_loses_no_faint_break_beside_a_huge_value(seed, height):
    random = np.random.default_rng(seed)
    x = np.repeat(random.normal(0, 2, 60), 12) + random.normal(size=720)
    plain = solved_cost(x[400:], np.ones(320), 0.5, 0.01)[1]
    x[399] += height
    whole = np.array([0, len(x)])
    cells = Cells(np.arange(len(x) + 1), np.ones((len(x), 1)), x[:, None], whole)
    found = Model(whole, 0.5, 0.01, np.zeros(1)).solve(cells, Job()).edges
    alone = Model(plain.spans, 0.5, 0.01, np.zeros(1)).solve(plain, Job()).edges
    assert (found[found >= 400] - 400).tolist() == alone.tolist()


@pytest.mark.parametrize("seed", range(8))
def test_a_drag_over_the_shortlist_gives_what_a_first_solve_gives(seed):
    random = np.random.default_rng(seed)
    profile = simulate(20_000, seed, p_b=random.choice([0.002, 0.03]), sigma=0.4).profile
    analysis = cnvviewer.Analysis(profile)
    for beta in (20, 8.01, 8.5, 11, 30):
        given = {"p_r": random.choice([0.5, 0.55, 0.6]), "p_b": math.exp(-beta), "merge": False}
        dragged = analysis.run(cnvviewer.Settings(**given)).segments
        assert dragged.stop.tolist() == cnvviewer.segment(profile, **given).segments.stop.tolist()


def test_the_screen_drops_most_places_in_noise():
    x = np.random.default_rng(0).normal(size=20_000)
    cells = solved_cost(x, np.ones(len(x)), 0.5, 1e-6)[1]
    assert np.mean(cells.bounds[0] >= 14) < 0.3
    assert len(cells.shortlist) < 0.4 * len(cells)


@pytest.mark.parametrize("p_r", [0.4, 0.5, 0.55])
@pytest.mark.parametrize("shape", ["rising", "falling", "arch"])
def test_smooth_data_that_defeats_pruning_is_still_exact(shape, p_r):
    ramp = np.linspace(-1, 1, 3000)
    x = {"rising": ramp + 0.8, "falling": -(ramp**3) - ramp, "arch": 1.2 - ramp**2}[shape]
    w = np.random.default_rng(0).uniform(0.5, 1.5, len(x))
    expected = least_cost(x, w, math.log(p_r / (1 - p_r)), 20)
    assert solved_cost(x, w, p_r, math.exp(-20))[0] == pytest.approx(expected, abs=1e-6)


def test_a_running_solve_can_be_cancelled():
    n = 400_000  # A slow curve with no noise: minutes of work if it ran to the end.
    x, whole = np.sin(np.linspace(0, 3, n)) / 20, np.array([0, n])
    cells, job = Cells(np.arange(n + 1), np.ones((n, 1)), x[:, None], whole), Job()
    timer = threading.Timer(0.2, job.cancel)
    timer.start()
    with pytest.raises(Cancelled):
        Model(whole, 0.5, 1e-9, np.zeros(1)).solve(cells, job)
    timer.join()
