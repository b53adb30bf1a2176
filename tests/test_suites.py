"""The levels that the real suites must keep. Skipped without the data."""

import json
import subprocess
import sys

import pytest

import cnvviewer
from cnvviewer.cli.main import main
from tests import cases


@pytest.fixture
def score(shared_data, tmp_path):
    def run(suite, *flags):
        folder = shared_data / suite
        is_breaks = suite.startswith("accuracy")
        out = tmp_path / ("out.seg" if is_breaks else "out.tsv")
        files = folder / ("profiles.tsv.gz" if is_breaks else "samples")
        flags = [flag.format(folder) for flag in flags]
        assert main(["segment", str(files), "--workers", "1", "-o", str(out), *flags]) == 0
        script = shared_data.parent / "tools" / ("score.py" if is_breaks else "score_calls.py")
        return json.loads(subprocess.check_output([sys.executable, script, folder, out]))

    return run


def found(scores, *groups):
    return [scores[group]["found"][0] for group in groups]


def at_least(values, least):
    return all(value >= bound for value, bound in zip(values, least, strict=True))


def test_breaks(score):
    assert score("accuracy/neuroblastoma")["error_percent"] <= 7
    assert score("accuracy/highdensity")["error_percent"] <= 19
    assert score("accuracy/dilution")["f1"] >= 0.81
    coriell = score("accuracy/coriell")
    assert coriell["found"] >= 18 and coriell["false"] == 0


def test_spliced(score):
    scores = score("truth/spliced")
    assert at_least(found(scores, "05 probes", "10 probes", "20 probes"), (6, 24, 43))
    assert scores["elsewhere"]["calls"] <= 4


def test_planted(score):
    scores = score("truth/planted", "--panel", "{}/normals")
    groups = "loss of 03", "loss of 05", "gain of 10", "mosaic loss"
    assert at_least(found(scores, *groups), (25, 55, 55, 19))
    assert scores["elsewhere"]["calls"] <= 15


def test_exomes(score):
    scores = score("truth/exomes", "--panel", "{}/samples")
    assert found(scores, "strong and known") >= [19] and scores["elsewhere"]["calls"] <= 13


def test_melanoma(score):
    scores = score("truth/melanoma")
    assert scores["large"]["length"] >= 0.57 and found(scores, "focal") >= [150]
    assert scores["neutral"]["length"] <= 0.025 and scores["normal tissue"]["calls"] <= 80


def test_changes_that_are_plain_to_the_eye(shared_data):
    def is_called(result, chromosome, megabase, kind, longest=300):
        return any(
            (name, call) == (chromosome, kind)
            and start < megabase * 1e6 < end < start + longest * 1e6
            for name, start, end, call in cases.calls(result)
        )

    names = "examples/p2-9_2.cnr.gz", "formats/cnvkit_cnr/p2-20_1.cnr", "examples/p2-20_2.cnr.gz"
    aneuploid, first, second = (cnvviewer.read(shared_data / name)[0] for name in names)
    result = cnvviewer.segment(aneuploid)
    assert all(is_called(result, f"chr{name}", 50, "loss") for name in (3, 9, 10))
    assert all(is_called(result, f"chr{name}", 50, "gain") for name in (6, 8, 18, 20))
    assert is_called(cnvviewer.segment(first), "chr9", 21.98, "loss", longest=5)
    for result in (cnvviewer.segment(second), *cnvviewer.segment_jointly([first, second])):
        assert is_called(result, "chr1", 100, "loss", longest=25)


def test_normal_sex_chromosomes(score):
    for suite in ("sexes", "trio"):
        assert score(f"truth/{suite}")["normal X"]["length"] <= 0.02
    assert score("truth/sexes")["normal Y"]["length"] <= 0.07


def test_tumour_arrays(score):
    scores = score("truth/tumour_arrays", "--purity", "auto", "--panel", "{}/normals")
    assert scores["fits"][0] >= 30
    assert scores["tumours"]["copies"] >= 0.65 and scores["tumours"]["minor"] >= 0.72
    assert score("truth/tumour_arrays")["tumours without changes"]["length"] <= 0.02


def test_plasma(score):
    scores = score("truth/plasma", "--purity", "auto")
    lengths = [scores[f"{share}% tumour"]["length"] for share in ("06", "10", "20")]
    assert at_least(lengths, (0.28, 0.7, 0.85))
    assert scores["healthy"]["samples"][0] <= 2 and scores["fits"][0] >= 15
