from concurrent.futures import ThreadPoolExecutor

from cnvviewer.core.batch.workers import Workers
from cnvviewer.core.cohort.loading import load_cohort
from tests.core.cohort.made_up import write_array, write_arrays


def test_namesakes_are_kept_apart(tmp_path):
    for seed, folder in enumerate("abc"):
        write_array(tmp_path / folder / "tumour.tsv", seed)
    loaded = load_cohort(tmp_path / folder for folder in "abc")
    assert {name: path.parent.name for name, (_, path) in loaded.files.items()} == {
        "tumour": "a",
        "tumour_2": "b",
        "tumour_3": "c",
    }


def test_quality_flags_the_noisy_sample_and_the_bad_file(tmp_path, cache):
    arrays = write_arrays(tmp_path / "arrays", 6)
    write_array(arrays / "t7.tsv", 7, noise=0.35)
    (arrays / "t8.tsv").write_text("nothing of use\n")
    loaded = load_cohort([arrays])
    assert loaded.quality["flags"].to_list() == [None] * 6 + ["noisy", "failed"]
    assert len(loaded.cohort.samples) == 7 and not list(cache.iterdir())


def test_the_callers_executor_is_used_and_left_open(tmp_path):
    started = []
    with ThreadPoolExecutor(1, initializer=started.append, initargs=[True]) as executor:
        loaded = load_cohort([write_arrays(tmp_path / "arrays", 2)], workers=Workers(executor, 1))
        assert started and loaded.cohort.samples == ("t1", "t2")
        assert executor.submit(int).result() == 0
