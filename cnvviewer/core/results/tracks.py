"""The user's own intervals: known variants, a panel, regions to mask, another tool's segments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.genome.features import Features
from cnvviewer.core.genome.genome import Genome
from cnvviewer.core.model.edits import Edits, Region
from cnvviewer.core.model.job import Job
from cnvviewer.core.model.words import listing
from cnvviewer.core.panel.panel import Panel
from cnvviewer.core.results.annotation import load_genome, own_list

Files = str | Path | Iterable[str | Path]


@dataclass(frozen=True)
class IntervalTrack:
    """The probes in a `mask` do not count in the fit. A feature's value is a log2 ratio, or NaN."""

    name: str
    features: Features
    path: Path | None = None
    mask: bool = False
    skipped: int = 0
    file_checksum: str = ""

    @property
    def title(self) -> str:
        """The name, with the file's where that says more: SEG tracks are named after samples."""
        named_after_file = not self.path or self.path.name.startswith(f"{self.name}.")
        return self.name if named_after_file else f"{self.path.name}: {self.name}"  # type: ignore[union-attr]

    @cached_property
    def has_values(self) -> bool:
        return any(np.isfinite(spans.value).any() for _, spans in self.features)


def read_tracks(
    path: str | Path, mask: bool = False, job: Job | None = None
) -> tuple[IntervalTrack, ...]:
    """One track for a BED file, and one for each sample of a SEG file."""
    from cnvviewer.core.readers import read_intervals  # polars is slow to import

    checksum = file_checksum(Path(path))
    return tuple(
        IntervalTrack(
            rows.sample,
            Features.of(rows.chromosome, rows.start, rows.end, rows.name, rows.value),
            Path(path).absolute(),
            mask,
            sum(rows.source.skipped.values()),
            checksum,
        )
        for rows in read_intervals(Path(path), job=job)
    )


@dataclass(frozen=True)
class Context:
    """The user's tracks, masks, bands, genes and lists, shared by all samples of a workspace."""

    tracks: tuple[IntervalTrack, ...] = ()
    bands_file: Path | None = None
    genes_file: Path | None = None
    panel: Panel | None = None
    gene_lists: tuple[Path, ...] = ()

    @property
    def paths(self) -> tuple[Path, ...]:
        paths = (self.bands_file, self.genes_file, *(track.path for track in self.tracks))
        paths += self.gene_lists
        panel = self.panel.source.paths if self.panel else ()
        return tuple(dict.fromkeys(filter(None, (*paths, *panel))))

    def with_files(
        self,
        track: Files = (),
        mask: Files = (),
        bands: str | Path | None = None,
        genes: str | Path | None = None,
        panel: Files = (),
        gene_list: Files = (),
    ) -> "Context":
        """With more tracks and masks, and with other bands, genes and panel if they are given."""
        tracks = list(self.tracks)
        for files, is_mask in ((track, False), (mask, True)):
            for path in _listed(files):
                tracks += read_tracks(path, is_mask)
        lists = tuple(Path(path).absolute() for path in _listed(gene_list))
        for path in lists:
            own_list(path)  # A bad one is refused now, though no build may yet need it.
        return Context(
            tuple(tracks),
            Path(bands) if bands else self.bands_file,
            Path(genes) if genes else self.genes_file,
            _opened(_listed(panel)) or self.panel,
            tuple(dict.fromkeys(self.gene_lists + lists)),
        )

    @property
    def listed_genes(self) -> list[str]:
        """The symbols in the user's own lists."""
        return [symbol for path in self.gene_lists for symbol in own_list(path).listed]

    def masking(self, edits: Edits, chromosomes: tuple[str, ...]) -> Edits:
        return replace(edits, masked=edits.masked + self.masked(chromosomes))

    def genome(self, build: str | None) -> Genome | None:
        return load_genome(build, self.bands_file, self.genes_file, self.gene_lists)

    def tracks_for(self, sample: str) -> tuple[IntervalTrack, ...]:
        """Of a file with the segments of several samples, only this sample's track."""
        files = [track.path for track in self.tracks if track.has_values and track.path]
        return tuple(
            track
            for track in self.tracks
            if files.count(track.path) < 2 or _name_key(track.name) == _name_key(sample)  # type: ignore[arg-type]
        )

    def warning(self, sample: str, genome: Genome | None) -> str:
        """What of the files is not shown: unusable rows, unknown genes, or other samples only."""
        shown = {track.path for track in self.tracks_for(sample)}
        names = {t.path.name: None for t in self.tracks if t.path and t.path not in shown}
        texts = [f"No sample in {', '.join(names)} is named {sample}."] if names else []
        for track in self.tracks_for(sample):
            if not track.features:
                effect = "nothing is masked" if track.mask else "its track is empty"
                texts.append(
                    f"{track.path.name if track.path else track.name} has no regions: {effect}."
                )
            if track.skipped:
                texts.append(f"Unusable rows skipped in {track.title}: {track.skipped:,}.")
        for path in self.gene_lists if genome and genome.genes else ():
            listed = own_list(path).listed
            if unknown := [name for name in listed if genome and name not in genome.gene_index]:
                texts.append(f"These names in {path.name} are no known genes: {listing(unknown)}.")
        return " ".join(texts)

    def masked(self, chromosomes: tuple[str, ...]) -> tuple[Region, ...]:
        """The regions of the mask tracks, on chromosomes spelled as given."""
        return _regions(tuple(track.features for track in self.tracks if track.mask), chromosomes)


def _listed(files: Files) -> list[str | Path]:
    return [files] if isinstance(files, str | Path) else list(files)


def _opened(paths: list[str | Path]) -> Panel | None:
    if not paths:
        return None
    from cnvviewer.core.panel.storage import open_panel  # numba is slow to import

    return open_panel(paths)


def _name_key(name: str) -> str:
    """A sample's name for matching: R turns `p2-20` into `p2.20`, and `05296` into `X05296`."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]+", ".", name.casefold()))


@lru_cache(maxsize=4)
def _regions(masks: tuple[Features, ...], chromosomes: tuple[str, ...]) -> tuple[Region, ...]:
    return tuple(
        Region(name, start, end)
        for name in chromosomes
        for union in (mask.on(name).union for mask in masks)
        for start, end in zip(union.start.tolist(), union.end.tolist(), strict=True)
    )
