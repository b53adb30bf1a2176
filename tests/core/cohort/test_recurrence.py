from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact

from cnvviewer.core.cohort.assembly import assemble
from cnvviewer.core.cohort.attributes import Groups
from cnvviewer.core.cohort.comparison import FisherScores, compare_groups
from cnvviewer.core.cohort.frequency import frequencies
from cnvviewer.core.cohort.loading import load_cohort
from cnvviewer.core.cohort.peaks import PermutationTest
from cnvviewer.core.cohort.recurrence import _max_overlap, recurrent_regions
from cnvviewer.core.model.errors import SettingError
from tests.core.cohort.made_up import LENGTHS, MB, random_cohort, sample_with, two_kinds

QUICK = PermutationTest(permutations=400)
EVEN = np.arange(40) % 2 == 0


def places(table):
    return table.select("change", "chromosome").rows()


def test_counts_equal_counting_the_calls_over_each_piece():
    cohort = random_cohort(1, samples=12)
    pieces = frequencies(cohort)
    assert (pieces.end - pieces.start).sum() == sum(LENGTHS.values())
    for direction, events in pieces.events.items():
        over = (cohort.start <= pieces.start[:, None]) & (pieces.end[:, None] <= cohort.end)
        assert np.array_equal(events.counts(), (over & (cohort.call == direction)).sum(axis=1))


@pytest.mark.parametrize("seed", range(10))
def test_depth_on_the_ring_equals_painting_it(seed):
    rng = np.random.default_rng(seed)
    # Arcs end on even places and the borders are odd, as exact ties have no weight in a genome.
    start, length = 2 * rng.integers(50, size=9), 2 * rng.integers(1, 51, size=9)
    weights = rng.integers(1, 11, size=9)
    depth = ((np.arange(100)[:, None] - start) % 100 < length) @ weights
    borders = np.array([0, 31, 77])
    found = _max_overlap(32 * start, 32 * ((start + length) % 100), weights, 32 * borders)
    assert found.tolist() == np.maximum.reduceat(depth, borders).tolist()


@pytest.mark.parametrize(
    "shape",
    [
        {"events": 3},
        {"events": 30},
        {"shares": (1e-4, 1e-2)},
        {"shares": (0.999, 1), "events": 5, "by_length": False},
        {"by_length": False},
    ],
)
def test_randomly_placed_events_give_no_region(shape):
    """A false discovery rate of 5% allows one cohort in twenty to have one."""
    cohorts = (random_cohort(seed, **shape) for seed in range(20))
    assert sum(len(recurrent_regions(cohort, QUICK)) > 0 for cohort in cohorts) <= 1


def test_a_large_cohort_of_long_random_events_gives_no_region():
    assert recurrent_regions(
        random_cohort(0, 1000, 6, shares=(0.2, 0.5), by_length=False), QUICK
    ).is_empty()


def test_planted_regions_are_found_with_their_genes():
    table = recurrent_regions(replace(random_cohort(2, planted=two_kinds), build="GRCh38"))
    assert places(table) == [("gain", "8"), ("loss", "17")]
    assert table.select("start", "end").rows() == [(120 * MB + 1, 135 * MB), (5 * MB + 1, 20 * MB)]
    assert table["frequency"].min() >= 0.5 and table["q"].max() <= 0.01
    assert "MYC" in table["genes"][0].split(",") and "TP53" in table["genes"][1].split(",")
    assert table["band"][0].startswith("8q24")


def test_x_is_tested_only_on_request():
    males = [("X", 0, 150 * MB, -0.9)]
    cohort = assemble(
        sample_with(f"S{i}", males * (i % 2), LENGTHS | {"X": 150 * MB}) for i in range(30)
    )
    assert recurrent_regions(cohort).is_empty()
    assert places(recurrent_regions(cohort, PermutationTest(sex_chromosomes=True))) == [
        ("loss", "X")
    ]


def test_one_sample_has_nothing_recurrent():
    assert recurrent_regions(random_cohort(3, samples=1)).is_empty()


def test_too_few_permutations_for_the_rate_are_refused():
    with pytest.raises(SettingError, match="from 200"):
        PermutationTest(fdr=0.01, permutations=50)


@pytest.mark.parametrize("sizes", [(5, 5), (3, 9), (12, 7)])
def test_fisher_scores_equal_scipy(sizes):
    first, second = sizes
    table, offsets = FisherScores(*sizes).for_totals(np.arange(first + second + 1))
    for a, b in np.ndindex(first + 1, second + 1):
        expected = fisher_exact([[a, first - a], [b, second - b]]).pvalue
        assert 10 ** -table[offsets[a + b] + a] == pytest.approx(expected)


def test_groups_differ_only_where_they_were_made_to():
    table = compare_groups(random_cohort(4, planted=two_kinds), Groups(("a", "b"), EVEN, ~EVEN))
    assert places(table) == [("gain", "8")]
    assert table["frequency_a"][0] == 1 and table["frequency_b"][0] < 0.1


def test_random_groups_do_not_differ():
    cohort, found = random_cohort(5, planted=two_kinds), 0
    for seed in range(60):
        first = np.random.default_rng(seed).permutation(EVEN)
        found += len(compare_groups(cohort, Groups(("a", "b"), first, ~first), QUICK)) > 0
    assert found <= 7  # 3 are expected at a rate of 5%, and more than 7 once in a hundred tries


@pytest.mark.parametrize(
    ("name", "known"),
    [
        (
            "colorectal.tsv.gz",
            {"gain": {"8": 128, "13": 90, "20": 50}, "loss": {"8": 15, "17": 10, "18": 50}},
        ),
        ("tcga_aml.seg", {"loss": {"5": 135, "7": 150}}),
    ],
)
def test_known_changes_of_real_cohorts(shared_data, name, known):
    regions = recurrent_regions(load_cohort([shared_data / "cohorts" / name]).cohort)
    rows = regions.select("change", "chromosome", "start", "end").rows()
    for change, loci in known.items():
        for chromosome, megabase in loci.items():
            assert any(r[:2] == (change, chromosome) and r[2] < megabase * MB < r[3] for r in rows)


def test_events_that_crowd_the_short_chromosomes_by_chance_give_no_region():
    def sample(rng, name):
        events = []
        for chromosome in rng.choice(list(LENGTHS), 10).tolist():
            size = int(rng.uniform(5, 40) * MB)
            start = int(rng.integers(LENGTHS[chromosome] - size))
            events.append((chromosome, start, start + size, rng.choice([-0.5, 0.5])))
        return sample_with(name, events)

    rng = np.random.default_rng(0)
    cohorts = (assemble(sample(rng, f"S{i}") for i in range(100)) for _ in range(10))
    assert sum(len(recurrent_regions(cohort, QUICK)) > 0 for cohort in cohorts) <= 1


def test_a_focal_loss_is_found_among_broad_ones_and_no_sample_sets_a_peak():
    def planted(sample):
        nf1 = [("17", 30 * MB - sample * 10_000, 32 * MB + sample * 10_000, -0.8)] * (sample < 7)
        broad = [("5", 80 * MB, 160 * MB, -0.8)] * (sample % 3 == 0)
        return nf1 + broad + [("5", 100 * MB, 104 * MB, -0.8)] * (sample == 1)

    cohort = replace(random_cohort(1, 100, 4, planted, shares=(0.3, 1)), build="GRCh38")
    broad, focal = recurrent_regions(cohort).iter_rows(named=True)
    assert (focal["scale"], focal["key_genes"][:3]) == ("focal", "NF1") and focal["samples"] >= 6
    assert broad["scale"] == "arm" and broad["peak_end"] - broad["peak_start"] > 4 * MB


def test_amplitude_counts():
    def planted(sample):
        return [("8", 125 * MB, 129 * MB, 2.5)] * (sample < 5)

    table = recurrent_regions(random_cohort(1, 60, 150, planted, shares=(0.01, 0.1)))
    assert places(table) == [("gain", "8")] and table["amplitude"][0] > 1


def test_focal_losses_in_aml(shared_data):
    cohort = replace(load_cohort([shared_data / "cohorts/tcga_aml.seg"]).cohort, build="GRCh37")
    table = recurrent_regions(cohort)
    assert {"NF1", "ETV6", "KMT2A"} <= set(
        ",".join(table.filter(scale="focal")["key_genes"]).split(",")
    )
