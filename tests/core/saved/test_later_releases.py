"""Saved work in a release whose readers or model have changed."""

import gzip
import json
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cnvviewer
from cnvviewer import InputError, Settings
from cnvviewer.cli.main import main
from cnvviewer.core import readers
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import columns, places, positions, profiles
from cnvviewer.core.results.tracks import Context, read_tracks
from cnvviewer.core.saved.calls import record
from cnvviewer.core.saved.case import Case, SampleFile
from cnvviewer.core.saved.datafiles import ChangedFile, DataFiles
from cnvviewer.core.saved.workspace import Workspace, open_workspace, save_workspace
from tests import cases

HERE = Path(__file__).parent
LATER_READERS = {
    "longer windows": lambda old: replace(old, end=old.end + 1),
    "another floor": lambda old: replace(old, log2ratio=old.log2ratio.clip(-0.1)),
    "allele frequencies": lambda old: replace(old, baf=np.full(len(old), 0.5)),
}


@pytest.fixture(params=LATER_READERS)
def later_reader(request, monkeypatch):
    """Call it to make the readers give other probes for the same bytes."""
    read, change = readers.read_profiles, LATER_READERS[request.param]
    return lambda: monkeypatch.setattr(
        readers, "read_profiles", lambda *arguments: list(map(change, read(*arguments)))
    )


@pytest.fixture
def version_1(tmp_path):
    """Saved by the window of 0.2.0, and still in the folder where it was saved."""
    shutil.copy(HERE / "version1" / "bins.cnr", tmp_path)
    text = (HERE / "version1" / "bins.cnvw").read_text()
    (path := tmp_path / "bins.cnvw").write_text(text.replace("/data/study", tmp_path.as_posix()))
    return path


def save(data, path, **settings):
    samples = cnvviewer.read(data)
    calls = [record(cnvviewer.segment(profile, **settings)) for profile in samples]
    made = [Case.of(profile, Settings(**settings)) for profile in samples]
    work = tuple(replace(case, calls=own) for case, own in zip(made, calls, strict=True))
    save_workspace(Workspace(work), path)
    return path


@pytest.fixture
def saved(tmp_path):
    return save(cases.write_probes(tmp_path / "case.tsv"), tmp_path / "case.cnvw")


def make_newer(path):
    later = path.stat().st_mtime + 60
    os.utime(path, (later, later))


def test_version_1_keeps_its_work_and_says_that_its_calls_may_differ(version_1, capsys):
    opened = open_workspace(version_1)
    (case,) = opened.workspace.cases
    assert case.settings == Settings(p_r=0.6, strictness=7.5, min_amplitude=0.1)
    assert [note.text for note in case.notes] == ["seen before"]
    out = str(version_1.with_suffix(".bed"))
    assert main(["segment", str(version_1), "-o", out]) == 0
    assert "may differ" in capsys.readouterr().err
    assert main(["segment", str(version_1), "--saved-calls", "-o", out]) == 1
    assert "holds no calls" in capsys.readouterr().err


def test_version_1_opens_on_its_unchanged_file(version_1, later_reader):
    later_reader()
    opened = open_workspace(version_1)
    assert opened.workspace.cases[0].notes and "reads" in opened.notices[0]


def test_version_1_opens_on_a_copy_made_later(tmp_path, later_reader):
    folder = shutil.copytree(HERE / "version1", tmp_path / "copy")
    os.utime(folder / "bins.cnvw", (0, 0))
    later_reader()
    assert "or the file has changed" in open_workspace(folder / "bins.cnvw").notices[0]


def test_version_1_tells_a_changed_file(version_1, later_reader):
    data = version_1.with_suffix(".cnr")
    data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
    make_newer(data)
    for _ in range(2):
        with pytest.raises(ChangedFile, match=r"bins\.cnr has changed"):
            open_workspace(version_1)
        later_reader()


def test_version_2_goes_by_the_bytes_and_not_the_time(saved, later_reader):
    data = saved.with_suffix(".tsv")
    make_newer(data)
    later_reader()
    (notice,) = open_workspace(saved).notices
    assert "case.tsv itself is unchanged" in notice
    os.utime(cases.write_probes(data, seed=1), (0, 0))
    with pytest.raises(ChangedFile):
        open_workspace(saved)


def test_a_file_that_was_compressed_anew_is_no_change(saved):
    data = saved.with_suffix(".tsv")
    data.write_bytes(gzip.compress(data.read_bytes()))
    assert open_workspace(saved).notices == ()


def test_an_unchanged_mask_opens_when_it_is_read_otherwise(tmp_path, monkeypatch):
    (mask := tmp_path / "mask.bed").write_text("chr1\t100\t900000\n")
    save_workspace(Workspace((), Context(read_tracks(mask, True))), path := tmp_path / "a.cnvw")
    monkeypatch.setattr(readers.intervals, "first_base", lambda *_: 1)
    assert "mask.bed itself is unchanged" in open_workspace(path).notices[0]


def test_a_build_is_not_newly_found_in_an_unchanged_file(saved, monkeypatch):
    monkeypatch.setattr(profiles, "stated_build", lambda _: "GRCh37")
    assert open_workspace(saved).profiles[0].build is None


def other_scale(plan, samples, options, notes):
    return options.scale or "log10"


def no_scale(plan, samples, options, notes):
    if not options.scale:
        raise InputError("the scale cannot be told")
    return options.scale


@pytest.mark.parametrize(
    ("module", "name", "guess"),
    [
        (profiles, "choose_scale", other_scale),
        (profiles, "choose_scale", no_scale),
        (positions, "_likely_unit", lambda *_: "kb"),
        (places, "likely_numbering", lambda *_: "autosomes"),
        (columns, "_find_values", lambda plan: plan.values.update({3: ""})),
    ],
)
def test_the_saved_reading_holds_against_another_guess(tmp_path, monkeypatch, module, name, guess):
    values = np.random.default_rng(0).normal(0, 0.1, 100)
    rows = "".join(f"{22 + n // 50}\t{1 + 100 * n}\t{v}\t{-v}\n" for n, v in enumerate(values))
    (data := tmp_path / "a.tsv").write_text(f"chrom\tpos\tlog2ratio\tother\n{rows}")
    path, (before,) = save(data, tmp_path / "a.cnvw"), cnvviewer.read(data)
    monkeypatch.setattr(module, name, guess)
    opened = open_workspace(path)
    assert opened.profiles[0].checksum == before.checksum and not opened.notices
    assert opened.workspace.cases[0].sample.options  # the guess did differ, and was overruled


@pytest.mark.parametrize(
    "command",
    [
        "segment -o {}/a.bed",
        "segment --min-size 1000Mb -o {}/a.bed",
        "segment --joint -o {}/a.bed",
        "plot -o {}/a.png",
        "report -o {}/a.html",
        "cohort --permutations 100",
    ],
)
def test_commands_name_the_calls_that_differ(qapp, saved, command, monkeypatch, capsys):
    name, *flags = (word.format(saved.parent) for word in command.split())
    assert main([name, str(saved), *flags]) == 0
    assert "differ" not in capsys.readouterr().err
    cases.call_no_losses(monkeypatch)
    assert main([name, str(saved), *flags]) == 0
    said = capsys.readouterr().err
    assert "No longer made: loss ×1 at chr9:20000001-23900001." in said and "chr8" not in said


@pytest.mark.parametrize("suffix", [".bed", ".seg", ".tsv"])
@pytest.mark.parametrize("flags", [[], ["--chromosome-style", "plain", "--track-line"]])
def test_saved_calls_are_the_bytes_that_were_exported_then(tmp_path, monkeypatch, suffix, flags):
    chrom, pos, values = cases.columns()
    table = pl.DataFrame({"chrom": chrom, "pos": pos, "002": values, "=b": values[::-1]})
    table.write_csv(data := tmp_path / "two.tsv", separator="\t")
    path = save(data, tmp_path / "two.cnvw", build="GRCh38")
    then, now = tmp_path / f"then{suffix}", tmp_path / f"now{suffix}"
    assert main(["segment", str(path), "-o", str(then), *flags]) == 0
    data.unlink()
    assert main(["segment", str(path), "--saved-calls", "-o", str(now), *flags]) == 0
    assert now.read_bytes() == then.read_bytes()


@pytest.mark.parametrize("suffix", [".bed", ".seg", ".tsv"])
def test_version_2_still_exports_its_calls(tmp_path, suffix):
    folder, out = HERE / "version2", tmp_path / f"a{suffix}"
    assert main(["segment", str(folder / "bins.cnvw"), "--saved-calls", "-o", str(out)]) == 0
    now, then = (
        [line for line in path.read_text().splitlines() if not line.startswith("#")]
        for path in (out, folder / f"exported{suffix}")
    )
    assert now == then


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("-o {}/a.vcf", 2, "not as .vcf"),
        ("--p-r 0.6 -o {}/a.bed", 2, "goes only with"),
        ("--sample other -o {}/a.bed", 1, "no calls of other"),
        ("-o {}/case.tsv", 1, "it is an input"),
    ],
)
def test_saved_calls_refuse_what_they_cannot_do(saved, capsys, flags, status, cause):
    words = [word.format(saved.parent) for word in flags.split()]
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(["segment", str(saved), "--saved-calls", *words]))
    assert ended.value.code == status and cause in capsys.readouterr().err


def test_damaged_calls_get_a_message(saved):
    document = json.loads(saved.read_text())
    document["content"]["cases"][0]["calls"]["table"]["start"][0] = "first"
    saved.write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"case\.cnvw: the column start .*cases\[0\]"):
        open_workspace(saved)


def test_version_1_opens_on_a_file_that_now_raises_a_question(tmp_path):
    data = cases.write_probes(tmp_path / "twice.tsv")
    header, body = data.read_text().split("\n", 1)
    data.write_text(f"{header}\n{body}{body}")
    (profile,) = cnvviewer.read(data, columns={"sample": ""})
    old = SampleFile(profile.name, profile.checksum, data)
    files = DataFiles(tmp_path / "a.cnvw", Job(), {}, accept_changed=False)
    assert files.profile(old).checksum == profile.checksum and not files.notices
