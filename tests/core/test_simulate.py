import numpy as np
import pytest

import cnvviewer
from cnvviewer.cli.main import main
from cnvviewer.core.genome.simulate import demo, simulate


def test_the_simulation_follows_its_parameters():
    made = simulate(400_000, seed=1, p_r=0.7, p_b=0.002, mu=0.1, sigma=0.3)
    assert np.mean(made.truth == 0.1) == pytest.approx(0.7, abs=0.04)
    assert len(np.unique(made.truth)) == pytest.approx(800, rel=0.1)
    assert np.std(made.profile.log2ratio - made.truth) == pytest.approx(0.3, rel=0.01)


@pytest.mark.parametrize("probes", [1, 5, 3000])
def test_any_number_of_probes_is_laid_out_in_order(probes):
    profile = simulate(probes).profile
    assert len(profile) == profile.offsets[-1] == probes
    for index in range(len(profile.chromosomes)):
        assert (np.diff(profile.start[profile.probes_of(index)]) > 0).all()


def test_the_command_writes_the_same_readable_file_for_a_seed(tmp_path):
    for name in ("a.tsv.gz", "b.tsv.gz"):
        flags = ["--probes", "2000", "--seed", "9", "--truth", str(tmp_path / "truth.seg")]
        assert main(["simulate", "-o", str(tmp_path / name), *flags]) == 0
    assert (tmp_path / "a.tsv.gz").read_bytes() == (tmp_path / "b.tsv.gz").read_bytes()
    (profile,), made = cnvviewer.read(tmp_path / "a.tsv.gz"), simulate(2000, 9)
    assert profile.log2ratio == pytest.approx(made.profile.log2ratio, abs=1e-5)
    assert profile.start.tolist() == made.profile.start.tolist()
    rows = (tmp_path / "truth.seg").read_text().splitlines()[1:]
    assert [int(row.split("\t")[4]) for row in rows] == np.diff(made.edges).tolist()


def test_a_parameter_out_of_range_is_bad_usage(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", "-o", str(tmp_path / "a.tsv"), "--sigma", "-1"])
    assert "sigma must be from 0 to 10" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_demo_shows_its_well_known_genes():
    table = cnvviewer.segment(demo()).table()
    for gene, call in (("MYC", "gain"), ("ERBB2", "gain"), ("CDKN2A", "loss"), ("WT1", "cnLOH")):
        assert (
            table.filter(table["genes"].str.split(",").list.contains(gene))["call"].item() == call
        )


def test_the_demo_has_faint_events_that_depend_on_the_settings():
    def called(**settings):
        result = cnvviewer.segment(demo(), **settings)
        return {"chr12", "chr16"} & set(result.table(rows=result.call_rows)["chromosome"])

    assert called() == {"chr12", "chr16"}
    assert called(p_r=0.9, p_b=1e-27) == set()
