import pytest
import xlsxwriter

from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.batch.resume import ResumeFolder
from cnvviewer.core.batch.sample_table import read_sample_table
from cnvviewer.core.batch.units import Unit
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.settings import Settings

EXPECTED = {"002": {"sex": "male", "purity": 0.65}, "b": {"sex": "female", "purity": 0.4}, "c": {}}


@pytest.fixture
def table(tmp_path):
    def read(text):
        (path := tmp_path / "samples.csv").write_text(text, encoding="utf-8")
        return read_sample_table(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "sample\tsex\tpurity\n002\tmale\t0.65\nb\tfemale\t0.4\nc\t\t\n",
        "Sample ID,Gender,Tumour purity\n002,M,65%\nb,f,40 %\nc,NA,n/a\n",
        "Study 7\n\nSEX (M/F);Purity;Name;Age\nXY;0,65;002;50\nxx;0,4;b;61\nunknown;;c;7\n",
        "FID IID sex purity\nx 002 1 65\nx b 2 40\nx c 0 NA\n",
        "patient,sample,sex,purity (%)\np,002,1.0,65\nq,b,2.0,40\nr,c,-9,\n",
        "Sex, purity, March\nsample,sex,purity\n002,M,0.65\nb,F,0.4\nc,,\n",
        "Our tumours\tv2\n\nsample\tsex\tpurity\n002\tM\t0,65\nb\tF\t0,4\nc\n",
        "#sample\tsex\tpurity\n002\tM\t0.65\nb\tF\t0.4\nc\t\t\n",
        "biopsy,sex,purity\n002,M,\n002,male,65%\nb,F,0.4\nb,F,40%\nc,,\n",
    ],
)
def test_tables_as_people_save_them(table, text):
    assert table(text).rows == EXPECTED


def test_a_purity_may_be_left_to_the_fit(table):
    assert table("sample,purity\na,0.5\nb,Auto\n").apply("b", Settings()).purity == "auto"


def test_the_sheet_with_the_facts_is_read(tmp_path):
    rows = [["Sample", "Sex", "Purity"], ["002", 1, 0.65], ["b", 2, 0.4], ["c"]]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["notes"] * 20)
        sheet = book.add_worksheet()
        for number, row in enumerate([["Our tumours"], [], *rows]):
            sheet.write_row(number, 0, row)
    assert read_sample_table(tmp_path / "a.xlsx").rows == EXPECTED


def test_a_cell_overrides_the_flag_and_an_empty_one_leaves_it(table):
    read = table("sample,Reference_Sex,ploidy\na,F,\nB,,3.125\n")
    flags = Settings(reference_sex="male", purity=0.5, ploidy=2)
    assert read.apply("a", flags) == Settings(reference_sex="female", purity=0.5, ploidy=2)
    assert read.apply("b", flags) == Settings(reference_sex="male", purity=0.5, ploidy=3.125)
    assert read.apply("c", flags) == flags


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sample,sex\na,M\nb,boy\n", r"row 2 .*sample b.*“sex”: “boy” is no sex"),
        ("sample,sex\na,M\nb,F\na,F\n", "row 3 .*female, but an earlier row .* male"),
        ("sample,sex\na,1\nb,0\n", "row 2 .*0 and 1"),
        ("sample,sex\na,M\n,F\n", "row 2 .*names no sample"),
        ("sample,purity\na,0.5\nb,high\n", "row 2 .*“high” is no purity"),
        ("sample,purity\na,0.5\nb,40\n", "row 1 .*fraction or a percentage"),
        ("sample,purity\na,140%\n", "row 1 .*purity must be"),
        ("sample,ploidy\na,0.2\n", "row 1 .*ploidy must be"),
        ("sample,ploidy\na,diploid\n", "row 1 .*is no ploidy"),
        ("sample,age\na,4\n", "no column is named sex"),
        ("sample,sex,gender\na,M,F\n", "sex, gender say the same"),
        ("sex,purity\nM,0.5\n", "no column names the samples"),
        ("sample,sex\n", "no row names a sample"),
    ],
)
def test_bad_tables_are_refused(table, text, cause):
    with pytest.raises(InputError, match=f"samples.csv: .*{cause}"):
        table(text)


def test_a_changed_cell_is_not_resumed(table, tmp_path):
    def key(sex):
        recipe = Recipe(sample_table=table(f"sample,sex\na,{sex}\n"))
        return ResumeFolder(tmp_path, recipe).key(Unit(array, {}))

    (array := tmp_path / "a.tsv").write_text("probes")
    assert key("M") == key("M") != key("F")
