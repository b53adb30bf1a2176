"""Joint segmentation, allele frequencies and read counts."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import cnvviewer
from cnvviewer import Analysis, InputError, Profile, Settings
from cnvviewer.core.genome.simulate import demo
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.reads import dispersion, log_ratio
from cnvviewer.core.results.tracks import Context
from cnvviewer.core.segmentation.evidence.joint import robust_correlation
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, IMBALANCE, LOH, LOSS


def plain_recursion(n, log_likelihoods, p_r, p_b, prior):
    """Ends of the segments; log_likelihoods(a, b) gives a segment's if regular and if deviated."""
    best = [(0.0, [])]
    for stop in range(1, n + 1):
        options = []
        for first, (cost, ends) in enumerate(best):
            regular, deviated = log_likelihoods(first, stop)
            size = stop - first
            fit = max(regular + size * math.log(p_r), deviated + size * math.log(1 - p_r))
            entry = math.log((len(ends) + 1) / (p_b * n)) if prior == "printed" else -math.log(p_b)
            options.append((cost + entry - fit, [*ends, stop]))
        best.append(min(options))
    return best[n][1]


@pytest.mark.parametrize("prior", ["process", "printed"])
@pytest.mark.parametrize("seed", range(6))
def test_joint_segments_are_the_optimum_of_eq_6(lay_out, seed, prior):
    random = np.random.default_rng(seed)
    levels = np.repeat(random.normal(0, 0.3, (6, 3)) * (random.random((6, 1)) < 0.6), 10, axis=0)
    x = levels + random.normal(0, [0.1, 0.2, 0.15], (60, 3)) + random.normal(0, 0.1, (60, 1))
    model = {"p_r": [0.4, 0.55, 0.8][seed % 3], "p_b": 0.003, "prior": prior}
    settings = Settings(mu=0.02, keep_outliers=True, merge=False, **model)
    analyses = Analysis.jointly([lay_out(column, 1) for column in x.T])
    joint = analyses[0]._fitter(Context()).evidence(settings.fit, (), Job())._joint
    root = joint.whitening / joint.units

    def log_likelihoods(a, b):
        return [-0.5 * (((x[a:b] - mean) @ root.T) ** 2).sum() for mean in (0.02, x[a:b].mean(0))]

    expected = plain_recursion(60, log_likelihoods, **model)
    for analysis, column in zip(analyses, x.T, strict=True):
        found = analysis.run(settings).segments
        assert found.stop.tolist() == expected
        assert found.mean == pytest.approx(
            [part.mean() for part in np.split(column, expected[:-1])]
        )


def test_joint_samples_with_different_chromosomes_each_get_their_own(random):
    def sample(names):
        chromosomes, positions = np.repeat(names, 100), np.tile(np.arange(1, 101), len(names))
        values = random.normal(0, 0.1, len(positions)) + (chromosomes == "3") * (positions > 50)
        return Profile.from_arrays(chromosomes, positions * 10**6, values)

    settings, profiles = Settings(p_r=0.55, p_b=1e-4), [sample(["1", "3"]), sample(["1", "2", "3"])]
    for analysis in Analysis.jointly(profiles):
        assert set(analysis.draft(settings, chromosome=1).segments.chromosome) == {1}


def test_the_covariance_is_found_despite_breaks_and_outliers(random):
    truth = np.array([[1, 0.8, -0.3], [0.8, 1, 0], [-0.3, 0, 1]])
    z = random.multivariate_normal(np.zeros(3), truth, 20_000).T
    z += np.repeat(random.normal(0, 5, 40), 500)
    z[0, ::150] = 60
    assert robust_correlation(z) == pytest.approx(truth, abs=0.05)


def test_one_sample_jointly_is_the_one_sample_solver(lay_out, random):
    profile = lay_out(np.repeat(random.normal(0, 0.3, 30), 400) + random.normal(0, 0.2, 12_000))
    (joint,), alone = cnvviewer.segment_jointly([profile]), cnvviewer.segment(profile)
    assert joint.table().equals(alone.table())


@pytest.fixture
def faint():
    """Twenty events of 12 probes and 1.4σ, and the middle of each."""
    truth, middles = np.zeros(40_000), np.arange(1000, 40_000, 2000)
    truth[middles[:, None] + np.arange(-6, 6)] = 0.28
    return truth, middles


def gained_at(result, probes):
    return np.mean(np.repeat(result.segments.call, result.segments.probes)[probes] == GAIN)


def test_replicates_find_what_one_alone_misses(lay_out, random, faint):
    truth, middles = faint
    samples = [lay_out(truth + random.normal(0, 0.2, len(truth))) for _ in range(4)]
    assert gained_at(cnvviewer.segment(samples[0]), middles) < 0.5
    for result in cnvviewer.segment_jointly(samples):
        assert gained_at(result, middles) >= 0.9 and len(result.call_rows) <= 20


def test_a_sample_given_twice_is_no_more_evidence(lay_out, random, faint):
    truth, middles = faint
    sample = lay_out(truth + random.normal(0, 0.2, len(truth)))
    twice = cnvviewer.segment_jointly([sample, replace(sample)])[0]
    assert gained_at(twice, middles) <= gained_at(cnvviewer.segment(sample), middles) + 0.1
    assert len(twice.call_rows) <= 20 * gained_at(twice, middles)


def test_waves_that_replicates_share_are_not_called(lay_out, random):
    waves = 0.012 * np.convolve(random.normal(size=30_000), np.hanning(120), "same")
    samples = [lay_out(waves + random.normal(0, 0.2, 30_000)) for _ in range(4)]
    assert not any(len(result.call_rows) for result in cnvviewer.segment_jointly(samples))


@pytest.mark.parametrize("kept", [0.97, 0.4])
def test_missing_values_and_other_platforms_share_breaks_but_not_calls(random, kept):
    samples, position = [], 1000 * np.arange(1, 9001)
    chrom = np.repeat(["1", "2", "3"], 3000)
    for index, level in enumerate((0.6, -0.6, 0.0)):
        values = level * ((position > 1_000_000) & (position <= 1_500_000))
        has = (random.random(9000) < kept) & ((chrom != "2") | (index > 0))
        values = values + random.normal(0, 0.15, 9000)
        samples.append(Profile.from_arrays(chrom[has], position[has], values[has]))
    results = cnvviewer.segment_jointly(samples)
    for result, kind in zip(results, (GAIN, LOSS, 0), strict=True):
        found = result.segments
        assert found.call.tolist() == [0, kind, 0] + [0] * (len(result.profile.chromosomes) - 1)
        assert (found.start[1], found.end[1]) == pytest.approx((1e6, 1.5e6), abs=12_000)
    last = Analysis.jointly(samples)[0].draft(Settings(), chromosome=1).segments
    assert last.first.tolist() == results[0].segments.first[-1:].tolist()
    assert results[0].with_confidence().confidence.support[1] == 1


def test_a_given_baseline_holds_for_all_even_if_it_is_one_samples_estimate(lay_out, random):
    step = np.repeat([0, 0.1, 0], [100, 100, 800])
    samples = [lay_out(step + shift + random.normal(0, 0.05, 1000)) for shift in (0, 0.1)]
    mu = cnvviewer.segment(samples[0]).settings.mu
    first, second = cnvviewer.segment_jointly(samples, mu=mu, p_r=0.999, p_b=1e-6, merge=False)
    assert first.segments.first.tolist() == second.segments.first.tolist()
    assert first.settings.mu == second.settings.mu == mu


def test_samples_that_cannot_be_combined_are_told_why(lay_out):
    one = lay_out(np.zeros(20), 2, name="a", build="hg19")
    with pytest.raises(InputError, match="a is on GRCh37 but b is on GRCh38"):
        cnvviewer.segment_jointly([one, replace(one, name="b", build="hg38")])
    with pytest.raises(InputError, match="no chromosome in common"):
        cnvviewer.segment_jointly([one, replace(one, chromosomes=("7", "8"))])
    with pytest.raises(InputError, match="limit is 40"):
        cnvviewer.segment_jointly([one] * 41)


@pytest.mark.parametrize("paired", [True, False])
def test_changes_of_the_alleles_are_calls_of_their_own(lay_out, calls_of, random, paired):
    germline = random.choice([0, 0.5, 1], 20_000, p=[0.35, 0.3, 0.35])
    germline[500:1200] = random.choice([0, 1], 700)
    shift = np.zeros(20_000)
    shift[4500:5500], shift[8500:9500] = 0.3, 0.1
    baf = germline + (germline == 0.5) * shift * random.choice([-1, 1], 20_000)
    columns = {"baf": baf + random.normal(0, 0.03, 20_000)}
    if paired:
        columns["baf_normal"] = germline + random.normal(0, 0.03, 20_000)
    profile = lay_out(random.normal(0, 0.2, 20_000), **columns)
    result = cnvviewer.segment(profile)
    expected = [(500, 1200, HOMOZYGOUS), (4500, 5500, LOH), (8500, 9500, IMBALANCE)]
    assert np.array(calls_of(result)) == pytest.approx(np.array(expected), abs=25)
    assert [kind for *_, kind in calls_of(result)] == [HOMOZYGOUS, LOH, IMBALANCE]
    assert result.segments.baf[result.call_rows] == pytest.approx([1, 0.8, 0.6], abs=0.01)
    assert calls_of(cnvviewer.segment(profile, use_baf=False)) == []


def test_a_single_x_is_no_run_of_homozygosity(calls_of, random):
    sample = demo(30_000)
    baf, x = sample.baf.copy(), sample.probes_of(22)
    baf[x] = baf[x].round()
    assert all(
        first < x.start for first, *_ in calls_of(cnvviewer.segment(replace(sample, baf=baf)))
    )


def test_balanced_alleles_choose_the_baseline(lay_out, random):
    lost = np.arange(10_000) < 6000
    germline = random.choice([0, 0.5, 1], 10_000)
    baf = germline + (germline == 0.5) * lost * random.choice([-0.25, 0.25], 10_000)
    profile = lay_out(
        -0.6 * lost + random.normal(0, 0.2, 10_000), baf=baf + random.normal(0, 0.03, 10_000)
    )
    assert cnvviewer.segment(profile).settings.mu == pytest.approx(0, abs=0.02)


@pytest.fixture
def counted(lay_out):
    def make(reads, expected, chromosomes=10):
        values = log_ratio(reads, expected)
        return lay_out(values, chromosomes, counts=reads.astype(float))

    return make


@pytest.mark.parametrize("prior", ["process", "printed"])
@pytest.mark.parametrize("seed", range(6))
def test_poisson_segments_are_the_optimum(counted, seed, prior):
    random = np.random.default_rng(seed)
    expected = random.uniform(3, 8, 60)
    reads = random.poisson(expected * np.repeat(random.choice([0, 0.5, 1, 1, 2], 6), 10))
    model = {"p_r": [0.4, 0.55, 0.7][seed % 3], "p_b": 0.004, "prior": prior}
    plain_poisson = 1 / math.sqrt(expected.mean()) / math.log(2)
    fixed = {"mu": 0, "sigma": plain_poisson, "keep_outliers": True, "merge": False}
    found = cnvviewer.segment(counted(reads, expected, 1), **fixed, **model).segments

    def log_likelihoods(a, b):
        rates = (1, reads[a:b].sum() / expected[a:b].sum())
        return [stats.poisson.logpmf(reads[a:b], rate * expected[a:b]).sum() for rate in rates]

    assert found.stop.tolist() == plain_recursion(60, log_likelihoods, **model)


@pytest.mark.parametrize(("depth", "size"), [(5, 5), (200, 20)])
def test_overdispersion_is_measured_and_not_called(counted, random, depth, size):
    reads = random.negative_binomial(size, size / (size + depth), 30_000)
    assert dispersion(reads * 1.0, np.full(30_000, depth)) == pytest.approx(
        1 + depth / size, rel=0.15
    )
    assert len(cnvviewer.segment(counted(reads, depth)).call_rows) == 0


def test_at_few_reads_poisson_beats_logs_and_gives_the_true_mean(counted, random):
    ratio = np.repeat(random.choice([0.5, 1, 1, 1, 1.5], 300), 100)
    profile, wrong = counted(random.poisson(5 * ratio), 5), []
    for use_counts in (False, True):
        found = cnvviewer.segment(profile, use_counts=use_counts).segments
        wrong.append(np.mean(np.repeat(found.call, found.probes) != np.sign(ratio - 1)))
    assert wrong[1] < wrong[0]
    assert np.median(found.mean[found.call == LOSS]) == pytest.approx(-1, abs=0.04)


def test_a_short_loss_shows_its_allele_frequency():
    result = cnvviewer.segment(demo())
    (row,) = result.rows_in(cnvviewer.Region("chr10", 87_900_000, 87_900_001))
    assert (result.segments.call[row], result.segments.alleles[row]) == (LOSS, LOH)
    assert result.segments.baf[row] == pytest.approx(0.8, abs=0.02)


def test_allelic_calls_do_not_depend_on_where_the_baseline_lies():
    centred = demo(50_000)
    raised = replace(centred, log2ratio=centred.log2ratio + 12)
    summaries = [cnvviewer.segment(profile).call_summary for profile in (centred, raised)]
    assert "cnLOH" in summaries[0] and summaries[1] == summaries[0]
