import errno
import os
import stat
from pathlib import Path

import pytest

from cnvviewer import InputError
from cnvviewer.core.files.atomic import atomic_text, check_target, together, write_bytes

windows_only = pytest.mark.skipif(os.name != "nt", reason="elsewhere, open files can be replaced")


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


def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 2, Path.replace

    def scanned(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", scanned)
    write_bytes(tmp_path / "out", b"new")
    assert not refusals and (tmp_path / "out").read_bytes() == b"new"


@windows_only
def test_one_open_file_keeps_all_of_the_old_ones(tmp_path):
    paths = tmp_path / "a.bed", tmp_path / "b.tsv"
    for path in paths:
        path.write_bytes(b"old")
    with (
        paths[1].open("rb"),
        pytest.raises(InputError, match=r"b\.tsv: it is open in another program"),
        together(),
    ):
        for path in paths:
            write_bytes(path, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old", b"old"]


@windows_only
def test_a_file_that_excel_shows_is_refused_before_any_work(tmp_path):
    import _winapi

    (path := tmp_path / "calls.xlsx").touch()
    others_may_read = 1
    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_WRITE, others_may_read, 0, _winapi.OPEN_EXISTING, 0, 0
    )
    try:
        with pytest.raises(InputError, match="open in another program"):
            check_target(path)
    finally:
        _winapi.CloseHandle(handle)
