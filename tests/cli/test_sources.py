"""Joint samples, allele frequencies, cells, purity and ploidy, from the flags to the files."""

import json
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest

import cnvviewer
from cnvviewer.cli.main import main
from cnvviewer.core.pipeline import export
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.groups import joined
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from cnvviewer.core.writers.methods import methods
from tests import cases


def run(*arguments):
    return main([str(argument) for argument in arguments])


def table(path):
    return pl.read_csv(path, separator="\t", infer_schema_length=None)


@pytest.fixture
def biopsies(tmp_path):
    """Only the last has the loss."""
    events = (cases.EVENTS[:1], cases.EVENTS[:1], cases.EVENTS)
    return [
        cases.write_probes(tmp_path / f"b{seed}.tsv", seed=seed, events=own)
        for seed, own in enumerate(events)
    ]


@pytest.fixture
def tumour(tmp_path):
    return cases.write_tumour(tmp_path / "tumour.tsv")


def test_joint_samples_share_breaks_but_not_calls(biopsies, tmp_path):
    run("segment", *biopsies, "--joint", "-o", out := tmp_path / "out.tsv")
    samples = table(out).partition_by("sample")
    assert len({tuple(one["start"]) for one in samples}) == 1
    calls = [one.filter(pl.col("call") != "regular")["call"].to_list() for one in samples]
    assert calls == [["gain"], ["gain"], ["gain", "loss"]]


@pytest.mark.parametrize("suffix", [".bed", ".seg", ".vcf", ".iscn"])
def test_flags_workspace_and_api_give_the_same_bytes(biopsies, tmp_path, suffix):
    profiles, outs = cnvviewer.read(biopsies), [tmp_path / f"{n}{suffix}" for n in range(4)]
    export(cnvviewer.segment_jointly(profiles, build="GRCh38"), outs[0])
    apart = [Case.of(profile, cnvviewer.Settings(build="GRCh38")) for profile in profiles]
    save_workspace(Workspace(tuple(apart)), tmp_path / "apart.cnvw")
    save_workspace(Workspace(tuple(joined(profiles, apart))), tmp_path / "joint.cnvw")
    run("segment", *biopsies, "--joint", "--build", "GRCh38", "-o", outs[1])
    run("segment", tmp_path / "joint.cnvw", "-o", outs[2])
    run("segment", tmp_path / "apart.cnvw", "--joint", "-o", outs[3])
    assert len({out.read_bytes() for out in outs}) == 1
    assert ("joint_with=b0,b2" in outs[0].read_text()) == (suffix in (".bed", ".vcf"))


def test_a_partner_that_is_missing_or_unfit_is_named(biopsies, tmp_path, capsys):
    both = table(biopsies[0]).with_columns(other=table(biopsies[1])["log2ratio"])
    both.rename({"log2ratio": "one"}).write_csv(wide := tmp_path / "wide.tsv", separator="\t")
    out = tmp_path / "out.bed"
    assert run("segment", wide, "--joint", "--sample", "one", "--sample", "two", "-o", out) == 1
    assert "no sample two" in capsys.readouterr().err
    alien = cases.write_probes(tmp_path / "alien.tsv", events=(), lengths={"chr5": 50})
    assert run("segment", *biopsies, alien, "--joint", "-o", out) == 1
    assert "alien cannot be combined" in capsys.readouterr().err
    assert not out.exists()


def test_replicates_of_one_name_are_numbered(biopsies, tmp_path):
    (tmp_path / "again").mkdir()
    again = shutil.copy(biopsies[1], tmp_path / "again" / "b0.tsv")
    run("segment", biopsies[0], again, "--joint", "-o", out := tmp_path / "out.seg")
    assert set(table(out)["ID"]) == {"b0", "b0_2"}


def test_cells(biopsies, tmp_path, capsys):
    run("segment", biopsies[2], "--cell-width", "5Mb", "-o", out := tmp_path / "out.tsv")
    assert len(table(out)) > 3 and (table(out)["start"] % 5_000_000 == 1).all()
    run("segment", biopsies[2], "--cell-probes", "70", "-o", out)
    assert (table(out)["start"] % (70 * cases.SPACING) == 1).all()
    with pytest.raises(SystemExit):
        run("segment", biopsies[2], "--cell-width", "1,5Mb", "-o", out)
    assert "such as 500kb" in capsys.readouterr().err


def test_allelic_calls_and_copy_numbers_in_the_table(tumour, tmp_path):
    run("segment", tumour, "--purity", "0.6", "-o", out := tmp_path / "out.tsv")
    calls = table(out).filter(pl.col("call") != "regular")
    assert calls.select("call", "whole_copies", "alleles").rows() == [
        ("cnLOH", 2, "LOH"),
        ("ROH", 2, "homozygous"),
        ("gain", 3, "imbalance"),
        ("gain", 4, "balanced"),
        ("loss", 1, "hemizygous"),
    ]
    assert calls["copy_number"].to_numpy() == pytest.approx([2, 2, 3, 4, 1], abs=0.06)
    assert calls["baf"].to_numpy() == pytest.approx([0.8, 1, 1.6 / 2.6, 0.5, 1 / 1.4], abs=0.02)
    assert calls["mosaic_fraction"].drop_nulls().min() > 0.93
    run("segment", tumour, "--no-baf", "--response", "1", "-o", out)
    calls = table(out).filter(pl.col("call") != "regular")
    assert calls["call"].to_list() == ["gain", "gain", "loss"] and calls["baf"].is_null().all()
    assert calls["mosaic_fraction"][-1] == pytest.approx(0.6, abs=0.03)


def test_allelic_calls_in_the_other_exports(tumour, tmp_path):
    outs = [tmp_path / f"out{suffix}" for suffix in (".bed", ".iscn", ".genes.tsv", ".vcf")]
    run("segment", tumour, "--build", "hg38", *(part for out in outs for part in ("-o", out)))
    bed = outs[0].read_text().splitlines()
    assert "evidence=log2ratio+baf model=gaussian" in bed[1]
    assert [line.split("\t")[3].split("|")[1] for line in bed[2:4]] == ["cnLOH", "ROH"]
    assert int(bed[2].split("\t")[4]) == pytest.approx(600, abs=30)
    terms = outs[1].read_text().splitlines()[1].split(",")
    assert terms[0].endswith("x2 mos hmz") and terms[1].endswith("x2 hmz")
    assert set(table(outs[2])["call"]) == {"cnLOH", "ROH", "gain", "loss"}
    if not shutil.which("bcftools"):
        pytest.skip("needs bcftools")
    query = ["bcftools", "query", "-f", "%ALT %INFO/CALL %INFO/ALLELES\n", outs[3]]
    done = subprocess.run(query, capture_output=True, text=True, check=True)
    assert not done.stderr
    assert done.stdout.splitlines()[:3] == [
        "<CNV> cnLOH LOH",
        "<CNV> ROH homozygous",
        "<DUP> . imbalance",
    ]


def test_a_gain_below_the_floor_does_not_become_copy_neutral(tumour):
    result = cnvviewer.segment(*cnvviewer.read(tumour), min_amplitude=0.55)
    assert [call[-1] for call in cases.calls(result)] == ["cnLOH", "ROH", "gain"]


def test_inspect_suggests_the_purity(tumour, capsys):
    run("inspect", tumour, "--json")
    best = json.loads(capsys.readouterr().out)["samples"][0]["fits"][0]
    assert (best["purity"], best["ploidy"]) == pytest.approx((0.6, 2.1), abs=0.05)


def test_the_single_x_of_a_man_follows_purity():
    lengths = {"chr1": 240, "chr8": 145, "chrX": 150}
    events = (("chrX", 0, 150, -1.0), ("chrX", 60, 90, np.log2(1.5)))
    profile = cases.profile(events=events, lengths=lengths)
    result = cnvviewer.segment(profile, sex="male", reference_sex="female", purity=0.5)
    assert result.table()["whole_copies"].to_list() == [2, 2, 1, 2, 1]
    assert result.table()["copy_number"].to_numpy() == pytest.approx([2, 2, 1, 2, 1], abs=0.1)


def test_the_methods_name_the_evidence(biopsies, tumour):
    text = methods(cnvviewer.segment_jointly(cnvviewer.read(biopsies), cell_width=2_000_000)[0])
    assert "shared with b1, b2" in text and "cells of 2 Mb" in text
    text = methods(cnvviewer.segment(*cnvviewer.read(tumour), purity=0.6))
    assert "and B-allele frequencies" in text and "purity of 0.6" in text
