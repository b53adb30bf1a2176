"""The panel of normals, on a made-up platform whose probe effects and waves are known."""

import json
import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import cnvviewer
from cnvviewer import InputError, Profile
from cnvviewer.cli.main import main
from cnvviewer.core.model.job import Job
from cnvviewer.core.panel.building import Member, build_panel
from cnvviewer.core.panel.correction import corrected
from cnvviewer.core.panel.storage import open_panel
from tests import cases
from tests.made_up_platform import CHROMOSOME, NOISE, POSITION, PROBES, Platform


def panel_of(profiles):
    return build_panel(map(Member.of, profiles), Job())


def called(profile):
    result = cnvviewer.segment(profile)
    segments = result.segments
    return [(segments.first[i], segments.stop[i], segments.call[i]) for i in result.call_rows]


@pytest.fixture
def platform():
    return Platform()


@pytest.fixture
def normals(platform):
    return [platform.array(f"normal{number}") for number in range(12)]


def test_shared_noise_goes_and_a_hidden_loss_appears(platform, normals):
    sample = platform.array("case", {(1000, 1008): -0.45})
    after = corrected(sample, panel_of(normals))
    assert sample.log2ratio.std() > 2.5 * NOISE and after.log2ratio.std() < 1.15 * NOISE
    assert called(sample) == [] and called(after) == [(1000, 1008, -1)]


def test_a_batch_is_its_own_panel_and_its_changes_survive(platform, normals):
    change = {(2100, 2500): 0.5}
    carriers = [platform.array(f"carrier{number}", change) for number in range(3)]
    panel = panel_of([*carriers, *normals[:7]])
    for carrier in carriers:
        after = corrected(replace(carrier, name="renamed"), panel)
        assert called(after) == [(2100, 2500, 1)]
        assert after.log2ratio[2100:2500].mean() == pytest.approx(0.5, abs=0.08)
        assert np.diff(after.log2ratio).std() > NOISE, "it must not predict its own noise"
    assert called(corrected(normals[0], panel)) == []


def test_unreliable_probes_weigh_less(platform):
    random, noisy = np.random.default_rng(1), np.arange(0, PROBES, 20)
    samples = [platform.array(f"s{number}") for number in range(16)]
    for sample in samples:
        sample.log2ratio[noisy] += random.normal(0, 3 * NOISE, len(noisy))
    weight = corrected(samples[0], panel_of(samples[1:])).weight
    assert np.median(weight[noisy]) < 0.3 * np.median(weight)


@pytest.mark.parametrize("men", [0, 5, 10])
def test_the_level_of_x_stays_whatever_the_sexes_in_the_panel(platform, men):
    one_x = {(PROBES - 1000, PROBES): -0.5}
    panel = panel_of([platform.array(f"s{n}", one_x if n < men else {}) for n in range(10)])
    for change, level in ((one_x, -0.5), ({}, 0)):
        on_x = corrected(platform.array("case", change), panel).log2ratio[-900:]
        assert on_x.mean() == pytest.approx(level, abs=0.08) and on_x.std() < 2 * NOISE


def test_counts_lose_their_capture_bias_and_an_empty_run_becomes_a_deletion(platform, tmp_path):
    files = [platform.write_counts(tmp_path / f"normal{n}.tsv") for n in range(4)]
    case = platform.write_counts(tmp_path / "case.tsv", {(500, 512): -30, (3200, 3230): 0.58})
    (sample,) = cnvviewer.read(case)
    assert sample.source.skipped["without reads"] >= 12 + 10
    result = cnvviewer.segment(sample, panel=[case, *files])
    assert cases.calls(result) == [
        ("1", 5_000_001, 5_110_200, "loss"),
        ("4", 2_000_001, 2_290_200, "gain"),
    ]


def low_pass(path, depth, seed, deleted=slice(0)):
    """No sample has reads in 60 bins of chromosome 5."""
    expected = np.full(PROBES, float(depth))
    expected[4100:4160] = expected[deleted] = 0
    columns = {"chromosome": np.char.add("chr", CHROMOSOME), "start": POSITION}
    columns |= {"end": POSITION + 9999, "count": np.random.default_rng(seed).poisson(expected)}
    pl.DataFrame(columns).write_csv(path, separator="\t")
    return path


@pytest.mark.parametrize(("depth", "panel_depth"), [(2, 2), (5, 5), (3, 30), (30, 3)])
def test_an_empty_run_is_a_deletion_only_where_the_panel_has_reads(tmp_path, depth, panel_depth):
    files = [low_pass(tmp_path / f"n{seed}.tsv", panel_depth, seed) for seed in range(6)]
    (sample,) = cnvviewer.read(low_pass(tmp_path / "case.tsv", depth, 9, slice(1500, 1540)))
    ((chromosome, start, end, call),) = cases.calls(cnvviewer.segment(sample, panel=files))
    assert (chromosome, call) == ("chr2", "loss")
    assert (start, end) == pytest.approx((5_000_001, 5_400_000), abs=30_000)


def test_one_noisy_woman_among_men_does_not_spoil_another_womans_x(platform):
    men = [platform.array(f"man{n}", {(PROBES - 1000, PROBES): -0.5}) for n in range(8)]
    noisy, case = platform.array("noisy"), platform.array("case")
    noisy.log2ratio[:] += np.random.default_rng(4).normal(0, 0.4, PROBES)
    after = corrected(case, panel_of([*men, noisy]))
    assert after.log2ratio[-1000:].std() < case.log2ratio[-1000:].std()


def test_a_womans_y_does_not_reach_a_man(platform):
    def with_y(name, is_man):
        sample = platform.array(name, {(PROBES - 2000, PROBES): -0.5} if is_man else {})
        if not is_man:
            sample.log2ratio[-1000:] = platform.random.normal(-3.5, 2, 1000)
        return replace(sample, chromosomes=("1", "2", "3", "4", "X", "Y"))

    man, women = with_y("case", True), [with_y(f"woman{n}", False) for n in range(6)]
    assert np.array_equal(corrected(man, panel_of(women)).log2ratio[-1000:], man.log2ratio[-1000:])
    mixed = panel_of([*women, *(with_y(f"man{n}", True) for n in range(4))])
    on_y = corrected(man, mixed).log2ratio[-1000:]
    assert on_y.mean() == pytest.approx(-0.5, abs=0.08) and on_y.std() < 2 * NOISE


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_smallest_panels_help_and_pass_on_no_change(platform, normals, size):
    panel = panel_of([platform.array("carrier", {(2100, 2500): 0.6}), *normals[1:size]])
    after = corrected(normals[0], panel)
    assert called(after) == [] and after.log2ratio.std() < 0.7 * normals[0].log2ratio.std()


def test_neither_threads_nor_the_order_and_copies_of_files_change_a_panel(platform, tmp_path):
    files = [platform.write(tmp_path / f"n{n}.tsv") for n in range(8)]
    (copy := tmp_path / "copy.tsv").write_bytes(files[0].read_bytes())
    for threads, order in (("1", [*files, copy]), ("3", [copy, *files[::-1]])):
        limits = dict.fromkeys(("OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), threads)
        command = ["-m", "cnvviewer", "panel", *order, "-o", tmp_path / f"{threads}.cnvpanel"]
        subprocess.run([sys.executable, *command], env=os.environ | limits, check=True)
    assert (tmp_path / "1.cnvpanel").read_bytes() == (tmp_path / "3.cnvpanel").read_bytes()


def test_inspect_shows_the_noise_after_the_panel_and_knows_a_saved_one(platform, tmp_path, capsys):
    files = [str(platform.write(tmp_path / f"n{n}.tsv")) for n in range(8)]
    assert main(["panel", *files, "-o", saved := str(tmp_path / "lab.cnvpanel")]) == 0
    assert main(["inspect", files[0], "--json", "--panel", saved]) == 0
    assert json.loads(capsys.readouterr().out)["samples"][0]["dlrs"] < 1.2 * NOISE
    assert main(["inspect", saved]) == 1
    assert "give it with --panel" in capsys.readouterr().err


def test_other_platforms_are_refused(platform, normals, tmp_path):
    panel, sample = panel_of(normals[:3]), normals[5]
    moved = replace(sample, start=sample.start + 7, end=sample.end + 7)
    with pytest.raises(InputError, match=r"not of the same platform.*only 0% of the sample's"):
        corrected(moved, panel)
    with pytest.raises(InputError, match="log ratios, and the sample read counts"):
        corrected(cnvviewer.read(platform.write_counts(tmp_path / "reads.tsv"))[0], panel)
    with pytest.raises(InputError, match="cannot be in one panel"):
        panel_of([sample, moved])
    with pytest.raises(InputError, match="holds no other sample"):
        corrected(sample, panel_of([sample]))


def test_missing_probes_and_other_spellings_do_no_harm(platform, normals):
    random = np.random.default_rng(2)
    thinned = [p.subset(np.flatnonzero(random.random(PROBES) < 0.95)) for p in normals]
    thinned[3] = replace(thinned[3], chromosomes=tuple(f"chr{c}" for c in thinned[3].chromosomes))
    assert corrected(platform.array("case"), panel_of(thinned)).log2ratio.std() < 1.25 * NOISE


def test_a_saved_panel_gives_the_same_bytes_in_any_order_and_exports_name_it(platform, tmp_path):
    (folder := tmp_path / "normals").mkdir()
    files = [str(platform.write(folder / f"n{n}.tsv")) for n in range(5)]
    case = str(platform.write(tmp_path / "case.tsv", {(1000, 1030): -0.5}))
    saved = str(tmp_path / "lab.cnvpanel")
    assert main(["panel", *files[::-1], "-o", saved]) == 0
    outputs = []
    for panel in (str(folder), saved):
        assert main(["segment", case, "--panel", panel, "-o", str(tmp_path / "o.bed")]) == 0
        outputs.append((tmp_path / "o.bed").read_text())
    assert "panel_samples=5" in outputs[0] and "loss" in outputs[0]
    assert outputs[0].replace("panel=normals", "panel=lab.cnvpanel") == outputs[1]
    assert len(open_panel([saved, case])) == 6
    assert len(pickle.dumps(open_panel([folder]))) < 5000, "workers are sent its paths only"


def test_a_folder_is_segmented_as_its_own_panel(platform, tmp_path):
    (folder := tmp_path / "batch").mkdir()
    for number in range(6):
        platform.write(folder / f"s{number}.tsv", {(1000, 1012): -0.5} if number == 2 else {})
    out = tmp_path / "out.tsv"
    assert main(["segment", str(folder), "--panel", str(folder), "-o", str(out)]) == 0
    calls = pl.read_csv(out, separator="\t", infer_schema=False).filter(pl.col("call") != "regular")
    assert calls.select("sample", "probes").rows() == [("s2", "12")]


@pytest.mark.parametrize("content", [b"", b"not a panel", b"PK\x03\x04 cut short"])
def test_a_damaged_panel_is_named(tmp_path, content):
    (path := tmp_path / "bad.cnvpanel").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.cnvpanel is damaged"):
        open_panel([path])


def test_gc_waves_leave_log_ratios_and_a_gain_in_gc_rich_dna_stays(tmp_path):
    random = np.random.default_rng(3)
    gc = 0.42 + 0.05 * np.sin(np.arange(6000) / 40) + random.normal(0, 0.02, 6000)
    gc[2000:2400] += 0.06
    truth = 0.4 * (np.arange(6000) // 400 == 5)
    start = 10_000 * np.arange(6000)
    values = random.normal(truth + 3 * (gc - 0.42), 0.1)
    for name, column in (("gc.bedgraph", gc), ("ratios.bedgraph", values)):
        table = pl.DataFrame({"c": ["chr1"] * 6000, "s": start, "e": start + 10_000, "v": column})
        table.write_csv(tmp_path / name, separator="\t", include_header=False, float_precision=4)
    (profile,) = cnvviewer.read(tmp_path / "ratios.bedgraph", gc=tmp_path / "gc.bedgraph")
    assert isinstance(profile, Profile) and (profile.log2ratio - truth).std() < 0.105
    assert called(profile) == [(2000, 2400, 1)]
