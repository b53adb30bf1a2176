"""ClinGen's curation lists as published, and a lab's own list of genes."""

import re
from contextlib import closing
from pathlib import Path

import polars as pl

from cnvviewer.core.genome.builds import canonical_build
from cnvviewer.core.genome.curation import Curation, Dosage, by_change, parse_place
from cnvviewer.core.genome.genome import current_symbol
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import read_table, text
from cnvviewer.core.readers.vocabulary import key

_CLINGEN = re.compile(r"haploinsufficiency[ _]score", re.IGNORECASE)
_DATE = re.compile(r'^"?#\s*(\d{1,2} [A-Za-z]{3}),? ?(\d{4})', re.MULTILINE)
_BUILD = re.compile(r"reported on (GRCh3[78])", re.IGNORECASE)
_GENE_TITLE = re.compile(r"(?:hgnc|hugo|approved)?(?:genes?|(?:gene)?symbols?|genenames?)")


def is_clingen_list(path: Path) -> bool:
    try:
        return bool(_CLINGEN.search(_head(path)))
    except InputError:
        return False


def read_gene_list(path: Path) -> Curation:
    return _clingen(path) if is_clingen_list(path) else _own(path)


def _head(path: Path) -> str:
    with closing(text.blocks(path, Job(), size=1 << 13)) as blocks:
        return next(blocks, "")


def _clingen(path: Path) -> Curation:
    head = _head(path)
    table = read_table(path, expected=lambda title: bool(_CLINGEN.fullmatch(title)))
    table = table.rename({name: key(name) for name in table.columns if key(name)})
    scores = "haploinsufficiencyscore", "triplosensitivityscore"
    date, build = _DATE.search(head), _BUILD.search(head)
    dated = " ".join(date.groups()) if date else "undated"
    if {"genesymbol", *scores} <= set(table.columns):
        rows = table.select("genesymbol", *scores).drop_nulls("genesymbol").rows()
        genes = {current_symbol(name): Dosage(name, by_change(*own)) for name, *own in rows}
        return Curation(genes, sources=(f"Dosage of genes: ClinGen ({dated})",))
    wanted = "iscaid", "iscaregionname", "genomiclocation", *scores
    if not build or not set(wanted) <= set(table.columns):
        raise InputError(
            f"{path}: it lacks ClinGen's columns, or the line that names the build. Give the gene "
            "or region curation list as it is published"
        )
    regions = {}
    for identifier, name, where, *own in table.select(wanted).drop_nulls(wanted[:2]).rows():
        place = parse_place(where or "")
        places = {canonical_build(build[1]): place} if place else {}
        regions[identifier] = Dosage(name, by_change(*own), places=places)
    return Curation(regions=regions, sources=(f"Dosage of regions: ClinGen ({dated})",))


def _own(path: Path) -> Curation:
    """A column called `gene` or `symbol`; else the first, or all the cells of a single row."""
    table = read_table(path, expected=lambda title: bool(_GENE_TITLE.fullmatch(key(title))))
    titled = [name for name in table.columns if _GENE_TITLE.fullmatch(key(name))]
    if titled:
        cells = table[titled[0]].drop_nulls().to_list()
    else:
        # With nothing but words, the first row is taken for a header.
        cells = _first_cells(table) if table.height else table.columns
    symbols = [word for cell in cells for word in re.split(r"[\s,;]+", cell) if word]
    symbols = [word for word in symbols if not _GENE_TITLE.fullmatch(key(word))]
    if not symbols:
        raise InputError(f"{path}: it lists no gene; write one symbol a line")
    listed = dict.fromkeys(map(current_symbol, symbols), path.name)
    return Curation(listed=listed, sources=(f"Your list: {path.name}",))


def _first_cells(table: pl.DataFrame) -> list[str]:
    title = table.columns[0]
    return [title] * (title != "column 1") + table.to_series().drop_nulls().to_list()
