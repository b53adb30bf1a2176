"""Where the standalone application starts."""

import multiprocessing
import os
import sys
from contextlib import suppress
from pathlib import Path
from platform import machine
from shutil import copy, copytree
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from cnvviewer.cli.main import program


def keep_kernels_with_the_user() -> None:
    """Start from those that the application brings. It may be signed, so nothing is added to it."""
    own = Path(sys.executable)
    folder = user_cache_path("cnvviewer") / f"kernels-{own.stem}-{own.stat().st_mtime:.0f}"
    folder = Path(os.environ.setdefault("NUMBA_CACHE_DIR", str(folder)))
    if not folder.exists():
        # Under another name first, as a second start may be looking. Without them it compiles.
        with suppress(OSError):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folder.parent) as partial:
                copytree(
                    Path(__file__).with_name("kernels"), Path(partial, "all"), copy_function=copy
                )
                Path(partial, "all").rename(folder)


def aim_at_a_common_processor() -> None:
    """The kernels that the application brings run on every processor since about 2015."""
    if machine().lower() in ("arm64", "aarch64"):
        os.environ.setdefault("NUMBA_CPU_NAME", "generic")
        return
    from numpy._core._multiarray_umath import __cpu_features__ as features

    if features["AVX2"] and features["FMA3"] and "NUMBA_CPU_NAME" not in os.environ:
        os.environ |= {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "+avx2"}


def hide_own_libraries() -> None:
    """A web browser started from the window must load the system's libraries, not ours."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children find them afresh


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a child process does its work here and goes no further
    keep_kernels_with_the_user()
    aim_at_a_common_processor()
    if sys.platform == "linux":
        hide_own_libraries()
    sys.exit(program())
