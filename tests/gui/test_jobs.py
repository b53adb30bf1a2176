"""Three whole jobs, through the real window, on simulated data and on real arrays."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

import cnvviewer
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.palette import LIGHT
from cnvviewer.gui.tracks.genes import GeneTrack
from cnvviewer.gui.tracks.ideogram import IdeogramTrack
from cnvviewer.gui.tracks.user import UserTrack
from tests.driver import write_table


@pytest.fixture(params=["simulated", "real"])
def constitutional(request, tmp_path):
    """A file, and the name of its sample with a gain on 10 and a loss on 11."""
    if request.param == "real":
        return request.getfixturevalue(
            "shared_data"
        ) / "accuracy/coriell/profiles.tsv.gz", "GM05296"
    profile = simulate(3000, p_b=0, sigma=0.08).profile
    values = profile.log2ratio.copy()
    values[profile.probes_of(9)][60:100] += 0.5
    values[profile.probes_of(10)][30:45] -= 0.7
    return write_table(replace(profile, log2ratio=values), tmp_path / "child.tsv"), "child"


@pytest.fixture(params=["simulated", "real"])
def cancer(request, tumour_file):
    """A file and its build."""
    if request.param == "real":
        return request.getfixturevalue("shared_data") / "formats/cnvkit_cnr/p2-20_1.cnr", "GRCh37"
    return tumour_file, "GRCh38"


def write_note(dialog):
    dialog.classification.setCurrentText("pathogenic")
    dialog.text.setPlainText("Spans <WT1> & PAX6")
    dialog.accept()


def pixels_of(image, colour):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum())


def test_a_constitutional_case(user, constitutional, tmp_path):
    path, name = constitutional
    user.open(path)
    samples = user.sample_view.samples.list
    samples.setCurrentItem(samples.findItems(name, Qt.MatchFlag.MatchExactly)[0])
    user.settle()
    visited = []
    for key in (Qt.Key.Key_F, Qt.Key.Key_F, Qt.Key.Key_B, Qt.Key.Key_F):
        user.press(key)
        call = user.state.result.calls[user.navigator.row]
        visited.append((user.navigator.view.chromosome.removeprefix("chr"), call))
    assert visited == [("10", 1), ("11", -1)] * 2
    user.answers.append(write_note)
    user.press(Qt.Key.Key_N)
    model = user.sample_view.table.model
    column = [column.name for column in model.columns].index("class")
    assert (
        model.data(model.index(model.order.tolist().index(user.navigator.row), column))
        == "pathogenic"
    )

    user.menu("File > Export Calls", tmp_path / "calls")
    lines = (tmp_path / "calls.bed").read_text().splitlines()
    regions = map(user.state.result.region, user.state.result.call_rows)
    assert sorted(line.split("\t")[:3] for line in lines if line[0] != "#") == sorted(
        [region.chromosome, str(region.start), str(region.end)] for region in regions
    )
    user.menu("File > Export Report", tmp_path / "report.html")
    assert "Spans &lt;WT1&gt; &amp; PAX6" in (tmp_path / "report.html").read_text("utf-8")
    user.menu("File > Export Report", tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_a_tumour_is_found_as_it_was_left(user, new_user, cancer, tmp_path):
    path, build = cancer
    user.open(path)
    user.menu(f"Genome > Genome Build > {build}")
    user.go("pten")
    assert user.navigator.view.chromosome == "chr10"
    assert user.navigator.view.left < 89.7e6 and user.navigator.view.right > 87.9e6
    assert user.tracks(GeneTrack) and user.tracks(IdeogramTrack)
    user.go("chr1:30,000,000")
    user.menu("Tune > Recentre On > The Selected Segment")
    mu = user.state.result.settings.mu
    assert mu == pytest.approx(user.state.result.segments.mean[user.navigator.row], abs=0.02)
    user.go("10q23")
    user.press(Qt.Key.Key_A)
    user.press(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    _, position = user.state.result.edits.breaks[0]
    user.type(user.control("p_b").field, "1e-7")
    result = user.state.result
    assert position in result.profile.start[result.segments.first]
    user.menu("File > Quit", "Save", tmp_path / "case.cnvw")
    assert not user.window.isVisible()

    later = new_user()
    later.open(tmp_path / "case.cnvw")
    assert later.state.result.table().equals(result.table())
    assert later.state.sample.case.settings == user.state.sample.case.settings
    assert later.navigator.saved_view() == user.navigator.saved_view()
    chips = [later.control(name).chip.text() for name in ("p_r", "p_b", "mu", "sigma")]
    assert chips == ["auto", "by hand", "by hand", "auto"]
    assert not later.window.isWindowModified()


def test_another_tools_segments_are_compared_in_a_figure(user, cancer, tmp_path):
    path, build = cancer
    (profile,) = cnvviewer.read(path)
    rows = ["ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean"]
    rows += [f"{profile.name}\t10\t80000000\t95000000\t50\t-0.9", "other\t10\t1\t9000000\t50\t0.8"]
    (tmp_path / "cbs.seg").write_text("\n".join(rows) + "\n")
    user.open(path)
    user.menu(f"Genome > Genome Build > {build}")
    user.go("10q22-q24")
    user.menu("File > Export Figure", tmp_path / "ours.png")
    user.open(tmp_path / "cbs.seg")
    assert [track.subject.name for track in user.tracks(UserTrack)] == [profile.name]
    point = user.point("chr10", 85e6, -0.9)
    around = user.plot.grab().toImage().copy(point.x(), point.y() - 5, 1, 10)
    assert pixels_of(around, theme.current().warning) >= 2
    for suffix in ("png", "svg", "pdf"):
        user.menu("File > Export Figure", tmp_path / f"both.{suffix}")
    ours, both = (pixels_of(QImage(tmp_path / f"{n}.png"), LIGHT.warning) for n in ("ours", "both"))
    assert both > ours + 1000
    assert "chr10:" in (tmp_path / "both.svg").read_text("utf-8")
    assert (tmp_path / "both.pdf").read_bytes().startswith(b"%PDF")
