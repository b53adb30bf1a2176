import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.genome.simulate import simulate
from cnvviewer.core.readers import file_kind, read_intervals


@pytest.mark.parametrize(
    "header",
    [
        "ID | chrom | loc.start | loc.end | num.mark | seg.mean\n",
        "Sample | Chromosome | Start | End | Num_Probes | Segment_Mean\n",
        'A warning\n"sampleName" | "chromosome" | "start" | "end" | "nbrOfLoci" | "mean"\n',
        "who | chr | start | stop | markers | level\n",
        "",
    ],
)
def test_seg(write, header):
    rows = "S10 | 1 | 1 | 90 | 5 | 0.1\n002 | 23 | 11 | 50 | 7 | -0.5\n002 | 2 | 1 | 9 | 3 | 1\n"
    path = write(header + rows, "calls.seg")
    first, second = read_intervals(path)
    assert (file_kind(path), first.sample, second.sample) == ("intervals", "002", "S10")
    assert first.chromosome == ("2", "X")
    assert [first.start.tolist(), first.end.tolist()] == [[0, 10], [9, 50]]
    assert [first.value.tolist(), first.probes.tolist()] == [[1, -0.5], [3, 7]]


def test_bed(write):
    path = write("# regions\nchr2 | 0 | 50 | A gene | 900\nchr1 | 10 | 20\n", "mask.bed")
    (track,) = read_intervals(path)
    assert (file_kind(path), track.sample, track.name) == ("intervals", "mask", ("", "A gene"))
    assert track.start.tolist() == [10, 0]
    assert np.isnan(track.value).all()


def test_round_positions_with_a_point_between_thousands(write):
    (track,) = read_intervals(write("chrom | start | end | name\n1 | 1.000 | 5.000 | A\n"))
    assert (track.start[0], track.end[0]) == (999, 5000)


def test_a_bed_file_without_rows(write):
    (track,) = read_intervals(write("# no calls\n"))
    assert len(track) == 0


@pytest.mark.parametrize("suffix", ["seg", "bed", "tsv"])
def test_our_own_exports_come_back(tmp_path, suffix):
    result = cnvviewer.segment(simulate(3000, 1).profile, all_segments=True)
    result.write(tmp_path / f"out.{suffix}")
    (track,) = read_intervals(tmp_path / f"out.{suffix}")
    assert file_kind(tmp_path / f"out.{suffix}") == "intervals"
    assert track.start.tolist() == result.segments.start.tolist()
    assert track.end.tolist() == result.segments.end.tolist()
    assert track.value == pytest.approx(result.segments.mean, abs=1e-4)


@pytest.mark.parametrize(
    ("columns", "cells", "value"),
    [
        (
            "num.mark | seg.median.logR | copy.number | logR_Copy_Number",
            "9 | 0.07 | 3 | 3.007",
            0.07,
        ),
        ("event | copy.number | bins | median", "GAIN | 5 | 9 | 0.06", 0.06),
        ("num.mark | CN", "9 | 4", 1.0),
    ],
)
def test_segments_are_read_by_their_ratio_or_else_their_copies(write, columns, cells, value):
    path = write(f"ID | chrom | start | end | {columns}\nT | 1 | 1 | 900 | {cells}\n", "a.seg")
    assert read_intervals(path)[0].value.tolist() == [value]
