import numpy as np
import pytest

from cnvviewer.core.cohort.percentile10 import Bootstrap, accuracy_curve, nested_accuracy
from cnvviewer.core.cohort.voting import choose_voters, leave_one_out
from cnvviewer.core.model.job import Cancelled, Job


def study(seed, samples=24, features=60, markers=6, effect=1.0):
    rng = np.random.default_rng(seed)
    second = rng.permutation(samples) < samples // 2
    values = rng.normal(size=(samples, features))
    values[second, :markers] += effect
    return values, second


def refit_in_each_fold(values, second, most):
    right = np.zeros(most)
    for row in range(len(second)):
        rest, labels = np.delete(values, row, axis=0), np.delete(second, row)
        a, b = rest[~labels], rest[labels]
        spread = a.std(axis=0, ddof=1) + b.std(axis=0, ddof=1)
        weight = (b.mean(axis=0) - a.mean(axis=0)) / np.maximum(spread, 1e-6)
        votes = weight * (values[row] - (a.mean(axis=0) + b.mean(axis=0)) / 2)
        totals = np.cumsum(votes[np.argsort(-abs(weight))[:most]])
        right += totals > 1e-8 if second[row] else totals < -1e-8
    return right / len(second)


@pytest.mark.parametrize("seed", range(20))
def test_leave_one_out_equals_refitting_each_fold(seed):
    values, second = study(seed, samples=7 + seed, effect=seed % 3)
    values[:, 10:20] = 4.0
    values[0, 10] = 9.0
    values[:, 21] = values[:, 2]
    values += 10 * (seed % 2)
    most = (5, 30, 60)[seed % 3]
    found = leave_one_out(values, second, np.arange(len(second)), most)
    assert found == pytest.approx(refit_in_each_fold(values, second, most))


def test_prediction_strength_is_the_margin_of_victory():
    values = np.array([[0.0, 5], [2, 7], [4, 1], [6, 3]])
    voters = choose_voters(values, np.array([False, False, True, True]), 2)
    winner, strength = voters.vote(np.array([[6, 5], [0, np.nan], [np.nan, np.nan]]))
    assert winner.tolist() == [1, 0, -1]
    assert strength == pytest.approx([(3 - 1) / (3 + 1), 1, 0])


def test_curve_is_seeded_and_best_p_has_the_highest_10th_percentile():
    values, second = study(1)
    curve, again = (accuracy_curve(values, second, Bootstrap(), Job()) for _ in range(2))
    assert np.array_equal(curve.p10, again.p10)
    assert curve.p10[curve.best_p - 1] == curve.p10.max()
    assert (curve.p10 <= curve.p50).all() and (curve.p50 <= curve.p90).all()
    assert (curve.p10 < curve.p90).any()


def test_without_noise_the_percentiles_are_the_accuracy():
    curve = accuracy_curve(*study(2), Bootstrap(sigma=0, replicates=5), Job())
    assert curve.p10 == pytest.approx(curve.accuracy)


def test_measured_noise_is_that_of_the_features_without_signal():
    values, _ = study(3, samples=60, features=500, effect=5)
    assert Bootstrap(sigma=None).sigma_for(values * 0.2) == pytest.approx(0.2, rel=0.05)


def test_shuffled_labels_give_chance_when_nested_but_not_at_the_chosen_p():
    bootstrap, nested, optimistic = Bootstrap(replicates=10, max_p=30), [], []
    for seed in range(40):
        values, second = study(seed, features=150, effect=2)
        shuffled = np.random.default_rng(seed + 100).permutation(second)
        curve = accuracy_curve(values, shuffled, bootstrap, Job())
        optimistic.append(curve.accuracy[curve.best_p - 1])
        nested.append(nested_accuracy(values, shuffled, bootstrap, Job()))
    assert np.mean(nested) == pytest.approx(0.5, abs=0.06)
    assert np.mean(optimistic) > np.mean(nested) + 0.05


def test_true_labels_give_a_high_nested_accuracy():
    assert nested_accuracy(*study(4, effect=2.5), Bootstrap(replicates=10), Job()) > 0.9


def test_nesting_needs_a_sample_to_spare():
    assert nested_accuracy(*study(5, samples=7), Bootstrap(replicates=2), Job()) is None
    assert nested_accuracy(*study(5, samples=8), Bootstrap(replicates=2), Job()) is not None


def test_cancel():
    job = Job(lambda fraction, text: job.cancel())
    with pytest.raises(Cancelled):
        accuracy_curve(*study(6), Bootstrap(), job)
