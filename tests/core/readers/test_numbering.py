import numpy as np
import pytest

import cnvviewer
from cnvviewer.core.readers import read_intervals

# GRCh37, in Mb.
HUMAN = [249, 243, 198, 191, 181, 171, 159, 146, 141, 136, 135, 134, 115, 107, 103, 90, 81, 78]
HUMAN += [59, 63, 48, 51]
FISH = [40 - number * 0.7 for number in range(22)]


def genome(autosomes, above_22, first=0.01):
    """Ten probes a chromosome, from the share `first` of its length to its end."""
    lengths = dict(enumerate(autosomes, 1)) | above_22
    positions = [np.linspace(first, 1, 10) * size * 1e6 for size in lengths.values()]
    return np.repeat(list(lengths), 10), np.rint(np.concatenate(positions)).astype(int)


CASES = {
    "PLINK": (genome(HUMAN, {23: 155, 24: 59, 25: 2.6, 26: 0.016}), {"X": 20, "Y": 10, "MT": 10}),
    "PLINK, no PAR": (genome(HUMAN, {23: 155, 26: 0.016}), {"X": 10, "MT": 10}),
    "PLINK, only PAR": (genome(HUMAN, {23: 155, 25: 155}), {"X": 20}),
    "25 is MT": (genome(HUMAN, {23: 155, 24: 59, 25: 0.016}), {"X": 10, "Y": 10}),
    "human": (genome(HUMAN, {23: 155, 24: 28}), {"X": 10, "Y": 10}),
    "Affymetrix": (genome(HUMAN, {24: 155, 25: 59, 26: 0.016}), {"X": 10, "Y": 10, "MT": 10}),
    "Affymetrix, no Y": (genome(HUMAN, {24: 155}), {"X": 10}),
    "24 autosomes": (genome(FISH, {23: 24, 24: 23}), {"23": 10, "24": 10}),
    "23 long autosomes": (genome([400] * 22, {23: 400}), {"23": 10}),
    "25 autosomes": (genome(FISH, {23: 24, 24: 23, 25: 22}), {"23": 10, "24": 10, "25": 10}),
    "few chromosomes": (genome(FISH[:5], {23: 24, 24: 23}), {"X": 10, "Y": 10}),
    "gene panel": (genome(FISH, {23: 24}, first=0.99), {"X": 10}),
    "probe numbers": (genome([0.001] * 22, {23: 0.001}), {"X": 10}),
}


@pytest.mark.parametrize("source", ["arrays", "bp", "kb"])
@pytest.mark.parametrize("case", CASES)
def test_lengths_tell_what_the_high_numbers_are(tmp_path, case, source):
    (chromosome, position), expected = CASES[case]
    values = np.random.default_rng(0).normal(0, 0.1, len(position))
    if source == "arrays":
        profile = cnvviewer.Profile.from_arrays(chromosome, position, values)
    else:
        rows = zip(chromosome, position / (1000 if source == "kb" else 1), values, strict=True)
        text = "".join(f"{name}\t{place:.10g}\t{value}\n" for name, place, value in rows)
        (path := tmp_path / "a.tsv").write_text(f"chrom\tposition ({source})\tlog2\n{text}")
        (profile,) = cnvviewer.read(path)
    counts = zip(profile.chromosomes, np.diff(profile.offsets), strict=True)
    assert {name: n for name, n in counts if not name.isdigit() or int(name) > 22} == expected


@pytest.mark.parametrize(("autosomes", "last"), [(HUMAN, "X"), (FISH, "23")])
def test_segments_tell_by_their_ends(tmp_path, autosomes, last):
    sizes = enumerate([*autosomes, autosomes[6]], 1)
    rows = "".join(f"a\t{name}\t1\t{size * 1e6:.0f}\t9\t0.1\n" for name, size in sizes)
    (path := tmp_path / "a.seg").write_text(f"ID\tchrom\tstart\tend\tnum.mark\tseg.mean\n{rows}")
    assert read_intervals(path)[0].chromosome[-1] == last
