import numpy as np
import pytest
from PySide6.QtCore import Qt

from cnvviewer.core.model.profile import Profile

SHIFT, ALT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier


@pytest.fixture
def editor(user):
    """One probe a kilobase, and a gain over probes 400 to 599, which is selected."""
    values = np.random.default_rng(3).normal(0, 0.05, 1000)
    values[400:600] += 0.6
    user.add(Profile.from_arrays(["1"] * 1000, np.arange(1000) * 1000 + 1, values))
    click(user, 500_000)
    assert firsts(user) == [0, 400, 600]
    return user


def click(user, base):
    user.click(user.point("1", base))
    user.settle()


def firsts(user):
    return user.state.result.segments.first.tolist()


def test_an_added_break_survives_sliders_and_auto_and_can_be_undone(editor):
    editor.go("1:200,001")
    editor.press(Qt.Key.Key_A)
    assert firsts(editor) == [0, 200, 400, 600]
    editor.type(editor.control("p_b").field, "1e-30")
    editor.menu("Tune > Auto")
    assert firsts(editor) == [0, 200, 400, 600] and editor.state.result.segments.edited[1]
    for _ in range(3):
        editor.menu("Edit > Undo")
    assert firsts(editor) == [0, 400, 600]
    editor.menu("Edit > Redo Add Break")
    assert firsts(editor) == [0, 200, 400, 600]


def test_a_break_is_dragged_with_the_mouse(editor):
    view = editor.navigator.view
    editor.drag(editor.point("1", 400_000), editor.point("1", 350_000))
    editor.settle()
    assert firsts(editor) == [0, pytest.approx(350, abs=2), 600]
    assert editor.navigator.view == view


def test_a_break_is_moved_with_the_keyboard(editor):
    editor.press(Qt.Key.Key_Left, ALT)
    editor.press(Qt.Key.Key_Right, ALT | SHIFT)
    editor.press(Qt.Key.Key_Right, ALT | SHIFT)
    assert firsts(editor) == [0, 399, 602]


def test_a_removed_break_stays_away(editor):
    editor.menu("Edit > Remove Break at End")
    assert firsts(editor) == [0, 400]
    editor.menu("Edit > Remove Break at End")
    assert "no break" in editor.window.notices.messages[0]
    editor.menu("Edit > Remove All Edits")
    assert firsts(editor) == [0, 400, 600]


def test_a_call_is_forced_to_regular_and_released(editor):
    editor.press(Qt.Key.Key_R)
    assert not len(editor.state.result.call_rows)
    editor.press(Qt.Key.Key_Delete)
    assert editor.state.result.call_rows.tolist() == [1]


def test_a_marked_region_is_masked(editor):
    editor.drag(editor.point("1", 380_000), editor.point("1", 620_000), SHIFT)
    assert editor.navigator.marked.start == pytest.approx(380_000, abs=2000)
    editor.menu("Edit > Mask")
    assert not len(editor.state.result.call_rows)


def test_a_mask_file_takes_its_probes_out_until_it_is_only_a_track(editor, tmp_path):
    (tmp_path / "common.bed").write_text("chr1\t390000\t610000\tknown\n")
    editor.menu("Genome > Add Regions to Mask", tmp_path / "common.bed")
    assert not len(editor.state.result.call_rows)
    editor.menu("Genome > Use as Mask > common.bed")
    assert editor.state.result.call_rows.tolist() == [1]
    assert "known" in editor.state.result.table(["overlap"])["overlap"][1]
    editor.menu("Genome > Remove Track > common.bed")
    assert not editor.state.result.tracks


def test_tab_and_enter_save_a_note(editor):
    def type_note(dialog):
        dialog.text.setFocus()
        dialog.text.setPlainText("kept")
        dialog.focusNextChild()
        dialog.focusWidget().click()

    editor.menu("Edit > Class and Note", type_note)
    assert [note.text for note in editor.state.sample.case.notes] == ["kept"]


def test_a_complaint_about_a_locus_goes_with_the_next_one(editor):
    editor.go("nowhere")
    assert editor.window.notices.messages
    editor.go("1:1-5000")
    assert not editor.window.notices.messages


def test_a_format_that_is_not_offered_is_refused(editor, tmp_path):
    editor.menu("File > Export Calls", tmp_path / "a.csv", "OK", tmp_path / "a.2")
    assert [path.name for path in tmp_path.glob("a.*")] == ["a.2.bed"]


def test_an_export_does_nothing_once_the_sample_is_closed_during_a_drag(editor):
    editor.state.hold()
    editor.window.opening.close.trigger()
    editor.window.exporting.calls.trigger()
    editor.state.release()
    assert editor.state.sample is None and not editor.asked
