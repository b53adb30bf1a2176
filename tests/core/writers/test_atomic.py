import errno
import os
import stat

import pytest

from cnvviewer import InputError
from cnvviewer.core.files.atomic import atomic_text, write_bytes


def test_a_failure_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with (
        pytest.raises(InputError, match=r"out\.txt: the disk is full"),
        atomic_text(path) as stream,
    ):
        stream.write("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.txt", "old")]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_permissions_are_those_of_a_normal_file_or_of_the_one_replaced(tmp_path):
    plain, path = tmp_path / "plain", tmp_path / "out"
    plain.touch()
    write_bytes(path, b"1")
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o600)
    write_bytes(path, b"2")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_input_is_refused_under_any_name(tmp_path):
    source, link = tmp_path / "in.tsv", tmp_path / "link.tsv"
    source.write_text("data")
    os.link(source, link)
    with pytest.raises(InputError, match="is an input"):
        write_bytes(link, b"", [source])
    assert source.read_text() == "data"


@pytest.mark.parametrize(("name", "cause"), [("no/out", "folder does not exist"), ("", "a folder")])
def test_a_bad_place_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_bytes(tmp_path / name, b"")
