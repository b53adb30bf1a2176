"""Each format, written with the same three probes, and the fuzzing of them all."""

import random
from contextlib import chdir
from math import log

import numpy as np
import pytest

from cnvviewer import InputError, read
from cnvviewer.core.readers import file_kind, read_bins, read_intervals, read_table

PROBES = [("1", 1000, -1.0), ("1", 2000, 0.0), ("X", 3000, 1.0)]


def rows(pattern, x="X"):
    return "".join(
        pattern.format(
            c=chromosome.replace("X", x), p=position, z=position - 1, e=position + 59, v=value,
            ratio=2**value, copies=2 * 2**value, log10=value * log(2, 10), ln=value * log(2),
            kb=position / 1000, mb=position / 1e6, reads=int(100 * 2**value), id=f"p{position}",
        ) + "\n"
        for chromosome, position, value in PROBES
    )  # fmt: skip


FILES = {
    "Agilent Feature Extraction": "FEPARAMS | Grid_GenomicBuild\nDATA | hg19:GRCh37\n*\n"
    "FEATURES | FeatureNum | ControlType | ProbeName | SystematicName | PositionX | LogRatio\n"
    "DATA | 1 | 1 | DarkCorner | DarkCorner | 3.5 | 0.7\n"
    + rows("DATA | 2 | 0 | {id} | chr{c}:{p:09}-{e:09} | 3.5 | {log10}"),
    "Agilent CytoGenomics": "ProbeName | ChrName | Start | Stop | FeatureNum | Description | S1\n"
    + rows("{id} | chr{c} | {p} | {e} | 7 | 5' end, \"odd | {v}"),
    "Illumina Final Report": "[Header]\nGSGT Version,2.0.4\nNum SNPs,3\n[Data]\n"
    "SNP Name,Sample ID,GC Score,Chr,Position,X,Y,B Allele Freq,Log R Ratio\n"
    "rs0,S1,0.8,0,0,0.1,0.2,0.5,0.3\n" + rows("{id},S1,0.8,{c},{p},0.1,0.2,0.5,{v}", "XY"),
    "Illumina or PennCNV signals": "Index | Name | Address | Chr | Position | GenTrain Score | "
    "S1.GType | S1.Theta | S1.R | S1.B Allele Freq | S1.Log R Ratio\n"
    + rows("1 | {id} | 77 | {c} | {p} | 0.8 | AB | 0.5 | 1.1 | 0.5 | {v}"),
    "Affymetrix": "#%genome-version=hg19\nProbeSetName | Chromosome | Position | "
    "Log2Ratio (S1) | WeightedLog2Ratio (S1) | Weighted Log2Ratio | SmoothSignal (S1) | BAF (S1)\n"
    + rows("{id} | {c} | {p} | {v} | 0.1 | 0.1 | 2.1 | 0.5", "24"),
    "NimbleGen ratios": "PROBE_ID | SEQ_ID | CHROMOSOME | POSITION | RATIO | RATIO_CORRECTED\n"
    + rows("{id} | chr1:1-9 | chr{c} | {p} | 0.3 | {v}"),
    "NimbleGen GFF": "##gff-version 2\n"
    + rows("chr{c} | NimbleScan | S1 | {p} | {e} | {v} | . | . | a=b"),
    "UCSF SPROC": "Clone | Chromosome | Position | Bad_P | Log2Rat | RawRat | KB_POSITION\n"
    "bad | 1 | 1 | 1 | 3 | 8 | 9\nlost | 26 | 1 | 0 | 3 | 8 | 9\n"
    + rows("{id} | {c} | 2 | 0 | {v} | {ratio} | {kb}", "23"),
    "CNVkit": "chromosome | start | end | gene | depth | log2 | weight\n"
    "1 | 5 | 9 | - | 0 | -9 | 0.1\n" + rows("{c} | {z} | {e} | A,B | 80.5 | {v} | 0.5"),
    "GATK copy ratios": "@HD | VN:1.6\n@RG | ID:GATKCopyNumber | SM:S1\n"
    "CONTIG | START | END | LOG2_COPY_RATIO\n" + rows("{c} | {p} | {e} | {v}"),
    "GATK read counts": "@HD | VN:1.6\nCONTIG | START | END | COUNT\n1 | 1 | 9 | 0\n"
    + rows("{c} | {p} | {e} | {reads}"),
    "Control-FREEC": "Chromosome | Start | Ratio | MedianRatio | CopyNumber\n1 | 1 | -1 | 1 | 2\n"
    + rows("{c} | {p} | {ratio} | 1.01 | 2"),
    "QDNAseq": "feature | chromosome | start | end | S1\n1:1-9 | 1 | 1 | 9 | -1022\n"
    + rows("{c}:{p}-{e} | {c} | {p} | {e} | {v}"),
    "QDNAseq BED": 'track name="S1" description="copynumber"\n'
    + rows("{c} | {z} | {e} | {c}:{p}-{e} | {v} | +"),
    "IGV": "Chromosome | Start | End | Feature | S1\n" + rows("{c} | {z} | {e} | {id} | {v}"),
    "IGV, from QDNAseq": "#track coords=1\nchromosome | start | end | feature | S1\n"
    + rows("{c} | {p} | {e} | {id} | {v}"),
    "IGV copy numbers": "SNP | Chromosome | PhysicalPosition | S1\n"
    + rows("{id} | {c} | {p} | {copies}"),
    "ROMA": "PROBEID | CHROM | CHROM.POS | ABS.POS | S1\n"
    + rows("{id} | {c} | {p} | 9{p} | {ln}", "23"),
    "ASCAT": "chrs | pos | S1\n" + rows("{id} | {c} | {p} | {v}"),
    "WIG": "track type=wiggle_0\nfixedStep chrom=1 start=1000 step=1000 span=60\n50\n100\n0\n"
    "# remark\nvariableStep chrom=X span=60\n3000 200\n",
    "bedGraph": "browser hide all\ntrack type=bedGraph name=S1\n" + rows("chr{c} {z} {e} {v}"),
    "SEG": "ID | chrom | loc.start | loc.end | num.mark | seg.mean\n"
    + rows("S1 | {c} | {p} | {e} | 9 | {v}"),
    "table, in Mb": "Clone,Chr,Position (Mb),Log2 Ratio\n" + rows("{id},{c},{mb},{v}"),
    "table, of ratios": "chrom | pos | ratio | depth\n" + rows("{c} | {p} | {ratio} | 30"),
    "table, in log10": "chrom | pos | log10 ratio\n" + rows("{c} | {p} | {log10}"),
    "table, by locus": "Region | S1\n" + rows("chr{c}:{p:,}-{e:,} | {v}"),
    "table, bare": rows("{c} | {p} | {v}"),
    "table, with segment means": "chrom | start | end | log2ratio | seg.mean\n"
    + rows("{c} | {p} | {e} | {v} | 0.3"),
    "table, BED-like": "#chrom | chromStart | chromEnd | value\n" + rows("{c} | {z} | {e} | {v}"),
}


def assert_the_probes(profile):
    assert [name.removeprefix("chr") for name in profile.chromosomes] == ["1", "X"]
    assert profile.start.tolist() == [999, 1999, 2999]
    assert profile.log2ratio == pytest.approx([-1, 0, 1])


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_known_by_its_content(write, name):
    (profile,) = read(write(FILES[name], "S1.txt"))
    assert_the_probes(profile)
    assert (profile.name, profile.source.format) == ("S1", name.split(",")[0])
    assert profile.build == ("GRCh37" if "hg19" in FILES[name] else None)
    assert (profile.baf is not None) == ("BAF" in FILES[name] or "B Allele" in FILES[name])
    assert (profile.weight is not None) == (name == "CNVkit")
    assert (profile.counts is not None) == (name in ("WIG", "GATK read counts"))


@pytest.fixture
def bigwig(tmp_path):
    path = tmp_path / "track.bin"
    records = [(c, position - 1, position + 59, value) for c, position, value in PROBES]
    with chdir(tmp_path):
        pytest.importorskip("pybigtools").open("a.bw", "w").write({"1": 9000, "X": 9000}, records)
    return (tmp_path / "a.bw").rename(path)


def test_bigwig(bigwig, write):
    assert_the_probes(*read(bigwig))
    with pytest.raises(InputError, match="cut off or damaged"):
        read(write(bigwig.read_bytes()[:150]))


MAP = "Name,Chr,Position\n" + rows("{id},{c},{p}")
CHANNEL = "# software=NimbleScan\nIMAGE_ID | SEQ_ID | PROBE_ID | POSITION | X | PM\n"
SETS = {
    "report": {
        "report": "[Header]\n[Data]\nSNP Name | Log R Ratio\nunmapped | 0.2\n" + rows("{id} | {v}"),
        "map": MAP,
    },
    "GEO": {
        "matrix": '!Series_title | "A"\n!Sample_data_processing | "log10 ratio"\n'
        '!series_matrix_table_begin\n"ID_REF" | "GSM1"\n'
        + rows('"{id}" | {log10}') + "!series_matrix_table_end\n",
        "platform": "#ID = probe\n#CHROMOSOMAL_LOCATION = place\nID | CHROMOSOMAL_LOCATION\n"
        "DarkCorner | unmapped\n" + rows("{id} | chr{c}:{p}-{e}"),
    },
    "GenePix": {
        "slide": 'ATF | 1.0\n1 | 6\n"Type=GenePix Results 3"\n'
        "Block | Column | Row | Name | Log Ratio (635/532) | Flags\n1 | 1 | 9 | p1000 | 3 | -50\n"
        + rows("1 | 2 | {p} | {id} | {v} | 0"),
        "map": MAP,
    },
    "NimbleGen": {
        "9_532.pair": CHANNEL + rows("9 | s | {id} | 1 | 5 | {reads}"),
        "9_635.pair": CHANNEL + rows("9 | s | {id} | 1 | 5 | 100"),
        "design.pos": "PROBE_ID | CHROMOSOME | POSITION | COUNT\n" + rows("{id} | {c} | {p} | 1"),
    },
}  # fmt: skip


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("step", [1, -1])
def test_files_that_belong_together(write, name, step):
    paths = [write(text, file) for file, text in SETS[name].items()]
    (profile,) = read(paths[::step])
    assert_the_probes(profile)
    assert set(profile.source.paths) == set(paths)
    assert read(profile.source.path, **profile.source.options)[0].checksum == profile.checksum
    with pytest.raises(InputError, match="--probe-map"):
        read(paths[0])


def test_allele_frequencies_are_matched_by_place(write):
    table = " | chrs | pos | S1 | S2\n"
    logs = write(table + "".join(f"s{n} | 1 | {n} | -0.1 | 0.2\n" for n in range(1, 41)), "a")
    bafs = write(
        table + "".join(f"s{n} | 1 | {n} | {n / 40} | 0.5\n" for n in range(40, 1, -1)), "b"
    )
    first, second = read([bafs, logs])
    np.testing.assert_equal(first.baf, [np.nan, *np.arange(2, 41) / 40])
    assert set(second.baf[1:]) == {0.5}


def test_a_track_keeps_its_empty_bins(write):
    bins = read_bins(write(FILES["WIG"]))
    assert (bins.chromosomes, bins.offsets.tolist()) == (("1", "X"), [0, 3, 4])
    assert bins.value.tolist() == [50, 100, 0, 200]
    assert bins.end.tolist() == [1059, 2059, 3059, 3059]


@pytest.mark.parametrize("row", ["1 | 0 | 9 | {}", "variableStep chrom=1\n1 {}"])
def test_tracks_of_one_file_are_samples(write, row):
    text = f"track name=A\n{row.format(-0.5)}\ntrack name='B b'\n{row.format(0.25)}\n"
    assert [(p.name, *p.log2ratio) for p in read(write(text))] == [("A", -0.5), ("B b", 0.25)]


def mangled(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        junk = [
            b"\t",
            b"\n",
            b'"',
            b",",
            b" ",
            b"\0",
            b"\xff",
            b"-",
            b"1e999",
            b"9" * 25,
            b"#",
            b"=",
        ]
        match dice.randrange(5):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + dice.randint(1, 30)]
            case 2:
                data[at:at] = data[dice.randrange(at + 1) : at]
            case _:
                data[at : at + dice.randint(0, 2)] = dice.choice(junk)
    return bytes(data)


@pytest.mark.parametrize("name", [*FILES, *SETS])
def test_a_mangled_file_gives_a_result_or_a_clear_error(write, name, rounds=15):
    dice = random.Random(name)
    texts = SETS.get(name) or {"file": FILES[name]}
    for _ in range(rounds):
        paths = [write(text, file) for file, text in texts.items()]
        victim = dice.choice(paths)
        victim.write_bytes(mangled(victim.read_bytes(), dice))
        assert file_kind(victim) in ("probes", "intervals", "probe_map", "baf")
        for reader, given in ((read, paths), (read_intervals, victim), (read_table, victim)):
            try:
                result = reader(given)
            except InputError as error:
                assert str(victim.parent) in str(error)
                continue
            for profile in result if reader is read else ():
                assert np.isfinite(profile.log2ratio).all()
                assert (profile.end > profile.start).all() and profile.start.min() >= 0
