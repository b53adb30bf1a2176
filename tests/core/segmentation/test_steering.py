"""Each setting changes the result as its label says, and plain changes are not missed."""

import numpy as np
import pytest

import cnvviewer
from cnvviewer import Analysis, Profile, Settings
from cnvviewer.core.genome.simulate import simulate

POWERS = (30, 25, 20, 15, 10, 7, 5, 3, 2, 1)


@pytest.fixture(scope="module")
def tumour():
    return Analysis(simulate(20_000, seed=5, p_b=0.004, sigma=0.3).profile)


def count(analysis, **settings):
    return len(analysis.run(Settings(**settings)).segments)


def test_p_b_gives_more_segments_from_left_to_right(tumour):
    counts = [count(tumour, p_b=10.0**-power) for power in POWERS]
    assert counts == sorted(counts) and len(set(counts)) >= 8
    assert counts[0] < count(tumour) <= counts[-1] - 10


@pytest.mark.parametrize("p_b", [None, 1e-5])
def test_a_smaller_sigma_gives_more_segments(tumour, p_b):
    half, usual, double = (count(tumour, p_b=p_b, sigma=sigma) for sigma in (0.15, 0.3, 0.6))
    assert half > usual > double


def test_strictness_moves_autos_choice(tumour):
    lenient, strict = (tumour.run(Settings(strictness=level)) for level in (0, 20))
    assert lenient.settings.p_b > 1000 * strict.settings.p_b
    assert len(lenient.segments) > len(strict.segments)


def test_the_map_shows_what_fails_on_each_side_of_autos_choice(tumour):
    result = tumour.run(Settings())
    plane = tumour.score_map(result)
    assert plane.chosen == (result.settings.p_r, result.settings.p_b)
    row = plane.p_r.tolist().index(result.settings.p_r)
    assert plane.fit[row, 0] < 0 <= plane.breaks[row, 0] and plane.breaks[row, -1] < -5


def test_a_given_p_b_does_not_move_the_automatic_p_r(tumour):
    assert len({tumour.run(Settings(p_b=p_b)).settings.p_r for p_b in (None, 1e-20, 0.1)}) == 1


def test_two_adjacent_probes_far_out_are_a_call(lay_out, calls_of, random):
    values = random.normal(0, 0.1, 3000)
    values[400:402], values[1700] = 2.7, -4
    assert calls_of(cnvviewer.segment(lay_out(values))) == [(400, 402, 1)]


def test_they_are_not_where_lone_outliers_are_common(lay_out, calls_of, random):
    values = random.normal(0, 0.1, 3000)
    values[::50] = values[401] = 2.7
    assert calls_of(cnvviewer.segment(lay_out(values))) == []


def test_one_outlier_does_not_undo_a_gain(lay_out, calls_of, random):
    values = random.normal(0, 0.1, 1500)
    values[320:335] += 0.4
    values[327] = -5
    assert calls_of(cnvviewer.segment(lay_out(values))) == [(320, 335, 1)]


def test_a_faint_trisomy_is_called_on_quiet_data(lay_out, calls_of, random):
    values = random.normal(0, 0.03, 3000)
    values[600:900] += 0.07
    assert calls_of(cnvviewer.segment(lay_out(values))) == [(600, 900, 1)]


def test_smoothed_values_give_no_string_of_calls(lay_out, calls_of, random):
    from scipy.ndimage import median_filter

    values = random.normal(0, 0.15, 3000)
    values[650:800] += 0.5
    ((start, stop, kind),) = calls_of(cnvviewer.segment(lay_out(median_filter(values, 5))))
    assert kind == 1 and (start, stop) == pytest.approx((650, 800), abs=3)


def test_aneuploidy_is_not_taken_for_drift(lay_out, random):
    levels = np.array([0, 0, -1, 0, 1, 1, 0, -1, -1, 0, 0, 1, 0, 1, -1, 1, 0, 0, 1, -1, 0, 0])
    values = random.normal(np.repeat(0.18 * levels + random.normal(0, 0.02, 22), 800), 0.17)
    assert cnvviewer.segment(lay_out(values, 22)).calls.tolist() == levels.tolist()


def test_one_chromosome_does_not_move_the_baseline_far(lay_out, calls_of, random):
    values = random.normal(np.repeat([-0.29, 0], [540, 260]), 0.3)
    ((start, stop, kind),) = calls_of(cnvviewer.segment(lay_out(values, 1)))
    assert (start, kind) == (0, -1) and stop == pytest.approx(540, abs=15)
    assert calls_of(cnvviewer.segment(lay_out(random.normal(0.5, 0.1, 64), 1))) == [(0, 64, 1)]


def test_weights_that_only_rank_the_probes_are_calibrated(lay_out, calls_of, random):
    weight = random.uniform(0.9, 1, 20_000)
    values = random.standard_normal(20_000) * np.where(weight < 0.95, 0.4, 0.08)
    values[5000:5040] += 0.17
    assert not calls_of(cnvviewer.segment(lay_out(values)))
    ((start, stop, kind),) = calls_of(cnvviewer.segment(lay_out(values, weight=weight)))
    assert kind == 1 and (start, stop) == pytest.approx((5000, 5040), abs=8)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"p_r": 0.99}, "inside the p_r band"),
        ({"min_amplitude": 0.5}, "hidden by filter: amplitude"),
        ({"strictness": 500}, "too little evidence"),
    ],
)
def test_a_segment_that_stands_out_says_why_it_is_no_call(lay_out, random, settings, reason):
    values = random.normal(np.repeat([0, 0.3, 0, 0, 0], 200), 0.2)
    result = cnvviewer.segment(lay_out(values, 5), **settings)
    assert [result.why_not_called(row) for row in range(5)] == ["", reason, "", "", ""]
    assert (result.uncalled_summary() or result.hidden_summary()).startswith("1 ")


@pytest.mark.parametrize(("split", "call"), [(0, "regular"), (0.09, "gain")])
def test_balanced_alleles_contradict_a_slight_gain(random, split, call):
    chrom, inside = np.repeat(np.arange(1, 7), 3000), np.arange(18_000) // 1500 == 4
    genotype = random.choice([0, 0.5, 1], 18_000)
    baf = genotype + (genotype == 0.5) * inside * random.choice([-split, split], 18_000)
    values, baf = random.normal(0.15 * inside, 0.15), random.normal(baf, 0.03).clip(0, 1)
    position = 10_000 * np.tile(np.arange(1, 3001), 6)
    result = cnvviewer.segment(Profile.from_arrays(chrom, position, values, baf=baf))
    (row,) = result.rows_in(cnvviewer.Region("3", 10**6, 10**6 + 1))
    assert result.table(["call", "hidden_by"]).row(row) == (call, "" if split else "alleles")
