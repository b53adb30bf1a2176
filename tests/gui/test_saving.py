import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from cnvviewer.cli.main import main
from cnvviewer.core.genome.simulate import demo
from cnvviewer.gui.state import recovery
from tests.driver import wait_until, write_table

WORK_AND_WAIT = """
import sys
from pathlib import Path
from tests.driver import Driver, pause, wait_until
from cnvviewer.gui import app

app.start()
user = Driver()
user.open(Path(sys.argv[1]))
user.go("chr2:100,000,000")
user.menu("Edit > Add Break")
wait_until(user.window.saving.recovery.path.exists)
print(user.state.sample.case.edits, flush=True)
pause(240_000)
"""


@pytest.fixture
def saved(tumour, tmp_path):
    tumour.type(tumour.control("mu").field, "0.02")
    (tmp_path / "work").mkdir()
    tumour.menu("File > Save Workspace", tmp_path / "work" / "case")
    return tmp_path / "work" / "case.cnvw"


def test_work_is_recovered_after_the_process_is_killed(new_user, tumour_file):
    command = [sys.executable, "-c", WORK_AND_WAIT, str(tumour_file)]
    root, user = Path(__file__).parents[2], new_user()
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as other:
        try:
            edits = other.stdout.readline().strip()
            assert "chr2" in edits
            assert user.window.saving.recovery.abandoned() is None  # its window still runs
        finally:
            other.kill()
    user.menu("File > Recover Unsaved Work", "Not Now")
    user.menu("File > Recover Unsaved Work", "Recover")
    assert str(user.state.result.edits) == edits
    assert user.window.isWindowModified() and user.window.saving.recovery.path.exists()
    user.menu("File > Quit", "Don't Save")
    assert not list(recovery.folder().iterdir())


def test_quitting_asks_only_when_there_is_work_to_lose(tumour, new_user, tumour_file):
    tumour.go("chr8")
    tumour.menu("File > Quit")
    assert not tumour.window.isVisible()
    user = new_user()
    user.open(tumour_file)
    user.type(user.control("mu").field, "0.02")
    user.menu("File > Quit", "Cancel")
    assert user.window.isVisible()


def test_quitting_waits_for_an_export(tumour, tmp_path):
    tumour.window.exporting.export_table(tmp_path / "late.tsv")
    tumour.window.close()
    wait_until(lambda: not tumour.window.isVisible())
    assert (tmp_path / "late.tsv").read_text().count("\n") > len(tumour.state.result.segments)


def test_the_command_line_gives_the_windows_bytes_from_a_workspace(tumour, saved, tmp_path):
    tumour.menu("File > Export Calls", tmp_path / "window.bed")
    assert main(["segment", str(saved), "-o", str(tmp_path / "command.bed")]) == 0
    assert (tmp_path / "command.bed").read_bytes() == (tmp_path / "window.bed").read_bytes()


def test_a_moved_file_is_asked_for(saved, new_user, tumour_file, tmp_path):
    moved = tumour_file.rename(tmp_path / "renamed.txt")
    user = new_user()
    user.answers += ["Locate…", moved]
    user.open(saved)
    assert "tumour.tsv" in user.asked[0]
    assert user.state.result.settings.mu == 0.02 and user.window.isWindowModified()


def test_a_changed_file_opens_only_with_consent(saved, new_user, tumour_file):
    write_table(demo(5000), tumour_file)
    user = new_user()
    user.answers.append("Cancel")
    user.open(saved)
    assert user.state.sample is None and "changed" in user.asked[0]
    user.answers.append("Open Anyway")
    user.open(saved)
    assert len(user.state.profile) == 5000


def test_a_failed_save_or_export_loses_nothing(tumour, saved, tumour_file, tmp_path):
    tumour.type(tumour.control("mu").field, "0.03")
    saved.parent.rename(tmp_path / "gone")
    tumour.menu("File > Save Workspace", "OK")
    assert "cannot write" in tumour.asked[-1] and tumour.window.isWindowModified()
    original = tumour_file.read_bytes()
    tumour.menu("File > Export Calls", tumour_file, "OK")
    assert "input" in tumour.asked[-1] and tumour_file.read_bytes() == original
    tumour_file.unlink()
    tumour.menu("File > Export Calls", tmp_path / "still.bed")
    tumour.menu("File > Save Workspace As", tmp_path / "still.cnvw")
    assert (tmp_path / "still.bed").exists() and not tumour.window.isWindowModified()


def test_a_damaged_workspace_leaves_the_open_work_alone(tumour, saved):
    saved.write_text(saved.read_text()[:200])
    tumour.open(saved)
    assert "damaged" in tumour.window.notices.messages[0]
    assert tumour.state.result.settings.mu == 0.02


@contextmanager
def full_disk():
    """No file can grow past 100 bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("name", ["calls.bed", "calls.tsv", "calls.xlsx", "report.html"])
def test_a_full_disk_spares_the_old_files_and_the_open_work(tumour, saved, name):
    command = "File > Export Report" if name.endswith("html") else "File > Export Calls"
    tumour.menu(command, saved.parent / name)
    before = {path: path.read_bytes() for path in saved.parent.iterdir()}
    tumour.type(tumour.control("mu").field, "0.03")
    with full_disk():
        tumour.menu("File > Save Workspace", "OK")
        tumour.menu(command, saved.parent / name, "OK")
        tumour.window.saving.recovery.write()
        tumour.settle()
        tumour.menu("File > Quit", "Save", "OK")
    assert sum("cannot write" in text for text in tumour.asked) == 3
    assert "save it often" in tumour.window.notices.messages[-1]
    assert {path: path.read_bytes() for path in saved.parent.iterdir()} == before
    assert tumour.window.isVisible() and tumour.window.isWindowModified()
    tumour.menu("File > Save Workspace")
    assert "0.03" in saved.read_text()


def test_work_saved_after_its_input_vanished_opens_once_the_file_is_back(
    tumour, new_user, tumour_file, tmp_path
):
    away = tumour_file.rename(tmp_path / "away")
    tumour.go("chr2:100,000,000")
    tumour.menu("Edit > Add Break")
    tumour.menu("File > Export Report", tmp_path / "report.html")
    tumour.menu("File > Save Workspace", tmp_path / "case.cnvw")
    away.rename(tumour_file)
    user = new_user()
    user.open(tmp_path / "case.cnvw")
    assert user.state.result.edits.breaks
    assert user.state.result.table().equals(tumour.state.result.table())
