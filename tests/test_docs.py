"""The manual's examples run on simulated files, and its links lead somewhere."""

import re
import shlex
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cnvviewer
from cnvviewer.cli.main import COMMANDS, main
from cnvviewer.core.readers.formats import Format
from cnvviewer.core.saved.calls import record
from cnvviewer.core.saved.case import Case
from cnvviewer.core.saved.presets import save_preset
from cnvviewer.core.saved.workspace import Workspace, save_workspace

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAM = r"(?:cnvviewer|bash packaging/start\.sh)"
EXAMPLE = re.compile(
    r"^```python\n(?P<code>(?s:.*?))^```"
    r"|`(?P<call>cnvviewer\.\w+\(.*?\))`"
    rf"|(?:^ *|`){PROGRAM} (?P<command>[a-z-][^`\n]*?)(?=`|$| {{3}}| +#)",
    re.MULTILINE,
)
OUTPUT_FLAGS = "-o", "--truth", "--quality", "--figure"
PROBES = 2000


def examples_of(page):
    """Python as text, and commands as words. A line that names no file is prose, or the window."""
    text = re.sub(r"\\\n *", "", page.read_text("utf-8"))
    for code, call, command in (match.groups() for match in EXAMPLE.finditer(text)):
        if code or call:
            yield code or call
        elif re.search(r"\w\.[a-z]|\w/", command):
            yield shlex.split(command)


def probes(seed, gain=0.6):
    """A SNP array of ten chromosomes, with a gain on the eighth."""
    random, row = np.random.default_rng(seed), np.arange(PROBES)
    chromosome, position = 1 + row // 200, 1 + row % 200 * 500_000
    level = gain * ((chromosome == 8) & (position > 60e6))
    ratio = level + random.normal(0, 0.1, PROBES)
    columns = {
        "name": [f"p{number}" for number in row],
        "chromosome": chromosome,
        "position": position,
        "log2": ratio,
        "baf": np.clip(random.integers(0, 3, PROBES) / 2 + random.normal(0, 0.03, PROBES), 0, 1),
        "reads": random.poisson(500 * 2**level),
        "share": random.uniform(0.35, 0.6, PROBES),
    }
    return pl.DataFrame(columns)


def table(columns, seed=0, gain=0.6, above="", separator="\t"):
    """Makes a file. `columns` gives each heading a column of `probes`, or an expression."""

    def write(path):
        frame = probes(seed, gain).select(**columns)
        path.write_text(above + frame.write_csv(separator=separator, float_precision=4), "utf-8")

    return write


def wig(column, seed=0, gain=0.6):
    def write(path):
        with path.open("w", encoding="utf-8") as stream:
            for (name,), rows in probes(seed, gain).group_by("chromosome", maintain_order=True):
                stream.write(f"fixedStep chrom={name} start=1 step=500000 span=500000\n")
                stream.write(rows.select(column).write_csv(include_header=False))

    return write


def arrays(folder):
    folder.mkdir()
    for number in range(12):
        table(CNVKIT, seed=number, gain=0.6 * (number % 2))(folder / f"t{number}.cnr")


def clinic(path):
    stages = {"sample": [f"t{number}" for number in range(12)], "stage": ["1", "4"] * 6}
    pl.DataFrame(stages).write_excel(path)


def expression(path):
    values = np.random.default_rng(0).lognormal(7, 0.5, (60, 16))
    values[:10, ::2] *= 5
    frame = pl.DataFrame(values.round(), [f"s{number}" for number in range(16)], orient="row")
    frame.insert_column(0, pl.Series("gene", [f"g{number}" for number in range(60)]))
    frame.write_csv(path, separator="\t")


def samples(path):
    names, splits = [f"s{number}" for number in range(16)], ["train"] * 12 + ["test"] * 4
    frame = pl.DataFrame({"sample": names, "class": ["ALL", "AML"] * 8, "split": splits})
    frame.write_csv(path, separator="\t")


def workspace(path):
    table(CNVKIT)(data := path.with_suffix(".cnr"))
    (profile,) = cnvviewer.read(data)
    case = replace(Case.of(profile), calls=record(cnvviewer.segment(profile)))
    save_workspace(Workspace((case,)), path)


PLACE = {"chromosome": "chromosome", "position": "position"}
CNVKIT = {
    "chromosome": "chromosome",
    "start": pl.col("position") - 1,
    "end": pl.col("position") + 200,
    "gene": pl.lit("-"),
    "depth": "reads",
    "log2": "log2",
    "weight": "share",
}
ILLUMINA = {"SNP Name": "name", "Sample ID": pl.lit("S1"), "Log R Ratio": "log2"}
ASCAT = {"SNP": "name", "chrs": "chromosome", "pos": "position"}
PAIR = {"IMAGE_ID": pl.lit(123), "SEQ_ID": pl.lit("s"), "PROBE_ID": "name", "PM": "reads"}
FILES = {
    "tumour.cnr": table(CNVKIT),
    "new.cnr": table(CNVKIT),
    "primary.cnr": table(CNVKIT, gain=0),
    "relapse.cnr": table(CNVKIT, seed=1),
    "tumour.txt": table(PLACE | {"log2ratio": "log2", "BAF": "baf"}),
    "dense.txt": table(PLACE | {"log2ratio": "log2"}),
    "biopsies.tsv": table(PLACE | {"09.B1": "log2", "09.B2": pl.col("log2").reverse()}),
    "a.csv": table({"chr": "chromosome", "Locus": "position", "S1": "log2"}, separator=","),
    "FinalReport.txt": table(ILLUMINA, above="[Header]\n[Data]\n"),
    "SNP_Map.txt": table({"Name": "name"} | PLACE),
    "Tumor_LogR.txt": table(ASCAT | {"S1": "log2"}),
    "Tumor_BAF.txt": table(ASCAT | {"S1": "baf"}),
    "123_532.pair": table(PAIR),
    "123_635.pair": table(PAIR, seed=1, gain=0),
    "design.pos": table({"PROBE_ID": "name"} | PLACE),
    "tumour.wig": wig("reads"),
    "normal.wig": wig("reads", seed=1, gain=0),
    "gc.wig": wig("share"),
    "map.wig": wig(1 - pl.col("share") / 100),
    "case.cnvw": workspace,
    "lab.cnvp": lambda path: save_preset(cnvviewer.Settings(p_r=0.6), path),
    "arrays/": arrays,
    "normals/": arrays,
    "batch/": arrays,
    "case.txt": table(CNVKIT, seed=20),
    "clinic.xlsx": clinic,
    "expression.tsv": expression,
    "samples.tsv": samples,
}


def outputs_of(example):
    if isinstance(example, str):
        return re.findall(r"\.write\(\"(.*?)\"", example)
    return [example[index + 1] for index, word in enumerate(example) if word in OUTPUT_FLAGS]


def files_at(name):
    return sorted(Path(name).iterdir()) if Path(name).is_dir() else [Path(name)]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples_of(page))], ids=lambda page: page.name
)
def test_the_examples_run_and_write_what_they_name(page, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    examples = list(examples_of(page))
    for name, make in FILES.items():
        if name in str(examples):
            make(Path(name))
    FILES["tumour.cnr"](Path("own.cnr"))
    names = {"cnvviewer": cnvviewer, "Format": Format, "profiles": cnvviewer.read("own.cnr") * 2}
    for example in examples:
        outputs = outputs_of(example)
        for file in (file for name in outputs for file in files_at(name)):
            file.unlink(missing_ok=True)  # an earlier example may have used the name
        if isinstance(example, str):
            exec(example, names)
        else:
            assert main(example) == 0, example
        for name in outputs:
            assert files_at(name) and all(file.stat().st_size for file in files_at(name)), example
            if name.endswith(".bed"):
                assert re.search(r"\|(gain|loss)\|", Path(name).read_text("utf-8")), example


def test_every_flag_that_the_pages_name_exists():
    flags = set()
    for command in ([], *([name] for name in COMMANDS)):
        with redirect_stdout(StringIO()) as shown, pytest.raises(SystemExit):
            main([*command, "--help"])
        flags.update(re.findall(r"--[\w-]+", shown.getvalue()))
    for page in PAGES:
        named = re.findall(rf"(?:`|{PROGRAM} (?:\w+ )?)(--[\w-]+)", page.read_text("utf-8"))
        assert set(named) <= flags, page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
