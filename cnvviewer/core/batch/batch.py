"""Run many units on a few workers, so that a failure or an interruption loses nothing else."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import replace
from pathlib import Path

from cnvviewer.core.batch.recipe import Outcome, Recipe
from cnvviewer.core.batch.resume import ResumeFolder
from cnvviewer.core.batch.units import Unit, failure, work
from cnvviewer.core.batch.workers import Workers
from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import numbered

_POLL_SECONDS = 0.05


class Batch:
    """Finished samples are stored in `folder`. Call `remove` once the outputs are written.

    After `run`, iterating gives the outcomes in order, with one unit in memory at a time.
    """

    def __init__(self, units: Sequence[Unit], recipe: Recipe, folder: Path) -> None:
        self.resumed = 0
        self._units, self._recipe = list(units), recipe
        self._store = ResumeFolder(folder, recipe)
        self._keys: dict[int, str] = {}
        self._names: dict[int, list[str]] = {}
        self._failures: dict[int, Outcome] = {}

    def run(self, workers: Workers, job: Job) -> None:
        self._run(range(len(self._units)), workers, job)
        self._run(self._rename_duplicates(), workers, job)

    def remove(self) -> None:
        self._store.remove()

    def __iter__(self) -> Iterator[Outcome]:
        for index, unit in enumerate(self._units):
            if index in self._failures:
                yield self._failures[index]
            elif (outcomes := self._store.load(self._keys[index])) is not None:
                yield from outcomes
            else:
                raise InputError(f"{unit.path}: its result was deleted meanwhile; run this again")

    def _run(self, indices: Iterable[int], workers: Workers, job: Job) -> None:
        running: dict[Future, int] = {}
        # A job without a progress callback can be pickled for another process or machine.
        worker_job = Job()
        try:
            for index in indices:
                self._report(job)
                if not self._resume(index):
                    workers.check()
                    unit = self._units[index]
                    running[workers.executor.submit(work, unit, self._recipe, worker_job)] = index
                self._collect(running, 3 * workers.count, workers, job)
            self._collect(running, 0, workers, job)
        except BrokenExecutor:
            raise InputError(
                "a worker was ended, perhaps for want of memory. Run this again, with fewer "
                "--workers, to go on from the samples that are done"
            ) from None
        finally:
            worker_job.cancel()
            for future in running:
                future.cancel()

    def _resume(self, index: int) -> bool:
        self._keys[index] = self._store.key(self._units[index])
        outcomes = self._store.load(self._keys[index])
        if outcomes is not None:
            self.resumed += 0 if index in self._names else len(outcomes)
            self._names[index] = [outcome.name for outcome in outcomes]
        return outcomes is not None

    def _collect(
        self, running: dict[Future, int], max_pending: int, workers: Workers, job: Job
    ) -> None:
        while len(running) > max_pending:
            done = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
            workers.check()
            for future in done:
                self._keep(running.pop(future), future)
            self._report(job)

    def _keep(self, index: int, future: Future) -> None:
        try:
            outcomes = future.result()
        except (SettingError, BrokenExecutor):
            raise
        except Exception as error:  # The worker itself died, as when it runs out of memory.
            outcomes = [failure(self._units[index], error)]
        if outcomes and outcomes[0].error:
            self._failures[index] = outcomes[0]
            self._names[index] = []
        else:
            self._store.save(self._keys[index], outcomes)
            self._names[index] = [outcome.name for outcome in outcomes]

    def _report(self, job: Job) -> None:
        done, total = len(self._names), len(self._units)
        what = "samples" if self._units[0].profiles else "files"
        job.report(done / total, f"Segmented {done:,} of {total:,} {what}")

    def _rename_duplicates(self) -> list[int]:
        """Number the samples whose name an earlier one has, and return their units."""
        taken = {name for names in self._names.values() for name in names}
        seen: Counter[str] = Counter()
        renamed = []
        for index, names in sorted(self._names.items()):
            new = {name: numbered(name, taken) for name in names if seen[name]}
            seen.update(names)
            taken.update(new.values())
            if new:
                self._units[index] = replace(self._units[index], names=new)
                renamed.append(index)
        return renamed
