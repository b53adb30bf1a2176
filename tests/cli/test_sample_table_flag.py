import pytest

import cnvviewer
from cnvviewer.cli.main import main
from cnvviewer.core import pipeline
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from tests.core.cohort.made_up import write_arrays

REMARK = "samples.tsv lacks these samples (1): t3; samples.tsv names unknown samples (1): t9"


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture
def table(tmp_path):
    """It lies among the arrays, as such tables do."""
    path = write_arrays(tmp_path / "arrays", 3) / "samples.tsv"
    path.write_text("sample\tsex\tpurity\nt1\tM\t80%\nT2\tF\t\nt9\tF\t30%\n")
    return path


@pytest.fixture
def facts(monkeypatch):
    """The sex and purity at which each sample was run."""
    seen, original = {}, pipeline.Analysis.run

    def recording(self, settings, *arguments, **keywords):
        seen[self.profile.name] = settings.sex, settings.purity
        return original(self, settings, *arguments, **keywords)

    monkeypatch.setattr(pipeline.Analysis, "run", recording)
    return seen


def test_a_batch_equals_its_samples_run_with_flags(table, tmp_path):
    folder, out = table.parent, tmp_path / "out.tsv"
    expected = []
    for name, flags in (("t1", "--sex male --purity 0.8"), ("t2", "--sex female"), ("t3", "")):
        assert (
            run("segment", folder / f"{name}.tsv", "--purity=0.5", *flags.split(), "-o", out) == 0
        )
        expected += out.read_text().splitlines()[1:]
    assert run("segment", folder, "--purity=0.5", "--sample-table", table, "-o", out) == 0
    assert out.read_text().splitlines()[1:] == expected


@pytest.mark.parametrize(
    "command",
    [
        "segment -o a.seg",
        "segment --joint -o a.seg",
        "plot -o a.png",
        "report -o a.html",
        "cohort --permutations 100",
    ],
)
@pytest.mark.usefixtures("qapp")
def test_each_command_takes_the_table(table, tmp_path, monkeypatch, capsys, facts, command):
    monkeypatch.chdir(tmp_path)
    arrays = sorted(table.parent.glob("t*.tsv"))
    assert run(*command.split(), *arrays, "--purity=0.5", "--sample-table", table) == 0
    assert facts == {"t1": ("male", 0.8), "t2": ("female", 0.5), "t3": (None, 0.5)}
    assert capsys.readouterr().err.count(REMARK) == 1


@pytest.mark.parametrize("command", ["segment -o a.seg", "cohort --permutations 100"])
def test_the_table_overrides_a_workspace(table, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (profile,) = cnvviewer.read(table.with_name("t1.tsv"))
    save_workspace(Workspace((Case.of(profile, cnvviewer.Settings(purity=0.3)),)), "a.cnvw")
    results = []
    original = pipeline.Analysis.of
    monkeypatch.setattr(pipeline.Analysis, "of", lambda one: results.append(one) or original(one))
    assert run(*command.split(), "a.cnvw", "--sample-table", table) == 0
    assert results[0].requested.purity == 0.8


def test_the_table_is_never_overwritten(table, capsys):
    before = table.read_bytes()
    assert run("segment", table.parent, "--sample-table", table, "-o", table) == 1
    assert table.read_bytes() == before and "it is an input" in capsys.readouterr().err


def test_a_bad_cell_stops_the_batch_before_any_work(table, tmp_path, capsys, facts):
    table.write_text("sample\tpurity\nt1\t0.5\nt3\tlow\n")
    assert run("segment", table.parent, "--sample-table", table, "-o", tmp_path / "a.seg") == 1
    assert not facts and "row 2 below the header (sample t3)" in capsys.readouterr().err
