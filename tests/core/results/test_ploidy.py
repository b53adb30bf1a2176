import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.genome.simulate import demo, simulate
from cnvviewer.core.results.ploidy import Mixture, suggest, whole_copies


def test_levels_and_copies_follow_the_mixture():
    mixture = Mixture(purity=0.6, ploidy=3, centre=0.1)
    assert mixture.level(1) == pytest.approx(0.1 + np.log2(1.4 / 2.6))
    assert mixture.copies(mixture.level(np.arange(7.0))) == pytest.approx(np.arange(7))


def test_without_a_ploidy_the_baseline_is_two_copies():
    result = cnvviewer.segment(demo(30_000), purity=0.75)
    assert Mixture.of(result).copies(result.settings.mu) == pytest.approx(2)


def test_a_fraction_of_a_copy_is_a_mosaic():
    copies, fraction = whole_copies(np.array([2.05, 2.4, 1.0, 3.1, 0.5]), np.full(5, 2.0))
    assert copies.tolist() == [2, 3, 1, 3, 0]
    assert fraction == pytest.approx([np.nan, 0.4, 1, 1, 0.75], nan_ok=True)


@pytest.mark.parametrize("purity", [0.35, 0.75])
def test_allele_frequencies_settle_the_fit(purity):
    suggestion = suggest(cnvviewer.segment(demo(50_000, purity)))
    assert suggestion.fits[0] == pytest.approx((purity, 2.02), abs=0.03)
    assert not suggestion.undecided


def test_log_ratios_alone_may_not():
    suggestion = suggest(cnvviewer.segment(demo(50_000, 0.3), use_baf=False))
    assert "cannot tell" in suggestion.undecided
    assert any(fit == pytest.approx((0.3, 2.02), abs=0.03) for fit in suggestion.fits)


def test_a_flat_genome_has_no_fit():
    suggestion = suggest(cnvviewer.segment(simulate(5000, p_b=0).profile))
    assert suggestion.fits == () and "Too little" in suggestion.undecided


def test_two_segments_cannot_settle_the_fit():
    values = np.repeat([0, -0.9], 2000) + np.random.default_rng(0).normal(0, 0.2, 4000)
    profile = cnvviewer.Profile.from_arrays(["1"] * 4000, range(1, 4001), values)
    assert "cannot tell" in suggest(cnvviewer.segment(profile)).undecided
