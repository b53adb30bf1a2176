from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QColor, QDesktopServices, QHelpEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from cnvviewer.core.model.profile import Profile
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.tracks import stack
from cnvviewer.gui.tracks.ideogram import IdeogramTrack
from cnvviewer.gui.tracks.overview import OverviewTrack
from cnvviewer.gui.tracks.ruler import RulerTrack
from cnvviewer.gui.tracks.track import Track
from tests.driver import LEFT, PLAIN, turn_wheel

NOTCH, RIGHT = QPoint(0, 120), Qt.MouseButton.RightButton


def mouse_event(kind, point, button=Qt.MouseButton.NoButton):
    return QMouseEvent(kind, point, point, button, button, PLAIN)


def colour_at(user, chromosome, base, value):
    return user.plot.grab().toImage().pixelColor(user.point(chromosome, base, value)).name()


def test_the_wheel_zooms_from_the_genome_to_single_probes_about_the_pointer(tumour):
    point = tumour.point("chr3", 50e6)
    under_pointer = tumour.plot.pointer(QPointF(point))
    for _ in range(12):
        tumour.wheel(point, 3)
        tumour.settle()
    assert tumour.navigator.view.chromosome == "chr3" and tumour.navigator.view.span < 1e5
    assert tumour.plot.pointer(QPointF(point)).base == pytest.approx(under_pointer.base, abs=2)
    assert tumour.window.locus.text().startswith("chr3:")


def test_a_drag_pans_and_stops_at_the_end_of_the_chromosome(tumour):
    tumour.go("chr2:10,000,001-30,000,000")
    tumour.drag(tumour.point("chr2", 25e6), tumour.point("chr2", 20e6))
    tumour.settle()
    assert tumour.navigator.view.left == pytest.approx(15e6, rel=0.01)
    tumour.drag(tumour.point("chr2", 16e6), tumour.point("chr2", 34e6))
    assert (tumour.navigator.view.left, tumour.navigator.view.span) == (0, pytest.approx(20e6))


def test_wheel_turns_that_come_faster_than_frames_all_count(tumour):
    point, before = tumour.point("chr3", 50e6), tumour.navigator.view
    under_pointer, y_range = tumour.plot.pointer(QPointF(point)), tumour.plot.box.viewRange()[1]
    tumour.wheel(point, 1)
    assert tumour.plot.box.viewRange()[1] == y_range
    for _ in range(19):
        tumour.wheel(point, 1)
    tumour.settle()
    assert tumour.navigator.view.span == pytest.approx(before.span / 1.35**20)
    assert tumour.plot.pointer(QPointF(point)).base == pytest.approx(under_pointer.base, abs=2)


def test_the_wheel_stretches_with_ctrl_and_pans_sideways_also_over_the_labels(tumour):
    tumour.go("chr2:10,000,001-30,000,000")
    on_labels, height = QPoint(20, 100), np.ptp(tumour.plot.box.viewRange()[1])
    turn_wheel(tumour.plot, on_labels, NOTCH, Qt.KeyboardModifier.ControlModifier)
    turn_wheel(tumour.plot, on_labels, QPoint(-120, 0))
    tumour.settle()
    assert np.ptp(tumour.plot.box.viewRange()[1]) == pytest.approx(height / 1.35)
    assert tumour.plot.box.viewRange()[0] == pytest.approx([12e6, 32e6])


def test_the_ideogram_and_the_overview_steer_the_view_and_stay_whole(tumour):
    tumour.menu("Genome > Genome Build > GRCh38")
    tumour.go("chr2:10,000,001-37,000,000")
    (ideogram,), (overview,) = tumour.tracks(IdeogramTrack), tumour.tracks(OverviewTrack)
    whole = overview.box.viewRange()[0]
    turn_wheel(overview, QPoint(600, 30), NOTCH)
    assert overview.box.viewRange()[0] == whole
    assert (tumour.navigator.view.left, tumour.navigator.view.span) == pytest.approx((13.5e6, 20e6))
    tumour.click(QPoint(round(float(ideogram.canvas.x(100e6))), 15), ideogram)
    assert tumour.navigator.view.left == pytest.approx(90e6, abs=3e5)
    tumour.click(QPoint(round(float(overview.canvas.x_of("chr7", 80e6))), 30), overview)
    assert tumour.navigator.view.chromosome == "chr7"


def test_a_double_click_opens_a_chromosome(tumour):
    point, viewport = tumour.point("chr3", 40e6), tumour.plot.viewport()
    QTest.mouseDClick(viewport, LEFT, pos=point)
    QTest.mouseRelease(viewport, LEFT, pos=point)
    assert tumour.navigator.view.chromosome == "chr3"


def test_a_right_press_selects_and_its_lost_release_does_not_upset_the_next_drag(tumour):
    tumour.go("chr2:10,000,001-30,000,000")
    press = mouse_event(QEvent.Type.MouseButtonPress, tumour.point("chr2", 12e6), RIGHT)
    QApplication.sendEvent(tumour.plot.viewport(), press)
    assert tumour.navigator.marker == ("chr2", pytest.approx(12e6, rel=0.01))
    tumour.drag(tumour.point("chr2", 25e6), tumour.point("chr2", 20e6))
    assert tumour.navigator.view.left == pytest.approx(15e6, rel=0.01)


def test_the_tooltip_and_the_status_bar_describe_what_is_under_the_pointer(tumour, qtbot):
    point, viewport = tumour.point("chr3", 40e6), tumour.plot.viewport()
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert "Loss chr3:" in QToolTip.text()
    QToolTip.hideText()
    with qtbot.waitSignal(tumour.state.said) as said:
        QApplication.sendEvent(viewport, mouse_event(QEvent.Type.MouseMove, point))
    assert "Loss chr3:" in said.args[0]


@pytest.mark.parametrize("width", [101, 10**5, 10**7])
def test_a_probe_is_drawn_where_the_mouse_finds_it_at_any_zoom(user, width):
    positions = 200_000_000 + 10**6 * np.arange(41)
    values = np.where(np.arange(41) == 20, 0.9, np.random.default_rng(0).normal(0, 0.05, 41))
    user.add(Profile.from_arrays(np.ones(41, int), positions, values))
    user.go(f"1:{positions[20] - width // 3}-{positions[20] + width}")
    raster = user.plot.raster
    point = QPointF(user.point("1", positions[20] - 0.5, 0.9))
    pixel = raster.mapFromScene(point)
    assert raster.image[int(pixel.y()), int(pixel.x()), 3] > 100
    assert "Probe 1:220,000,000, log2 ratio 0.900" in user.plot.describe(user.plot.pointer(point))


def test_a_chromosome_opens_from_its_name(tumour):
    (ruler,) = tumour.tracks(RulerTrack)
    tumour.click(QPoint(tumour.point("chr5", 90e6).x(), 10), ruler)
    assert tumour.navigator.view.chromosome == "chr5"


@pytest.mark.parametrize("entry", ["Light", "Dark", "Blue Gains"])
def test_each_call_is_drawn_at_its_mean_in_its_colour(tumour, entry):
    tumour.menu(f"View > Colours > {entry}")
    result, colours = tumour.state.result, theme.current()
    assert colours.dark == (entry == "Dark")
    assert (QColor(colours.gain).blue() > 200) == (entry == "Blue Gains")
    wide = [row for row in result.call_rows if result.segments.probes[row] > 200]
    assert len(wide) >= 4
    for row in wide:
        region, mean = result.region(row), result.segments.mean[row]
        drawn = colour_at(tumour, region.chromosome, (region.start + region.end) / 2, mean)
        assert drawn == colours.of_call(result.calls[row])


def test_a_deletion_below_the_range_is_marked_at_the_edge(user):
    values = np.random.default_rng(0).normal(0, 0.1, 20_000)
    values[5000:5030] -= 6
    user.add(
        Profile.from_arrays(np.arange(20_000) // 10_000 + 1, np.arange(20_000) % 10_000 + 1, values)
    )
    bottom = user.plot.canvas.y_range[0]
    assert bottom > -3
    assert colour_at(user, "1", 5015, bottom + 0.03) == theme.current().loss
    user.go("1")
    assert user.plot.canvas.y_range[0] < -5


def test_hover_names_the_probe_and_the_segment(tumour):
    profile = tumour.state.profile
    probe = profile.probes_of(2).start + 100
    position, value = profile.start[probe], profile.log2ratio[probe]
    tumour.go(f"chr3:{position + 1}")
    text = tumour.plot.describe(tumour.plot.pointer(QPointF(tumour.point("chr3", position, value))))
    assert f"{position + 1:,}" in text and f"{value:.3f}" in text and "Loss" in text


def test_table_and_plot_select_each_other_in_any_order_of_rows(tumour):
    table, result = tumour.sample_view.table, tumour.state.result
    tumour.menu("View > Sort the Table By > Mean")
    assert (np.diff(result.segments.mean[table.model.order]) >= -1e-4).all()
    tumour.click(tumour.point("chr3", 40e6))
    (chosen,) = table.view.selectionModel().selectedRows()
    assert [table.model.data(chosen.siblingAtColumn(place)) for place in (0, 1)] == ["loss", "chr3"]
    table.view.selectRow(table.model.rowCount() - 1)
    highest = result.region(int(result.segments.mean.argmax()))
    shown = tumour.navigator.region
    assert shown.chromosome == highest.chromosome
    assert shown.start <= highest.start < highest.end <= shown.end


def test_the_table_shows_each_breaks_test(tumour):
    tumour.menu("View > Only Calls")
    model, segments = tumour.sample_view.table.model, tumour.state.result.segments
    column = [column.name for column in model.columns].index("break_log10_p")
    assert model.data(model.index(0, column)) == ""
    text = model.data(model.index(1, column)).replace("−", "-").replace(",", "")
    assert float(text) == pytest.approx(segments.log10_p[1], abs=0.06)


def test_links_open_the_selected_call(tumour, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    tumour.menu("Go > Next Call")
    assert not tumour.window.navigation.links[0].isEnabled()
    tumour.menu("Genome > Genome Build > GRCh38")
    tumour.menu("Go > Show in UCSC")
    assert "hg38" in opened[0].query() and str(tumour.navigator.selection.end) in opened[0].query()


def test_a_new_track_takes_one_class_and_one_line(tumour, monkeypatch):
    class Stripe(Track):
        title = "Stripe"

        def draw(self, canvas):
            canvas.boxes((canvas.left, canvas.right), (0, canvas.height), "#123456")

    monkeypatch.setattr(stack, "TRACKS", (*stack.TRACKS, Stripe))
    tumour.go("chr1")
    assert tumour.tracks(Stripe)[0].grab().toImage().pixelColor(200, 10).name() == "#123456"
    tumour.menu("View > Tracks > Stripe")
    assert not tumour.tracks(Stripe)


def test_every_action_is_in_a_menu_with_keys_of_its_own(tumour):
    def walk(menu):
        entries = list(tumour.entries(menu).values())
        texts = [action.text().replace("&&", "") for action in entries]
        letters = Counter(text[text.index("&") + 1].lower() for text in texts if "&" in text)
        assert max(letters.values(), default=1) == 1, (letters.most_common(2), texts)
        for action in entries:
            inner = QMenu.menuInAction(action)
            yield from walk(inner) if inner else [action]

    in_menus = list(walk(None))
    keys = Counter(key.toString() for action in in_menus for key in action.shortcuts())
    assert max(keys.values()) == 1
    for commands in tumour.window.commands:
        assert set(commands.findChildren(QAction)) <= set(in_menus)


def test_the_window_fits_a_small_laptop(tumour):
    tumour.menu("Genome > Genome Build > GRCh38")
    tumour.go("MYC")
    assert tumour.window.width() <= 1366 and tumour.window.height() <= 730
    assert tumour.sample_view.plot.verticalScrollBar().maximum() == 0
    assert tumour.sample_view.tune.verticalScrollBar().maximum() == 0
    tumour.press(Qt.Key.Key_G)
    assert tumour.navigator.view.chromosome is None


def test_a_new_track_needs_only_a_class_and_its_place_in_the_list(user, tumour_file, monkeypatch):
    class CallTrack(Track):
        title, shows_result = "Calls", True

        def draw(self, canvas):
            if result := self.state.drawn:
                calls = result.segments.chromosome, result.segments.start, result.segments.end
                chromosome, start, end = (column[result.call_rows] for column in calls)
                _, left, right = canvas.spans(canvas.origins[chromosome], start, end)
                canvas.boxes((left, right), (4, 20), "#123456")

    monkeypatch.setattr(stack, "TRACKS", (*stack.TRACKS, CallTrack))
    user.open(tumour_file)
    (track,) = user.tracks(CallTrack)
    assert (track.canvas.pixels == 0xFF123456).any()
    user.menu("View > Tracks > Calls")
    assert not user.tracks(CallTrack)
