import numpy as np
import pytest

import cnvviewer
from tests import cases

LENGTHS = {"chr1": 240, "chr2": 240, "chrX": 155, "chrY": 28}


def judged(x, y, extra=(), **settings):
    """The pseudo-autosomal start of X stays at two copies."""
    lengths = {name: size for name, size in LENGTHS.items() if name != "chrY" or y is not None}
    events = [("chrX", 2.8, 155, x), ("chrY", 0, 28, y or 0), *extra]
    profile = cases.profile(
        events=events, lengths=lengths, empty=[("chrY", 0, 3), ("chrX", 0, 0.1)]
    )
    return cnvviewer.segment(profile, **settings)


def kinds(result):
    return [(name, kind) for name, _, _, kind in cases.calls(result)]


@pytest.mark.parametrize("build", ["GRCh38", None])
@pytest.mark.parametrize(
    ("x", "y", "sex"), [(-1, 2, "male"), (-0.55, 0.9, "male"), (0.7, -3, "female")]
)
def test_a_mismatch_that_x_and_y_agree_on_gives_no_call(x, y, sex, build):
    result = judged(x, y, build=build)
    assert result.sexes.sample == sex and kinds(result) == [] and not result.sexes.doubt


@pytest.mark.parametrize(
    ("x", "y", "settings"),
    [(-1, None, {}), (-1, 0, {}), (1, None, {}), (1, None, {"sex": "female"})],
)
def test_a_shift_that_a_normal_person_can_show_is_no_call_but_a_doubt(x, y, settings):
    result = judged(x, y, build="GRCh38", **settings)
    assert kinds(result) == [] and result.sexes.doubt


@pytest.mark.parametrize(
    ("x", "y", "settings", "kind"),
    [
        (-1, None, {"sex": "female"}, "loss"),
        (-1, -3, {}, "loss"),
        (1, 0, {}, "gain"),
        (1, None, {"reference_sex": "female"}, "gain"),
        (1, 0, {"sex": "male", "reference_sex": "male"}, "gain"),
        (0, 2, {"reference_sex": "female"}, "gain"),
        (0, -3, {"sex": "female", "reference_sex": "male"}, "loss"),
    ],
)
def test_an_aneuploidy_of_x_is_called(x, y, settings, kind):
    result = judged(x, y, build="GRCh38", **settings)
    assert kinds(result) == [("chrX", kind)]


def test_changes_within_x_are_judged_against_one_copy_and_the_par_against_two():
    extra = [("chrX", 0, 2.8, -1), ("chrX", 50, 55, 1)]
    result = judged(-1, None, extra, build="GRCh38", sex="male", reference_sex="female")
    assert kinds(result) == [("chrX", "loss"), ("chrX", "gain")]
    copies = result.table(["copy_number"], result.call_rows)["copy_number"]
    assert copies.to_list() == pytest.approx([1, 2], abs=0.1)


def test_a_female_has_no_calls_on_y_and_they_are_counted():
    result = judged(1, -3, [("chrY", 10, 14, 1.5)])
    assert kinds(result) == [] and result.hidden["sample has no Y"].sum() == 1


def test_a_lone_probe_before_the_par_is_no_call():
    on_x = np.r_[1, np.arange(1, 21) * 100_000, np.arange(3, 150) * 10**6]
    start = np.r_[np.tile(np.arange(1, 201) * 10**6, 6), on_x]
    names = np.repeat([*"123456X"], [200] * 6 + [len(on_x)])
    single = (names == "X") & ((start == 1) | (start > 2_500_000))
    values = np.random.default_rng(3).normal(-0.5 * single, 0.1)
    result = cnvviewer.segment(cnvviewer.Profile.from_arrays(names, start, values), build="GRCh38")
    assert result.sexes.sample == "male" and kinds(result) == []
