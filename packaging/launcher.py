"""Where the standalone application starts."""

import multiprocessing
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

from cnvviewer.cli.main import program


def keep_kernels_with_the_user() -> None:
    """Never inside the application, which may be signed; and apart for each build of it."""
    own = Path(sys.executable)
    folder = user_cache_path("cnvviewer") / f"kernels-{own.stem}-{own.stat().st_mtime:.0f}"
    os.environ.setdefault("NUMBA_CACHE_DIR", str(folder))


def hide_own_libraries() -> None:
    """A web browser started from the window must load the system's libraries, not ours."""
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children find them afresh


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a child process does its work here and goes no further
    keep_kernels_with_the_user()
    if sys.platform == "linux":
        hide_own_libraries()
    sys.exit(program())
