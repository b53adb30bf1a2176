"""The panel of normals, in the real window."""

import pytest
from PySide6.QtCore import Qt

from tests import cases
from tests.made_up_platform import Platform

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
