"""The genome that a result is annotated with: a bundled build, or the user's own files."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import Genome, bundled_genome


def load_genome(
    build: str | None, bands_file: Path | None = None, genes_file: Path | None = None
) -> Genome | None:
    """The user's files replace the build's own. None if there is neither."""
    name = canonical_build(build) if build else ""
    if not bands_file and not genes_file:
        return bundled_genome(name) if name in BUILDS else None
    return _with_own(name, own_features("bands", bands_file), own_features("genes", genes_file))


def own_features(part: str, path: Path | None) -> Features | None:
    """The `bands` or `genes` of a user's file, which is read again only when it has changed."""
    return _read(part, path, path.exists() and path.stat().st_mtime_ns) if path else None


@lru_cache(maxsize=8)
def _read(part: str, path: Path, modified: int) -> Features:
    from cnvviewer.core.readers.annotation import read_bands, read_genes  # polars is slow to import

    return read_bands(path) if part == "bands" else read_genes(path)


@lru_cache(maxsize=8)
def _with_own(name: str, bands: Features | None, genes: Features | None) -> Genome:
    genome = bundled_genome(name)
    return replace(
        genome,
        bands=genome.bands if bands is None else bands,
        genes=genome.genes if genes is None else genes,
    )
