"""The files of sequencing tools, each written from one small tumour."""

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
FILES = {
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
    assert (profile.baf is not None) == (format in ("FACETS pileup", "Sequenza"))


def test_a_window_reaches_to_the_next(saved):
    (profile,) = read(saved("a.tsv", COBALT))
    assert (profile.end - profile.start == WIDTH).all()


def test_samtools_depth_counts_from_one(saved):
    (profile,) = read(saved("a.txt", "".join(f"c {n} {900 + n % 7}\n" for n in range(1, 301))))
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
    with pytest.raises(InputError, match="bcftools query"):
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
