"""Gather the licence texts of whatever PyInstaller puts into the standalone application."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

_HERE = Path(__file__).parent
_COMMON = Path("/usr/share/common-licenses")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|\.dist-info/sboms/.*\.json$", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")
_PREFACE = """\
cnvviewer contains the software listed here. Each has its licence in the folder of its name.

Qt, PySide6 and Shiboken6 are used under the GNU Lesser General Public License, version 3. They
are unchanged, and are separate shared libraries that you may replace with your own builds.
Their source code is at https://code.qt.io, under the version given below.
"""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    texts: dict[str, Path]  # by their names in the component's folder


def write_licences(bundled: Iterable[str], folder: Path) -> None:
    """`bundled` are the files of this machine that go into the application."""
    files = {Path(file).resolve() for file in bundled}
    components = [_python(), *_python_libraries(files), *_system_libraries(files)]
    if bare := [component.name for component in components if not component.texts]:
        raise SystemExit(f"found no licence text for {', '.join(bare)}")
    shutil.rmtree(folder, ignore_errors=True)
    for component in components:
        for name, text in component.texts.items():
            target = folder / component.name / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, target)
    listing = sorted((f"{each.name} {each.version}\n" for each in components), key=str.casefold)
    (folder / "README.txt").write_text(f"{_PREFACE}\n{''.join(listing)}", "utf-8")


def _python() -> Component:
    places = (Path(home, "LICENSE.txt") for home in (sysconfig.get_path("stdlib"), sys.base_prefix))
    texts = {place.name: place for place in places if place.exists()}
    return Component("Python", platform.python_version(), texts)


def _python_libraries(files: set[Path]) -> Iterator[Component]:
    for library in {each.name: each for each in distributions()}.values():
        if any(Path(file.locate()).resolve() in files for file in library.files or ()):
            yield Component(library.name, library.version, _texts_of(library))


def _texts_of(library: Distribution) -> dict[str, Path]:
    texts = {
        re.sub(r".*\.dist-info/(licenses/)?", "", file.as_posix()): Path(file.locate())
        for file in library.files or ()
        if _LICENCE_FILE.search(file.as_posix()) and file.suffix not in (".py", ".pyc")
    }
    if library.name.lower() in _QT:  # whose wheels name the LGPL but leave out its text
        texts |= {text.name: text for text in (_HERE / "qt-licences").iterdir()}
    return texts


def _system_libraries(files: set[Path]) -> Iterator[Component]:
    """On Linux, PyInstaller copies libraries from the system, whose packages hold the licences."""
    if sys.platform != "linux":
        return
    ours = [Path(home).resolve() for home in (sys.prefix, sysconfig.get_path("stdlib"))]
    libraries = [
        file
        for file in files
        if ".so" in file.name
        and not file.name.startswith("libpython")
        and not any(map(file.is_relative_to, ours))
    ]
    for package in sorted(set(map(_package_of, libraries))):
        yield _debian_package(package)
    # Qt's wheel brings ICU without its licence.
    if any(file.name.startswith("libicu") for file in files):
        texts = Path("/usr/share/doc").glob("libicu[0-9]*/copyright")
        yield Component("ICU", "(part of Qt)", {text.name: text for text in texts})


def _package_of(library: Path) -> str:
    # A pattern, because dpkg may know /usr/lib by its other name, /lib.
    pattern = f"*/{library.parent.name}/{library.name}"
    return _dpkg("--search", pattern).partition(":")[0]


def _debian_package(name: str) -> Component:
    terms = Path("/usr/share/doc", name, "copyright")
    cited = re.findall(rf"{_COMMON}/([\w.-]*\w)", terms.read_text("utf-8", "replace"))
    texts = {each: _COMMON / each for each in cited if (_COMMON / each).exists()}
    source = _dpkg("--show", "--showformat=${source:Package} ${source:Version}\n", name)
    return Component(
        name, f"(source package {source.splitlines()[0]})", texts | {terms.name: terms}
    )


def _dpkg(*words: str) -> str:
    try:
        return subprocess.check_output(["dpkg-query", *words], text=True)
    except (OSError, subprocess.CalledProcessError):
        raise SystemExit(
            f"cannot find the licence of {words[-1]}: build on Debian or Ubuntu, with its libraries"
        ) from None
