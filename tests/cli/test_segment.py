import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace

import polars as pl
import pytest

import cnvviewer
from cnvviewer.cli.main import main
from cnvviewer.core.batch import workers
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.presets import save_preset
from cnvviewer.core.saved.workspace import Workspace, save_workspace
from tests.core.cohort.made_up import write_array, write_arrays

SUFFIXES = (".bed", ".seg", ".tsv", ".vcf")


def segment(*words):
    return main(["segment", *map(str, words)])


def exported(folder, *words):
    folder.mkdir(exist_ok=True)
    assert segment(*words, *(f"-o{folder}/out{suffix}" for suffix in SUFFIXES)) == 0
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def samples(path):
    return pl.read_csv(path, separator="\t")["ID"].unique(maintain_order=True).to_list()


@pytest.fixture
def arrays(tmp_path):
    return write_arrays(tmp_path / "arrays", 11)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_one_file_gives_the_bytes_of_the_api(tmp_path, suffix):
    path = write_array(tmp_path / "t.txt", 0)
    assert segment(path, "-o", tmp_path / f"cli{suffix}", "--p-r", "0.6") == 0
    cnvviewer.segment(*cnvviewer.read(path), p_r=0.6).write(tmp_path / f"api{suffix}")
    assert (tmp_path / f"cli{suffix}").read_bytes() == (tmp_path / f"api{suffix}").read_bytes()
    assert len(list(tmp_path.iterdir())) == 3


def test_tracks_and_masks_are_keywords_too(tmp_path):
    path, panel, mask = write_array(tmp_path / "t.txt", 0), tmp_path / "p.bed", tmp_path / "m.bed"
    panel.write_text("1\t0\t90000000\tfirst\n")
    mask.write_text("1\t0\t5000000\n")
    flags = "--track", panel, "--mask", mask
    assert segment(path, *flags, "-o", tmp_path / "cli.tsv", "-o", tmp_path / "cli.bed") == 0
    result = cnvviewer.segment(*cnvviewer.read(path), track=[panel], mask=str(mask))
    assert result.edits.masked and "first" in result.table()["overlap"][0]
    for suffix in (".tsv", ".bed"):
        result.write(tmp_path / f"api{suffix}")
        assert (tmp_path / f"cli{suffix}").read_bytes() == (tmp_path / f"api{suffix}").read_bytes()


@pytest.mark.parametrize("text", [None, "", "no\tarray\nat\tall\n"])
def test_bad_input_leaves_no_output(tmp_path, capsys, text):
    path, out = tmp_path / "bad.txt", tmp_path / "out"
    out.mkdir()
    if text is not None:
        path.write_text(text)
    assert segment(path, "-o", out / "a.bed", "--quality", out / "q.tsv") == 1
    assert "bad.txt" in capsys.readouterr().err and not list(out.iterdir())


def test_no_input_is_written_over(arrays, capsys):
    before = (arrays / "t1.tsv").read_bytes()
    assert segment(arrays / "t1.tsv", "-o", arrays / "t1.tsv") == 1
    assert segment(arrays, "-o", arrays / "t1.tsv") == 1
    assert segment(arrays, "-o", arrays / "a.bed", "--quality", arrays / "t1.tsv") == 1
    assert capsys.readouterr().err.count("it is an input") == 3
    assert (arrays / "t1.tsv").read_bytes() == before


def test_a_folder_can_hold_its_own_results(arrays):
    words = arrays, "--quality", arrays / "quality.tsv"
    first = exported(arrays, *words)
    assert exported(arrays, *words) == first
    assert samples(arrays / "out.seg") == [f"t{number}" for number in range(1, 12)]


def test_one_bad_file_does_not_stop_the_others(arrays, tmp_path, capsys):
    (arrays / "t5.tsv").write_bytes(bytes(range(256)))
    assert segment(arrays, "-o", tmp_path / "a.seg", "--quality", tmp_path / "q.tsv") == 1
    assert "t5.tsv" in capsys.readouterr().err and len(samples(tmp_path / "a.seg")) == 10
    assert pl.read_csv(tmp_path / "q.tsv", separator="\t")["flags"][4] == "failed"
    assert {path.name for path in tmp_path.iterdir()} == {"arrays", "a.seg", "q.tsv"}


def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, capsys):
    arrays, out = write_arrays(tmp_path / "arrays", 80), tmp_path / "a.seg"
    command = [sys.executable, "-m", "cnvviewer", "segment", arrays, "-o", out, "--workers=1"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not list(tmp_path.glob(".a.seg.resume/*.json")):
            time.sleep(0.002)
        process.kill()
    assert not out.exists()
    assert segment(arrays, "-o", out) == 0 and "resumed" in capsys.readouterr().err
    assert segment(arrays, "-o", tmp_path / "b.seg") == 0
    assert out.read_bytes() == (tmp_path / "b.seg").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"arrays", "a.seg", "b.seg"}


def test_every_executor_gives_the_same_bytes(arrays, tmp_path):
    distributed = pytest.importorskip("distributed")
    alone = exported(tmp_path / "alone", arrays, "--workers=1")
    assert exported(tmp_path / "three", arrays, "--workers=3") == alone
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        address = cluster.scheduler_address
        assert exported(tmp_path / "dask", arrays, "--scheduler", address) == alone
        assert cluster.scheduler.n_tasks == 11
        one = arrays / "t1.tsv"
        assert exported(tmp_path / "a", one, "--scheduler", address) == exported(
            tmp_path / "b", one
        )


def test_many_files_go_to_processes_and_give_the_same_bytes(arrays, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_UNITS_PER_PROCESS", 5)
    with workers.open_workers(10, 2) as opened:
        assert opened.executor.submit(os.getpid).result() != os.getpid()
    (arrays / "t5.tsv").write_text("no\tarray\n")
    for count in (1, 2):
        assert segment(arrays, "-o", tmp_path / f"{count}.bed", f"--workers={count}") == 1
    assert (tmp_path / "1.bed").read_bytes() == (tmp_path / "2.bed").read_bytes()


@pytest.mark.skipif(not hasattr(signal, "pthread_sigmask"), reason="POSIX only")
def test_ctrl_c_does_not_end_a_worker_that_is_still_starting():
    with workers.open_workers(100, 2) as opened:
        started = opened.executor.submit(os.getpid)
        children = [child.pid for child in multiprocessing.active_children()]
        for child in children:
            os.kill(child, signal.SIGINT)
        assert started.result() in children


def test_a_preset_is_its_flags_and_flags_override_it(arrays, tmp_path):
    save_preset(cnvviewer.Settings(p_r=0.7, merge=False), tmp_path / "mine.cnvp")
    path = arrays / "t1.tsv"
    by_preset = exported(tmp_path / "a", path, "--preset", tmp_path / "mine.cnvp", "--p-r=0.6")
    assert by_preset == exported(tmp_path / "b", path, "--no-merge", "--p-r=0.6")


def test_a_workspace_keeps_its_edits_and_guards_its_files(arrays, tmp_path):
    (profile,) = cnvviewer.read(arrays / "t1.tsv")
    edits = cnvviewer.Edits(breaks=(("3", 10_000_000),))
    save_workspace(Workspace((replace(Case.of(profile), edits=edits),)), tmp_path / "w.cnvw")
    assert segment(tmp_path / "w.cnvw", "-o", tmp_path / "cli.seg") == 0
    cnvviewer.segment(profile, edits).write(tmp_path / "api.seg")
    assert (tmp_path / "cli.seg").read_bytes() == (tmp_path / "api.seg").read_bytes()
    assert segment(tmp_path / "w.cnvw", "-o", arrays / "t1.tsv") == 1


@pytest.mark.parametrize("words", [["-o", "out.xyz"], ["-o", "a.bed", "--workers", "0"]])
def test_bad_usage(arrays, monkeypatch, words):
    monkeypatch.chdir(arrays)
    with pytest.raises(SystemExit, match="2"):
        segment("t1.tsv", *words)


def test_a_scheduler_that_does_not_answer_gets_a_message(arrays, tmp_path, capsys, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("cnvviewer.core.batch.workers._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "nonsense://"):
            assert segment(arrays, "-o", tmp_path / "a.seg", "--scheduler", address) == 1
            assert "cannot reach the Dask scheduler" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [arrays]


def test_confidence_is_computed_only_when_wanted(arrays, tmp_path):
    def support(*words):
        assert segment(arrays / "t1.tsv", "-o", tmp_path / "a.tsv", *words) == 0
        return pl.read_csv(tmp_path / "a.tsv", separator="\t")["support"].count()

    assert support() == support("-o", tmp_path / "a.vcf") == 0
    assert support("--confidence") > 0 and support("--min-support=0.5") > 0


def test_a_batch_stops_when_its_scheduler_goes_away(arrays, tmp_path, capsys):
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    flags = ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", f"--scheduler-file={file}"]
    with subprocess.Popen([*command, *flags], stderr=subprocess.DEVNULL) as scheduler:
        while scheduler.poll() is None and not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        threading.Timer(2, scheduler.kill).start()  # It has no workers, so the batch is waiting.
        assert segment(arrays, "-o", tmp_path / "a.seg", "--scheduler", address) == 1
    assert "run the same command again" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--mask", "--track"])
def test_a_bed_without_rows_says_so(arrays, tmp_path, capsys, flag):
    (empty := tmp_path / "empty.bed").write_text("# nothing\n")
    assert segment(arrays / "t1.tsv", "-o", tmp_path / "a.bed", flag, empty) == 0
    assert "empty.bed has no regions" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "nt", reason="other shells expand wildcards themselves")
def test_wildcards_are_expanded(arrays, tmp_path):
    assert segment(arrays / "t1*.tsv", "-o", tmp_path / "a.seg") == 0
    assert samples(tmp_path / "a.seg") == ["t1", "t10", "t11"]
