"""Inheritance, disomy and parentage, on a made-up family."""

import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.model.family import Parents
from cnvviewer.core.readers.pedigree import read_pedigree
from cnvviewer.core.results.iscn import iscn
from cnvviewer.core.results.karyotype import findings
from tests.people import Person, at


def family(sex="male"):
    """The child has row 0 of its mother as its own row 0, and row 0 of its father as its row 1."""
    child, mother, father = Person(sex, 1), Person("female", 2), Person("male", 3)
    child.is_b[:2] = mother.is_b[0], father.is_b[0]
    return child, mother, father


def examined(child, mother=None, father=None, **flags):
    named = {"mother": mother, "father": father}
    parents = {
        role: cnvviewer.segment(one.array(name=role), **flags) for role, one in named.items() if one
    }
    return cnvviewer.segment(child.array(name="child")).with_parents(**parents)


def origins(result):
    return dict(result.table(["chromosome", "inheritance"], result.call_rows).rows())


def test_each_call_says_where_it_came_from_even_if_the_parents_have_no_call():
    child, mother, father = family()
    mother.add(at("2", 50, 52), 0, -1).add(at("5", 10, 12), 0, -1).add(at("X", 31, 33), 0, -1)
    father.add(at("3", 20, 23), 0, 1).add(at("5", 10, 12), 0, -1)
    child.add(at("2", 50, 52), 0, -1).add(at("3", 20, 23), 1, 1).add(at("X", 31, 33), 0, -1)
    child.add(at("5", 10, 12), 0, -1).add(at("5", 10, 12), 1, -1).add(at("22", 19, 22), 1, -1)
    result = examined(child, mother, father, min_size=10**8)
    expected = {"2": "maternal", "3": "paternal", "5": "both", "22": "de novo", "X": "maternal"}
    assert origins(result) == expected and not len(result.parents["mother"].call_rows)
    assert any("is of the father's copy" in line for line in findings(result))
    assert "x1 dn" in iscn(result) and "x3 pat" in iscn(result)
    assert origins(examined(child, mother)) == expected | {"3": "", "5": "maternal", "22": ""}


def test_a_mosaic_parent_leaves_it_open():
    child, mother, father = family()
    child.add(at("2", 50, 70), 0, -1)
    mother.add(at("2", 50, 70), 0, -0.4)
    assert origins(examined(child, mother, father))["2"] != "de novo"


@pytest.mark.parametrize(
    ("where", "row", "words"),
    [
        (at("15"), 1, "Maternal uniparental disomy of chromosome 15: heterodisomy."),
        (at("7"), 0, "Maternal uniparental disomy of chromosome 7: isodisomy."),
        (at("11", 0, 40), 1, "Maternal uniparental disomy of 11:"),
    ],
)
def test_both_copies_from_the_mother(where, row, words):
    child, mother, father = family("female")
    child.is_b[1, where] = mother.is_b[row, where]
    result = examined(child, mother, father)
    (found,) = (line for line in findings(result) if "disomy" in line)
    assert found.startswith(words) and "mat" in iscn(result)


def test_an_ordinary_family_has_no_finding_and_a_stranger_is_no_father():
    child, mother, father = family()
    assert not findings(examined(child, mother, father))
    child.add(at("2", 50, 52), 0, -1)
    result = examined(child, mother, Person("male", 9))
    (caution,) = findings(result)
    assert caution.startswith("father is not the father of child") and origins(result) == {"2": ""}
    assert "swapped" in findings(examined(child, father, mother))[0]
    assert "same person" in findings(examined(child, mother, child))[0]


@pytest.mark.parametrize(
    "text",
    [
        "f father 0 0 1 1\nf kid father mother 1 2\n",
        "Trio 7\n\nFID,IID,PAT,MAT\nf,kid,father,mother\n",
        "Mother ID;Sample;Father ID;Sex\nmother;kid;father;1\n",
        "#a remark\r\nf\tkid\tfather\tmother\t1\r\n\r\nf\tmother\t-9\t0\t2\r\n",
    ],
)
def test_pedigrees(tmp_path, text):
    (path := tmp_path / "a.ped").write_text(text)
    assert read_pedigree(path) == {"kid": Parents(mother="mother", father="father")}


@pytest.mark.parametrize("text", ["f kid dad\n", "f kid kid 0\n", "f a b c\nf a c b\n"])
def test_a_bad_pedigree_names_its_line(tmp_path, text):
    (path := tmp_path / "a.ped").write_text(text)
    with pytest.raises(cnvviewer.InputError, match=r"a\.ped, line \d"):
        read_pedigree(path)


def test_the_command_on_a_real_trio(shared_data, tmp_path):
    import polars as pl

    from cnvviewer.cli.main import main

    trio, out = shared_data / "truth/trio", tmp_path / "a.tsv"
    assert (
        main(["segment", f"{trio}/samples", "--family", f"{trio}/family.ped", "-o", str(out)]) == 0
    )
    table = pl.read_csv(out, separator="\t", infer_schema=False).drop_nulls("inheritance")
    found = dict(table.select("start", "inheritance").rows())
    assert np.all([found[s] == o for s, o in (("3974670", "de novo"), ("10440279", "paternal"))])
    assert found["55127597"] == "both"
