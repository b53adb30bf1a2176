"""A day's cases in the real window: a family from opening to report, and the worklist."""

import shutil
import subprocess

import pytest
from PySide6.QtCore import Qt

from cnvviewer.cli.main import main
from cnvviewer.gui.figures.markup import heading, paragraph, table
from cnvviewer.gui.figures.pages import paginate
from cnvviewer.gui.panels.samples import STATUS
from cnvviewer.gui.tracks.baf import BafTrack
from cnvviewer.gui.tracks.ratio import StackedTrack
from tests.core.results.test_family import family
from tests.driver import write_table
from tests.people import at


@pytest.fixture
def trio(user, tmp_path):
    child, mother, father = family()
    mother.add(at("2", 50, 52), 0, -1)
    child.add(at("2", 50, 52), 0, -1).add(at("22", 18.9, 21.2), 1, -1)
    people = {"kid": child, "mum": mother, "dad": father}
    user.open(*(write_table(one.array(), tmp_path / f"{name}.tsv") for name, one in people.items()))
    user.menu("Genome > Genome Build > GRCh38")
    return user


def cells(user, name):
    model = user.sample_view.table.model
    column = [column.name for column in model.columns].index(name)
    return [model.data(model.index(row, column)) for row in range(model.rowCount())]


def statuses(user):
    samples = user.sample_view.samples.list
    return [samples.item(row).data(STATUS) for row in range(samples.count())]


def set_parents(dialog):
    dialog.mother.setCurrentText("mum")
    dialog.father.setCurrentText("dad")
    dialog.accept()


def test_the_worklist(trio):
    assert [sample.case.settings.build for sample in trio.state.document.samples] == ["GRCh38"] * 3
    assert statuses(trio) == [
        f"{calls} · good quality" for calls in ("2 calls", "1 call", "no calls")
    ]
    assert cells(trio, "recurs") == ["1", "0"]
    trio.go("TBX1")
    seen = trio.navigator.view
    trio.menu("Go > Next Sample")
    assert (trio.navigator.view.chromosome, trio.navigator.marker) == (None, None)
    assert not trio.window.status.remark.text()
    trio.menu("Go > Previous Sample")
    assert trio.navigator.view == seen


def test_the_gene_page_leads_to_the_gene(trio, tmp_path):
    page = trio.sample_view.genes
    trio.menu("Go > Genes")
    trio.type(page.names, "tbx1, MYC")
    trio.settle()
    assert [page.table.item(row, 0).text()[:7] for row in range(3)] == ["loss ×1", *["regular"] * 2]
    page.table.cellClicked.emit(1, 1)
    trio.settle()
    assert (trio.state.profile.name, trio.navigator.named_gene[1]) == ("mum", "MYC")
    trio.menu("File > Export Genes", out := tmp_path / "genes out.tsv")
    assert len(out.read_text().splitlines()) == 7
    trio.type(page.names, "NOSUCH1")
    trio.settle()
    assert "no gene “NOSUCH1”" in page.problem.text()


def test_a_family_is_signed_out_and_the_command_repeats_it(trio, tmp_path):
    def sign(dialog):
        assert "DiGeorge" in dialog.calls.item(0).text()
        dialog.calls.item(1).setCheckState(Qt.CheckState.Unchecked)
        dialog.lines["specimen"].setText("Blood 7")
        dialog.conclusion.setPlainText("22q11.2 deletion")
        dialog.export.click()

    trio.menu("Case > Set Parents", set_parents)
    assert cells(trio, "inheritance") == ["maternal", "de novo"]
    heights = [track.height() for track in (trio.plot, *trio.tracks(StackedTrack))]
    assert len(heights) == len(trio.tracks(BafTrack)) == 3 and max(heights) - min(heights) <= 1
    trio.menu("Case > Sign Out", sign, report := tmp_path / "kid.html")
    page = report.read_text()
    assert all(words in page for words in ("Blood 7", "22q11.2 deletion", "Calls: 1", "x1 dn"))
    assert trio.state.sample.case.sign_out.reviewed and "2p16" not in page
    trio.menu("File > Save Workspace", saved := tmp_path / "day.cnvw")
    again = tmp_path / "again.html"
    assert main(["report", str(saved), "--sample", "kid", "-o", str(again)]) == 0
    assert again.read_text() == page


def test_a_pedigree_can_be_dropped(trio, tmp_path):
    (path := tmp_path / "a.ped").write_text("f kid dad mum 1 2\n")
    trio.open(path)
    assert cells(trio, "inheritance") == ["maternal", "de novo"]
    trio.menu("Edit > Undo")
    assert not trio.state.result.parents


def test_no_row_is_split_and_no_heading_stranded(qapp):
    rows = [[f"row{n}", "word " * (n % 7 * 40)] for n in range(60)]
    blocks = [
        b
        for n in range(0, 60, 5)
        for b in (heading("Title"), table(rows[n : n + 5], (20, 80), "AB"))
    ]
    pages = paginate([*blocks, paragraph("long " * 9000)], 600)
    texts = [[piece.document.toPlainText().strip() for piece in page] for page in pages]
    assert not any(page[-1].startswith(("Title", "A\n")) for page in texts)
    assert not any(page[0].startswith("row") for page in texts)  # the head is repeated
    assert sum(text.startswith("row") for page in texts for text in page) == 60
    assert all(piece.y + piece.height <= 600 for page in pages for piece in page)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_the_cohort_figure_has_titles_and_labelled_peaks(tmp_path, qapp):
    from tests.core.cohort.made_up import write_study

    seg, figure = write_study(tmp_path)[0], tmp_path / "a.pdf"
    assert main(["cohort", str(seg), "--build", "hg38", "--figure", str(figure)]) == 0
    text = subprocess.check_output(["pdftotext", figure, "-"], text=True)
    assert all(words in text for words in ("% gained", "Chromosome", "MYC", "TP53"))
