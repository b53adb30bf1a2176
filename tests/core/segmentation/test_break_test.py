"""A break's evidence, against calculations that share no code with it."""

import numpy as np
import pytest
from scipy import stats
from scipy.linalg import toeplitz
from scipy.signal import lfilter

import cnvviewer
from cnvviewer import Analysis, Settings
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.settings import PAPER
from cnvviewer.core.segmentation.fitter import Fitter
from cnvviewer.core.segmentation.noise.waves import SCALES
from cnvviewer.core.segmentation.solver.cells import Cells


def prepared_test(profile):
    settings = Settings(keep_outliers=True).fit
    return Fitter(profile).evidence(settings, (), Job()).break_test(settings)


def evidence(test, left, right, step):
    sides = np.array([[left], [right]], float), np.array([[0.0], [step]])
    cells = Cells(np.array([0, left, left + right]), *sides, np.array([0, 2]))
    return test.margins(cells)[1] + test.price


@pytest.mark.parametrize(("left", "right"), [(8, 8), (4, 300), (64, 64), (200, 31)])
def test_evidence_is_half_the_squared_step_over_its_exact_variance(lay_out, random, left, right):
    covariance = 0.2 * 0.95 ** np.arange(4096.0)
    covariance[0] += 1

    def inflation(n):
        lags = np.arange(1, min(n, 4096), dtype=int)
        return covariance[0] + 2 * (covariance[lags] * (1 - lags / n)).sum()

    test = prepared_test(lay_out(random.normal(size=1000)))
    test = test._replace(inflation=np.array([[inflation(n) for n in SCALES]]), noise_scale=1.0)
    contrast = np.r_[np.full(left, -1 / left), np.full(right, 1 / right)]
    variance = contrast @ toeplitz(covariance[: left + right]) @ contrast
    assert evidence(test, left, right, 1.5) == pytest.approx(1.5**2 / 2 / variance, rel=0.08)


@pytest.mark.parametrize("side", [4, 32, 128])
def test_measured_waves_give_steps_in_pure_noise_their_right_size(lay_out, random, side):
    waves = lfilter([np.sqrt(1 - 0.9**2)], [1, -0.9], random.normal(size=200_000))
    values = random.normal(size=200_000) + 0.3 * waves
    profile = lay_out(values)
    steps = np.diff(values[: len(values) // side * side].reshape(-1, side).mean(axis=1))
    sigma = cnvviewer.segment(profile).settings.sigma
    typical = evidence(prepared_test(profile), side, side, steps.std() / sigma)
    assert typical == pytest.approx(0.5, rel=0.2)


def test_the_papers_procedure_scores_breaks_by_students_t(lay_out, random):
    values = random.normal(0, 0.2, 400) + np.repeat([0, 0.5], 200)
    analysis = Analysis(lay_out(values, 1))
    settings = cnvviewer.Settings(**vars(PAPER) | {"p_r": None, "p_b": None, "mu": 0})
    result = analysis.run(settings)
    plane, (cut,) = analysis.score_map(result), result.segments.first[1:]
    p_r, p_b = plane.chosen
    score = plane.breaks[plane.p_r.tolist().index(p_r), plane.p_b.tolist().index(p_b)]
    minus_log_p = -np.log(stats.ttest_ind(values[:cut], values[cut:]).pvalue)
    assert score == pytest.approx(minus_log_p - np.log(30_400) - settings.strictness)
