import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cnvviewer
from cnvviewer import InputError, Region, Settings
from cnvviewer.cli.main import main
from cnvviewer.core import writers
from cnvviewer.core.genome.simulate import demo, simulate
from cnvviewer.core.model.settings import PAPER
from cnvviewer.core.pipeline import export
from cnvviewer.core.results import editing
from cnvviewer.core.results.annotating import annotate
from cnvviewer.core.results.tracks import Context, read_tracks
from cnvviewer.core.saved import presets
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.datafiles import ChangedFile, MissingFile
from cnvviewer.core.saved.workspace import (
    Workspace,
    open_workspace,
    save_workspace,
    workspace_results,
)
from tests import cases

VERSION_1 = Path(__file__).parent / "version1"


@pytest.fixture
def saved(tmp_path):
    """The path of a workspace, what it holds, and its result."""
    (folder := tmp_path / "work").mkdir()
    (profile,) = cnvviewer.read(cases.write_probes(folder / "case.tsv"))
    (mask := folder / "mask.bed").write_text("chr1\t0\t900000\n")
    analysis, context = cnvviewer.Analysis(profile), Context(read_tracks(mask, mask=True))
    case = Case.of(profile, Settings(p_b=1e-9, build="hg38", min_probes=3))
    result = analysis.run(case.settings, case.edits, None, context, case.notes)
    gain = result.call_rows[0]
    notes = annotate(result, gain, "pathogenic", "MYC ≥ 3")
    case = replace(case, edits=editing.move_break(result, gain, 119e6), notes=notes)
    workspace = Workspace((case,), context, {"locus": ["chr8", 1, 2], "confidence": True})
    save_workspace(workspace, path := folder / "case.cnvw")
    return path, workspace, analysis.run(case.settings, case.edits, None, context, case.notes)


def test_everything_comes_back(saved):
    path, workspace, result = saved
    opened = open_workspace(path)
    assert (opened.workspace.cases, opened.workspace.view) == (workspace.cases, workspace.view)
    assert opened.notices == ()
    assert next(workspace_results(path)).table().equals(result.table())


@pytest.mark.parametrize("suffix", [known.suffix for known in writers.FORMATS])
def test_the_command_gives_the_bytes_of_the_window(saved, tmp_path, suffix):
    path, _, result = saved
    export([result], shown := tmp_path / f"a{suffix}", writers.ExportOptions(confidence=True))
    assert main(["segment", str(path), "-o", str(out := tmp_path / f"b{suffix}")]) == 0
    assert out.read_bytes() == shown.read_bytes()


def test_a_folder_that_moved_whole_just_opens(saved, tmp_path):
    folder = saved[0].parent.rename(tmp_path / "elsewhere")
    assert open_workspace(folder / "case.cnvw").profiles[0].source.path == folder / "case.tsv"


def test_a_missing_file_can_be_located_or_left_out(saved, tmp_path):
    path, workspace, _ = saved
    old = path.with_name("case.tsv")
    new = old.rename(tmp_path / "renamed.tsv")
    with pytest.raises(MissingFile) as problem:
        open_workspace(path)
    assert problem.value.path == old
    (case,) = open_workspace(path, moved={old: new}).workspace.cases
    assert (case.sample.path, case.sample.name, case.notes) == (
        new,
        "case",
        workspace.cases[0].notes,
    )
    assert open_workspace(path, moved={old: None}).profiles == ()


def test_changed_probes_are_noticed_but_another_row_order_is_no_change(saved):
    path = saved[0]
    cases.write_probes(path.with_name("case.tsv"), slice(None, None, -1))
    assert open_workspace(path).notices == ()
    cases.write_probes(path.with_name("case.tsv"), seed=1)
    with pytest.raises(ChangedFile, match=r"case\.tsv"):
        open_workspace(path)
    assert "changed" in open_workspace(path, accept_changed=True).notices[0]


def test_a_changed_mask_is_noticed(saved):
    saved[0].with_name("mask.bed").write_text("chr1\t0\t800000\n")
    with pytest.raises(ChangedFile, match=r"mask\.bed"):
        open_workspace(saved[0])


def test_the_demo_is_saved_without_a_file(tmp_path):
    save_workspace(Workspace((Case.of(demo()),)), path := tmp_path / "demo.cnvw")
    assert open_workspace(path).profiles[0].checksum == demo().checksum


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 3', "later release"),
        ("cnvviewer workspace", "other", "not a cnvviewer workspace"),
        (
            '"merge": true',
            '"merge": "no"',
            r"case.cnvw: Expected `bool`.*cases\[0\].settings.merge",
        ),
        ('"p_b": 1e-09', '"p_b": 7', "p_b must be"),
        ('"merge"', '"__class__"', r"does not know .*cases\[0\].settings.__class__"),
        ('"call": "gain",', "", r"missing required field `call`.*notes\[0\]"),
        ('"relative"', '"other"', r"`relative`.*sample.path"),
        ('"content": {', '"content": [', "damaged"),
    ],
)
def test_a_damaged_file_gets_a_message(saved, old, new, cause):
    path = saved[0]
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        open_workspace(path)


def test_version_1_still_opens(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "copy")
    (result,) = workspace_results(folder / "case.cnvw")
    assert result.edits.breaks == (("chr8", 1_900_000),)
    assert result.edits.masked == (Region("chr8", 0, 300_000),)
    table = result.table(["start", "call", "class", "note", "edited"], result.call_rows)
    assert table.rows() == [(1_900_001, "gain", "pathogenic", "seen before", True)]
    assert presets.load_preset(folder / "paper.cnvp").prior == "printed"


def test_any_text_and_number_comes_back(saved):
    path, workspace, _ = saved
    (case,) = workspace.cases
    note = replace(case.notes[0], classification="null", text="true \udce9 \U0001f9ec")
    settings = Settings(min_amplitude=float("inf"), min_probes=3.0, mu=np.float32(0.5), build="38")
    case = replace(case, notes=(note,), settings=settings)
    save_workspace(replace(workspace, cases=(case,)), path)
    assert open_workspace(path).workspace.cases == (case,)


def test_a_missing_setting_takes_its_default(tmp_path):
    document = {"format": "cnvviewer preset", "version": 1, "content": {"p_r": 0.6, "mu": 0}}
    (path := tmp_path / "old.cnvp").write_text(json.dumps(document))
    assert presets.load_preset(path) == Settings(p_r=0.6, mu=0.0)


def test_named_presets(tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "user_config_path", lambda _: tmp_path / "config")
    presets.save_named_preset("low/purity 2.5", settings := Settings(p_r=0.501))
    assert presets.preset_names() == [*presets.BUILT_IN, "low/purity 2.5"]
    assert presets.named_preset("low/purity 2.5") == settings
    assert presets.named_preset("paper") == PAPER
    presets.delete_named_preset("low/purity 2.5")
    with pytest.raises(InputError, match="no preset"):
        presets.named_preset("low/purity 2.5")


def test_flags_override_a_preset(tmp_path):
    presets.save_preset(Settings(p_r=0.6, p_b=1e-5, merge=False), preset := tmp_path / "a.cnvp")
    source, out = cases.write_probes(tmp_path / "case.tsv"), tmp_path / "out.bed"
    assert (
        main(["segment", str(source), "--preset", str(preset), "--p-r", "0.7", "-o", str(out)]) == 0
    )
    cases.result(p_r=0.7, p_b=1e-5, merge=False).write(direct := tmp_path / "direct.bed")
    assert out.read_bytes() == direct.read_bytes()


def test_whole_kilobases_are_recognised_and_work_saved_as_bases_still_opens(tmp_path):
    made, path = simulate(2000).profile, tmp_path / "kb.csv"
    names = [made.chromosomes[index] for index in made.chromosome_of(range(len(made)))]
    rows = zip(names, made.start // 1000 + 1, made.log2ratio, strict=True)
    path.write_text("chrom,Position,log2\n" + "".join(f"{c},{p},{v}\n" for c, p, v in rows))
    assert abs(cnvviewer.read(path)[0].start - made.start).max() < 1000

    (in_bases,) = cnvviewer.read(path, unit="bp")
    case = Case.of(in_bases)
    as_first_saved = replace(
        case, sample=replace(case.sample, options={}, file_checksums={}, reading={})
    )
    save_workspace(Workspace((as_first_saved,)), tmp_path / "old.cnvw")
    opened = open_workspace(tmp_path / "old.cnvw")
    assert opened.profiles[0].checksum == in_bases.checksum and not opened.notices

    save_workspace(opened.workspace, tmp_path / "again.cnvw")
    path.write_text(path.read_text().replace(f",{made.log2ratio[5]}\n", ",0.5\n"))
    (changed,) = open_workspace(tmp_path / "again.cnvw", accept_changed=True).profiles
    assert changed.checksum != in_bases.checksum and (changed.start == in_bases.start).all()


def test_python_refuses_to_segment_segments(tmp_path):
    cnvviewer.segment(simulate(2000).profile).write(tmp_path / "a.seg")
    with pytest.raises(InputError, match="holds segments"):
        cnvviewer.segment(*cnvviewer.read(tmp_path / "a.seg"))
