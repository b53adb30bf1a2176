import json
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import cnvviewer
from cnvviewer.core import writers
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.pipeline import export
from cnvviewer.core.results.annotating import annotate
from tests import cases

SUFFIXES = [known.suffix for known in writers.FORMATS]


@pytest.fixture(scope="module")
def result():
    return cases.result("002", build="hg38")


def rows_of(path):
    return [line.split("\t") for line in path.read_text().splitlines() if line[0] != "#"]


def tool(*words):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is absent")
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout.splitlines()


def test_bed_has_the_calls_0_based(result, tmp_path):
    result.write(path := tmp_path / "out.bed")
    gain, loss = rows_of(path)
    assert gain[:3] == ["chr8", "120000000", "129900001"]
    assert loss[:3] == ["chr9", "20000000", "23900001"]
    sample, kind, mean = gain[3].split("|")
    assert (sample, kind, float(mean)) == ("002", "gain", pytest.approx(0.58, abs=0.03))
    assert len(gain) == 9 and 0 <= int(loss[4]) <= 1000
    assert f"sha256={result.profile.checksum}" in path.read_text()


def test_bedtools_takes_several_samples_as_sorted(result, tmp_path):
    other = cases.result("two words", [("chr8", 100, 125, -1)], all_segments=True)
    export([result, other], path := tmp_path / "out.bed", writers.ExportOptions("plain"))
    merged = tool("bedtools", "merge", "-d", cases.SPACING, "-i", path)
    assert [line.split()[0] for line in merged] == ["1", "8", "9"]
    assert " " not in "".join(row[3] for row in rows_of(path))


def test_seg_has_every_segment_1_based_with_its_measured_mean(result, tmp_path):
    result.write(path := tmp_path / "out.seg")
    header, *rows = rows_of(path)
    assert header == ["ID", "chrom", "loc.start", "loc.end", "num.mark", "seg.mean"]
    chrom, pos, values = cases.columns()
    assert sum(int(row[4]) for row in rows) == len(pos)
    for sample, name, start, end, probes, mean in rows:
        inside = values[(chrom == name) & (pos >= int(start)) & (pos <= int(end))]
        assert (sample, int(probes)) == ("002", len(inside))
        assert float(mean) == pytest.approx(inside.mean(), abs=6e-5)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_bytes_depend_on_neither_row_order_nor_on_what_was_automatic(result, tmp_path, suffix):
    order = np.random.default_rng(1).permutation(len(result.profile))
    shuffled = cnvviewer.Profile.from_arrays(*(part[order] for part in cases.columns()), name="002")
    again = cnvviewer.Analysis(shuffled).run(replace(result.settings, build="GRCh38"))
    export([result.with_confidence()], first := tmp_path / f"a{suffix}")
    second = tmp_path / f"b{suffix}"
    piece = writers.render(again.with_confidence(), second)
    writers.write_rendered([json.loads(json.dumps(piece))], second)
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_calls_is_a_valid_file(tmp_path, suffix):
    cases.result(events=(), build="hg38").write(path := tmp_path / f"out{suffix.upper()}")
    assert path.stat().st_size
    if suffix in (".bed", ".vcf"):
        assert rows_of(path) == []


def test_bcftools_reads_and_indexes_the_vcf(result, tmp_path):
    noted = replace(result, notes=annotate(result, result.call_rows[0], "benign", "a=b; c,\nd%"))
    telomeric = cases.result("B", [("chr1", 0, 5, -1)], build="hg38")
    export([noted, telomeric], path := tmp_path / "out.vcf")
    fields = "%CHROM %POS %REF %ALT %END %SVLEN %SVCLAIM %CIPOS %NOTE[ %CN]\n"
    first, gain, _ = (line.split(" ") for line in tool("bcftools", "query", "-f", fields, path))
    assert first[:7] == ["chr1", "1", "N", "<DEL>", "4900001", "4900000", "D"]
    assert gain[:7] == ["chr8", "120000000", "N", "<DUP>", "129900001", "9900001", "D"]
    low, high = map(int, gain[7].split(","))
    assert low <= 0 <= high and gain[8:10] == ["a%3Db%3B", "c%2C%0Ad%25"]
    assert (round(float(gain[10])), gain[11]) == (3, ".")
    noted.write(path)
    tool("bcftools", "view", "-Ob", "-o", binary := tmp_path / "out.bcf", path)
    tool("bcftools", "index", binary)
    assert len(tool("bcftools", "view", "-H", "-r", "chr9:22000000", binary)) == 1


def test_genotypes_say_which_copies_have_changed(tmp_path):
    lengths = {"chr1": 240, "chr2": 240, "chr3": 190, "chrX": 155}
    events = [("chr1", 0, 9, -1), ("chr2", 50, 60, -5), ("chr3", 50, 60, 2), ("chrX", 50, 60, 1)]
    facts = {"sex": "male", "reference_sex": "male", "response": 1, "build": "hg38"}
    result = cnvviewer.segment(cases.profile(events=events, lengths=lengths), **facts)
    result.write(path := tmp_path / "out.vcf")
    assert tool("bcftools", "query", "-f", "[%GT]\n", path) == ["0/1", "1/1", "./.", "1"]
    assert len(tool("bedtools", "merge", "-i", path)) == 4


def test_a_last_bin_stops_at_the_end_of_its_chromosome(tmp_path):
    start = np.arange(47) * 10**6
    values = np.random.default_rng(0).normal(np.where(start < 30e6, 0, -1), 0.05)
    profile = cnvviewer.Profile.from_arrays(["chr21"] * 47, start + 1, values, end=start + 10**6)
    result = cnvviewer.segment(profile, build="hg38").with_confidence()
    assert result.table(["end", "end_high"]).row(-1) == (46_709_983, 46_709_983)
    result.write(path := tmp_path / "out.bed")
    assert rows_of(path)[0][2] == "46709983"


@pytest.mark.parametrize("suffix", [".vcf", ".seg"])
def test_two_builds_do_not_share_a_file(result, tmp_path, suffix):
    with pytest.raises(InputError, match="002 is on GRCh38 and B is on GRCh37"):
        export([result, cases.result("B", build="hg19")], tmp_path / f"out{suffix}")
    assert not list(tmp_path.iterdir())


def test_text_stays_text_in_spreadsheets(result, tmp_path):
    noted = replace(result, notes=annotate(result, result.call_rows[0], "", "=1+1\t2"))
    noted.write(path := tmp_path / "out.xlsx")
    book = CalamineWorkbook.from_path(path)
    header, *rows = book.get_sheet_by_name("Segments", load_merged_cells=False).to_python()
    assert header == result.table().columns and {row[0] for row in rows} == {"002"}
    assert "=1+1\t2" in [row[header.index("note")] for row in rows]
    with zipfile.ZipFile(path) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    noted.write(path := tmp_path / "out.tsv")
    table = pl.read_csv(path, separator="\t", infer_schema=False)
    assert table["note"].drop_nulls().to_list() == ["'=1+1 2"] and table["sample"][0] == "002"


def test_confidence_is_in_tables_on_request(result, tmp_path):
    export([result], path := tmp_path / "out.tsv", writers.ExportOptions(confidence=True))
    calls = pl.read_csv(path, separator="\t").filter(pl.col("call") != "regular")
    assert calls["support"].min() > 0.9
    assert (calls["start_low"] <= calls["start"]).all() and (
        calls["end"] <= calls["end_high"]
    ).all()


def test_samples_with_and_without_a_build_share_one_header(result, tmp_path):
    export([cases.result(), result], path := tmp_path / "out.tsv")
    table = pl.read_csv(path, separator="\t", infer_schema=False)
    assert table.filter(call="gain")["band"].to_list() == [None, "8q24.12q24.21"]


def test_gene_table(result, tmp_path):
    result.write(path := tmp_path / "out.genes.tsv")
    genes = pl.read_csv(path, separator="\t")
    myc = genes.filter(gene="MYC").select("chromosome", "start", "end", "call", "share_in_call")
    assert myc.rows() == [("chr8", 127735434, 127742951, "gain", 1.0)]
    assert genes.filter(gene="CDKN2A")["call"].to_list() == ["loss"]
    assert "TP53" not in genes["gene"]


def test_iscn(tmp_path):
    events = [("chr8", 0, 145, 0.58), ("chr9", 20, 24, -1), ("chr1", 10, 12, 0.25)]
    cases.result(events=events, build="hg38", mu=0).write(path := tmp_path / "out.iscn")
    assert "Draft for review" in path.read_text()
    expected = "1p36.22(10000001_11900001)x3[0.38],(8)x3,9p21.3(20000001_23900001)x1"
    assert rows_of(path) == [["case", f"arr[GRCh38] {expected}"]]


def test_refusals_leave_no_file(tmp_path):
    (profile,) = cnvviewer.read(source := cases.write_probes(tmp_path / "in.tsv"))
    result = cnvviewer.segment(profile)
    with pytest.raises(InputError, match="is an input"):
        result.write(source)
    with pytest.raises(SettingError, match=r"\.bed"):
        result.write(tmp_path / "out.doc")
    with pytest.raises(InputError, match="--build"):
        result.write(tmp_path / "out.genes.tsv")
    with pytest.raises(InputError, match="2 samples are named"):
        export([result, result], tmp_path / "out.vcf")
    assert list(tmp_path.iterdir()) == [source]
