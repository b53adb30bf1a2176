import gc
import threading

import pytest

from cnvviewer.core.genome.simulate import demo
from cnvviewer.gui.toolkit import tasks, theme
from tests.driver import Driver, write_table


@pytest.fixture(autouse=True)
def no_stray_threads(qapp):
    """As in the program, garbage is collected on the UI thread only."""
    gc.disable()
    yield
    tasks.cancel_all()
    gc.collect(0)
    gc.enable()
    own = ("cnvviewer task", "cnvviewer worker")
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith(own)]


@pytest.fixture
def new_user(qtbot, no_stray_threads):
    """Opens a real window and gives its driver."""
    drivers = []
    theme.apply("light")

    def start():
        drivers.append(Driver())
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def tumour_file(tmp_path):
    """A simulated tumour of 20,000 probes on GRCh38, with BAF, whose file names no build."""
    return write_table(demo(20_000), tmp_path / "tumour.tsv")


@pytest.fixture
def tumour(user, tumour_file):
    """The driver of a window that has the tumour open."""
    user.open(tumour_file)
    assert user.state.result, user.window.notices.messages
    return user
