"""Tumours: the fit of purity and ploidy, and the copies that follow from it."""

from dataclasses import replace

import numpy as np
import pytest

import cnvviewer
from cnvviewer import Analysis, Profile
from cnvviewer.core.genome.simulate import demo, simulate
from tests.people import Person, Y, at

# The copies added to each haplotype.
CHANGES = {"1": (1, 0), "3": (0, -1), "5": (1, -1), "8": (2, 0), "10": (-1, 0), "12": (1, 1)}


def tumour(doubled=False):
    person = Person("female")
    if doubled:
        person.add(~Y, 0, 1).add(~Y, 1, 1)
        # With no allele lost, two copies fewer at a lower purity give the very same data.
        for name in ("4", "13", "18"):
            person.add(at(name), 0, -2)
    for name, (first, second) in CHANGES.items():
        person.add(at(name), 0, first).add(at(name), 1, second)
    return person.add(at("17", 35, 45), 0, 7).add(at("10", 85, 95), 1, -1)


def true_ploidy(person):
    return person.copies.sum(axis=0)[~(at("X") | Y)].mean()


@pytest.mark.parametrize("doubled", [False, True])
@pytest.mark.parametrize(("purity", "response"), [(0.3, 0.55), (0.7, 0.55), (0.5, 1.0)])
def test_purity_ploidy_response_and_the_copies_of_each_allele_are_found(purity, response, doubled):
    person = tumour(doubled)
    result = cnvviewer.segment(person.array(response, purity=purity), purity="auto")
    assert result.settings.purity == pytest.approx(purity, abs=0.04)
    assert result.settings.ploidy == pytest.approx(true_ploidy(person), abs=0.15)
    assert result.settings.response == response
    table, probes = result.table(["whole_copies", "minor_copies"]), result.segments.probes
    found = np.repeat(table.to_numpy(), probes, axis=0)[~Y]
    true = np.c_[person.copies.sum(axis=0), person.copies[:2].min(axis=0)][~Y]
    assert (found == true).all(axis=1).mean() > 0.97


def test_amplifications_and_homozygous_deletions_are_told_apart():
    result = cnvviewer.segment(tumour().array(purity=0.7), purity="auto")
    table = result.table(["chromosome", "call", "state"], result.call_rows)
    special = [row for row in table.rows() if row[1] != row[2]]
    assert special == [("10", "loss", "homozygous deletion"), ("17", "gain", "amplification")]


def test_the_fitted_values_repeat_the_result():
    profile = tumour().array(purity=0.4)
    result = cnvviewer.segment(profile, purity="auto")
    assert Analysis(profile).run(result.settings).table().equals(result.table())


def test_a_faint_tumour_in_sequenced_bins_is_fitted_and_its_levels_lower_the_floor():
    chrom, start = np.repeat(np.arange(1, 23), 120), 10**6 * np.tile(np.arange(120), 22)
    copies = 2 + np.isin(chrom, (1, 8, 20)) - np.isin(chrom, (3, 9, 13, 17)).astype(int)
    values = np.random.default_rng(0).normal(np.log2(1 + 0.03 * (copies - 2)), 0.035)
    profile = Profile.from_arrays(chrom, start + 1, values, end=start + 10**6)
    result = cnvviewer.segment(profile, purity="auto")
    assert result.settings.purity == pytest.approx(0.06, abs=0.011)
    called = np.repeat(result.calls, result.segments.probes)
    assert np.mean(called[copies != 2] == (copies - 2)[copies != 2]) > 0.85
    assert np.mean(called[copies == 2] != 0) < 0.03


def test_without_a_ploidy_the_baseline_is_two_copies():
    result = cnvviewer.segment(demo(30_000), purity=0.75)
    assert result.copy_model.level(np.array(2.0)) == pytest.approx(result.settings.mu)


def test_a_response_that_is_set_is_used():
    profile = replace(Person("female").add(at("4"), 0, -1).array(), baf=None)
    for response, fraction in ((None, 1.0), (1.0, 0.63)):
        result = cnvviewer.segment(profile, response=response)
        ((whole, share),) = result.table(
            ["whole_copies", "mosaic_fraction"], result.call_rows
        ).rows()
        assert whole == 1 and share == pytest.approx(fraction, abs=0.03)


def test_log_ratios_alone_leave_doubt():
    assert "cannot tell" in cnvviewer.segment(demo(50_000, 0.3), use_baf=False).landscape.doubt


def test_a_flat_genome_has_no_fit():
    result = cnvviewer.segment(simulate(5000, p_b=0).profile, purity="auto")
    assert result.settings.purity is None and "Too little" in result.landscape.doubt
