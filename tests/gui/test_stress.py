import pytest

from cnvviewer.gui.toolkit import theme
from tests.stress import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_an_impatient_user_meets_no_error_and_no_stale_result(qtbot, tmp_path, seed):
    theme.apply("light")
    monkey = Monkey(seed, tmp_path)
    try:
        monkey.run(150)
    finally:
        monkey.user.close()
    assert monkey.checks
