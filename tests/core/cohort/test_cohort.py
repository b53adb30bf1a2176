from dataclasses import replace

import numpy as np
import pytest

from cnvviewer import Profile, segment
from cnvviewer.core.cohort import ordering
from cnvviewer.core.cohort.assembly import assemble
from cnvviewer.core.cohort.attributes import read_attributes
from cnvviewer.core.cohort.features import gene_loci
from cnvviewer.core.cohort.findings import seg_table
from cnvviewer.core.cohort.loading import cohort_of, load_cohort
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.errors import InputError
from tests.core.cohort.made_up import MB, random_cohort, sample_with, two_kinds

HEADER = "ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\n"


def from_seg(tmp_path, rows):
    path = tmp_path / "in.seg"
    path.write_text(HEADER + "".join("\t".join(map(str, row)) + "\n" for row in rows))
    return load_cohort([path]).cohort


def test_means_equal_averaging_base_by_base(tmp_path):
    cohort = from_seg(
        tmp_path, [("a", 1, 1, 10, 5, 1), ("a", 1, 21, 40, 5, -0.5), ("b", 1, 31, 50, 5, 0.25)]
    )
    bases = np.ma.masked_all((50, 2))
    bases[:10, 0], bases[20:40, 0], bases[30:, 1] = 1, -0.5, 0.25
    start, end = np.triu_indices(51, 1)
    expected = [
        bases[low:high].mean(axis=0).filled(np.nan) for low, high in zip(start, end, strict=True)
    ]
    np.testing.assert_allclose(cohort.means(start, end), expected, atol=1e-9)


def test_seg_for_gistic_has_plain_names_and_no_overlap(tmp_path):
    rows = [("002", "chr1", 1, 100, 5, 0.05), ("002", "chr1", 100, 200, 6, 0.5)]
    rows += [("002", name, 1, 90, 7, 0) for name in ("chrX", "chrM", "chrUn_gl000220")]
    cohort = from_seg(tmp_path, rows)
    assert cohort.call[:2].tolist() == [0, 1]
    assert seg_table(cohort).rows() == [
        ("002", "1", 1, 100, 5, 0.05),
        ("002", "1", 101, 200, 6, 0.5),
        ("002", "X", 1, 90, 7, 0),
    ]


def test_a_segment_inside_another_is_refused(tmp_path):
    with pytest.raises(InputError, match="sample a: the segment 1:20-30 lies inside"):
        from_seg(tmp_path, [("a", 1, 1, 100, 5, 0), ("a", 1, 20, 30, 5, 1)])


def test_only_an_uncentred_whole_genome_is_centred(tmp_path):
    whole = range(1, 23)
    rows = [("shifted", c, 1, 140 * MB, 99, 0.4 + (c == 8)) for c in whole]
    rows += [("mostly gained", c, 1, 140 * MB, 99, 0.5 * (c > 8)) for c in whole]
    rows += [("calls only", c, 1, 9 * MB, 9, 0.5) for c in whole]
    cohort = from_seg(tmp_path, rows)
    gains = dict(zip(cohort.samples, np.bincount(cohort.sample, cohort.call), strict=True))
    assert gains == {"shifted": 1, "mostly gained": 14, "calls only": 22}
    assert cohort.notes[0].endswith(": shifted")


def test_samples_given_twice_or_on_two_builds_are_refused():
    one = sample_with("a", [])
    with pytest.raises(InputError, match="more than once: a"):
        assemble([one, one])
    with pytest.raises(InputError, match="different genome builds"):
        assemble([replace(one, build="hg19"), replace(one, name="b", build="GRCh38")])


def test_genes_in_a_long_gap_are_not_measured():
    position = np.r_[1 : 120 * MB : 100_000, 135 * MB : 145 * MB : 100_000]
    values = np.random.default_rng(0).normal(0.08, 0.1, len(position))
    result = segment(Profile.from_arrays(["8"] * len(position), position, values), build="hg38")
    cohort = cohort_of([result]).cohort
    matrix = gene_loci(cohort).matrix(cohort)
    assert "FGFR1" in matrix.features and "MYC" not in matrix.features
    assert cohort.probes.sum() == len(position) and np.abs(matrix.values).max() < 0.05


def test_orders():
    cohort = random_cohort(1, events=1, planted=two_kinds, shares=(0.001, 0.01))
    by_myc = ordering.by_locus(cohort, Region("chr8", 125 * MB, 126 * MB)).samples
    assert (by_myc[:20] % 2 == 0).all()
    assert np.count_nonzero(np.diff(ordering.by_clustering(cohort).samples % 4)) == 3


def test_attributes_match_by_name_and_report_the_rest(tmp_path):
    path = tmp_path / "clinic.csv"
    path.write_text(
        "age;Patient;Stage\n9;T1;Late\n10;t2;late\nNA;002;early\n5;T9;Late\n2;T4;Late\n"
    )
    attributes = read_attributes(path, ["002", "T1", "T2", "T3", "T4"])
    assert attributes.column("stage") == ["early", "Late", "Late", None, "Late"]
    assert [note.split(": ")[1] for note in attributes.notes] == ["T3", "T9"]
    assert ordering.by_attribute(attributes, "age").samples.tolist() == [4, 1, 2, 0, 3]
    assert attributes.groups("STAGE").first.tolist() == [True, False, False, False, False]
    with pytest.raises(InputError, match="gives 2, 9, 10; choose two"):
        attributes.groups("age")
    with pytest.raises(InputError, match="no column 'sex'; it has age, Stage"):
        attributes.groups("sex")


def test_contradicting_attribute_rows_are_refused(tmp_path):
    path = tmp_path / "clinic.csv"
    path.write_text("sample,stage\na,late\nb,late\na,early\n")
    with pytest.raises(InputError, match="'a' has two rows"):
        read_attributes(path, ["a", "b"])
