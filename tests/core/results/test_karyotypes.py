"""Constitutional samples: copies, mosaics, the sex complement and ISCN."""

import re

import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.results.iscn import iscn
from cnvviewer.core.results.karyotype import findings, sex_complement
from tests.people import PAR, Person, X, Y, at

PLATFORMS = [(0.55, 2.0), (0.45, 1.5), (1.0, 1.0)]
KARYOTYPES = {
    "woman": (lambda: Person("female"), "XX", r"arr\(X,1-22\)x2"),
    "man": (lambda: Person("male"), "XY", r"arr\(X,Y\)x1,\(1-22\)x2"),
    "45,X": (lambda: Person("female").add(X, 1, -1), "X", r"arr\(X\)x1"),
    "47,XXX": (lambda: Person("female").add(X, 2, 1), "XXX", r"arr\(X\)x3"),
    "47,XXY": (lambda: Person("male").add(X, 2, 1), "XXY", r"arr\(X\)x2,\(Y\)x1"),
    "47,XYY": (lambda: Person("male").add(Y | PAR, 1, 1), "XYY", r"arr\(X\)x1,\(Y\)x2"),
    "45,X/46,XX": (
        lambda: Person("female").add(X, 1, -0.4),
        r"X in (3[6-9]|4[0-4])% of the cells, else XX",
        r"arr\(X\)x1\[0\.(3[6-9]|4[0-4]?)\]",
    ),
    "trisomy 21": (lambda: Person("male").add(at("21"), 2, 1), "XY", r"arr\(21\)x3"),
    "mosaic trisomy 8": (
        lambda: Person("female").add(at("8"), 0, 0.2),
        "XX",
        r"arr\(8\)x3\[0\.(1[6-9]|2[0-4]?)\]",
    ),
    "deletion": (
        lambda: Person("female").add(at("22", 18.9, 21.1), 1, -1),
        "XX",
        r"arr\[GRCh38\] 22q11\.21\(18\d{6}_2[01]\d{6}\)x1",
    ),
    "triplication": (
        lambda: Person("male").add(at("15", 23.4, 28.3), 0, 2),
        "XY",
        r"arr\[GRCh38\] 15q11\.2q13\.1\(\d+_\d+\)x4",
    ),
    "a man's deletion on X": (
        lambda: Person("male").add(at("X", 6.5, 8.2), 0, -1),
        "XY",
        r"arr\[GRCh38\] Xp22\.31\(\d+_\d+\)x0",
    ),
    "isodisomy": (
        lambda: Person("female").add(at("7", 100), 0, 1).add(at("7", 100), 1, -1),
        "XX",
        r"arr\[GRCh38\] 7q2\S+q36\.3\(\d+_\d+\)x2 hmz",
    ),
}


@pytest.mark.parametrize(("response", "reference_x"), PLATFORMS)
@pytest.mark.parametrize("name", KARYOTYPES)
def test_each_karyotype_on_each_platform(name, response, reference_x):
    person, complement, string = KARYOTYPES[name]
    result = cnvviewer.segment(person().array(response, reference_x))
    assert re.fullmatch(complement, sex_complement(result))
    assert re.fullmatch(string, iscn(result))


def test_a_deletion_is_hemizygous_in_every_cell_and_a_duplication_keeps_both_alleles():
    person = Person("female").add(at("5", 10, 20), 0, -1).add(at("9", 80, 90), 0, 1)
    result = cnvviewer.segment(person.array())
    columns = "state", "whole_copies", "minor_copies", "mosaic_fraction", "alleles", "purity"
    assert result.table(columns, result.call_rows).rows() == [
        ("loss", 1, 0, 1.0, "hemizygous", None),
        ("gain", 3, 1, 1.0, "imbalance", None),
    ]
    assert result.copy_model.response == pytest.approx(0.55, abs=0.051)


def test_triploidy_is_read_from_the_alleles():
    result = cnvviewer.segment(Person("female").add(~Y, 2, 1).array(ploidy=3))
    assert iscn(result) == "arr(X,1-22)x3" and sex_complement(result) == "XXX"
    assert findings(result) == ["The alleles lie at thirds throughout: the sample is triploid."]


def test_a_second_person_is_found_and_gives_no_call():
    mixed = Person("female").add(~Y, 1, -0.16).add(~Y, 2, 0.16)
    result = cnvviewer.segment(mixed.array())
    (finding,) = findings(result)
    assert re.search(r"second person's DNA, in about 1[3-9]%", finding)
    assert not np.isin(result.calls, (-1, 1)).any()


def test_homozygous_runs_are_totalled():
    person = Person("female")
    for where in (at("2", 30, 70), at("11", 60, 80)):
        person.is_b[1, where] = person.is_b[0, where]
    (finding,) = findings(cnvviewer.segment(person.array()))
    assert re.fullmatch(r"Runs of homozygosity total (59|60|61)\.\d Mb, 2\.[12]% of .*", finding)


def test_a_man_and_a_woman_jointly_get_no_call_in_either_order():
    people = [Person(sex, seed).array(name=sex) for seed, sex in enumerate(("male", "female"))]
    for profiles in (people, people[::-1]):
        assert [len(r.call_rows) for r in cnvviewer.segment_jointly(profiles)] == [0, 0]


@pytest.mark.parametrize(("copies", "call"), [(-0.35, "loss"), (0.35, "gain"), (1, "gain")])
def test_a_long_change_of_a_mans_x_is_called_and_the_rest_is_not(copies, call):
    result = cnvviewer.segment(Person("male").add(at("X", 90, 150), 0, copies).array())
    ((name, start, found),) = result.table(["chromosome", "start", "call"], result.call_rows).rows()
    assert (name, round(start / 1e6), found) == ("X", 90, call)


@pytest.mark.parametrize(("sex", "reference"), [("female", 2), ("female", 1), ("male", 1)])
@pytest.mark.parametrize("copies", [-0.4, 1])
@pytest.mark.parametrize("arm", [(3, 58), (62, 155)])
def test_the_other_arm_of_x_stays_regular(sex, reference, copies, arm):
    result = cnvviewer.segment(
        Person(sex).add(at("X", *arm), 0, copies).array(reference_x=reference)
    )
    ((start, call),) = result.table(["start", "call"], result.call_rows).rows()
    assert (round(start / 1e6), call) == (arm[0], "gain" if copies > 0 else "loss")
