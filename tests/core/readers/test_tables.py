"""Plain tables as people save them, and what must not be misread."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from cnvviewer import InputError, Profile, read
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.readers import NeedsAnswer, limits, read_table, text, to_numbers

RANDOM = np.random.default_rng(1)
CHROM = np.repeat(["1", "2", "10", "X"], 75)
POS = np.tile(np.arange(1, 76) * 38_411, 4)
VALUE = RANDOM.normal(0, 0.6, 300).round(3)
CHECKSUM = Profile.from_arrays(CHROM, POS, VALUE).checksum


def table(header, row, values=VALUE):
    rows = (
        row.format(c=c, p=p, v=v, n=n)
        for n, (c, p, v) in enumerate(zip(CHROM, POS, values, strict=True))
    )
    return "\n".join([header, *rows]).replace(" | ", "\t") + "\n"


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/table.txt", data)
        archive.writestr("__MACOSX/._table.txt", "")
    return buffer.getvalue()


CLEAN = table("sample | chrom | pos | log2ratio", "Zoë | {c} | {p} | {v}")
GROUPED = table("sample | chrom | pos | log2ratio", "Zoë | {c} | {p:,} | {v}")
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
PACKERS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zip": zipped}
VARIANTS = {
    "commas": CLEAN.replace("\t", ","),
    "decimal commas": CLEAN.replace("\t", ";").replace(".", ","),
    "thousands": GROUPED,
    "thousands as points": GROUPED.translate(str.maketrans("\t,.", ";.,")),
    "thousands as spaces": GROUPED.replace(",", "\u202f"),
    "quoted": table('"sample","chrom","pos","log2ratio"', '"Zoë","{c}","{p:,}","{v}"'),
    "aligned": table("  sample chrom        pos log2ratio", "  Zoë {c:>5} {p:>12} {v:>9}"),
    "aligned, long names": table(
        "Sample name   Chr   Position   Log2 ratio", "Zoë   {c}   {p}   {v}"
    ),
    "row names": table("sample chrom pos log2ratio", '"{n}" "Zoë" {c} {p} {v}'),
    "title": "Log2 ratio by chromosome, position\n\nBatch\t7\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n\t\t\t\n"),
    "remarks": CLEAN.replace("Zoë\t2\t38411", "# two\nZoë\t2\t38411"),
    "total": CLEAN + "Total\t900\t123456\t0.5\n",
    "trailing tabs": CLEAN.replace("\n", "\t\n"),
    "no last line end": CLEAN.rstrip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "letter case": HEADER.upper() + "".join(ROWS).replace("X", "x"),
    "Unicode minus": CLEAN.replace("-", "−"),
    "text order": HEADER + "".join(sorted(ROWS)),
    "shuffled": HEADER + "".join(RANDOM.permutation(ROWS)),
    "23": CLEAN.replace("X", "23"),
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    **{name: pack(CLEAN.encode()) for name, pack in PACKERS.items()},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_reads_as_the_clean_file(write, name):
    (profile,) = read(write(VARIANTS[name], "données [1].txt"))
    assert (profile.name, profile.checksum, profile.source.skipped) == ("Zoë", CHECKSUM, {})


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Arrays of May")
        sheet = book.add_worksheet("Data")
        sheet.write_row(2, 1, ["Sample", "Chromosome", "Position", "Log2 ratio"])
        for row, (c, p, v) in enumerate(zip(CHROM, POS, VALUE, strict=True), 3):
            sheet.write_row(row, 1, ["002", int(c) if c != "X" else "X", p, v])
    (profile,) = read(tmp_path / "book.xlsx")
    assert (profile.name, profile.checksum) == ("002", CHECKSUM)
    assert "not About" in profile.source.notes[0]


@pytest.mark.parametrize("wiggle", [False, True])
def test_rows_across_many_blocks(write, monkeypatch, wiggle):
    steps = table("", "{v}").split()
    for index, name in zip((225, 150, 75, 0), ("X", "10", "2", "1"), strict=True):
        steps.insert(index, f"fixedStep chrom={name} start=38411 step=38411")
    monkeypatch.setattr(text.blocks, "__defaults__", (100, 0))
    fractions = []
    job = Job(lambda fraction, _: fractions.append(fraction))
    assert read(write("\n".join(steps) if wiggle else CLEAN), job)[0].checksum == CHECKSUM
    assert len(fractions) > 10 and fractions == sorted(fractions)


def test_cancelling(write):
    job = Job()
    job.cancel()
    with pytest.raises(Cancelled):
        read(write(CLEAN), job)


def test_samples_of_a_long_table_stay_text_and_come_in_natural_order(write):
    rows = "".join(f"{name},1,5,0.1\n" for name in ("S10", "1e5", "#3", "S2", "002", "NA"))
    profiles = read(write("sample,chrom,pos,log2ratio\n" + rows))
    assert [profile.name for profile in profiles] == ["1e5", "002", "#3", "NA", "S2", "S10"]


def test_only_samples_are_taken_from_a_wide_table(write):
    header = "chrom,pos,proband,case,N,depth,CN state,N smoothed,GC,serial,empty,weight"
    path = write(table(header, "{c},{p},{v},{v},{v},31.5,2,0.01,0.4,{n},,2"))
    profiles = read(path)
    assert [profile.name for profile in profiles] == ["proband", "case", "N"]
    assert set(profiles[0].weight) == {2}
    assert all(name in " ".join(profiles[0].source.notes) for name in ("depth", "serial"))
    assert [profile.name for profile in read(path, samples=["N"])] == ["N"]


@pytest.mark.parametrize(("factor", "scale"), [(1, "linear ratios"), (2, "copy numbers")])
def test_the_scale_is_told_by_the_values(write, factor, scale):
    (profile,) = read(write(table("chrom,pos,S1", "{c},{p},{v}", factor * 2**VALUE)))
    assert profile.log2ratio == pytest.approx(VALUE)
    assert scale in " ".join(profile.source.notes)


@pytest.mark.parametrize("name", ["log2ratio", "S1"])
@pytest.mark.parametrize(
    ("values", "cause"),
    [(RANDOM.uniform(0, 1, 300), "B-allele"), (900 * 2**VALUE, "intensities")],
)
def test_other_measurements_are_not_taken_for_log2_ratios(write, name, values, cause):
    with pytest.raises(NeedsAnswer, match=f"{cause}.*--scale"):
        read(write(table(f"chrom,pos,{name}", "{c},{p},{v}", values)))


def test_linear_ratios_under_the_name_log2(write):
    path = write(table("chrom,pos,log2ratio", "{c},{p},{v}", 2**VALUE))
    with pytest.raises(NeedsAnswer, match="linear ratios") as caught:
        read(path)
    assert pickle.loads(pickle.dumps(caught.value)).missing == "scale"
    assert read(path, scale="ratio")[0].log2ratio == pytest.approx(VALUE)


@pytest.mark.parametrize("values", [np.linspace(0, 1, 300), 0.5 + VALUE / 6, np.ones(300)])
def test_log2_ratios_may_all_be_positive(write, values):
    (profile,) = read(write(table("chrom,pos,log2ratio", "{c},{p},{v}", values)))
    assert profile.log2ratio.tolist() == values.tolist()


def test_options_are_obeyed_and_kept(write):
    path = write(table("a,b,c", "{c},{p},{v}") + "1,7,-20\n")
    with pytest.raises(NeedsAnswer, match="--column chromosome=NAME"):
        read(path)
    columns = {"chromosome": "A", "position": "2", "value": "c"}
    options = {"columns": columns, "unit": "kb", "scale": "ln", "dye_swap": True}
    (profile,) = read(path, **options)
    assert profile.start.tolist() == (POS * 1000 - 1).tolist()
    assert profile.log2ratio == pytest.approx(-VALUE / np.log(2))
    assert json.loads(json.dumps(profile.source.options)) == options
    with pytest.raises(SettingError, match="scale must be"):
        read(path, scale="log3")


def test_bins_that_touch_count_from_zero(write):
    rows = "".join(f"1,{start},{start + 10},-0.1\n" for start in range(10, 90, 10))
    assert read(write("chrom,start,end,log2\n" + rows))[0].start[0] == 10


def test_missing_values_are_counted(write):
    cells = ["", "NA", "NaN", "Inf", "-inf", "#DIV/0!", "-20", "-1022"]
    (profile,) = read(write(CLEAN + "".join(f"Zoë\t3\t9\t{cell}\n" for cell in cells)))
    assert profile.checksum == CHECKSUM
    assert profile.source.skipped == {"with a placeholder value": 2, "without a value": 6}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows"),
        (HEADER, "no rows"),
        (CLEAN.replace("\t", ",").replace(".", ","), "cells of the header"),
        (table("chrom,pos,log2ratio", "{c},{p},{v}*"), "not plain numbers"),
        (HEADER + ROWS[0] + "".join(ROWS[1:]).replace("Zoë", ""), "name in every row"),
        (table("who,chrom,pos,log2ratio", "A,{c},{p},{v}\nB,{c},{p},0.1"), "--column sample=who"),
        (table("sample,chrom,pos,a,b", "S,{c},{p},{v},{v}"), "--column value=NAME"),
        ("[Header]\n[Data]\nSNP Name,Sample ID,Chr,Position,X\nrs1,A,1,5,0.3\n", "Log R Ratio"),
        (table("", "rs{n} | {c} | {p} | {v}"), "--column chromosome=NAME"),
        (b"IDAT\x03\0\0\0", "GenomeStudio"),
        (b"@\0\0\0\x04\0\0\0", "CEL file"),
        (gzip.compress(b";\x01\0\0\0\x01\0\0\0\x23affymetrix-multi-data-type-analysis"), "CYCHP"),
        (bytes(range(256)) * 20, "binary file"),
    ],
    ids=lambda value: value if len(value) < 25 and isinstance(value, str) else "",
)
def test_an_error_names_the_file_and_the_cause(write, content, cause):
    with pytest.raises(InputError, match=rf"data\.txt: .*{cause}"):
        read(write(content))


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.tsv", tmp_path):
        with pytest.raises(InputError, match=path.name):
            read(path)


@pytest.mark.parametrize("name", PACKERS)
@pytest.mark.parametrize("lost", [1, 9, 300])
def test_a_cut_off_compressed_file_is_an_error(write, name, lost):
    packed = PACKERS[name]((CLEAN + "".join(ROWS) * 20).encode())
    with pytest.raises(InputError, match="cut off"):
        read(write(packed[:-lost]))


@pytest.mark.parametrize(
    ("limit", "value"),
    [("PROBES_PER_SAMPLE", 100), ("VALUES_PER_FILE", 100), ("TEXT_SIZE", 100), ("COLUMNS", 3)],
)
def test_limits(write, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read(write(CLEAN))


def test_an_endless_line_and_a_compression_bomb_are_refused(write, monkeypatch):
    with pytest.raises(InputError, match="line is longer"):
        read(write(gzip.compress(b"1" * 2 * limits.LINE_LENGTH, 1)))
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1 << 20)
    with pytest.raises(InputError, match="times its size"):
        read(write(gzip.compress((HEADER + ROWS[0] * 100_000).encode())))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "5,678,901"], [1234, 5678901]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "5.678.901"], [1234, 5678901]),
        (["1.234,5", "1'000", " −2 ", "(0,5)", "3-"], [1234.5, 1000, -2, -0.5, -3]),
        (["1e3", "x", None, "1 2"], [1000, np.nan, np.nan, np.nan]),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_equal(to_numbers(pl.Series(cells)), numbers)


@pytest.mark.parametrize("title", ["", "Patients of May\n\n"])
def test_any_table_as_text(write, title):
    frame = read_table(write(title + 'who;age;note\n002; 71 ;"a;b"\n\n1e5;;c\n'))
    assert frame.to_dict(as_series=False) == {
        "who": ["002", "1e5"],
        "age": ["71", None],
        "note": ["a;b", "c"],
    }


def test_a_matrix_whose_samples_have_numbers_for_names(write):
    frame = read_table(write("gene,001,002\nA,0.5,1.5\nB,2.5,3.5\n"))
    assert frame.columns == ["gene", "001", "002"]


def test_a_stray_cell_does_not_load_the_whole_sheet(tmp_path, monkeypatch):
    from cnvviewer.core.readers import workbook

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("chr", "pos", "log2"), (1, 10, 0.5), (1, 20, -0.25)]):
            sheet.write_row(row, 0, cells)
        sheet.write("XFD1048576", "x")
    monkeypatch.delattr(workbook, "_loaded")
    assert read(tmp_path / "a.xlsx")[0].log2ratio.tolist() == [0.5, -0.25]
