from dataclasses import asdict, replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

import cnvviewer
from cnvviewer.core.model.settings import PAPER
from cnvviewer.gui.panels import scales
from tests.driver import LEFT, pause, wait_until


def afresh(user):
    """What the API gives for the user's settings, with no window in between."""
    sample = user.state.sample
    return cnvviewer.segment(sample.profile, sample.case.edits, **asdict(sample.case.settings))


def assert_fresh(user):
    shown, expected = user.state.drawn, afresh(user)
    assert shown.settings == expected.settings
    assert shown.table().equals(expected.table())


def click_plot(plot, x, y):
    point = plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))
    QTest.mouseClick(plot.viewport(), LEFT, pos=point)


def test_a_sample_opens_with_automatic_values_shown(tumour):
    assert_fresh(tumour)
    for name in ("p_r", "p_b", "mu", "sigma"):
        control = tumour.control(name)
        assert control.chip.text() == "auto"
        assert float(control.field.text()) == getattr(tumour.state.result.settings, name)


@pytest.mark.parametrize("locus", ["", "chr8"])
def test_a_drag_is_followed_live_and_settles_on_release(tumour, locus):
    tumour.go(locus)
    state, slider = tumour.state, tumour.control("sigma").slider
    before = state.result.settings
    slider.setSliderDown(True)
    for position in (300, 250, 200):
        slider.setValue(position)
        wait_until(lambda: state.drawn.settings.sigma == state.sample.case.settings.sigma)
        assert replace(state.drawn.settings, sigma=before.sigma) == before
    slider.setSliderDown(False)
    tumour.settle()
    assert_fresh(tumour)
    assert tumour.control("sigma").chip.text() == "by hand"
    assert tumour.control("p_b").chip.text() == "auto"
    tumour.menu("Edit > Undo")
    assert state.result.settings == before and not state.history.to_undo


def test_a_hand_faster_than_the_solver_still_sees_results(tumour):
    seen, slider = [], tumour.control("p_b").slider
    tumour.state.solved.connect(lambda: seen.append(tumour.state.drawn.settings.p_b))
    slider.setSliderDown(True)
    for position in range(400, 1000):
        slider.setValue(position)
        pause(0)
    assert len(set(seen)) > 2 and seen == sorted(seen)
    slider.setSliderDown(False)
    tumour.settle()
    assert_fresh(tumour)


def test_an_export_during_a_drag_is_the_settled_result(tumour, tmp_path):
    tumour.go("chr8")
    slider = tumour.control("p_r").slider
    slider.setSliderDown(True)
    slider.setValue(900)
    tumour.window.exporting.export_table(tmp_path / "window.seg")
    tumour.settle()
    afresh(tumour).write(tmp_path / "api.seg")
    assert (tmp_path / "window.seg").read_bytes() == (tmp_path / "api.seg").read_bytes()
    assert_fresh(tumour)


def test_the_keyboard_moves_a_slider_and_auto_takes_it_back(tumour):
    automatic = tumour.state.result.settings
    tumour.menu("Tune > Sliders")
    tumour.press(Qt.Key.Key_PageUp)
    assert tumour.state.result.settings.p_r > automatic.p_r
    tumour.press(Qt.Key.Key_U, Qt.KeyboardModifier.ControlModifier)
    assert tumour.state.result.settings == automatic


@pytest.mark.parametrize("text", ["1.5", "lots", "nan", ""])
def test_a_bad_number_is_refused_in_words(tumour, text):
    before, field = tumour.state.result, tumour.control("p_r").field
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    tumour.type(field, text)
    assert "p_r must be" in tumour.window.notices.messages[0]
    assert tumour.state.result is before and float(field.text()) == before.settings.p_r


def test_a_click_on_the_score_map_moves_both_sliders(tumour):
    click_plot(tumour.sample_view.tune.score_map, scales.P_B.place(1e-20), scales.P_R.place(0.6))
    tumour.settle()
    wanted = tumour.state.sample.case.settings
    assert np.log10(wanted.p_b) == pytest.approx(-20, abs=0.5)
    assert wanted.p_r == pytest.approx(0.6, abs=0.02)
    assert_fresh(tumour)


def test_another_baseline_is_one_click_away(user):
    random = np.random.default_rng(1)
    values = np.repeat([0.0, 0.5], [1700, 1300]) + random.normal(0, 0.1, 3000)
    user.add(cnvviewer.Profile.from_arrays(np.arange(3000) // 100 + 1, np.arange(1, 3001), values))
    other = user.state.details["baselines"].peaks[1]
    click_plot(user.sample_view.tune.levels, other + 0.01, 0.5)
    user.settle()
    assert user.state.result.settings.mu == other == pytest.approx(0.5, abs=0.03)
    assert set(user.state.result.calls) == {-1, 0}


def test_confidence_is_computed_only_when_wanted(tumour):
    def columns():
        return [column.name for column in tumour.sample_view.table.model.columns]

    assert tumour.state.result.confidence is None and "support" not in columns()
    plain = tumour.plot.grab().toImage()
    tumour.menu("Tune > Show Confidence")
    assert "support" in columns()
    expected = afresh(tumour).with_confidence().confidence.support
    np.testing.assert_array_equal(tumour.state.result.confidence.support, expected)
    tumour.menu("Tune > Show Confidence")
    assert "support" not in columns() and tumour.plot.grab().toImage() == plain


def test_a_filter_hides_calls_from_plot_and_export_and_says_how_many(tumour, tmp_path):
    segments = tumour.state.result.segments
    small = int(((segments.call != 0) & (segments.end - segments.start < 10e6)).sum())
    calls = len(tumour.state.result.call_rows)
    tumour.menu("Tune > Filters")
    tumour.type(tumour.control("min_size").field, "10,000,000")
    assert small and f"{small} hidden" in tumour.sample_view.table.summary.text()
    tumour.menu("File > Export Calls", tmp_path / "large.bed")
    rows = [line for line in (tmp_path / "large.bed").read_text().splitlines() if line[0] != "#"]
    assert len(rows) == len(tumour.state.result.call_rows) == calls - small


def test_the_papers_procedure_is_a_preset(tumour):
    tumour.menu("Tune > Presets > Paper")
    assert tumour.state.sample.case.settings == PAPER
    assert tumour.window.findChild(QComboBox, "prior").currentData() == "printed"
    assert_fresh(tumour)


def test_a_named_preset_carries_settings_to_another_window(tumour, new_user, tumour_file):
    tumour.type(tumour.control("p_b").field, "1e-12")
    tumour.menu("Tune > Save as Preset", lambda box: (box.setTextValue("R&D"), box.accept()))
    later = new_user()
    later.open(tumour_file)
    later.menu("Tune > Presets > RD")
    assert later.state.sample.case.settings == tumour.state.sample.case.settings


def test_quality_figures_are_shown(tumour):
    assert float(tumour.sample_view.quality.figures["dlrs"].text()) == pytest.approx(0.18, abs=0.02)
    assert "one-copy loss" in tumour.sample_view.quality.limit.text()


def test_the_scales_span_their_ranges_with_fine_steps_near_one_half():
    assert (scales.P_B.value(0), scales.P_B.value(1)) == (1e-30, 0.1)
    values = np.array([scales.P_R.value(step / 1000) for step in range(1001)])
    assert values[0] == 0.5 and values[-1] > 0.95 and (np.diff(values) >= 0).all()
    assert len(set(values[values < 0.51])) > 100
    for scale in (scales.P_R, scales.P_B, scales.linear(-1, 1, 3), scales.counting(1e6)):
        for place in (0.3, 0.5, 0.9):
            assert scale.place(scale.value(place)) == pytest.approx(place, abs=0.01)


def test_closing_a_sample_during_a_drag_is_a_step_of_its_own(tumour):
    first = tumour.state.profile
    tumour.add(cnvviewer.Profile.from_arrays(["1"] * 3, [1, 2, 3], [0.0, 0.1, 0.0]))
    tumour.state.choose(first)
    tumour.go("chr8")
    slider = tumour.control("mu").slider
    slider.setSliderDown(True)
    slider.setValue(700)
    dragged = tumour.state.sample.case.settings
    tumour.answers.append("Close Sample")
    tumour.window.opening.close.trigger()
    slider.setSliderDown(False)
    tumour.settle()
    assert_fresh(tumour)
    assert tumour.sample_view.samples.list.count() == 1
    tumour.menu("Edit > Undo")
    assert tumour.state.sample.case.settings == dragged
