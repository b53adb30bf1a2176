import gzip

import numpy as np
import pytest

import cnvviewer
from cnvviewer import InputError, Region
from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import build_warning
from cnvviewer.core.genome.links import browser_links
from cnvviewer.core.genome.locus import complete, format_locus, parse_locus
from cnvviewer.core.genome.stains import CENTROMERE
from cnvviewer.core.results.annotation import load_genome
from tests import cases

PROFILE = cases.profile(lengths={"chr8": 145, "chr17": 80, "chrX": 150})
MYC = Region("chr8", 127_735_433, 127_742_951)


def test_spans_agree_with_brute_force():
    random = np.random.default_rng(0)
    start = random.integers(0, 900, 40)
    end = start + random.integers(1, 60, 40)
    spans = Features.of(["chr1"] * 40, start, end, [""] * 40, np.zeros(40)).on("1")
    covered = np.zeros(1100, bool)
    for low, high in zip(start, end, strict=True):
        covered[low:high] = True
    for low in range(0, 1000, 7):
        high = low + random.integers(1, 90)
        rows = np.flatnonzero((spans.start < high) & (spans.end > low))
        assert spans.within(low, high).tolist() == rows.tolist()
        assert spans.count([low], [high]) == len(rows)
        assert spans.covered([low], [high]) == covered[low:high].sum()


@pytest.mark.parametrize(
    ("name", "length"),
    [
        ("hg38", 248_956_422),
        ("GRCh37.p13", 249_250_621),
        ("HG18", 247_249_719),
        ("t2t", 248_387_328),
        ("mm10", 195_471_971),
        ("mm39", 195_154_279),
    ],
)
def test_bundled_bands_tile_chromosomes_of_the_right_length(name, length):
    genome = load_genome(name)
    assert genome.name in BUILDS and genome.length("chr1") == length
    for _, bands in genome.bands:
        assert bands.start[0] == 0 and (bands.start[1:] == bands.end[:-1]).all()


def test_a_build_is_never_assumed():
    assert load_genome(None) is None and load_genome("canFam3") is None
    assert canonical_build("canFam3") == "canFam3"
    assert "band" not in cases.result().table().columns
    with pytest.raises(InputError, match="need a genome build"):
        parse_locus("MYC", PROFILE, None)


def test_positions_beyond_the_build_are_warned_of():
    assert build_warning(PROFILE, load_genome("hg19")) == ""
    long = cnvviewer.Profile.from_arrays("8", [1, 146_000_000], [0, 0])
    assert build_warning(long, load_genome("hg19")) == ""
    assert "exceed GRCh38" in build_warning(long, load_genome("hg38"))


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("8", Region("chr8", 0, 145_138_636)),
        ("CHRx", Region("chrX", 0, 156_040_895)),
        ("8:127,000,000-129,000,000", Region("chr8", 126_999_999, 129_000_000)),
        ("chr8: 127 – 129 Mb", Region("chr8", 126_999_999, 129_000_000)),
        ("chr8\t500\t100", Region("chr8", 99, 500)),
        ("8:1.5k", Region("chr8", 1499, 1500)),
        ("8:0-9999999999", Region("chr8", 0, 145_138_636)),
        ("8q24.21", Region("chr8", 126_300_000, 130_400_000)),
        ("8q24", Region("chr8", 116_700_000, 145_138_636)),
        ("8q24.21-q24.22", Region("chr8", 126_300_000, 135_400_000)),
        ("17p", Region("chr17", 0, 25_100_000)),
        ("Xp22", Region("chrX", 0, 24_900_000)),
        (" myc ", MYC),
        ("c-Myc", MYC),
    ],
)
def test_loci(text, region):
    assert parse_locus(text, PROFILE, load_genome("hg38")) == region
    assert parse_locus(format_locus(region), PROFILE, load_genome("hg38")) == region


@pytest.mark.parametrize(
    ("text", "cause"),
    [("NOPE9", "no chromosome"), ("EGFR", "no probes"), ("8:900Mb", "beyond"), ("8q99", "band")],
)
def test_bad_loci(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_locus(text, PROFILE, load_genome("hg38"))


def test_completion():
    genome = load_genome("hg38")
    assert complete("myc", PROFILE, genome)[:3] == ["MYC", "MYCL", "MYCN"]
    assert complete("her2", PROFILE, genome)[0] == "ERBB2"
    assert complete("8q24.2", PROFILE, genome) == ["8q24.21", "8q24.22", "8q24.23"]
    assert complete("chr1", PROFILE, None) == ["chr17"]


def test_links():
    assert browser_links(Region("8", 9, 20), "hg19") == {
        "UCSC": "https://genome.ucsc.edu/cgi-bin/hgTracks?db=hg19&position=chr8%3A10-20",
        "Ensembl": "https://grch37.ensembl.org/Homo_sapiens/Location/View?r=8%3A10-20",
    }
    assert browser_links(MYC, None) == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("genes.bed", "chr2\t99\t150\tAbc\nchr2\t170\t200\tAbc\n"),
        ("genes.csv", "Gene;Chrom;Start;End\r\nAbc;2;100;200\r\n"),
        ("genes.gtf", '#!x\n2\ts\tgene\t100\t200\t.\t+\t.\tgene_id "G1"; gene_name "Abc";\n'),
        ("exons.gtf", '2\ts\texon\t100\t200\t.\t+\t.\tgene_id "Abc";\n'),
        ("genes.gff3", "##gff-version 3\n2\ts\tgene\t100\t200\t.\t-\t.\tID=g;Name=Abc\n"),
    ],
)
def test_own_genes(tmp_path, name, text):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    genes = load_genome("canFam3", genes_file=path).genes.on("2")
    assert (genes.start.tolist(), genes.end.tolist(), list(genes.name)) == ([99], [200], ["Abc"])


def test_own_bands(tmp_path):
    path = tmp_path / "cytoBand.txt"
    path.write_text("chr1\t0\t50\tp1\tgpos50\nchr1\t50\t70\tp0\tacen\nchr1\t70\t99\tq1\tgneg\n")
    genome = load_genome(None, path)
    bands = genome.bands.on("1")
    centromere = bands[bands.value == CENTROMERE]
    assert (genome.length("1"), centromere.start[0], centromere.end[-1]) == (99, 50, 70)
    (path := tmp_path / "named.csv").write_text("Band,Chr,Start,End\np1,1,0,50\n,,,\nq1,1,50,80\n")
    assert load_genome(None, path).bands.on("chr1").name.tolist() == ["p1", "q1"]
    (path := tmp_path / "bad.txt").write_text("chr1\t0\t50\tp1\tgneg\nchr1\t90\t70\tq1\tgneg\n")
    with pytest.raises(InputError, match=r"bad\.txt: band 2"):
        load_genome(None, path)
