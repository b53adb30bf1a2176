"""Every way out of unsaved work asks first, or keeps a copy."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog

import cnvviewer
from cnvviewer.core import pipeline
from cnvviewer.core.saved import presets
from cnvviewer.core.saved.workspace import read_workspace_file
from cnvviewer.gui.commands import loading
from cnvviewer.gui.state import recovery
from tests import cases
from tests.driver import give, pause, wait_until


def add_note(user, text):
    def write(dialog):
        dialog.text.setPlainText(text)
        dialog.accept()

    user.go("chr8:125,000,000")
    user.menu("Edit > Class and Note", write)


def notes_in(path):
    return [note.text for case in read_workspace_file(path).cases for note in case.notes]


def shown_notes(user):
    return [note.text for sample in user.state.document.samples for note in sample.case.notes]


def copies():
    return [notes_in(path) for path in recovery.folder().glob("*.cnvw")]


@pytest.fixture
def data(tmp_path):
    return cases.write_probes(tmp_path / "case.tsv")


@pytest.fixture
def path(new_user, data):
    """A saved workspace without notes."""
    first = new_user()
    first.open(data)
    first.menu("File > Save Workspace", data.with_suffix(".cnvw"))
    first.menu("File > Quit")
    return data.with_suffix(".cnvw")


@pytest.fixture
def reviewer(user, path):
    """A window with that workspace and an unsaved note."""
    user.open(path)
    add_note(user, "mine")
    return user


def open_other(user):
    other = user.window.saving.path.with_name("other.cnvw")
    other.write_bytes(user.window.saving.path.read_bytes())
    user.open(other)


WAYS_OUT = {
    "quit": lambda user: user.menu("File > Quit"),
    "the window's close button": lambda user: user.window.windowHandle().close(),
    "close the last sample": lambda user: user.menu("File > Close Sample"),
    "new workspace": lambda user: user.menu("File > New Workspace"),
    "another workspace": open_other,
    "the same workspace": lambda user: user.open(user.window.saving.path),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_each_way_out_asks(reviewer, path, way):
    reviewer.answers.append("Cancel")
    WAYS_OUT[way](reviewer)
    assert reviewer.window.isVisible() and shown_notes(reviewer) == ["mine"]
    wait_until(lambda: copies() == [["mine"]], 10)
    reviewer.answers.append("Save")
    WAYS_OUT[way](reviewer)
    assert notes_in(path) == ["mine"] and not copies()
    if way == "the same workspace":
        assert shown_notes(reviewer) == ["mine"]


def test_the_next_sample_is_not_saved_over_a_closed_workspace(reviewer, path, tmp_path):
    reviewer.menu("File > Close Sample", "Save")
    reviewer.open(cases.write_probes(tmp_path / "next.tsv", seed=1))
    reviewer.menu("File > Save Workspace", tmp_path / "next.cnvw")
    assert notes_in(path) == ["mine"]


def test_a_closed_sample_that_undo_brings_back_is_unsaved_work(reviewer):
    reviewer.menu("File > Close Sample", "Don't Save")
    reviewer.menu("Edit > Undo")
    reviewer.menu("File > Quit", "Cancel")
    assert shown_notes(reviewer) == ["mine"]


def test_closing_one_of_several_samples_asks_only_about_work(reviewer):
    reviewer.add(cases.profile("second"), cases.profile("third"))
    reviewer.menu("File > Close Sample")
    reviewer.state.choose(reviewer.state.document.samples[0].profile)
    reviewer.menu("File > Close Sample", "Cancel")
    assert shown_notes(reviewer) == ["mine"]
    reviewer.menu("File > Close Sample", "Close Sample")
    assert [sample.profile.name for sample in reviewer.state.document.samples] == ["third"]


def test_reading_a_file_again_asks_before_a_sample_goes(reviewer, data, monkeypatch):
    data.write_text(data.read_text().replace("log2ratio", "renamed", 1))
    monkeypatch.setattr("cnvviewer.gui.panels.import_dialog.ask_import_options", lambda *_: {})
    reviewer.menu("File > Change Scale", "Cancel")
    assert "no longer has case" in reviewer.asked[-1] and shown_notes(reviewer) == ["mine"]


def test_a_workspace_that_finishes_loading_waits_for_the_note_being_typed(user, path, monkeypatch):
    user.open(path)
    user.go("chr8:125,000,000")
    typing, ready = threading.Event(), loading.ready
    monkeypatch.setattr(loading, "ready", lambda *sample: typing.wait(30) and ready(*sample))

    def write(dialog):
        user.otherwise, user.answers = lambda _: None, []
        typing.set()
        wait_until(lambda: not user.window.status.busy)
        dialog.text.setPlainText("mine")
        user.otherwise = "Cancel"
        dialog.accept()

    user.drop(path)
    user.menu("Edit > Class and Note", write)
    wait_until(lambda: "Save the settings" in user.asked[-1], 10)
    assert shown_notes(user) == ["mine"]


def test_a_logout_writes_the_recovery_copy_at_once(reviewer, qapp):
    reviewer.state.hold()  # which puts off the usual copy
    reviewer.window.saving.recovery.discard()
    qapp.commitDataRequest.emit(None)
    assert copies() == [["mine"]]


def test_work_outlasts_an_end_of_the_program_that_could_not_ask(reviewer, new_user):
    reviewer.window.shut_down()
    later = new_user()
    later.menu("File > Recover Unsaved Work", "Recover")
    assert shown_notes(later) == ["mine"]


def test_two_windows_cannot_share_a_recovery_copy(reviewer, new_user):
    reviewer.window.shut_down()
    one, other = new_user(), new_user()

    def discard_too_late(dialog):
        dialog.hide()
        one.menu("File > Recover Unsaved Work", "Recover")
        give(dialog, "Discard")

    other.menu("File > Recover Unsaved Work", discard_too_late)
    assert copies() == [["mine"]] and shown_notes(one) == ["mine"]


def test_closing_the_cohort_window_finishes_its_export_and_spares_the_work(reviewer, tmp_path):
    def write(job):
        threading.Event().wait(0.2)
        job.check()
        (tmp_path / "table.tsv").write_text("done")

    reviewer.menu("Cohort > Open Cohort Window")
    cohort = reviewer.window.cohort.cohort_window
    cohort.study.save(write, tmp_path)
    cohort.close()
    assert (tmp_path / "table.tsv").exists() and reviewer.window.isWindowModified()


def test_two_windows_do_not_overwrite_each_other_unasked(reviewer, new_user, path, tmp_path):
    other = new_user()
    other.open(path)
    add_note(other, "theirs")
    other.menu("File > Save Workspace")
    reviewer.menu("File > Save Workspace", "Cancel")
    reviewer.menu("File > Save Workspace As", path, "Cancel")
    reviewer.menu("File > Quit", "Save", "Cancel")
    assert notes_in(path) == ["theirs"] and reviewer.window.isVisible()
    reviewer.menu("File > Save Workspace", "Overwrite")
    reviewer.menu("File > Save Workspace")
    assert notes_in(path) == ["mine"]
    other.menu("File > Quit", "Save", "Save As…", tmp_path / "theirs.cnvw")
    assert notes_in(path) == ["mine"] and notes_in(tmp_path / "theirs.cnvw") == ["theirs"]


def test_a_preset_that_appears_while_its_name_is_typed_is_not_replaced(reviewer):
    def name_it(dialog):
        presets.save_named_preset("lab", cnvviewer.Settings(p_r=0.7))
        dialog.setTextValue("lab")
        dialog.accept()

    reviewer.menu("Tune > Save as Preset", name_it, "Cancel")
    assert presets.named_preset("lab").p_r == 0.7


def saved_kinds(path):
    tables = [case.calls.table for case in read_workspace_file(path).cases]
    return [[kind for kind in table["call"] if kind != "regular"] for table in tables]


def test_the_calls_of_samples_never_looked_at_are_saved_too(user, data, tmp_path):
    user.open(data, cases.write_probes(tmp_path / "gain.tsv", events=cases.EVENTS[:1]))
    user.menu("File > Save Workspace", tmp_path / "two.cnvw")
    assert saved_kinds(tmp_path / "two.cnvw") == [["gain", "loss"], ["gain"]]


def test_a_slow_save_can_be_cancelled_and_a_failing_model_does_not_stop_it(
    reviewer, path, tmp_path, monkeypatch
):
    def fail(analysis, settings, edits, job, *rest):
        threading.Event().wait(0.5)
        raise MemoryError

    (second,) = cnvviewer.read(cases.write_probes(tmp_path / "second.tsv", seed=1))
    reviewer.state.add([loading.ready(second, loading.Case.of(second))], show=False)
    reviewer.settle()
    monkeypatch.setattr(pipeline.Analysis, "run", fail)
    QTimer.singleShot(0, lambda: reviewer.window.findChild(QProgressDialog).reject())
    assert not reviewer.window.saving.save_now() and notes_in(path) == []
    pause(10)
    reviewer.menu("File > Save Workspace")
    assert notes_in(path) == ["mine"]
    assert "without the calls of second" in reviewer.window.notices.messages[0]


def test_calls_that_differ_are_named_shown_and_exported(user, path, tmp_path, monkeypatch):
    user.open(path)
    assert not user.window.notices.messages
    user.menu("File > Export Calls", tmp_path / "then.bed")
    cases.call_no_losses(monkeypatch)
    user.open(path)
    assert "No longer made: loss ×1 at chr9:20000001-23900001" in user.window.notices.messages[0]
    rows = []

    def look(dialog):
        items = map(dialog.table.topLevelItem, range(dialog.table.topLevelItemCount()))
        rows.extend((item.text(0), item.text(3)) for item in items)
        QTimer.singleShot(0, dialog.export.click)

    user.menu("File > Show Saved Calls", look, tmp_path / "now.bed", lambda box: box.accept())
    assert rows == [("no longer made", "loss"), ("the same", "gain")]
    assert (tmp_path / "now.bed").read_bytes() == (tmp_path / "then.bed").read_bytes()


@pytest.mark.parametrize("recovered", [False, True])
def test_calls_that_differ_are_not_replaced_unasked(new_user, path, monkeypatch, recovered):
    cases.call_no_losses(monkeypatch)
    user, where = new_user(), []
    user.open(path)
    add_note(user, "mine")
    if recovered:
        user.window.shut_down()
        user, where = new_user(), [path]
        user.menu("File > Recover Unsaved Work", "Recover")
    user.menu("File > Save Workspace", *where, "Cancel")
    assert "chr9:20000001" in user.asked[-1] and saved_kinds(path) == [["gain", "loss"]]
    user.menu("File > Save Workspace", *where, "Replace Saved Calls")
    user.menu("File > Save Workspace")
    assert saved_kinds(path) == [["gain"]] and not user.window.notices.messages
