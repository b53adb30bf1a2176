"""Redraw the figures of Daruwala et al. (2004) with the paper's procedure, under both priors.

python -m benchmarks.paper [FOLDER]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import cnvviewer
from benchmarks.harness import SHARED, show
from cnvviewer import Analysis, Profile, Result, Settings
from cnvviewer.core.genome.simulate import Simulation, simulate
from cnvviewer.core.model.settings import PAPER, PRIORS

PROBES, EVENT_RATE, TRIALS = 3000, 0.005, 100
SIGMAS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
# The figure, its stand-in for the paper's data, the chromosome, p_b and the sampling rate.
REAL = (
    ("Fig. 1", "examples/roma_breast_tumours.tsv.gz", "WZ1", "2", 0.005, 10),
    ("Fig. 2", "examples/roma_breast_tumours.tsv.gz", "WZ2", "8", 0.01, 10),
    ("Fig. 3", "cohorts/colorectal.tsv.gz", "CR31", "8", 0.01, 1),
)


def draw(axes: Axes, result: Result, title: str) -> None:
    found = result.segments
    axes.plot(result.profile.log2ratio, ".", color="0.6", markersize=2)
    levels = np.where(found.deviated, found.mean, result.settings.mu)
    axes.stairs(
        levels, np.r_[found.first, found.stop[-1]] - 0.5, baseline=None, color="C3", zorder=3
    )
    axes.set(xlabel="probe", ylabel="log2 ratio")
    axes.set_title(f"{title}, {result.settings.prior} prior: {len(found)} segments", fontsize=10)


def real_figures() -> Figure:
    figure = Figure((12, 9), layout="constrained")
    for row, (name, file, sample, chromosome, p_b, rate) in zip(
        figure.subplots(3, 2), REAL, strict=True
    ):
        (whole,) = cnvviewer.read(SHARED / "data" / file, samples=[sample])
        on = whole.probes_of(whole.chromosomes.index(chromosome))
        values = whole.log2ratio[on][::rate]
        part = Profile.from_arrays([chromosome] * len(values), whole.end[on][::rate], values)
        mu = cnvviewer.segment(whole).settings.mu
        for axes, prior in zip(row, PRIORS, strict=True):
            result = Analysis(part).run(replace(PAPER, p_b=p_b, mu=mu, prior=prior))
            draw(axes, result, f"After {name}: {sample}, chromosome {chromosome}")
    return figure


def simulated(seed: int, sigma: float) -> Simulation:
    return simulate(PROBES, seed, p_b=EVENT_RATE, sigma=sigma, chromosomes=1)


def knowing(prior: str, sigma: float) -> Settings:
    """As in the paper, the parameters are the true ones."""
    return replace(PAPER, p_b=EVENT_RATE, mu=0, sigma=sigma, prior=prior)


def figure_4() -> Figure:
    figure, made = Figure((10, 6), layout="constrained"), simulated(1, 0.15)
    for axes, prior in zip(figure.subplots(2), PRIORS, strict=True):
        draw(axes, Analysis(made.profile).run(knowing(prior, 0.15)), "Fig. 4: μ = 0, σ = 0.15")
        axes.plot(made.truth, color="C0", linewidth=1, label="truth")
        axes.legend(loc="upper right")
    return figure


def misclassified(sigma: float, settings: Settings) -> float:
    """The share of probes taken for deviated that are regular, and the reverse."""
    shares = []
    for seed in range(TRIALS):
        made = simulated(seed, sigma)
        found = Analysis(made.profile).run(settings).segments
        changed = found.call != 0 if settings.merge else found.deviated
        shares.append(np.mean(np.repeat(changed, found.probes) != (made.truth != 0)))
    return 100 * np.mean(shares)


def figure_5() -> Figure:
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    curves = {f"{prior} prior": [knowing(prior, sigma) for sigma in SIGMAS] for prior in PRIORS}
    curves["automatic calls, given μ only"] = [Settings(mu=0)] * len(SIGMAS)
    for label, settings in curves.items():
        shares = [misclassified(*pair) for pair in zip(SIGMAS, settings, strict=True)]
        axes.plot(SIGMAS, shares, "o-", label=label)
        for sigma in (0.15, 0.3):
            show(f"{label}, σ {sigma}: misclassified probes", shares[SIGMAS.index(sigma)], "%")
    axes.set(xlabel="σ", ylabel="misclassified probes, %", ylim=0, title=f"Fig. 5: {TRIALS} trials")
    axes.legend()
    return figure


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "build/paper")
    folder.mkdir(parents=True, exist_ok=True)
    figures = {"figure4": figure_4, "figure5": figure_5}
    for name, make in (figures | ({"figures1-3": real_figures} if SHARED.is_dir() else {})).items():
        make().savefig(folder / f"{name}.png", dpi=100)
        print(folder / f"{name}.png")
