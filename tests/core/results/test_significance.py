"""What a call hits, the gene table, and what a reviewer's judgement changes."""

import gzip
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import cnvviewer
from cnvviewer import Region
from cnvviewer.cli.main import main
from cnvviewer.core.genome import population
from cnvviewer.core.genome.curation import bundled_curation
from cnvviewer.core.genome.exons import Transcript
from cnvviewer.core.genome.genome import bundled_genome, current_symbol
from cnvviewer.core.genome.locus import gene_named
from cnvviewer.core.readers.gene_lists import read_gene_list
from cnvviewer.core.results import hits
from cnvviewer.core.results.annotating import annotate
from cnvviewer.core.results.iscn import iscn
from cnvviewer.core.results.recurring import recurrences
from cnvviewer.core.results.significance import by_gravity
from tests import cases
from tests.driver import write_table
from tests.people import Person, at

_ROLES = ("oncogene", "suppressor")


@pytest.fixture(scope="module")
def boy():
    person = Person("male").add(at("22", 18.9, 21.2), 0, -1).add(at("X", 31.72, 32.05), 0, -1)
    return cnvviewer.segment(person.add(at("4", 60, 66), 0, 1).array(name="boy"))


def test_a_deletion_names_its_syndrome_genes_and_exons(boy):
    gain, digeorge, dmd = boy.table(rows=boy.call_rows).to_dicts()
    assert digeorge["known_region"].startswith("DiGeorge syndrome, 22q11.2")
    assert digeorge["key_genes"].startswith("TBX1,") and 0 < digeorge["population_frequency"] < 0.01
    assert (dmd["key_genes"], dmd["exons"]) == ("DMD", "DMD 45-52")
    assert gain["known_region"] == gain["key_genes"] == ""
    assert by_gravity(boy)[-1] == boy.call_rows[0]
    assert repr(boy).startswith("boy: 1 gain, 2 losses (") and len(repr(boy)) < 100


def test_a_tumour_has_cancer_genes_first_and_no_syndrome():
    tumour = Person("female").add(at("22"), 0, -1).add(at("8"), 0, 1).array(purity=0.7)
    result = cnvviewer.segment(tumour, purity=0.7)
    gain, loss = result.table(rows=result.call_rows).to_dicts()
    assert loss["known_region"] == "" and "NF2" in loss["key_genes"].split(",")[:5]
    assert "MYC" in gain["key_genes"].split(",")[:3]


@pytest.mark.parametrize("forward", [True, False])
def test_exon_numbers_equal_counting(forward):
    start = np.arange(10, 100, 20)
    transcript = Transcript("t", "1", forward, start, start + 5)
    for low in range(5, 100):
        for high in range(low + 1, 101):
            held = [
                n + 1 if forward else 5 - n
                for n in range(5)
                if low < start[n] + 5 and high > start[n]
            ]
            part = transcript.part_in(low, high)
            if (low <= 10 and high >= 95) or high <= 10 or low >= 95:
                assert part == ""
            elif held:
                assert part == "-".join(map(str, sorted({min(held), max(held)})))
            else:
                assert part == f"intron {(start < low).sum() if forward else (start > low).sum()}"


@pytest.mark.parametrize(("build", "rhd"), [("GRCh38", 25_272_000), ("GRCh37", 25_598_000)])
def test_both_builds_have_symbols_exons_regions_and_frequencies(build, rhd):
    genome = bundled_genome(build)
    assert [gene_named(old, genome)[0] for old in ("GBA", "H3F3A", "SEPT9")] == [
        "GBA1",
        "H3-3A",
        "SEPTIN9",
    ]
    dmd, place = genome.transcript("DMD", "chrX"), gene_named("ELN", genome)[1]
    assert (len(dmd.start), dmd.is_forward, dmd.name[:9]) == (79, False, "NM_004006")
    call = Region("7", place.start - 700_000, place.end + 650_000)
    assert "Williams" in hits.known_regions(genome, call, "loss")[0].name
    assert population.frequency(build, Region("1", rhd, rhd + 55_000), "loss") > 0.3
    assert all(any(map(str.isdigit, source)) for source in genome.sources)


def test_cancer_genes_are_known_and_agree_with_public_lists(shared_data):
    def public(name):
        with gzip.open(shared_data / "annotation" / name) as file:
            table = pl.read_csv(file.read(), separator="\t")
        return {current_symbol(row["gene"]): row for row in table.to_dicts()}

    drivers, papers = public("intogen_drivers.tsv.gz"), public("cancermine.tsv.gz")
    roles, outvoted = bundled_curation().cancer_roles, []
    assert roles.keys() <= bundled_genome("GRCh38").gene_index.keys()
    for gene, role in roles.items():
        cited = papers.get(gene, {"oncogene": 0, "suppressor": 0})
        is_driver = drivers.get(gene, {"role": "none"})["role"] in role
        assert is_driver or any(cited[kind] for kind in _ROLES if kind in role), gene
        if not is_driver and max(_ROLES, key=cited.get) not in role:
            outvoted.append(gene)
    # Text mining counts a fusion partner, such as ETV6, as an oncogene.
    assert len(outvoted) <= 0.03 * len(roles)


def test_clingens_current_lists_add_to_the_bundled_ones(shared_data):
    lists = sorted((shared_data / "annotation").glob("ClinGen*"))
    person = Person("female").add(at("22", 18.9, 21.2), 0, -1).add(at("11", 31, 33), 0, -1)
    result = cnvviewer.segment(person.array(), gene_list=lists)
    pax6, digeorge = result.table(rows=result.call_rows).to_dicts()
    assert "PAX6" in pax6["key_genes"] and "DiGeorge" in digeorge["known_region"]
    assert "Dosage of genes: ClinGen (06 Feb 2026)" in result.genome.sources


@pytest.mark.parametrize(
    "text",
    [
        "epha5\nMLL\n",
        "Our panel\n\nGene\tWhy\nEPHA5\tx\nMLL\ty\n",
        "EPHA5, MLL\n",
        "Symbol\nEPHA5\nMLL",
    ],
)
def test_a_labs_list(boy, tmp_path, text):
    (path := tmp_path / "ours.txt").write_text(text)
    assert list(read_gene_list(path).listed) == ["EPHA5", "KMT2A"]
    listed = replace(boy, context=boy.context.with_files(gene_list=path))
    assert listed.table(["key_genes"], boy.call_rows[:1]).item() == "EPHA5"


def test_a_name_that_is_no_gene_is_pointed_out(boy, tmp_path):
    (path := tmp_path / "ours.txt").write_text("TBX1\nTXB1\nHIST1H4B\n")
    listed = replace(boy, context=boy.context.with_files(gene_list=path))
    assert listed.track_warning == "These names in ours.txt are no known genes: TXB1."


def test_the_gene_command_has_a_row_for_each_sample_and_gene(boy, tmp_path, capsys):
    files = [
        write_table(p, tmp_path / f"{p.name}.tsv") for p in (boy.profile, Person("female").array())
    ]
    command = ["genes", *map(str, files), "--build", "hg38", "-o", str(out := tmp_path / "g.tsv")]
    assert main([*command, "--gene", "dmd,HER2", "--gene", "UTY", "--gene", "OR4F5"]) == 0
    table = pl.read_csv(out, separator="\t")
    assert table.select("gene", "state", "whole_copies").rows() == [
        ("DMD", "homozygous deletion", 0), ("ERBB2", "regular", 2), ("UTY", "regular", 1),
        ("OR4F5", "not measured", None), ("DMD", "regular", 2), ("ERBB2", "regular", 2),
        ("UTY", "not measured", None), ("OR4F5", "not measured", None),
    ]  # fmt: skip
    profile, dmd = boy.profile, table.row(0, named=True)
    on = profile.probes_of(profile.index_of("X"))
    own = profile.log2ratio[on][(profile.end[on] >= dmd["start"]) & (profile.end[on] <= dmd["end"])]
    assert (dmd["probes"], dmd["mean"]) == (len(own), pytest.approx(own.mean(), abs=2e-4))
    assert (
        main([*command, "--gene", "TP533"]) == 1 and "Did you mean TP53" in capsys.readouterr().err
    )


def test_a_class_keeps_a_call_from_every_filter_and_an_artefact_from_iscn(boy):
    notes = annotate(boy, boy.call_rows[0], "benign")
    for strict in ({"min_size": 10**8}, {"min_probes": 10**4}, {"min_amplitude": 5}):
        result = replace(cnvviewer.segment(boy.profile, **strict), notes=notes)
        assert cases.calls(result) == cases.calls(boy)[:1]
    assert "4q" in iscn(boy)
    assert "4q" not in iscn(replace(boy, notes=annotate(boy, boy.call_rows[0], "artefact")))


def test_kind_and_copies_can_be_overruled(boy):
    row = boy.call_rows[1]
    ruled = replace(boy, notes=annotate(boy, row, kind="gain", copies=4))
    assert ruled.table(["call", "whole_copies", "edited"], [row]).row(0) == ("gain", 4, True)
    assert "x4" in iscn(ruled)
    assert len(replace(boy, notes=annotate(boy, row, kind="regular")).call_rows) == 2


def test_sizes_differ_by_kind(boy):
    result = cnvviewer.segment(boy.profile, min_size=10**8, min_loss_size=10**6)
    assert [call[0] for call in cases.calls(result)] == ["22"]


def test_recurrence_needs_the_same_kind_and_half_of_the_longer_call():
    def result(*events):
        return cases.result(events=events)

    own = result(("chr8", 20, 30, 0.6), ("chr9", 20, 30, -0.7))
    others = [
        result(("chr8", 22, 33, 0.6)),
        result(("chr8", 20, 60, 0.6), ("chr9", 20, 30, 0.6)),
        own,
    ]
    assert recurrences(own, own.call_rows, others).tolist() == [2, 1]


def test_the_api_plots_reports_and_fits(boy, tmp_path, qapp):
    assert boy.plot(locus="TBX1").png.startswith(b"\x89PNG")
    assert boy.genes("TBX1", "MYC")["state"].to_list() == ["loss", "regular"]
    noted = replace(boy, notes=annotate(boy, boy.call_rows[0], "artefact", "a wave"))
    noted.report(tmp_path / "a.html", conclusion="<b>22q11.2</b>", reviewer="QC bench")
    page = (tmp_path / "a.html").read_text()
    assert "&lt;b&gt;22q11.2" in page and "QC bench" in page and "Calls: 2" in page
    assert "a wave" not in page and page.index("DMD 45-52") < page.index("DiGeorge")
    tumour = Person("female").add(at("8"), 0, 1).add(at("9"), 0, -1).add(at("5"), 0, 2)
    fitted = cnvviewer.segment(tumour.array(purity=0.6)).fit_purity()
    assert fitted.settings.purity == pytest.approx(0.6, abs=0.06) and "purity" in repr(fitted)
