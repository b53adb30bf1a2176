import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from hashlib import sha256
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

import cnvviewer
from cnvviewer import Region
from cnvviewer.cli.main import main
from cnvviewer.core.results.annotating import annotate
from cnvviewer.core.results.tracks import Context, read_tracks
from cnvviewer.gui.figures.export import save_figure
from cnvviewer.gui.figures.report import save_report
from cnvviewer.gui.toolkit.palette import LIGHT
from tests import cases

pytestmark = pytest.mark.usefixtures("qapp")
LOCUS = Region("chr8", 115_000_000, 135_000_000)


@pytest.fixture(scope="module")
def result():
    return cases.result("a<b>&c", build="GRCh38")


def columns_of(path, colour):
    """The x, in points, of the pixels of a colour between the heading and the legend."""
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)[70:-90]
    return np.flatnonzero((pixels == QColor(colour).rgb()).any(axis=0)) / 2.5


def texts_of(path):
    return {node.text.strip() for node in ElementTree.parse(path).iterfind(".//{*}text")}


def test_a_call_is_drawn_where_it_is_and_not_when_filtered(result, tmp_path):
    save_figure([result], path := tmp_path / "out.png", LOCUS)
    x = columns_of(path, LIGHT.gain)
    megabases = 115 + 20 * (x[[0, -1]] - 58) / (900 - 58 - 14)
    assert megabases.tolist() == pytest.approx([120, 129.9], abs=0.03)
    save_figure([replace(result, settings=replace(result.settings, min_probes=101))], path, LOCUS)
    assert not len(columns_of(path, LIGHT.gain))


def test_a_locus_names_samples_bands_genes_and_tracks(result, tmp_path):
    cases.result("theirs", [("chr8", 118, 128, 0.3)]).write(other := tmp_path / "other.seg")
    compared = replace(result, context=Context(read_tracks(other)))
    save_figure([compared, cases.result("second")], path := tmp_path / "out.svg", LOCUS)
    assert {"a<b>&c", "second", "q24.21", "MYC", "other.seg: theirs"} <= texts_of(path)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_figure_of_many_probes_is_small(tmp_path, suffix):
    values = np.random.default_rng(0).normal(0, 0.2, 300_000)
    profile = cnvviewer.Profile.from_arrays("1", 1 + 800 * np.arange(len(values)), values)
    save_figure([cnvviewer.segment(profile, p_r=0.55, p_b=1e-9)], path := tmp_path / f"a{suffix}")
    assert 10_000 < path.stat().st_size < 1_500_000


@pytest.mark.parametrize("values", [[0.3], [0.0] * 9, [1e6, -1e6, 0, 0]])
def test_odd_samples_are_drawn(tmp_path, values):
    profile = cnvviewer.Profile.from_arrays("1", 1 + np.arange(len(values)), values)
    result = cnvviewer.segment(profile, build="hg19")
    save_figure([result], path := tmp_path / "a.svg", Region("1", 0, 5))
    assert "sample" in texts_of(path)
    save_report(result, path := tmp_path / "a.html")
    assert "Calls: " in path.read_text("utf-8")


def test_the_html_report_is_complete_self_contained_and_escaped(tmp_path):
    (profile,) = cnvviewer.read(source := cases.write_probes(tmp_path / "case.tsv"))
    result = cnvviewer.segment(replace(profile, name="<i>x"), build="hg38")
    notes = annotate(result, result.call_rows[1], "benign", "<script>1</script>")
    save_report(replace(result, notes=notes), path := tmp_path / "out.html")
    page = path.read_text("utf-8")
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="([^"]*)', page))
    assert "<script" not in page and "<i>x" not in page and "&lt;script&gt;" in page
    checksum = sha256(source.read_bytes()).hexdigest()
    for part in ("research use", "chr9:20,000,001-23,900,001", "DLRS", "Daruwala", checksum):
        assert part in page


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is absent")
def test_the_pdf_report_is_made_off_the_ui_thread(result, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(save_report, result, path := tmp_path / "out.pdf").result()
    done = subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8")
    assert not done.stderr and "a<b>&c" in done.stdout and "8q24.12q24.21" in done.stdout
    assert done.stdout.count("For research use only") == 1 + done.stdout.count("\f")


@pytest.mark.parametrize(("command", "suffixes"), [("plot", "png svg pdf"), ("report", "html pdf")])
def test_commands_need_no_display_and_repeat_their_bytes(tmp_path, command, suffixes):
    source = cases.write_probes(tmp_path / "case.tsv")
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    for run in "ab":
        outputs = [word for suffix in suffixes.split() for word in ("-o", f"{run}.{suffix}")]
        words = [sys.executable, "-m", "cnvviewer", command, source, "--build", "hg38", *outputs]
        subprocess.run(words, cwd=tmp_path, env=bare, check=True)
    for suffix in suffixes.split():
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_a_figure_from_a_background_thread_is_the_same(result, tmp_path):
    save_figure([result], first := tmp_path / "a.svg", LOCUS)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(save_figure, [result], second := tmp_path / "b.svg", LOCUS).result()
    assert texts_of(first) == texts_of(second)


def test_each_sample_gets_a_report(tmp_path):
    sources = [str(cases.write_probes(tmp_path / f"{name}.tsv")) for name in ("A 1", "B")]
    assert main(["report", *sources, "-o", str(tmp_path / "out.html")]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.html")) == ["out.A_1.html", "out.B.html"]


def test_a_bad_locus_is_a_message(tmp_path, capsys):
    source, out = cases.write_probes(tmp_path / "case.tsv"), tmp_path / "out.png"
    assert main(["plot", str(source), "--locus", "MYC", "-o", str(out)]) == 1
    assert "need a genome build" in capsys.readouterr().err and not out.exists()
