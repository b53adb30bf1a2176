from dataclasses import replace

import numpy as np
import pytest

import cnvviewer
from cnvviewer import Edits, InputError, Region, Settings
from cnvviewer.core.model.settings import PAPER
from cnvviewer.core.results import editing
from cnvviewer.core.results.annotating import annotate, note_of, orphans
from tests import cases

TUNINGS = (Settings(), Settings(p_r=0.5, p_b=0.01, merge=False), Settings(p_b=1e-30), PAPER)


@pytest.fixture(scope="module")
def result():
    return cases.result()


def again(result, edits, settings=TUNINGS[0]):
    return replace(cnvviewer.Analysis(result.profile).run(settings, edits), notes=result.notes)


def starts(result, chromosome):
    return result.segments.start[result.rows_in(Region(chromosome, 0, 10**9))].tolist()


@pytest.mark.parametrize("settings", TUNINGS)
def test_edits_survive_any_tuning(result, settings):
    gain, loss = result.call_rows
    added = again(result, editing.add_break(result, "chr1", 49_950_000.5), settings)
    assert 50_000_000 in starts(added, "chr1") and added.segments.edited.sum() == 2
    removed = again(result, editing.remove_break(result, gain), settings)
    assert not [start for start in starts(removed, "chr8") if 0 < start < 130e6]
    for place in (115_000_000, 125_000_000):
        moved = again(result, editing.move_break(result, gain, place), settings)
        assert place in starts(moved, "chr8") and 120_000_000 not in starts(moved, "chr8")
    forced = again(result, editing.force_regular(result, result.region(loss)), settings)
    assert forced.calls[forced.rows_in(result.region(loss))].tolist() == [0]


def test_each_gesture_does_what_it_says_after_any_others(result):
    random = np.random.default_rng(0)
    for _ in range(150):
        segments = result.segments
        row = random.choice(np.flatnonzero(np.diff(segments.chromosome) == 0)) + 1
        before, region = result.region(row - 1), result.region(row)
        place = cases.SPACING * random.integers(before.start // 1e5 + 1, region.end // 1e5 + 1)
        name, gesture = region.chromosome, random.integers(4)
        if gesture == 0 or len(segments) < 6:
            result = again(result, editing.add_break(result, name, place))
            assert place in starts(result, name)
        elif gesture == 1:
            result = again(result, editing.move_break(result, row, place))
            assert place in starts(result, name)
            assert place == region.start or region.start not in starts(result, name)
        elif gesture == 2:
            result = again(result, editing.remove_break(result, row))
            assert len(result.rows_in(Region(name, before.start, region.end))) == 1
        else:
            result = again(result, editing.force_regular(result, region))
            assert result.calls[result.rows_in(region)].tolist() == [0]


def test_release_gives_the_region_back_to_the_solver(result):
    region = result.region(result.call_rows[1])
    forced = again(result, editing.force_regular(result, region))
    assert editing.release(forced, region) == Edits()


def test_overlapping_clones_force_exactly_their_segment():
    chrom, pos, values = cases.columns()
    result = cnvviewer.segment(cnvviewer.Profile.from_arrays(chrom, pos, values, end=pos + 350_000))
    edits = editing.force_regular(result, result.region(result.call_rows[1]))
    assert again(result, edits).segments.first.tolist() == result.segments.first.tolist()


def test_impossible_gestures(result):
    with pytest.raises(InputError, match="both sides"):
        editing.add_break(result, "chr1", 0)
    with pytest.raises(InputError, match="starts its chromosome"):
        editing.remove_break(result, 1)
    with pytest.raises(InputError, match="no probe"):
        editing.force_regular(result, Region("chr1", 10, 20))


def test_a_note_follows_its_call_and_returns_with_it(result):
    gain = result.call_rows[0]
    noted = replace(result, notes=annotate(result, gain, "pathogenic", "MYC"))
    moved = again(noted, editing.move_break(noted, gain, 117e6))
    assert moved.table(["class", "note"], moved.call_rows).rows() == [
        ("pathogenic", "MYC"),
        ("", ""),
    ]
    gone = again(noted, Edits(), Settings(sigma=50))
    assert orphans(gone) == noted.notes and not gone.notes_by_row
    assert note_of(again(gone, Edits()), gain).text == "MYC"
    assert annotate(noted, gain, "", " ") == ()


def test_a_note_outlasts_a_change_of_kind_but_passes_to_no_far_larger_call(result):
    notes = annotate(result, result.call_rows[1], "benign", "")
    for event, lost in ((("chr9", 20, 24, 0.6), ()), (("chr9", 0, 100, -1), notes)):
        assert orphans(replace(cases.result(events=[event]), notes=notes)) == lost


def test_parts_of_a_split_call_keep_the_note_separately(result):
    noted = replace(result, notes=annotate(result, result.call_rows[0], "", "both"))
    split = again(noted, editing.add_break(noted, "chr8", 125e6))
    split = replace(split, notes=annotate(split, split.call_rows[0], "", "left"))
    assert split.table(["note"], split.call_rows)["note"].to_list() == ["left", "both", ""]
    assert note_of(again(split, Edits()), result.call_rows[0]).text == "left | both"
