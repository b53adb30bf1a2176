"""PyInstaller's recipe for the standalone application. standalone.sh runs it."""

import shutil
import sys
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.datastruct import Tree
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from cnvviewer import __version__


def has_kernels(module):
    source = Path(find_spec(module).origin).read_text(encoding="utf-8")
    return "cnvviewer.core.segmentation.kernel" in source


def icon():
    """A PNG, which PyInstaller turns into the format of Windows or macOS."""
    reader = QImageReader(str(files("cnvviewer_resources") / "icons" / "cnvviewer.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    path = str(Path(CONF["workpath"]) / "icon.png")
    if not reader.read().save(path):
        raise SystemExit(f"cannot draw the icon: {reader.errorString()}")
    return path


def licences(analysis):
    contents = analysis.scripts + analysis.pure + analysis.binaries + analysis.datas
    bundled = [source for _, source, kind in contents if source and kind != "SYMLINK"]
    folder = Path(CONF["workpath"], "licences")
    run_path(f"{CONF['specpath']}/licences.py")["write_licences"](bundled, folder)
    return folder


# Commands, export formats and the public API are imported by name, out of PyInstaller's sight.
modules = collect_submodules("cnvviewer", on_error="raise")
analysis = Analysis(
    ["launcher.py"],
    # oxbow's compiled part imports arro3.
    hiddenimports=[*modules, "cnvviewer_resources", *collect_submodules("arro3.core")],
    datas=collect_data_files("cnvviewer_resources"),
    # readline is under the GPL. oxbow asks for pandas, but does not use it to read VCF.
    excludes=["PIL", "pandas", "pytest", "readline", "setuptools", "tkinter"],
    # numba caches a kernel only if it finds the source file.
    module_collection_mode=dict.fromkeys(filter(has_kernels, modules), "py"),
)
archive, picture = PYZ(analysis.pure), icon()

# On Windows a program either has a console or cannot print, so there is one of each kind.
consoles = {"cnvviewer": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["cnvviewer-window"] = False
programs = [
    EXE(
        archive,
        analysis.scripts,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else picture,
        exclude_binaries=True,
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="cnvviewer", upx=False)
if sys.platform == "darwin":
    texts = Tree(str(licences(analysis)), prefix="licences")
    BUNDLE(folder, texts, name="cnvviewer.app", icon=picture, version=__version__)
else:
    shutil.copytree(licences(analysis), Path(folder.name, "licences"))
