"""The genome that a result is annotated with: a bundled build, or the user's own files."""

from dataclasses import replace
from functools import lru_cache, reduce
from operator import or_
from pathlib import Path
from typing import Any

from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.genome.curation import Curation
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import Genome, bundled_genome


def load_genome(
    build: str | None,
    bands_file: Path | None = None,
    genes_file: Path | None = None,
    gene_lists: tuple[Path, ...] = (),
) -> Genome | None:
    """The user's bands and genes replace the build's own. None if there is neither."""
    name = canonical_build(build) if build else ""
    if not (bands_file or genes_file or name in BUILDS):
        return None
    if not (bands_file or genes_file or gene_lists):
        return bundled_genome(name)
    own = own_features("bands", bands_file), own_features("genes", genes_file)
    return _with_own(name, *own, tuple(map(own_list, gene_lists)))


def own_features(part: str, path: Path | None) -> Features | None:
    """The `bands` or `genes` of a user's file, which is read again only when it has changed."""
    return _read(part, path, _modified(path)) if path else None


def own_list(path: Path) -> Curation:
    return _read("list", path, _modified(path))


def _modified(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


@lru_cache(maxsize=16)
def _read(part: str, path: Path, modified: int) -> Any:
    from cnvviewer.core.readers.annotation import read_bands, read_genes  # polars is slow to import
    from cnvviewer.core.readers.gene_lists import read_gene_list

    return {"bands": read_bands, "genes": read_genes, "list": read_gene_list}[part](path)


@lru_cache(maxsize=8)
def _with_own(
    name: str, bands: Features | None, genes: Features | None, lists: tuple[Curation, ...]
) -> Genome:
    genome = bundled_genome(name)
    return replace(
        genome,
        bands=genome.bands if bands is None else bands,
        genes=genome.genes if genes is None else genes,
        own_lists=reduce(or_, lists, Curation()),
    )
