"""The panel of normals, in the real window."""

import polars as pl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from cnvviewer import InputError
from cnvviewer.core.saved.workspace import open_workspace
from tests import cases
from tests.made_up_platform import CHROMOSOME, POSITION, PROBES, Platform

MENU = "Tune > Panel of Normals"


def open_batch(user, folder):
    platform = Platform()
    files = [platform.write(folder / "case.tsv", {(1300, 1306): -0.33})]
    user.open(*files, *(platform.write(folder / f"n{number}.tsv") for number in range(7)))


def test_the_open_samples_become_a_panel_that_is_saved_with_the_work(user, new_user, tmp_path):
    open_batch(user, tmp_path)
    read = user.state.profile
    assert not cases.calls(user.state.result)
    user.menu(f"{MENU} > Use the Open Samples")
    (found,) = cases.calls(user.state.result)
    assert found[1:3] == pytest.approx((3_000_001, 3_050_001), abs=10_000)
    assert user.state.plotted(read).log2ratio.std() < read.log2ratio.std() / 2
    user.sample_view.plot.setFocus()
    user.press(Qt.Key.Key_P, Qt.KeyboardModifier.ShiftModifier)
    assert user.state.plotted(read) is read and user.sample_view.method.normals.before.isChecked()
    user.menu("File > Save", tmp_path / "work.cnvw")
    user.menu("Edit > Undo")
    assert not cases.calls(user.state.result)

    later = new_user()
    later.open(tmp_path / "work.cnvw")
    assert cases.calls(later.state.result) == [found]
    assert not later.window.notices.messages


def test_a_saved_panel_can_be_dropped_and_one_of_another_platform_is_refused(
    user, new_user, tmp_path
):
    open_batch(user, tmp_path)
    user.menu(f"{MENU} > Use the Open Samples")
    user.menu(f"{MENU} > Save the Panel", saved := tmp_path / "lab.cnvpanel")
    other = new_user()
    other.open(tmp_path / "case.tsv", saved)
    assert len(cases.calls(other.state.result)) == 1
    stranger = new_user()
    stranger.open(cases.write_probes(tmp_path / "bac.tsv"), saved)
    assert "not of the same platform" in " ".join(stranger.window.notices.messages)
    assert stranger.state.document.context.panel is None and stranger.state.result


def test_a_panel_must_suit_every_open_sample(user, tmp_path):
    open_batch(user, tmp_path)
    user.menu(f"{MENU} > Use the Open Samples")
    user.menu(f"{MENU} > Save the Panel", saved := tmp_path / "lab.cnvpanel")
    user.menu(f"{MENU} > Remove the Panel")
    user.open(cases.write_probes(tmp_path / "bac.tsv"))
    user.state.choose(user.state.document.samples[0].profile)
    user.open(saved)
    assert "bac.tsv" in " ".join(user.window.notices.messages)
    assert user.state.document.context.panel is None


def test_each_two_colour_array_of_a_panel_keeps_its_own_reference(user, tmp_path):
    platform = Platform()
    probes = {"PROBE_ID": [f"p{n}" for n in range(PROBES)], "POSITION": POSITION}
    design = pl.DataFrame(probes | {"CHROMOSOME": CHROMOSOME, "COUNT": 1})
    design.write_csv(tmp_path / "design.pos", separator="\t")
    probes |= {"IMAGE_ID": "9", "SEQ_ID": "s", "X": 5}
    for array in range(4):
        spots = 1000 * 2 ** platform.random.normal(0, 0.5, PROBES)
        for colour, light in ((532, spots * 2 ** platform.values({})), (635, spots)):
            table = pl.DataFrame(probes | {"PM": light}).write_csv(separator="\t")
            (tmp_path / f"a{array}_{colour}.pair").write_text(f"# software=NimbleScan\n{table}")
    user.open(*sorted(tmp_path.glob("*.p*")))
    user.menu(f"{MENU} > Use the Open Samples")
    assert len(user.state.document.context.panel) == 4
    assert user.state.result.profile.log2ratio.std() < 0.6 * user.state.profile.log2ratio.std()


def test_a_workspace_finds_its_panel_and_probe_map_after_a_move(user, tmp_path):
    platform, names = Platform(), [f"p{n}" for n in range(PROBES)]
    (old := tmp_path / "old").mkdir()
    tables = {"map": {"chromosome": CHROMOSOME, "position": POSITION}}
    tables |= {f"s{n}": {"log2ratio": platform.values({})} for n in range(4)}
    for name, columns in tables.items():
        pl.DataFrame({"probe": names} | columns).write_csv(old / f"{name}.tsv", separator="\t")
    user.open(old / "s0.tsv", old / "map.tsv")
    user.window.commands.panel.open_paths([old / f"s{n}.tsv" for n in (1, 2, 3)])
    user.settle()
    user.menu("File > Save", old / "work.cnvw")
    new = old.rename(tmp_path / "new")
    panel = open_workspace(new / "work.cnvw").workspace.context.panel
    assert panel.checksum == user.state.document.context.panel.checksum

    changed = pl.DataFrame({"probe": names, "log2ratio": platform.values({})})
    changed.write_csv(new / "s2.tsv", separator="\t")
    with pytest.raises(InputError, match=r"s2\.tsv.*changed"):
        open_workspace(new / "work.cnvw")
    (new / "s2.tsv").unlink()
    with pytest.raises(InputError, match=r"s2\.tsv, which is missing"):
        open_workspace(new / "work.cnvw")


def test_edits_and_exports_hold_where_the_panel_adds_bins(user, tmp_path):
    platform = Platform()
    case = platform.write_counts(tmp_path / "case.tsv", {(500, 512): -30, (3200, 3230): 0.58})
    user.open(case, *(platform.write_counts(tmp_path / f"n{n}.tsv") for n in range(4)))
    user.menu(f"{MENU} > Use the Open Samples")
    deletion, gain = cases.calls(user.state.result)
    user.go("1:5,050,000")

    def write(dialog):
        dialog.findChild(QPlainTextEdit).setPlainText("both copies")
        dialog.accept()

    user.menu("Edit > Class and Note", write)
    user.menu("File > Export Calls", out := tmp_path / "calls.tsv")
    (line,) = (line for line in out.read_text().splitlines() if "both copies" in line)
    assert f"\t{deletion[1]}\t{deletion[2]}\t" in line
    user.menu("Edit > Mask")
    assert cases.calls(user.state.result) == [gain]
