"""How kernels are compiled and spread over the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numba
import numpy as np

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.segmentation.kernel_cache import KernelCache

T = TypeVar("T")
_numba: Any = numba


def _compiled(function: Callable, **options: Any) -> Any:
    usual = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled = _numba.njit(**usual, **options)(function)
    with suppress(RuntimeError):  # There is no folder that can be written to.
        compiled._cache = KernelCache(function)
    return compiled


kernel: Any = _compiled
reduction: Any = partial(_compiled, fastmath={"reassoc"})
fused: Any = partial(_compiled, fastmath={"contract"})  # a · b + c in one instruction
# For the steps of a hot loop: they allocate nothing, so arrays need no reference counting.
_STEP = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
subroutine: Any = _numba.njit(**_STEP)
inlined: Any = _numba.njit(**_STEP, forceinline=True)

_SMALLEST_SHARE = 25_000


def thread_count() -> int:
    """The usable cores, unless the variable NUMBA_NUM_THREADS says otherwise."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or _numba.config.NUMBA_DEFAULT_NUM_THREADS)


def in_parallel(work: Callable[[int, int], T], offsets: Ints) -> list[T]:
    """Call work(first, stop) on runs of chromosomes of about equal size; results in order.

    Chromosome i spans offsets[i]:offsets[i + 1]. The results must not depend on the runs.
    """
    chromosomes = len(offsets) - 1
    threads = min(thread_count(), chromosomes, int(offsets[-1] - offsets[0]) // _SMALLEST_SHARE)
    if threads <= 1:
        return [work(0, chromosomes)]
    targets = np.linspace(offsets[0], offsets[-1], 4 * threads + 1)
    cuts = np.unique(np.r_[0, np.searchsorted(offsets, targets[1:-1]), chromosomes]).tolist()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda run: work(*run), pairwise(cuts)))
