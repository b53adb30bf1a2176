"""Joint samples, allele frequencies, read counts, resolution and purity in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QComboBox

from cnvviewer.cli.main import main
from cnvviewer.gui.launch import Launch, launch
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks.baf import BafTrack
from cnvviewer.gui.tracks.ratio import StackedTrack
from tests import cases
from tests.core.readers.test_counts import SIZE, smooth, wig
from tests.driver import pause, wait_until


@pytest.fixture
def files(tmp_path):
    """Only the second has the loss; the last is another patient's."""
    events = (cases.EVENTS[:1], cases.EVENTS, cases.EVENTS[:1], ())
    return [
        cases.write_probes(tmp_path / f"b{seed}.tsv", seed=seed, events=own)
        for seed, own in enumerate(events)
    ]


def ticking(*places):
    def answer(dialog):
        assert not dialog.join.isEnabled()
        for place in places:
            dialog.list.item(place).setCheckState(Qt.CheckState.Checked)
        dialog.join.click()

    return answer


@pytest.fixture
def patient(user, files):
    user.open(*files)
    user.menu("Tune > Segment Jointly", ticking(1, 2))
    return user


def breaks(user):
    results = [user.state.results[sample.profile] for sample in user.state.stacked]
    return {tuple(result.segments.start) for result in results}


def kinds(user):
    return [call[-1] for call in cases.calls(user.state.result)]


def test_joined_samples_are_stacked_and_share_breaks(patient):
    assert len(patient.tracks(StackedTrack)) == 2
    (shared,) = breaks(patient)
    assert len(shared) == 7 and kinds(patient) == ["gain"]
    assert "b1, b2" in patient.sample_view.method.partners.text()
    patient.menu("Tune > Segment Separately")
    assert sorted(map(len, breaks(patient))) == [5, 7]
    patient.menu("Edit > Undo")
    assert breaks(patient) == {shared}


def test_settings_and_edits_are_shared_but_purity_is_not(patient):
    patient.go("chr1:50,000,001")
    patient.press(Qt.Key.Key_A)
    patient.type(patient.control("p_b").field, "1e-8")
    patient.type(patient.control("purity").field, "0.5")
    (shared,) = breaks(patient)
    assert 50_000_000 in shared
    settings = [sample.case.settings for sample in patient.state.document.samples]
    assert [own.p_b for own in settings] == [1e-8, 1e-8, 1e-8, None]
    assert [own.purity for own in settings] == [0.5, None, None, None]


def test_partners_follow_a_slider_while_it_is_held(patient):
    patient.go("chr9")
    slider, state = patient.control("p_r").slider, patient.state
    slider.setSliderDown(True)
    slider.setValue(900)
    wanted = state.sample.case.settings.p_r
    wait_until(lambda: all(state.results[p].settings.p_r == wanted for p in state.group), 20)
    assert state.held and len(breaks(patient)) == 1
    assert len({state.results[p].settings.sigma for p in state.group}) == 3
    slider.setSliderDown(False)
    patient.settle()


def test_closing_a_partner_segments_the_others_anew(patient):
    patient.menu("Go > Next Sample")
    patient.menu("File > Close Sample")
    assert [len(own) for own in breaks(patient)] == [5]
    assert len(patient.state.result.group) == 2


@pytest.mark.parametrize("confidence", [False, True])
def test_window_workspace_and_flags_agree(patient, new_user, files, tmp_path, confidence):
    if confidence:
        patient.menu("Tune > Show Confidence")
    patient.menu("File > Export All", tmp_path / "window.tsv")
    patient.menu("File > Save Workspace", saved := tmp_path / "work.cnvw")
    main(["segment", str(saved), "-o", str(tmp_path / "saved.tsv")])
    flags = ["--joint", *["--confidence"] * confidence, "-o", str(tmp_path / "flags.tsv")]
    main(["segment", *map(str, files[:3]), *flags])
    shown = (tmp_path / "window.tsv").read_bytes()
    assert shown == (tmp_path / "saved.tsv").read_bytes()
    assert shown.startswith((tmp_path / "flags.tsv").read_bytes())
    (later := new_user()).open(saved)
    assert breaks(later) == breaks(patient) and len(later.state.group) == 3
    assert later.state.sample.case.settings == patient.state.sample.case.settings


def test_samples_that_cannot_be_combined_say_why(user, files, tmp_path):
    user.open(files[0], cases.write_probes(tmp_path / "c.tsv", events=(), lengths={"chr5": 50}))
    user.menu("Tune > Segment Jointly", ticking(1))
    assert "no chromosome in common" in user.window.notices.messages[-1]
    assert not user.state.group


def test_the_flag_joins_what_is_opened(qtbot, files):
    window = launch(Launch(files[:2], False, {}, lambda own: own, lambda own: own, joint=True))
    try:
        wait_until(lambda: window.state.result and window.state.result.group, 60)
        assert len(window.state.stacked) == 2
    finally:
        window.shut_down()
        window.deleteLater()
        pause(5)


def test_switches_show_only_where_they_apply(user, files, tmp_path):
    boxes = [user.window.findChild(QCheckBox, name) for name in ("use_baf", "use_counts")]
    user.open(files[0])
    user.menu("Tune > Method")
    assert [box.isVisible() for box in boxes] == [False, False]
    user.open(cases.write_tumour(tmp_path / "tumour.tsv"))
    assert [box.isVisible() for box in boxes] == [True, False]
    assert kinds(user) == ["cnLOH", "ROH", "gain", "gain", "loss"]
    (track,) = user.tracks(BafTrack)
    x, y = track.canvas.x_of("chr1", 30e6), track.canvas.y(0.8)
    assert track.grab().toImage().pixelColor(int(x), int(y)) == QColor(theme.current().allelic)
    boxes[0].click()
    user.settle()
    assert kinds(user) == ["gain", "gain", "loss"]


def test_counts_take_a_gc_track_which_the_workspace_keeps(user, new_user, tmp_path):
    random = np.random.default_rng(0)
    gc = (0.42 + 0.04 * smooth(random, 60) + 0.03 * random.normal(size=SIZE)).round(3)
    user.open(wig(tmp_path / "a.wig", random.poisson(20 * np.exp(5 * (gc - 0.42)))))
    user.menu("Tune > Method")
    assert user.state.result.used_counts and user.sample_view.method.corrections.isVisible()

    def choose_gc(dialog):
        wait_until(dialog.open_button.isEnabled)
        assert dialog.file_buttons["gc"].isVisible()
        dialog.set_option("gc", str(wig(tmp_path / "gc.wig", gc)))
        wait_until(dialog.open_button.isEnabled)
        dialog.open_button.click()

    before = user.state.profile.log2ratio.std()
    user.answers.append(choose_gc)
    user.sample_view.method.corrections.click()
    user.settle()
    assert user.state.profile.log2ratio.std() < 0.8 * before and not kinds(user)
    user.window.findChild(QCheckBox, "use_counts").click()
    user.settle()
    user.menu("File > Save Workspace", tmp_path / "work.cnvw")
    (later := new_user()).open(tmp_path / "work.cnvw")
    assert later.state.profile.checksum == user.state.profile.checksum
    assert not later.state.result.used_counts


def test_resolution(user, files):
    user.open(files[1])
    box = user.window.findChild(QComboBox, "resolution")
    box.activated.emit(box.findText("Cells of 5 Mb"))
    user.settle()
    assert not (user.state.result.segments.start % 5_000_000).any()
    user.state.tune("Preset", cell_width=0, cell_probes=7)
    assert box.currentText() == "Cells of 7 probes"
    user.settle()


def test_a_suggested_fit_is_one_click_away(user, files, tmp_path):
    page = user.sample_view.purity
    user.open(cases.write_tumour(tmp_path / "tumour.tsv"))
    plain = user.plot.grab().toImage()
    user.menu("Tune > Purity")
    page.buttons[0].click()
    user.settle()
    result = user.state.result
    assert result.settings.purity == pytest.approx(0.6, abs=0.02)
    assert result.table(["whole_copies"], result.call_rows)[:, 0].to_list() == [2, 2, 3, 4, 1]
    assert user.plot.grab().toImage() != plain
    page.clear.click()
    user.settle()
    assert user.plot.grab().toImage() == plain
    user.open(files[3])
    assert "Too little" in page.undecided.text() and not page.buttons[0].isVisible()
