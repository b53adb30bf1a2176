import pytest

import cnvviewer
from cnvviewer.core.results.tracks import Context, read_tracks
from tests import cases


def against(context, profile=None):
    profile = profile or cases.profile()
    return cnvviewer.Analysis(profile).run(cnvviewer.Settings(), context=context)


def test_columns_of_a_call():
    result = cases.result(build="GRCh38")
    gain, loss = result.table(rows=result.call_rows).iter_rows(named=True)
    assert (gain["size"], gain["probes"], gain["band"]) == (9_900_001, 100, "8q24.12q24.21")
    assert (gain["copy_number"], loss["copy_number"]) == pytest.approx((3, 1), abs=0.06)
    assert loss["band"] == "9p21.3" and "CDKN2A" in loss["genes"].split(",")
    assert gain["gene_count"] == len(gain["genes"].split(","))
    assert gain["break_log10_p"] < -50 and result.table()["break_t2"][0] is None


def test_some_rows_equal_those_of_the_whole_table():
    result = cases.result(build="GRCh38")
    assert result.table(rows=[5, 0, 2]).equals(result.table()[[5, 0, 2]])
    assert result.table(rows=[]).schema == result.table().schema


def test_genes_in_a_gap_are_not_claimed():
    result = cnvviewer.segment(cases.profile(empty=[("chr8", 126, 129)]), build="GRCh38")
    gain = result.table(rows=result.call_rows).row(0, named=True)
    assert gain["gap"] == 3_099_999
    assert "MYC" in gain["unmeasured_genes"].split(",") and "MYC" not in gain["genes"].split(",")


@pytest.mark.parametrize(
    ("setting", "left", "reason"),
    [
        ({"min_size": 5_000_000}, "gain", "size"),
        ({"min_probes": 41}, "gain", "probes"),
        ({"min_amplitude": 0.8}, "loss", "amplitude"),
    ],
)
def test_filters_hide_calls_from_exports_and_count_them(tmp_path, setting, left, reason):
    result = cases.result(**setting)
    assert [kind for *_, kind in cases.calls(result)] == [left]
    assert result.hidden_summary() == f"1 hidden ({reason}: 1)"
    assert result.table()["hidden_by"].to_list().count(reason) == 1
    result.write(path := tmp_path / "out.bed")
    assert [line.split("|")[1] for line in path.read_text().splitlines()[2:]] == [left]


def test_overlap_with_a_track(tmp_path):
    (path := tmp_path / "panel.bed").write_text(
        "9\t19000000\t21000000\tA\n9\t20500000\t21950000\tB\n"
    )
    result = against(Context(read_tracks(path)))
    assert result.table(["overlap"], result.call_rows)["overlap"].to_list() == [
        "",
        "panel 50% (A, B)",
    ]


def test_a_mask_takes_a_call_away_and_is_no_edit_of_the_sample(tmp_path):
    (path := tmp_path / "mask.bed").write_text("9\t19000000\t25000000\n")
    result = against(Context(read_tracks(path, mask=True)))
    assert [name for name, *_ in cases.calls(result)] == ["chr8"]
    assert not result.own_edits


def test_a_seg_file_of_several_samples_shows_only_the_one_in_view(tmp_path):
    path = tmp_path / "other.seg"
    rows = "X05.a\t8\t1\t900\t9\t0.5\nB\t8\t1\t900\t9\t-0.5\n"
    path.write_text("ID\tchrom\tloc.start\tloc.end\tnum.mark\tseg.mean\n" + rows)
    context = Context(read_tracks(path))
    assert [track.name for track in against(context, cases.profile("05-a")).tracks] == ["X05.a"]
    assert against(context).track_warning == "No sample in other.seg is named case."
