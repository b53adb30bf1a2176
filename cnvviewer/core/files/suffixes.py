"""The suffixes of the files that the program stores."""

from pathlib import Path

WORKSPACE, PRESET, PANEL = ".cnvw", ".cnvp", ".cnvpanel"
PEDIGREES = ".ped", ".fam"
FIGURES = {".png": "Picture", ".svg": "Drawing", ".pdf": "PDF"}


def is_workspace(path: str | Path) -> bool:
    return Path(path).suffix.lower() == WORKSPACE


def is_panel(path: str | Path) -> bool:
    return Path(path).suffix.lower() == PANEL
