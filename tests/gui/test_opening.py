import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.profile import Profile
from cnvviewer.gui.commands import loading
from cnvviewer.gui.toolkit import preferences
from cnvviewer.gui.tracks.baf import BafTrack
from cnvviewer.gui.tracks.genes import GeneTrack
from cnvviewer.gui.tracks.ratio import StackedTrack
from tests.driver import wait_until, write_table


def names(user):
    return [sample.profile.name for sample in user.state.document.samples]


def test_the_welcome_view_opens_the_demo_and_says_it_is_simulated(user):
    assert user.window.welcome.isVisible()
    user.menu("File > Open a Simulated Sample")
    assert not user.window.welcome.isVisible()
    assert "Simulated" in user.sample_view.about.reading.text()
    assert len(user.state.result.call_rows) >= 10
    assert user.tracks(BafTrack)


def test_a_file_opened_by_the_dialog_is_offered_next_time(user, new_user, tumour_file):
    user.menu("File > Open", tumour_file)
    assert preferences.recent_files() == [tumour_file]
    later = new_user()
    later.window.welcome.recent[0].click()
    later.settle()
    assert later.state.profile.checksum == user.state.profile.checksum


def test_one_bad_file_in_a_drop_does_not_stop_the_others(user, tmp_path):
    good = [write_table(simulate(500, seed).profile, tmp_path / f"{seed}.tsv") for seed in (1, 2)]
    (tmp_path / "empty.tsv").touch()
    user.open(good[0], tmp_path / "empty.tsv", tmp_path / "absent.tsv", good[1])
    assert names(user) == ["1", "2"]
    shown = "\n".join(user.window.notices.messages)
    assert "empty.tsv" in shown and "absent.tsv" in shown


def test_a_file_dropped_twice_opens_once(tumour, tumour_file):
    tumour.open(tumour_file)
    assert len(names(tumour)) == 1


def test_skipped_rows_are_counted_in_sight(user, tmp_path):
    path = write_table(simulate(500).profile, tmp_path / "holes.tsv")
    with path.open("a") as stream:
        stream.write("chr1\t5\tNA\nchr1\t6\tNA\nchr1\t7\tNA\n")
    user.open(path)
    assert user.sample_view.about.reading.isVisible()
    assert "Skipped: 3 " in user.sample_view.about.reading.text()


def test_cancel_stops_a_load(user, tumour_file, monkeypatch):
    started, go_on, read = threading.Event(), threading.Event(), loading._read

    def slowly(path, options, job):
        started.set()
        go_on.wait(30)
        return read(path, options, job)

    monkeypatch.setattr(loading, "_read", slowly)
    user.drop(tumour_file)
    wait_until(started.is_set)
    assert user.window.status.cancel.isVisible()
    user.window.status.cancel.click()
    go_on.set()
    user.settle()
    assert names(user) == [] and user.window.welcome.isVisible()


def test_no_build_is_assumed_and_a_wrong_one_is_flagged(tumour):
    tumour.go("chr8")
    assert not tumour.tracks(GeneTrack)
    tumour.go("MYC")
    assert "build" in tumour.window.notices.messages[0]
    tumour.menu("Genome > Genome Build > GRCm38")
    assert "exceed" in tumour.sample_view.about.cautions.text()
    tumour.menu("Genome > Genome Build > GRCh38")
    assert tumour.tracks(GeneTrack) and "exceed" not in tumour.sample_view.about.cautions.text()


def test_a_ticked_sample_is_stacked_at_the_same_locus(user):
    other = simulate(3000, 2).profile
    user.add(simulate(3000, 1).profile, other)
    user.sample_view.samples.list.item(1).setCheckState(Qt.CheckState.Checked)
    user.go("chr2:10Mb-90Mb")
    (stacked,) = user.tracks(StackedTrack)
    assert stacked.result().profile is other
    assert stacked.canvas.view == user.plot.canvas.view
    user.menu("Go > Next Sample")
    assert user.state.profile is other and user.navigator.region.end == 90_000_000


def test_closing_a_sample_can_be_undone_with_its_work(tumour):
    tumour.type(tumour.control("mu").field, "0.25")
    tumour.answers.append("Don't Save")
    tumour.menu("File > Close Sample")
    assert tumour.window.welcome.isVisible()
    tumour.menu("Edit > Undo")
    assert tumour.state.result.settings.mu == 0.25


@pytest.mark.parametrize(
    ("chromosomes", "positions", "values"),
    [
        (["1"], [5], [0.3]),
        (["1"] * 50, [7] * 50, [0.0] * 50),
        (["X", "Y"] * 20, range(1, 41), [-1.0, 9.0] * 20),
        ([f"contig{i // 2}" for i in range(2000)], [1, 900] * 1000, np.sin(np.arange(2000))),
    ],
    ids=["one probe", "one position", "no autosome", "many contigs"],
)
def test_odd_samples_can_be_looked_at(user, tmp_path, chromosomes, positions, values):
    name = "<b>a&b</b>"
    user.add(Profile.from_arrays(chromosomes, list(positions), values, name=name))
    for entry in ("Go > Next Call", "Go > Next Chromosome", "View > Zoom In", "Tune > Show Conf"):
        user.menu(entry)
    user.menu("File > Export Calls", tmp_path / "odd.seg")
    assert user.sample_view.table.model.rowCount() == len(user.state.result.call_rows)
    assert user.sample_view.samples.list.item(0).text() == name
    assert "&lt;b&gt;" in user.sample_view.samples.list.item(0).toolTip()
    assert name in (tmp_path / "odd.seg").read_text()
