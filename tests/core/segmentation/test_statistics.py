"""The pieces under the pipeline, each against scipy or a formula."""

import numpy as np
import pytest
from scipy import integrate, ndimage, stats

import cnvviewer
from cnvviewer import Analysis, Profile
from cnvviewer.core.segmentation.measure import f_test
from cnvviewer.core.segmentation.noise import probes as noise
from cnvviewer.core.segmentation.noise.outliers import damp
from cnvviewer.core.segmentation.noise.waves import BlockMeans
from cnvviewer.core.segmentation.segments import coordinates, log10_p
from cnvviewer.core.segmentation.solver.prior import regular_band


def test_sigma_is_the_median_difference_of_neighbours(lay_out, random):
    values = random.normal(0, 0.2, 5000)
    expected = np.median(abs(np.diff(values))) / 0.9539
    found = cnvviewer.segment(lay_out(values, 1)).settings.sigma
    assert found == pytest.approx(expected, rel=1e-3)


def test_sigma_is_right_where_many_probes_share_a_position(random):
    position = np.repeat(np.arange(1, 201), 30)
    profile = Profile.from_arrays(["1"] * 6000, position, random.normal(0, 0.2, 6000))
    result = cnvviewer.segment(profile)
    assert result.settings.sigma == pytest.approx(0.2, rel=0.05)
    assert len(result.segments) == 1


@pytest.mark.parametrize("share", [0, 0.25, 0.5, 0.95, 1])
@pytest.mark.parametrize("size", [1, 2, 7, 100])
def test_quantile_is_numpys(random, share, size):
    values = random.normal(size=size)
    assert noise.quantile(values.copy(), share) == pytest.approx(np.quantile(values, share))


def test_damping_clips_around_the_running_median(random):
    values = random.standard_t(2, 500)
    centre, damped = ndimage.median_filter(values, 5, mode="reflect"), values.copy()
    counts = damp(damped, np.ones(500), np.array([0, 500]))
    assert damped == pytest.approx(np.clip(values, centre - 1.8, centre + 1.8))
    assert counts.sum() == 500


def test_the_f_test_is_students_t_test(lay_out, random):
    values = random.normal(0, 0.2, 600) + np.repeat([0, 0.3, -0.2], 200)
    found = cnvviewer.segment(lay_out(values, 1)).segments
    assert len(found) == 3 and np.isnan(found.t2[0])
    for row in (1, 2):
        sides = (values[found.first[i] : found.stop[i]] for i in (row - 1, row))
        expected = stats.ttest_ind(*sides)
        assert found.t2[row] == pytest.approx(expected.statistic**2)
        assert found.log10_p[row] == pytest.approx(np.log10(expected.pvalue))


def test_the_f_test_holds_where_its_probability_underflows():
    probes = np.array([5000, 5000])
    test = f_test(probes * 1.0, np.array([0, 2.0]), probes * 1.0, probes)
    (t2,), (tail,) = test[0], log10_p(*test)
    density = stats.t(9998).logpdf
    rest = integrate.quad(lambda t: np.exp(density(t) - density(t2**0.5)), t2**0.5, np.inf)[0]
    assert tail == pytest.approx((density(t2**0.5) + np.log(2 * rest)) / np.log(10), abs=0.01)
    assert tail < -1000


def test_a_segment_is_regular_exactly_inside_the_band(lay_out):
    band = regular_band(0.55, 0.2)
    assert band == pytest.approx(0.63 * 0.2, abs=0.001)
    profile = lay_out(np.repeat([0.99 * band, 1.01 * band], 50), 2)
    found = cnvviewer.segment(profile, p_r=0.55, p_b=0.01, mu=0, sigma=0.2).segments
    assert found.deviated.tolist() == [False, True]


def test_waves_are_measured_and_white_noise_has_none(random):
    white = random.normal(size=100_000)
    waves = 0.5 * np.sqrt(2) * np.sin(np.arange(100_000) / 80)
    flat, wavy = (
        BlockMeans(values, np.ones(100_000)).measure_waves(np.array([0, 100_000]))
        for values in (white, white + waves)
    )
    assert flat.variance(256) == pytest.approx(1 / 256, rel=0.3)
    assert wavy.variance(256) > 0.5 * (white + waves)[:99_840].reshape(-1, 256).mean(axis=1).var()
    assert flat.waviness < 0.1 < 0.3 < wavy.waviness


def test_quality_figures_follow_their_definitions(lay_out, random):
    values = random.normal(0, 0.3, 20_000)
    values[::200] = 5
    quality, differences = Analysis(lay_out(values, 1)).quality(), np.diff(values)
    assert quality.mapd == pytest.approx(np.median(abs(differences)))
    assert quality.dlrs == pytest.approx(stats.iqr(differences, scale="normal") / 2**0.5, rel=1e-3)
    assert quality.outlier_share == pytest.approx(1 / 200, rel=0.2)
    probes = quality.detection_probes
    assert quality.detection_limit == (
        f"a one-copy loss (log2 −0.45, assumed) needs about {probes} probes, {probes}0 kb"
    )


def test_losses_at_the_detection_limit_are_called_and_far_shorter_ones_are_not(lay_out, random):
    values = random.normal(0, 0.3, 60_000)
    values[100:400] -= 0.6
    quality = Analysis(lay_out(values)).quality()
    assert quality.step_is_measured and quality.one_copy_step == pytest.approx(0.6, abs=0.05)
    limit = quality.detection_probes
    starts, shares = np.arange(500, 60_000, 1000), []
    for length in (limit, limit // 3):
        planted = values.copy()
        planted[starts[:, None] + np.arange(length)] -= 0.6
        found = cnvviewer.segment(lay_out(planted)).segments
        shares.append(np.mean(np.repeat(found.call, found.probes)[starts + length // 2] == -1))
    assert shares[0] > 0.8 and shares[1] < 0.2


def test_the_baseline_is_the_commonest_level_and_the_others_are_offered(lay_out, random):
    levels = np.repeat([-0.4, 0.3, 0.7], [4000, 3500, 2500])
    profile = lay_out(levels + random.normal(0, 0.15, 10_000))
    assert np.median(profile.log2ratio) > 0
    peaks = Analysis(profile).baselines(cnvviewer.segment(profile)).peaks
    assert peaks == pytest.approx((-0.4, 0.3, 0.7), abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_segments_of_overlapping_clones_never_overlap(seed):
    random = np.random.default_rng(seed)
    start = np.cumsum(random.integers(1, 5, 40))
    end = start + random.choice([1, 3, 200], 40)
    profile = Profile("s", ("1",), np.array([0, 40]), start, end, np.zeros(40))
    edges = np.unique(np.r_[0, random.integers(1, 40, 25), 40])
    low, high = coordinates(profile, edges[:-1], edges[1:])
    assert (low < high).all() and (high[:-1] <= low[1:]).all()


def test_overlapping_clones_meet_in_the_middle():
    clones = np.array([0, 80]), np.array([100, 180])
    profile = Profile("s", ("1",), np.array([0, 2]), *clones, np.zeros(2))
    low, high = coordinates(profile, np.array([0, 1]), np.array([1, 2]))
    assert (low.tolist(), high.tolist()) == ([0, 90], [90, 180])
