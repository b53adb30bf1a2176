"""Where a batch runs: on this machine's threads or processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from cnvviewer.core.model.errors import InputError, SettingError
from cnvviewer.core.pipeline import warm_up
from cnvviewer.core.segmentation.kernel import thread_count

# A large sample spreads over the cores by itself, so more workers would mostly cost memory.
_MOST_BY_DEFAULT = 8
_CONNECT_SECONDS, _SECONDS_BETWEEN_SIGNS = 10, 2
# Small samples run mostly in Python, where the GIL keeps threads from helping. Processes do
# help, but are slow to start, so one is started only for every this many units.
_UNITS_PER_PROCESS = 50
_MOST_PROCESSES_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more.


@dataclass(frozen=True)
class Workers:
    """Any standard executor, and how many units it runs at once."""

    executor: Executor
    count: int
    check: Callable[[], None] = lambda: None  # Raises InputError if they are gone.


@contextmanager
def open_workers(
    units: int = 0, count: int | None = None, scheduler: str | None = None
) -> Iterator[Workers]:
    """Many `units` are shared among processes, which import the main module anew."""
    if count is not None and count < 1:
        raise SettingError(f"workers must be 1 or more, not {count}")
    if scheduler:
        yield from _cluster(scheduler, count)
        return
    count = count or min(thread_count(), _MOST_BY_DEFAULT)
    if (processes := min(count, units // _UNITS_PER_PROCESS)) > 1:
        yield from _processes(processes)
        return
    with ThreadPoolExecutor(count, "cnvviewer batch") as executor:
        yield Workers(executor, count)


class _Processes(ProcessPoolExecutor):
    """Workers start with Ctrl+C blocked: one that dies while importing can hang the pool."""

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future:
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(work, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(work, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _processes(count: int) -> Iterator[Workers]:
    if os.name == "nt":
        count = min(count, _MOST_PROCESSES_ON_WINDOWS)
    warm_up()  # Fill numba's cache once, so that the processes do not each compile the kernels.
    threads = max(thread_count() // count, 1)
    spawning = multiprocessing.get_context("spawn")
    with _Processes(count, spawning, _init_worker, (threads,)) as executor:
        yield Workers(executor, count)


def _init_worker(threads: int) -> None:
    """Leave Ctrl+C to the parent, and end when it does, even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Threads beyond its share of the cores would only wait for each other.
    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    gc.set_threshold(100_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _cluster(address: str, count: int | None) -> Iterator[Workers]:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError as error:
        raise SettingError("--scheduler needs Dask: pip install distributed") from error
    try:
        get_address_host_port(address)  # A client with a malformed address hangs as it closes.
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the Dask scheduler {address}: {error}") from error
    try:
        # Not pure: Dask must not answer from an earlier task whose file has changed since.
        executor = client.get_executor(pure=False)
        # A cluster that grows on demand has no threads until it is given work.
        count = count or sum(client.nthreads().values()) or _MOST_BY_DEFAULT
        yield Workers(executor, count, _SchedulerWatch(client, address))
    finally:
        with suppress(OSError):  # A scheduler that is gone does not answer a farewell.
            client.close(timeout=2)


class _SchedulerWatch:
    """Dask's futures wait for ever for a scheduler that has gone, so it is asked for a sign."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._answered = client, address, time.monotonic()

    def __call__(self) -> None:
        client = self._client
        is_there = client.status == "running"
        if is_there and time.monotonic() > self._answered + _SECONDS_BETWEEN_SIGNS:
            try:
                client.sync(client.scheduler.echo, data=0, callback_timeout=3 * _CONNECT_SECONDS)
            except (OSError, AttributeError):  # The client drops `scheduler` as it reconnects.
                is_there = False
            self._answered = time.monotonic()
        if not is_there:
            raise InputError(
                f"the Dask scheduler {self._address} no longer answers. The finished samples are "
                "kept: run the same command again, with or without --scheduler, to resume"
            )
