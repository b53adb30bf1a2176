"""The pipeline with no setting given."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

import cnvviewer
from cnvviewer import Analysis, Settings
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.settings import PAPER


def null_noise(kind, size, random):
    if kind == "heavy":
        return 0.12 * random.standard_t(3, size)
    waves = lfilter([np.sqrt(1 - 0.99**2)], [1, -0.99], random.normal(size=size))
    return 0.2 * (random.normal(size=size) + 0.4 * waves * (kind == "wavy"))


@pytest.mark.parametrize("kind", ["white", "heavy", "wavy"])
@pytest.mark.parametrize("size", [3000, 40_000])
def test_normal_genomes_get_no_call(lay_out, random, kind, size):
    results = (cnvviewer.segment(lay_out(null_noise(kind, size, random), 22)) for _ in range(15))
    assert sum(result.segments.call.any() for result in results) <= 1


@pytest.mark.parametrize(("length", "level"), [(5, 0.8), (3, -3), (5, -4), (10_000, 0.14)])
def test_small_and_faint_events_are_called(lay_out, calls_of, random, length, level):
    values = random.normal(0, 0.2, 100_000)
    first = 30_000 if length > 100 else 33_333
    values[first : first + length] += level
    ((start, stop, kind),) = calls_of(cnvviewer.segment(lay_out(values)))
    assert kind == np.sign(level)
    assert (start, stop) == pytest.approx((first, first + length), abs=1)


def short_waves(random, size):
    return lfilter([np.sqrt(1 - 0.85**2)], [1, -0.85], random.normal(size=size))


def test_a_noisier_stretch_seldom_gets_a_call(lay_out, random):
    called = 0
    for _ in range(20):
        values = random.normal(0, 0.2, 30_000)
        values[4000:4600] *= 3
        values[20_000:20_150] *= 2.5
        values[9000:10_000] *= 2
        values[25_000:25_030] *= 3
        called += cnvviewer.segment(lay_out(values)).segments.call.any()
    assert called <= 2


def test_a_noisy_homozygous_deletion_is_one_call(lay_out, calls_of, random):
    whole = 0
    for _ in range(20):
        values = random.normal(0, 0.15, 30_000)
        values[4000:4060] = random.normal(-4, 1, 60)
        whole += calls_of(cnvviewer.segment(lay_out(values))) == [(4000, 4060, -1)]
    assert whole >= 17


def test_strong_short_waves_hide_no_arm_and_make_no_call(lay_out, calls_of, random):
    values = 0.2 * random.normal(size=20_000) + 0.12 * short_waves(random, 20_000)
    assert not calls_of(cnvviewer.segment(lay_out(values)))
    values[800:2000] -= 0.28
    ((start, stop, kind),) = calls_of(cnvviewer.segment(lay_out(values)))
    assert (start, stop, kind) == (pytest.approx(800, abs=40), 2000, -1)


def test_many_changed_chromosomes_are_not_taken_for_drift(lay_out, random):
    levels = np.array([0, 0.2, 0, -0.2, 0, -0.35, 0.2, 0, 0, -0.2, 0.35] * 2)
    values = levels.repeat(100) + 0.1 * random.normal(size=2200) + 0.04 * short_waves(random, 2200)
    assert cnvviewer.segment(lay_out(values, 22)).calls.tolist() == np.sign(levels).tolist()


def test_a_homozygous_deletion_has_no_alleles(lay_out, random):
    values = random.normal(0, 0.15, 20_000)
    baf = (random.integers(0, 3, 20_000) / 2 + random.normal(0, 0.03, 20_000)).clip(0, 1)
    values[500:700], baf[500:700] = random.normal(-4, 0.8, 200), random.random(200)
    result = cnvviewer.segment(lay_out(values, baf=baf))
    assert result.table(["call", "baf", "alleles"], result.call_rows).rows() == [("loss", None, "")]


@pytest.mark.parametrize("given", ["a.csv", []])
def test_segment_says_what_it_takes(given):
    with pytest.raises(TypeError, match="one Profile"):
        cnvviewer.segment(given)


def test_two_wild_probes_do_not_hide_the_gain_beside_them(lay_out, calls_of, random):
    values = random.normal(0, 0.2, 5000)
    values[1100:1200] += 0.58
    values[1098:1100] = -20
    start, stop, kind = calls_of(cnvviewer.segment(lay_out(values)))[-1]
    assert kind == 1 and (start, stop) == pytest.approx((1100, 1200), abs=2)


def test_a_lone_outlier_is_a_call_only_when_outliers_are_kept(lay_out, calls_of, random):
    values = random.normal(0, 0.2, 5000)
    values[777] = 4
    assert calls_of(cnvviewer.segment(lay_out(values))) == []
    assert calls_of(cnvviewer.segment(lay_out(values), keep_outliers=True)) == [(777, 778, 1)]


@pytest.mark.parametrize("merge", [True, False])
@pytest.mark.parametrize("prior", ["process", "printed"])
def test_simulated_events_are_recovered(merge, prior):
    made = simulate(20_000, seed=3)
    found = cnvviewer.segment(made.profile, merge=merge, prior=prior).segments
    clear = (made.truth == 0) | (abs(made.truth) > 0.15)
    wrong = np.repeat(found.call, found.probes) != np.sign(made.truth)
    assert wrong[clear].mean() < 0.01
    assert len(found) <= len(made.edges) + 2


@pytest.mark.parametrize("given", [{"p_r": 0.6}, {"p_b": 1e-20}, {"mu": 0.05}, {"sigma": 0.4}])
def test_a_given_value_stays_and_the_values_used_repeat_the_result(given):
    profile = simulate(10_000, seed=1).profile
    result = cnvviewer.segment(profile, **given)
    assert given.items() <= vars(result.settings).items()
    again = Analysis(profile).run(result.settings)
    assert again.segments.first.tolist() == result.segments.first.tolist()
    assert again.segments.call.tolist() == result.segments.call.tolist()


def test_the_chosen_point_scores_best_and_extremes_do_not():
    analysis, settings = Analysis(simulate(20_000, seed=2).profile), Settings(merge=False)
    result = analysis.run(settings)
    chosen, plane = result.settings, analysis.score_map(result)
    score = plane.score[plane.p_r.tolist().index(chosen.p_r), plane.p_b.tolist().index(chosen.p_b)]
    assert score >= min(plane.score.max() - 1, 0)
    assert plane.score[0, -1] < score and plane.score[-1, 0] < score


def test_threads_and_single_chromosomes_change_nothing(monkeypatch):
    profile, columns = simulate(300_000, seed=4, p_b=0.002).profile, []
    for threads in ("1", "5"):
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        result = cnvviewer.segment(profile)
        columns.append(
            {
                name: np.asarray(v).tobytes()
                for name, v in vars(result.segments).items()
                if v is not None
            }
        )
    assert columns[0] == columns[1]
    alone = Analysis(profile).draft(result.settings, chromosome=3).segments
    assert alone.mean.tolist() == result.segments.mean[result.segments.chromosome == 3].tolist()


def test_merged_breaks_are_those_of_the_solver_that_went(lay_out, random):
    profile = lay_out(null_noise("wavy", 5000, random))
    unmerged = cnvviewer.segment(profile, p_r=0.5, p_b=0.01, merge=False).segments
    merged = cnvviewer.segment(profile, p_r=0.5, p_b=0.01).segments
    assert len(merged) < len(unmerged) == len(merged) + len(merged.merged_breaks)
    assert np.isin(merged.merged_breaks, unmerged.first).mean() > 0.8


def test_the_papers_procedure_calls_an_event_that_it_cuts_in_pieces(lay_out, random):
    values = random.normal(0, 0.2, 20_000)
    values[2000:4000] -= 0.5
    found = Analysis(lay_out(values)).run(PAPER).segments
    assert (found.chromosome == 1).sum() > 10
    assert np.mean(np.repeat(found.call, found.probes)[2000:4000] == -1) > 0.95


@pytest.mark.parametrize(
    ("values", "chromosomes", "firsts"),
    [
        ([0.3], 1, [0]),
        ([0.0, 1.0], 2, [0, 1]),
        ([0.25] * 300, 3, [0, 100, 200]),
        ([0.0] * 200 + [1.0] * 50 + [0.0] * 50, 1, [0, 200, 250]),
        ([0.0] * 200 + [1e12] * 50 + [0.0] * 50, 1, [0, 200, 250]),
    ],
)
def test_degenerate_samples(lay_out, values, chromosomes, firsts):
    analysis = Analysis(lay_out(values, chromosomes))
    result = analysis.run(Settings())
    assert result.segments.first.tolist() == firsts
    assert result.segments.mean.tolist() == [values[first] for first in firsts]
    assert len(analysis.confidence(result, replicates=5).support) == len(firsts)
    assert analysis.quality().detection_limit


@pytest.mark.parametrize("cells", [{"cell_probes": 100}, {"cell_width": 1_000_000}])
def test_a_coarser_resolution_breaks_only_between_its_cells(lay_out, calls_of, random, cells):
    values = random.normal(0, 0.2, 10_000)
    values[2310:2795] += 0.4
    assert calls_of(cnvviewer.segment(lay_out(values), **cells)) == [(2300, 2800, 1)]


@pytest.mark.parametrize(
    "bad",
    [
        {"p_r": 1},
        {"p_b": 0},
        {"sigma": -1},
        {"mu": float("nan")},
        {"prior": "flat"},
        {"min_size": "50kb"},
    ],
)
def test_a_value_out_of_range_is_named(bad):
    with pytest.raises(SettingError, match=next(iter(bad))):
        replace(Settings(), **bad)
