"""A damaged bigWig is refused; left to pybigtools, several of these abort the process."""

import struct
import sys
from contextlib import chdir

import pytest

from cnvviewer import InputError, read


def written(path, chromosomes, values):
    sizes = {f"contig{number:04}": 10 * values for number in range(chromosomes)}
    records = ((name, 10 * i, 10 * i + 5, i % 3 - 1.0) for name in sizes for i in range(values))
    with chdir(path.parent):  # its writer takes a Windows drive for a web address
        pytest.importorskip("pybigtools").open(path.name, "w").write(sizes, records)
    return path


@pytest.fixture
def small(tmp_path):
    return written(tmp_path / "small.bw", 2, 3)


def test_a_missing_library_is_named(small, monkeypatch):
    monkeypatch.setitem(sys.modules, "pybigtools", None)
    with pytest.raises(InputError, match="pip install pybigtools"):
        read(small)


def test_an_index_of_several_levels_is_read_whole(tmp_path):
    (profile,) = read(written(tmp_path / "many.bw", 300, 3))
    assert profile.log2ratio.tolist() == [-1, 0, 1] * 300


@pytest.mark.parametrize(
    ("part", "offset", "replacement", "cause"),
    [
        ("header", 6, struct.pack("<H", 60_000), "zoom levels at byte 64 runs past"),
        ("header", 8, struct.pack("<Q", 2**62), "list of chromosomes at byte"),
        ("header", 24, struct.pack("<Q", 2**62), "index at byte"),
        ("header", 52, struct.pack("<I", 2**32 - 1), "blocks of 4,294,967,295 bytes"),
        ("names", 8, struct.pack("<I", 2**32 - 1), "list of chromosomes at byte"),
        ("names", 16, struct.pack("<Q", 2**40), "list of chromosomes is garbled"),
        ("names", 34, struct.pack("<H", 1), "list of chromosomes is garbled"),
        ("index", 52, struct.pack("<I", 7), "impossible range"),
        ("index", 56, struct.pack("<I", 500), "impossible range"),
        ("index", 76, struct.pack("<Q", 2**50), "block of values at byte"),
    ],
)
def test_damage_is_named(small, part, offset, replacement, cause):
    data = bytearray(small.read_bytes())
    names, index = struct.unpack_from("<Q8xQ", data, 8)
    offset += {"header": 0, "names": names, "index": index}[part]
    data[offset : offset + len(replacement)] = replacement
    small.write_bytes(data)
    with pytest.raises(InputError, match=f"small.bw: the bigWig is cut off or damaged .*{cause}"):
        read(small)


def test_an_index_that_leads_back_to_itself_is_refused(small):
    data = bytearray(small.read_bytes())
    root = struct.unpack_from("<Q", data, 24)[0] + 48
    struct.pack_into("<BxH4IQ", data, root, 0, 1, 0, 0, 1, 30, root)
    small.write_bytes(data)
    with pytest.raises(InputError, match="index is garbled"):
        read(small)
