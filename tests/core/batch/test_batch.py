import gc
import os
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import replace

import pytest

from cnvviewer import Profile, Settings
from cnvviewer.core.batch import units
from cnvviewer.core.batch.batch import Batch
from cnvviewer.core.batch.recipe import Recipe
from cnvviewer.core.batch.workers import Workers
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Cancelled, Job
from cnvviewer.core.readers.folders import find_inputs
from tests.core.cohort.made_up import write_arrays

RECIPE = Recipe(segments=True)


class AtOnce(Executor):
    """Runs each unit as it is submitted, and lists them."""

    def __init__(self):
        self.done = []

    def submit(self, work, unit, *rest):
        self.done.append(unit.path.name)
        future = Future()
        future.set_result(work(unit, *rest))
        return future


def run(folder, recipe=RECIPE, job=None, **options):
    planned = units.plan(find_inputs([folder]).used, options, Job())
    batch, executor = Batch(planned, recipe, folder.with_name("resume")), AtOnce()
    batch.run(Workers(executor, 1), job or Job())
    return batch, executor.done


def cancelling_at(share):
    job = Job(lambda fraction, text: fraction >= share and job.cancel())
    return job


@pytest.fixture
def arrays(tmp_path):
    return write_arrays(tmp_path / "arrays", 6)


def test_an_interrupted_batch_does_only_the_rest_and_cleans_up(arrays, tmp_path):
    with pytest.raises(Cancelled):
        run(arrays, job=cancelling_at(0.5))
    batch, done = run(arrays)
    assert batch.resumed >= 3 and len(done) == 6 - batch.resumed
    resumed = list(batch)
    batch.remove()
    assert list(tmp_path.iterdir()) == [arrays]
    assert resumed == list(run(arrays)[0])


def test_a_worker_that_dies_stops_the_batch_and_loses_nothing(arrays, monkeypatch):
    def submit(self, work, unit, *rest):
        if len(self.done) == 4:
            raise BrokenExecutor
        return healthy(self, work, unit, *rest)

    healthy = AtOnce.submit
    with monkeypatch.context() as patch, pytest.raises(InputError, match="want of memory"):
        patch.setattr(AtOnce, "submit", submit)
        run(arrays)
    assert run(arrays)[0].resumed >= 3


def test_a_changed_file_is_done_again_even_with_the_same_size_and_date(arrays):
    run(arrays)
    path = arrays / "t2.tsv"
    before = path.stat()
    path.write_text(path.read_text().replace("\t0.1", "\t0.2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run(arrays)[1] == ["t2.tsv"]


def test_nothing_is_reused_after_a_change_of_settings_options_or_version(arrays, monkeypatch):
    run(arrays)
    assert run(arrays)[1] == []
    assert len(run(arrays, replace(RECIPE, settings=Settings(p_r=0.6)))[1]) == 6
    assert len(run(arrays, dye_swap=True)[1]) == 6
    monkeypatch.setattr(units, "__version__", "99")
    assert len(run(arrays, replace(RECIPE, version="99"))[1]) == 6


def test_a_damaged_entry_is_done_again(arrays, tmp_path):
    run(arrays)
    next((tmp_path / "resume").iterdir()).write_text('{"version": 1, "sam')
    assert len(run(arrays)[1]) == 1


def test_a_worker_with_another_version_is_refused(arrays):
    batch, _ = run(arrays, replace(RECIPE, version="99"))
    assert all("not 99" in outcome.error for outcome in batch)


def test_finished_samples_hold_no_probes(arrays):
    def profiles():
        gc.collect()
        return sum(isinstance(thing, Profile) for thing in gc.get_objects())

    before = profiles()
    batch, _ = run(arrays)
    assert len(list(batch)) == 6 and profiles() <= before
