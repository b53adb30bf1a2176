import pytest

from cnvviewer.core.model.chromosomes import bare_name, is_autosome, natural_key, unify
from cnvviewer.core.model.numbering import likely_numbering

AUTOSOMES = [str(number) for number in range(1, 23)]


@pytest.mark.parametrize(
    ("bare", "spellings"),
    [
        (
            "1",
            ["1", "chr1", "Chr01", "CHR1", " 1 ", "1.0", "1E+00", "chromosome 1", "NC_000001.11"],
        ),
        ("X", ["X", "x", "chrX", "chrx", "XY", "NC_000023.10"]),
        ("MT", ["M", "MT", "chrM", "chrMT", "NC_012920.1"]),
        ("Un_gl000220", ["chrUn_gl000220"]),
    ],
)
def test_spellings_share_a_name(bare, spellings):
    assert {bare_name(spelling) for spelling in spellings} == {bare}


def test_autosomes():
    names = ["chr1", "23", "scaffold_7", "chrX", "y", "chrM", "W"]
    assert list(filter(is_autosome, names)) == ["chr1", "23", "scaffold_7"]


def test_order_and_style():
    names, index = unify(
        ["chr10", "scaffold_10", "chrM", "chr2", "23", "scaffold_9", "0", "Chr02"], "human"
    )
    assert names == ("chr2", "chr10", "chrX", "chrM", "scaffold_9", "scaffold_10")
    assert index == [1, 5, 3, 0, 2, 4, -1, 0]


@pytest.mark.parametrize(
    ("above_22", "expected"),
    [
        (["23", "24"], ["X", "Y"]),
        (["24", "25"], ["X", "Y"]),
        (["23", "24", "25"], ["23", "24", "25"]),
        (["23", "24", "X"], ["23", "24", "X"]),
    ],
)
def test_numbers_above_22(above_22, expected):
    names = AUTOSOMES + above_22
    assert unify(names, likely_numbering(names))[0] == tuple(AUTOSOMES + expected)


def test_natural_order():
    assert sorted(["S10", "s2", "002", "S1", "10"], key=natural_key) == [
        "002",
        "10",
        "S1",
        "s2",
        "S10",
    ]
