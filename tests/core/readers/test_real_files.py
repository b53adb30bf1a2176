"""Files as other programs wrote them, against values worked out apart from this reader."""

import csv

import numpy as np
import pytest

from cnvviewer.core.model.chromosomes import bare_name
from cnvviewer.core.readers import NeedsAnswer, file_kind, read

FOLDERS = [
    *("affymetrix_text", "agilent_fe", "ascat_logr", "bedgraph", "bigwig", "cnvkit_cnr"),
    *("gatk_denoisedcr", "genepix_gpr", "igv_cn", "illumina_final_report", "kb_table"),
    *("nimblegen_pair", "oncoscan_text", "penncnv_signal", "seg", "ucsf_sproc", "wide_table"),
    "wig_counts",
]


@pytest.mark.parametrize("folder", FOLDERS)
@pytest.mark.parametrize("backwards", [False, True])
def test_a_folder_gives_its_known_values(shared_data, folder, backwards):
    with (shared_data / "formats" / "expected.tsv").open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        known = next(row for row in rows if row["file"].startswith(folder) and row["samples"])
    profiles = read(sorted((shared_data / "formats" / folder).iterdir(), reverse=backwards))
    first = profiles[0]
    assert len(profiles) == int(known["samples"])
    assert len(first) == int(known["usable_probes"])
    assert np.median(first.log2ratio) == pytest.approx(float(known["median_log2"]), abs=1e-6)
    chromosome, position = known["first_probe"].split(":")
    start = int(position) - ("0-based" not in known["position_convention"])
    probes = first.probes_of([bare_name(name) for name in first.chromosomes].index(chromosome))
    there = np.abs(first.start[probes] - start) <= ("allow 1 bp" in known["position_convention"])
    assert np.isclose(first.log2ratio[probes][there], float(known["first_log2"]), atol=1e-6).any()


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("genepix_gpr/10Mbslide28.gpr", "probe_map"),
        ("illumina_final_report/FinalReport1664.txt", "probe_map"),
        ("nimblegen_pair/MOD_20551_PMT1_pair.txt", "reference"),
        ("ascat_logr/tumour.BAF.txt", "scale"),
    ],
)
def test_a_file_without_its_companion_says_what_is_missing(shared_data, name, missing):
    with pytest.raises(NeedsAnswer) as caught:
        read(shared_data / "formats" / name)
    assert caught.value.missing == missing
    assert "--" + missing.replace("_", "-") in str(caught.value)


def test_kinds(shared_data):
    kinds = {path.name: file_kind(path) for path in (shared_data / "formats").glob("*/*")}
    assert {name: kind for name, kind in kinds.items() if kind != "probes"} == {
        "tumour.BAF.txt": "baf",
        "cloneinfo.txt": "probe_map",
        "SNP_info.csv": "probe_map",
        "MOD_2003-12-05_SUZ12_1in2.pos": "probe_map",
        "cw-tr-log2.seg": "intervals",
    }


def test_allele_frequencies_are_kept(shared_data):
    (tumour,) = read(shared_data / "examples" / "tumour_chr1_with_baf.tsv.gz")
    assert (tumour.log2ratio[0], tumour.baf[0], tumour.baf_normal[0]) == (-0.0909, 0.0646, 0.1161)
    first, second = read((shared_data / "formats" / "ascat_logr").iterdir())
    assert (first.baf[0], second.baf[0]) == (0.51596, 0.99262)
