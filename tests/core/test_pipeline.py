"""One runner: what the settings say holds for every caller."""

import numpy as np

import cnvviewer
from cnvviewer import Analysis, Edits, Profile, Region, Settings
from cnvviewer.cli.main import main
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.presets import load_preset
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from cnvviewer.core.segmentation import fitter
from tests import cases


def test_a_workspace_as_preset_leaves_mu_and_sigma_to_each_sample(tmp_path):
    shifted = [(name, 0, 250, 0.4) for name in cases.LENGTHS]
    (first,) = cnvviewer.read(cases.write_probes(tmp_path / "first.tsv", events=shifted))
    save_workspace(Workspace((Case.of(first),)), saved := tmp_path / "case.cnvw")
    assert load_preset(saved) == Settings()
    flat, out = cases.write_probes(tmp_path / "flat.tsv", events=(), sigma=0.3), tmp_path / "o.bed"
    assert main(["segment", str(flat), "--preset", str(saved), "-o", str(out)]) == 0
    assert all(line.startswith("#") for line in out.read_text().splitlines())


def test_the_support_filter_is_applied_before_the_result_is_returned(tmp_path):
    faint = [("chr1", start, start + 1.2, 0.14) for start in range(10, 230, 10)]
    profile = cases.profile(events=[*cases.EVENTS, *faint])
    result = cnvviewer.segment(profile, min_support=0.95)
    result.write(out := tmp_path / "calls.bed")
    written = [line for line in out.read_text().splitlines() if not line.startswith("#")]
    assert 2 <= len(written) == len(result.call_rows) < len(cnvviewer.segment(profile).call_rows)


def test_masked_chromosomes_have_no_say_in_the_baseline():
    chrom = np.repeat(np.arange(1, 11), 500)
    values = np.random.default_rng(0).normal(0.5 * (chrom <= 6), 0.1)
    profile = Profile.from_arrays(chrom.astype(str), np.tile(np.arange(1, 501), 10) * 1000, values)
    masks = tuple(Region(str(name), 0, 10**6) for name in range(1, 7))
    result = cnvviewer.segment(profile, Edits(masked=masks))
    assert abs(result.settings.mu) < 0.02
    assert not len(result.call_rows)


def test_a_filter_does_not_run_auto_again(monkeypatch):
    analysis = Analysis(cases.profile())
    assert len(analysis.run(Settings()).call_rows) == 2
    monkeypatch.delattr(fitter, "Scorer")
    assert len(analysis.run(Settings(min_probes=50)).call_rows) == 1
    assert len(analysis.run(Settings(min_amplitude=0.7)).call_rows) == 1
