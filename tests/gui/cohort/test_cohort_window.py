import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from cnvviewer.core.cohort.attributes import Attributes
from cnvviewer.core.model.edits import Region
from cnvviewer.gui.cohort import controls
from cnvviewer.gui.cohort.controls import GroupChooser
from cnvviewer.gui.cohort.window import CohortWindow
from cnvviewer.gui.toolkit import theme
from tests.core.cohort.made_up import MB, write_array, write_arrays, write_study
from tests.driver import turn_wheel

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    window = CohortWindow()
    qtbot.addWidget(window)
    window.show()
    window.settle = lambda: qtbot.waitUntil(lambda: not window.study.jobs.busy, timeout=120_000)
    return window


@pytest.fixture
def opened(window, tmp_path):
    seg, labels = write_study(tmp_path)
    window.study.open_labels(labels)
    window.open_paths([seg])
    window.settle()
    return window


def pick(window, box, text):
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchRegularExpression))
    box.activated.emit(box.currentIndex())
    window.settle()


def point_at(plot, sample, chromosome, base):
    canvas, row = plot.canvas, plot.shown.order.samples.tolist().index(sample)
    y = np.interp(row + 0.5, (plot.rows.start, plot.rows.stop), (canvas.top, canvas.bottom))
    return QPoint(round(float(canvas.x_of(chromosome, base))), int(y))


def click_row(qtbot, table, row):
    qtbot.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center()
    )


def test_the_heat_map_shows_a_gain_and_a_click_names_it(opened, qtbot):
    plot = opened.genome.plot
    point = point_at(plot, 4, "8", 127 * MB)
    assert plot.grab().toImage().pixelColor(point).name() == theme.current().gain
    with qtbot.waitSignal(opened.sample_chosen) as chosen:
        qtbot.mouseClick(plot.viewport(), LEFT, pos=point)
    assert chosen.args == ["S4", None, Region("8", 120 * MB, 135 * MB)]


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(opened, qtbot):
    plot = opened.genome.plot
    point = QPointF(point_at(plot, 2, "8", 90 * MB))
    before = plot.pointer(point)
    turn_wheel(plot, point.toPoint(), QPoint(0, 1800))
    assert plot.view.chromosome == "8"
    assert plot.pointer(point).base == pytest.approx(before.base, abs=10)
    left = plot.view.left
    with qtbot.assertNotEmitted(opened.sample_chosen):
        qtbot.mousePress(plot.viewport(), LEFT, pos=point.toPoint())
        qtbot.mouseMove(plot.viewport(), point.toPoint() - QPoint(50, 0))
        qtbot.mouseRelease(plot.viewport(), LEFT, pos=point.toPoint() - QPoint(50, 0))
    assert plot.view.left > left


def test_ctrl_and_the_wheel_zoom_the_rows_and_a_slow_drag_scrolls_them(opened, qtbot):
    plot = opened.genome.plot
    point, view = point_at(plot, plot.shown.order.samples[20], "8", 90 * MB), plot.view
    turn_wheel(plot, point, QPoint(0, 600), Qt.KeyboardModifier.ControlModifier)
    assert plot.view == view and len(plot.rows) == 9 and 20 in plot.rows
    first, pitch = plot.rows.start, plot.box.height() / len(plot.rows)
    qtbot.mousePress(plot.viewport(), LEFT, pos=point)
    for up in range(round(3 * pitch)):
        qtbot.mouseMove(plot.viewport(), point - QPoint(0, up))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=point - QPoint(0, round(3 * pitch)))
    assert plot.rows == range(first + 3, first + 12)


def test_the_view_menu_does_nothing_before_a_cohort_is_open(window):
    before = window.genome.plot.view
    for entry in ("Zoom In", "Pan Right", "Fewer Rows", "Whole Genome"):
        choose_from_menu(window, f"View > {entry}")
    assert window.genome.plot.view == before


def test_regions_gain_genes_with_a_build_and_link_to_their_locus(opened, qtbot):
    page = opened.genome
    assert "genes" not in page.regions.frames.frame
    pick(opened, opened.build, "GRCh38")
    assert "MYC" in page.regions.frames.frame["genes"][0]
    with qtbot.waitSignal(opened.locus_chosen) as chosen:
        click_row(qtbot, page.regions, 1)
    assert chosen.args[0].chromosome == page.plot.view.chromosome == "17"


def test_sorting_by_a_gene_and_by_a_column(opened, qtbot):
    page = opened.genome
    pick(opened, opened.build, "GRCh38")
    qtbot.keyClicks(page.locus, "myc\r")
    pick(opened, page.order, "The locus")
    assert (page.plot.shown.order.samples[:20] % 2 == 0).all()
    pick(opened, page.order, "^age")
    assert page.plot.shown.order.samples.tolist() == list(range(39, -1, -1))


def test_comparing_and_exporting_gives_the_tables_of_the_command(opened, tmp_path, monkeypatch):
    from cnvviewer.cli.main import main

    page = opened.genome
    pick(opened, page.chooser.column, "stage")
    assert page.comparison.frames.frame["chromosome"].to_list() == ["8"]
    assert [panel.title for panel in page.plot.shown.panels] == [
        "stage: early (20 samples)",
        "stage: late (20 samples)",
    ]
    monkeypatch.setattr(
        controls.QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "a")
    )
    opened.export.trigger()
    opened.export_figure(tmp_path / "map.png")
    opened.settle()
    words = tmp_path / "study.seg", "--labels", tmp_path / "labels.tsv", "--compare", "stage"
    main(["cohort", *map(str, words), "-o", str(tmp_path / "b")])
    a, b = ({p.name: p.read_bytes() for p in (tmp_path / name).iterdir()} for name in "ab")
    assert a == b and "comparison.tsv" in a and (tmp_path / "map.png").exists()


def test_training_following_a_marker_and_predicting(opened, qtbot, tmp_path):
    page = opened.classifier
    opened.pages.setCurrentWidget(page)
    pick(opened, page.form.chooser.column, "stage")
    qtbot.mouseClick(page.form.train, LEFT)
    opened.settle()
    assert "Nested estimate" in page.summary.text() and len(page.plot.listDataItems()) == 4
    page.predict([tmp_path / "study.seg"])
    opened.settle()
    assert page.predictions.frames.frame["predicted"].to_list()[:4] == ["late", "early"] * 2
    page.tables.setCurrentWidget(page.markers)
    click_row(qtbot, page.markers, 0)
    assert (
        opened.pages.currentWidget() is opened.genome and opened.genome.plot.view.chromosome == "8"
    )
    page.form.sigma.setValue(0.5)
    assert page.trained is None


def test_a_table_of_raw_intensities_is_logged(window, tmp_path):
    _, labels = write_study(tmp_path)
    values = 2 ** (np.random.default_rng(0).normal(9, 1, (30, 40)) + 3 * (np.arange(40) % 2))
    rows = [
        ["gene", *(f"S{i}" for i in range(40))],
        *([f"g{i}", *row] for i, row in enumerate(values)),
    ]
    (tmp_path / "raw.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    window.study.open_labels(labels)
    window.classifier.open_matrix(tmp_path / "raw.csv")
    window.settle()
    pick(window, window.classifier.form.chooser.column, "stage")
    window.classifier.train()
    window.settle()
    assert window.classifier.trained.classifier.voters.midpoint.max() < 16


def test_a_folder_with_a_bad_file_and_a_noisy_sample(window, qtbot, tmp_path):
    arrays = write_arrays(tmp_path / "arrays", 5)
    write_array(arrays / "noisy.tsv", 9, noise=0.4)
    (arrays / "bad.tsv").write_text("nothing of use\n")
    window.open_paths([arrays])
    window.settle()
    assert window.quality.table.frames.frame["flags"][:3].to_list() == ["failed", "noisy", None]
    assert window.notices.isVisible()
    window.pages.setCurrentWidget(window.quality)
    with qtbot.waitSignal(window.sample_chosen) as chosen:
        click_row(qtbot, window.quality.table, 1)
    assert chosen.args == ["noisy", arrays / "noisy.tsv", None]


def test_cancel_and_a_bad_file_both_keep_the_open_cohort(opened, tmp_path):
    before = opened.study.loaded
    opened.open_paths([write_arrays(tmp_path / "arrays", 30)])
    opened.status.cancel.click()
    opened.settle()
    opened.open_paths([tmp_path / "absent.seg"])
    opened.settle()
    assert opened.study.loaded is before and "absent.seg" in opened.notices.messages[0]


def test_export_asks_before_it_replaces_a_file(opened, tmp_path, monkeypatch):
    (tmp_path / "regions.tsv").write_text("mine")
    monkeypatch.setattr(controls.dialogs, "ask", lambda *_: "Cancel")
    opened.export_tables(tmp_path)
    opened.settle()
    assert (tmp_path / "regions.tsv").read_text() == "mine"


def test_a_click_opens_the_sample_in_the_main_window(user, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    user.open(write_arrays(tmp_path / "arrays", 4))
    plot = user.window.cohort.cohort_window.genome.plot
    qtbot.mouseClick(plot.viewport(), LEFT, pos=point_at(plot, 2, "2", 13 * MB))
    user.settle()
    view = user.navigator.view
    assert user.state.sample.profile.name == "t3"
    assert view.chromosome == "2" and 0 < view.left < 10.2 * MB < 15.9 * MB < view.right


def test_the_two_largest_groups_are_offered_first(qtbot, tmp_path):
    qtbot.addWidget(chooser := GroupChooser("Column"))
    chooser.set_attributes(Attributes(tmp_path, {"stage": ["1", "2", "2", "3", "3", "3"]}, ()))
    chooser.column.setCurrentIndex(1)
    chooser.column.activated.emit(1)
    assert chooser.groups().names == ("2", "3") and chooser.second.currentText() == "3 (3)"


def choose_from_menu(window, path):
    menu = window.menuBar()
    for name in path.split(" > "):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(name))
        menu = QMenu.menuInAction(action)
    assert action.isEnabled(), path
    action.trigger()
    window.settle()


def test_the_menus_reach_the_controls(opened):
    plot, whole = opened.genome.plot, opened.genome.plot.view
    for entry in ("Zoom In", "Pan Right", "Fewer Rows"):
        choose_from_menu(opened, f"View > {entry}")
    assert plot.view.span == pytest.approx(whole.span / 2)
    assert plot.view.left == pytest.approx(0.35 * whole.span)
    assert len(plot.rows) == len(plot.shown.cohort.samples) // 2
    choose_from_menu(opened, "View > Sort By > The order given")
    assert plot.shown.order.title == "in the order given"
    choose_from_menu(opened, "Analysis > Genome Build > GRCh38")
    choose_from_menu(opened, "Analysis > Test X and Y")
    assert opened.study.loaded.cohort.build == "GRCh38" and opened.study.test.sex_chromosomes
    choose_from_menu(opened, "View > Classifier")
    assert opened.pages.currentWidget() is opened.classifier
