import os
from pathlib import Path

import pytest

from tests.driver import private_folders

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test, and no program that it starts, touches the user's settings or cache."""
    for name, folder in private_folders(tmp_path_factory.mktemp("home")).items():
        monkeypatch.setenv(name, folder)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real arrays, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real arrays are absent")
    return folder
