"""Files that are easily read wrong without any error."""

import numpy as np
import pytest

from cnvviewer import InputError, Profile
from cnvviewer.core.readers import NeedsAnswer, read, read_intervals

NOISE = np.random.default_rng(0).normal(0, 0.15, 300).round(4)


def table(header, *columns, first=""):
    rows = [
        f"{first}1 | {1000 * (row + 1)} | " + " | ".join(map(str, cells))
        for row, cells in enumerate(zip(*columns, strict=True))
    ]
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize("first", ["GDC_Aliquot", "Tumor_Sample_Barcode", "who", "Name"])
@pytest.mark.parametrize("name", ["a.txt", "a.SEG"])
def test_the_first_column_of_seg_is_the_sample(write, first, name):
    header = f"{first} | Chromosome | Start | End | Num_Probes | Segment_Mean\n"
    samples = read_intervals(
        write(header + "a | 1 | 1 | 9 | 5 | 0.5\nb | 1 | 1 | 9 | 5 | -1\n", name)
    )
    assert {own.sample: own.value.tolist() for own in samples} == {"a": [0.5], "b": [-1]}


def test_a_count_of_probes_is_no_mean(write):
    path = write("ID | chrom | loc.start | loc.end | num.mark\na | 1 | 1 | 9 | 130\n", "a.seg")
    (own,) = read_intervals(path)
    assert np.isnan(own.value[0]) and own.probes[0] == 130


def test_segments_of_allelic_copy_numbers(write):
    header = "GDC_Aliquot | Chromosome | Start | End | Copy_Number | Major_Copy_Number\n"
    (own,) = read_intervals(write(header + "a | 1 | 1 | 9 | 4 | 2\na | 2 | 1 | 9 | 0 | 0\n"))
    assert (own.sample, own.value.tolist()) == ("a", [1, -6])


@pytest.mark.parametrize(
    ("columns", "samples"),
    [
        ("A.Log R Ratio | Call 2.Log R Ratio | SD.Log R Ratio", ["A", "Call 2", "SD"]),
        ("A1.log2 | A1 smoothed.log2 | SD-3.log2", ["A1", "SD-3"]),
    ],
)
def test_samples_named_like_derived_columns(write, columns, samples):
    profiles = read(write(table(f"Name | Chr | Position | {columns}", *[NOISE] * 3, first="p | ")))
    assert [profile.name for profile in profiles] == samples


def test_one_linear_sample_among_logarithms(write):
    path = write(table("Chr | Pos | A.log2 | B.log2", NOISE, 2**NOISE))
    with pytest.raises(NeedsAnswer, match="values of B are named as log ratios"):
        read(path)
    assert read(path, samples=["A"])[0].log2ratio == pytest.approx(NOISE)


def test_replicates_in_a_final_report_stay_apart(write):
    header = "[Header]\n[Data]\nSNP Name | Sample ID | Sample Index | Chr | Position | Log R Ratio"
    text = table(header, NOISE, first="p | NA1 | 1 | ") + table("", -NOISE, first="p | NA1 | 2 | ")
    first, second = read(write(text))
    assert (first.name, second.name) == ("NA1", "NA1 (2)")
    assert first.log2ratio == pytest.approx(NOISE) and second.log2ratio == pytest.approx(-NOISE)


@pytest.mark.parametrize(
    ("header", "name", "base"),
    [
        ("Chr | Pos | Log Ratio (base 10)", "data", 10),
        ("Chr | Pos | A.log (base 10) ratio", "A", 10),
        ("Chr | Pos | Log Ratio (base 2)", "data", 2),
        ("Chr | Pos | log ratio, base e", "data", np.e),
        ("Chr | Pos | LogRatio 10", "10", 2),
        ("# normalized log (base 10) ratio\nChr | Pos | A", "A", 10),
        ("# base 10 logarithm of ratio\nChr | Pos | A", "A", 10),
        ("# log ratios to the base 10\nChr | Pos | A", "A", 10),
    ],
)
def test_a_base_stated_in_words(write, header, name, base):
    (profile,) = read(write(table(header, NOISE)))
    assert profile.name == name and profile.log2ratio == pytest.approx(NOISE * np.log2(base))


def test_a_run_of_zeros_is_a_deletion(write):
    copies = 2 * 2**NOISE
    copies[[5, *range(40, 49)]] = 0
    header, *rows = table("Chr | Pos | copy number", copies).splitlines()
    (profile,) = read(write("\n".join([header, *sorted(rows)])))
    assert profile.end[profile.log2ratio < -5].tolist() == list(range(41_000, 50_000, 1000))
    assert profile.source.skipped == {"with a value of 0 or less": 1}


@pytest.mark.parametrize(
    ("low", "skipped"), [([-9.99] * 9, 9), ([-4.0] * 9, 0), (-9.5 + NOISE[:9], 0)]
)
def test_a_repeated_extreme_value_is_a_code(low, skipped):
    values = np.r_[NOISE, low]
    profile = Profile.from_arrays("1", np.arange(len(values)) + 1, values)
    assert profile.log2ratio.tolist() == values[: len(values) - skipped].tolist()


def test_masked_entries_are_missing():
    chrom = np.ma.array([1, 1, 1, 2], mask=[0, 0, 0, 1])
    values = np.ma.array([0, 9, 0.1, 5], mask=[0, 1, 0, 0])
    assert Profile.from_arrays(chrom, [1, 2, 3, 4], values).log2ratio.tolist() == [0, 0.1]
    assert values.data[1] == 9


@pytest.mark.parametrize("controls", [190, 300])
def test_feature_extraction_that_starts_with_controls(write, controls):
    header = "FEATURES | ControlType | ProbeName | SystematicName | LogRatio\n"
    rows = "".join(f"DATA | 0 | p{n} | chr1:{n}00-{n}59 | 0.1\n" for n in range(1, 21))
    (profile,) = read(write(header + "DATA | 1 | c | DarkCorner | 0\n" * controls + rows))
    assert (len(profile), profile.start[0]) == (20, 99)


def test_segments_are_refused_where_probes_are_needed(write):
    path = write("ID | chrom | start | end | log2\na | 1 | 1 | 9 | 0.5\n", "a.seg")
    assert read(path)[0].log2ratio.tolist() == [0.5]
    assert len(read(path, probes_only=True, columns={"value": "log2"})[0]) == 1
    with pytest.raises(InputError, match="not probes"):
        read(path, probes_only=True)
