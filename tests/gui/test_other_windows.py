"""The main window's side of the import dialog and of the cohort window."""

from pathlib import Path

import numpy as np
import pytest

from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.model.edits import Region
from cnvviewer.core.model.settings import Settings
from cnvviewer.gui.toolkit import dialogs
from tests.driver import wait_until, write_table


def import_as(**options):
    def answer(dialog):
        for name, value in options.items():
            dialog.set_option(name, value)
        wait_until(dialog.open_button.isEnabled, 60)
        dialog.open_button.click()

    return answer


def unclear_file(path):
    values = np.random.default_rng(0).normal(0, 0.1, 300)
    rows = (
        f"{1 + row // 100}\t{1000 * row + 5}\t{value:.3f}\n" for row, value in enumerate(values)
    )
    path.write_text("alpha\tbeta\tgamma\n" + "".join(rows))
    return path


def test_an_unclear_file_is_asked_about_once_for_all_like_it(user, tmp_path):
    user.answers.append(import_as())
    user.open(unclear_file(tmp_path / "a.txt"), unclear_file(tmp_path / "b.txt"))
    assert user.asked == ["Import a.txt"]
    assert [len(sample.profile) for sample in user.state.document.samples] == [300, 300]


def test_a_dye_swap_flips_the_calls_and_can_be_undone(tumour):
    before = tumour.state.result
    tumour.menu("File > Change Scale", import_as(dye_swap=True))
    assert len(tumour.state.document.samples) == 1
    flipped = np.where(np.abs(before.calls) == 1, -before.calls, before.calls)
    np.testing.assert_array_equal(tumour.state.result.calls, flipped)
    tumour.menu("Edit > Undo")
    np.testing.assert_array_equal(tumour.state.result.calls, before.calls)


def test_a_click_in_the_cohort_window_opens_that_sample_there(user, tmp_path):
    path = write_table(simulate(2000).profile, tmp_path / "patient.tsv")
    user.menu("Cohort > Open Cohort Window")
    user.window.cohort.cohort_window.sample_chosen.emit("patient", path, Region("8", 10**7, 10**8))
    user.settle()
    shown = user.navigator.region
    assert user.state.profile.name == "patient"
    assert shown.chromosome == "chr8" and shown.start <= 10**7 and shown.end >= 10**8


def test_that_sample_is_read_and_segmented_as_it_was_in_the_batch(user, tmp_path):
    profile = simulate(2000).profile
    user.menu("Cohort > Open Cohort Window")
    window = user.window.cohort.cohort_window
    window.start_with(Recipe(Settings(strictness=20)), window.study.test)
    window.study.open_paths([write_table(profile, tmp_path / "patient.tsv")], {"dye_swap": True})
    user.settle()
    window.genome.plot.sample_clicked.emit("patient", None)
    user.settle()
    assert user.state.profile.log2ratio == pytest.approx(-profile.log2ratio, abs=1e-4)
    assert user.state.result.settings.strictness == 20


@pytest.mark.parametrize(
    ("typed", "chosen", "expected"),
    [
        ("a", ".bed", "a.bed"),
        ("GM.1", ".seg", "GM.1.seg"),
        ("offered.bed", ".seg", "offered.seg"),
        ("a.bed", ".seg", "a.bed"),
        ("a.SEG", ".bed", "a.SEG"),
        ("a.tsv", ".genes.tsv", "a.genes.tsv"),
    ],
)
def test_a_saved_file_gets_the_suffix_that_was_meant(typed, chosen, expected):
    known = [".bed", ".seg", ".tsv", ".genes.tsv"]
    assert dialogs.with_suffix(Path(typed), known, chosen, "offered.bed") == Path(expected)
