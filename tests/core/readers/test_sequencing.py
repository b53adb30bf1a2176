"""The files of sequencing tools, each written from one small tumour."""

import shutil
import subprocess

import numpy as np
import pytest

import cnvviewer
from cnvviewer import InputError, read
from tests import cases

BINS, WIDTH = 100, 1000
GAIN = ("2", 30 * WIDTH + 1, "gain")


def rows(pattern, chromosomes="123456"):
    random, lines = np.random.default_rng(1), []
    for c in chromosomes:
        for n in range(BINS):
            gained = c == "2" and 30 <= n < 70
            ratio = (1.5 if gained else 1) * random.normal(1, 0.04)
            baf = (1 / 3 if gained else 0.5) + random.normal(0, 0.02)
            reads = round(400 * ratio)
            alt = round(reads * baf)
            cells = {
                "z": n * WIDTH,
                "p": n * WIDTH + 1,
                "e": (n + 1) * WIDTH,
                "mid": n * WIDTH + 437,
            }
            cells |= {"ratio": ratio, "copies": 2 * ratio, "log2": np.log2(ratio), "baf": baf}
            cells |= {"reads": reads, "log_reads": np.log2(reads), "depth": ratio / 5}
            lines.append(pattern.format(c=c, n=n, alt=alt, ref=reads - alt, **cells) + "\n")
    return "".join(lines)


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (path := tmp_path / name).write_text(text.replace(" ", "\t"))
        return path

    return save


COBALT = "chromosome position referenceGCRatio tumorGCRatio tumorGCContent\n" + rows(
    "{c} {p} 1.01 {ratio:.4f} 0.41"
)
AMBER = "chromosome position tumorBAF tumorModifiedBAF normalBAF\n" + rows(
    "{c} {mid} {baf:.3f} 0.5 0"
)
VCF = "##fileformat=VCFv4.2\n{}#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {}\n"
FILES = {
    "VCF": VCF.format("", "case")
    + rows("{c} {p} . A G . PASS . GT:BAF:LRR 0/1:{baf:.3f}:{log2:.3f}"),
    "VCF of read depths": VCF.format("", "case")
    + rows("{c} {p} . A G 9 . . GT:AD 0/1:{ref},{alt}"),
    "GEO SOFT": "^PLATFORM=GPL1\n!platform_table_begin\nID CHROMOSOMAL_LOCATION\n"
    + rows("m{c}_{n} {c}:{p}-{e}")
    + "!platform_table_end\n^SAMPLE=case\n!sample_table_begin\nID_REF VALUE\n"
    + rows("m{c}_{n} {log2:.3f}")
    + "!sample_table_end\n",
    "samtools depth": "#CHROM POS case.bam\n" + rows("{c} {p} {reads}"),
    "FACETS pileup": "Chromosome,Position,File1R,File1A,File1E,File1D,File2R,File2A,File2E\n"
    + rows("{c},{p},51,49,0,0,{ref},{alt},1"),
    "Sequenza": "chromosome position depth.ratio Af Bf zygosity.normal\n"
    + rows("{c} {p} {ratio:.3f} 0.5 {baf:.3f} het"),
    "COBALT": COBALT,
    "GATK gCNV": "@RG ID:x SM:case\nCONTIG START END LINEAR_COPY_RATIO\n"
    + rows("{c} {p} {e} {copies:.4f}"),
    "Gens": rows("o_{c} {z} {p} 0.1", "1") + rows("d_{c} {z} {p} {log2:.4f}"),
    "mosdepth": rows("{c} {z} {e} gene{n} {depth:.3f}"),
    "CNVkit coverage": "chromosome start end gene depth log2\n"
    + rows("{c} {z} {e} - {reads}.01 {log_reads:.4f}"),
    "DRAGEN": "contig start stop name case1 improper_pairs\n"
    + rows("{c} {z} {e} t{n} {reads} {n}"),
    "ichorCNA": "chr start end log2_TNratio_corrected\n" + rows("{c} {p} {e} {log2:.4f}"),
}


@pytest.mark.parametrize("format", FILES)
def test_each_gives_one_sample_with_its_gain(saved, format):
    (profile,) = read(
        saved("case.regions.bed" if format == "mosdepth" else "case.txt", FILES[format])
    )
    assert profile.source.format == format and profile.name.startswith("case")
    result = cnvviewer.segment(profile)
    assert [(name, start, kind) for name, start, _, kind in cases.calls(result)] == [GAIN]
    assert (result.segments.baf is not None) == format.startswith(("FACETS", "Sequenza", "VCF"))


def test_a_window_reaches_to_the_next(saved):
    (profile,) = read(saved("a.tsv", COBALT))
    assert (profile.end - profile.start == WIDTH).all()


def test_samtools_depth_counts_from_one(saved):
    (profile,) = read(saved("a.txt", "".join(f"c {n} {900 + n * n % 7}\n" for n in range(1, 301))))
    assert (profile.source.format, profile.start[0], len(profile)) == ("samtools depth", 0, 300)


@pytest.mark.parametrize(
    "alleles", [AMBER, "CONTIG POSITION REF_COUNT ALT_COUNT\n" + rows("{c} {mid} {ref} {alt}")]
)
def test_snps_between_the_bins_starts_are_used_but_are_no_sample(saved, alleles):
    (profile,) = read([saved("a.tsv", COBALT), snps := saved("b.tsv", alleles)])
    assert np.isfinite(profile.baf).all() and profile.baf_normal is None
    assert profile.baf[130:170].mean() == pytest.approx(1 / 3, abs=0.02)
    with pytest.raises(InputError, match="frequencies alone"):
        read(snps)


def test_a_plink_map_places_probes(saved):
    values = saved("a.txt", "Name LRR\n" + rows("rs{c}_{n} {log2:.3f}"))
    (profile,) = read([values, saved("a.bim", rows("{c} rs{c}_{n} 0 {p} A G"))])
    assert cases.calls(cnvviewer.segment(profile))[0][:2] == GAIN[:2]


def test_a_sample_is_no_build(saved):
    text = "@RG ID:x SM:MM10\nCONTIG START END LOG2_COPY_RATIO\n" + rows("{c} {p} {e} {log2:.3f}")
    assert read(saved("a.tsv", text))[0].build is None


def test_two_arrays_are_not_averaged_unasked(saved):
    path = saved("a.tsv", "chromosome position log2\n" + 2 * rows("{c} {p} {log2:.3f}"))
    with pytest.raises(InputError, match="like 2 arrays"):
        read(path)
    assert len(read(path, columns={"sample": ""})[0]) == 1200


def test_the_quality_of_a_vcf_is_no_sample(saved):
    text = "#CHROM POS ID REF ALT QUAL FILTER INFO\n" + rows("{c} {p} . A G {reads} PASS .")
    with pytest.raises(InputError, match="does not measure copy number"):
        read(saved("a.vcf", text), scale="counts")


@pytest.mark.parametrize(
    ("floor", "is_deletion"),
    [("0 -24.5", True), ("9 -10", True), ("9 -inf", True), ("9 -1022", False)],
)
def test_a_run_at_a_floor_is_a_deletion_and_a_lone_bin_is_not(saved, floor, is_deletion):
    lines = rows("{c} {z} {e} - {reads} {log2:.3f} 1", "13456").splitlines()
    for n in (*range(40, 50), 150, 270):
        lines[n] = " ".join([*lines[n].split()[:4], floor, "1"])
    (profile,) = read(
        saved("a.cnr", "\n".join(["chromosome start end gene depth log2 weight", *lines]))
    )
    assert len(profile) == (498 if is_deletion else 488)
    expected = [("1", 40 * WIDTH + 1, 50 * WIDTH, "loss")] if is_deletion else []
    assert cases.calls(cnvviewer.segment(profile)) == expected


def test_a_bin_without_reads_in_the_reference_is_skipped(saved):
    text = "chromosome start end gene depth log2 weight\n" + rows("{c} {z} {e} - 9 {log2:.3f} 1")
    empty = text.replace("\n1 5000 6000 - 9", "\n1 5000 6000 - 0")
    (profile,) = read(saved("a.cnr", text), reference=saved("b.cnr", empty))
    assert len(profile) == 599


@pytest.mark.skipif(not shutil.which("bcftools"), reason="needs bcftools")
@pytest.mark.parametrize("kind", ["b", "u", "z"])
def test_what_bcftools_packs_reads_the_same(saved, tmp_path, kind):
    header = "".join(f"##contig=<ID={name}>\n" for name in "123456")
    header += '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">\n'
    text = saved(
        "a.vcf", VCF.format(header, "002 mean") + rows("{c} {p} . A G . . . AD 9,9 {ref},{alt}")
    )
    subprocess.run(["bcftools", "view", f"-O{kind}", "-o", tmp_path / "b", text], check=True)
    plain, packed = read(text), read(tmp_path / "b")
    assert [profile.name for profile in packed] == ["002", "mean"]
    assert [p.checksum for p in packed] == [p.checksum for p in plain]
    (tmp_path / "cut").write_bytes((tmp_path / "b").read_bytes()[:-301])
    with pytest.raises(InputError, match="cut off"):
        read(tmp_path / "cut")


def test_depths_of_a_vcf(saved):
    records = [
        "1 10 . A G . PASS . AD:DP 30,10:45",
        "1 20 . A G,T . . . AD 1,20,19",
        "1 30 . AT A . PASS . AD 5,5",
        "1 40 . A G . LowQual . AD 5,5",
        "1 50 . A <NON_REF> . . . DP 33",
        "1 60 . A G . . . AD:DP .:.",
    ]
    (profile,) = read(saved("a.vcf", VCF.format("", "s") + "\n".join(records)))
    assert profile.counts.tolist() == [40, 40, 33]
    np.testing.assert_allclose(profile.baf, [0.25, 0.975, np.nan])
    assert profile.source.skipped == {"indels": 1, "that failed a filter": 1, "without a value": 1}


@pytest.mark.parametrize(
    "alleles",
    [
        VCF.format("", "other") + rows("{c} {mid} . A G . . . AD {ref},{alt}"),
        rows("d_{c} {mid} {mid} {baf:.3f}") + "d_6 99999 99999 1.0\n",
    ],
)
def test_a_vcf_or_gens_file_gives_the_alleles_of_bins(saved, alleles):
    alleles = alleles.replace("d_1 437 437 0", "d_1 436 436 1\nd_1 437 437 0")
    (profile,) = read([saved("a.tsv", COBALT), saved("b.txt", alleles)])
    assert profile.baf[130:170].mean() == pytest.approx(1 / 3, abs=0.02)


def test_sequenza_tells_which_snps_are_heterozygous(saved):
    (profile,) = read(saved("a.seqz", FILES["Sequenza"].replace("het", "hom", 5)))
    assert profile.baf_normal[:7].tolist() == [0] * 5 + [0.5] * 2


def test_samtools_depth_of_several_files(saved):
    text = "".join(f"c {n} {900 + n * n % 7} {30 + n * n % 11} \n" for n in range(1, 301))
    assert [profile.counts[0] for profile in read(saved("a.txt", text))] == [901, 31]


def test_each_sample_of_a_soft_file_has_its_own_columns(saved):
    second = "^SAMPLE=b\n!sample_table_begin\nID_REF CH1 VALUE\n" + rows("m{c}_{n} {reads} 0.25")
    samples = read(saved("a.soft", FILES["GEO SOFT"] + second))
    assert [(p.name, len(p)) for p in samples] == [("b", 600), ("case", 600)]
    assert (samples[0].log2ratio == 0.25).all()
    other = second.replace("=b\n", "=b\n!Sample_platform_id=GPL2\n")
    with pytest.raises(InputError, match="b is on the platform GPL2"):
        read(saved("a.soft", FILES["GEO SOFT"] + other))


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("covered relative_coverage", "{ratio:.3f} {ratio:.3f}"),
        ("hits mapped", "{reads} {alt}"),
        ("skew tm", "{log2:.3f} {reads}"),
        ("raw_log2 corrected_log2", "{log2:.3f} {log2:.3f}"),
        ("evenness", "{ratio:.3f}"),
    ],
)
@pytest.mark.parametrize("scale", [None, "counts"])
def test_columns_of_unknown_meaning_are_asked_about(saved, header, cells, scale):
    path = saved("a.tsv", f"chr pos {header}\n" + rows("{c} {p} " + cells))
    with pytest.raises(InputError, match="--column value=NAME"):
        read(path, scale=scale)
    assert len(read(path, columns={"value": header.split()[0]}, scale="ratio")) == 1


@pytest.mark.parametrize(
    ("header", "cells", "names"),
    [
        ("HeLa", "{log2:.3f}", ["HeLa"]),
        ("liver lung hits", "{log2:.3f} {log2:.2f} {reads}", ["liver", "lung"]),
        ("T1 T2", "{ratio:.3f} {ratio:.2f}", ["T1", "T2"]),
        ("normalized_ratio", "{ratio:.3f}", ["a"]),
    ],
)
def test_columns_that_look_alike_as_measurements_are_samples(saved, header, cells, names):
    path = saved("a.tsv", f"chr pos {header}\n" + rows("{c} {p} " + cells))
    assert [profile.name for profile in read(path)] == names


def test_calls_are_no_ratios(saved):
    lines = (f"f{n} 1 {n}01 {n}99 {(n > 150) - (n < 30)}\n" for n in range(1, 200))
    with pytest.raises(InputError, match="like calls"):
        read(saved("a.tsv", "feature chromosome start end S1\n" + "".join(lines)))


def emptied(pattern, hole):
    """The rows of chromosomes without a change, with ten bins of the first written as `hole`."""
    lines, holes = (rows(one, "13456").splitlines(keepends=True) for one in (pattern, hole))
    return "".join(lines[:40] + holes[40:50] + lines[50:])


HOLE = ("1", 40 * WIDTH + 1, 50 * WIDTH)
SPAN = "{c} {z} {e} "


@pytest.mark.parametrize("depth", ["{reads}", "{depth:.3f}"])
def test_bins_without_reads_are_not_measured_until_a_normal_tells(saved, tmp_path, depth):
    (profile,) = read(saved("a.regions.bed", emptied(SPAN + depth, SPAN + "0")))
    result = cnvviewer.segment(profile, all_segments=True)
    assert result.table(["start", "end"]).rows()[:2] == [(1, 40_000), (50_001, 100_000)]
    result.write(tmp_path / "a.bed")
    assert "1\t40000\t50000\ta.regions|not_measured|" in (tmp_path / "a.bed").read_text()
    normal = saved("n.regions.bed", rows(SPAN + depth, "65431"))
    assert cases.calls(cnvviewer.segment(profile, panel=normal)) == [(*HOLE, "loss")]
    (divided,) = read(profile.source.path, reference=normal)
    assert cases.calls(cnvviewer.segment(divided)) == [(*HOLE, "loss")]


@pytest.mark.parametrize(("value", "floor"), [("{reads}", "0"), ("{log2:.3f}", "-20")])
def test_other_samples_tell_whether_a_place_can_be_read(saved, value, floor):
    for second, expected in ((value, [(*HOLE, "loss")]), (floor, [])):
        text = emptied(f"{SPAN}{value} {value}", f"{SPAN}{floor} {second}")
        path = saved("a.tsv", "chrom chromStart chromEnd S1 S2\n" + text)
        (first,) = read(path, scale="counts" if floor == "0" else None, samples=["S1"])
        assert cases.calls(cnvviewer.segment(first)) == expected
        assert len(first.after_unmeasured) == 1 - len(expected)
