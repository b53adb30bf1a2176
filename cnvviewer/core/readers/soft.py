"""A GEO SOFT file, whose samples and platforms are tables one after another."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers.layout import HEAD_ROWS, find_layout
from cnvviewer.core.readers.table import Batch, Blocks, Table, TextTable, blocks_of, head_lines
from cnvviewer.core.readers.vocabulary import key

_IDS = ("id", "idref")
_ENTITY = re.compile(r"^\^(DATABASE|SERIES|PLATFORM|SAMPLE) *= *([^\t\n]*)", re.MULTILINE | re.I)
_TABLE = re.compile(r"^!\w+_table_begin.*\n", re.MULTILINE | re.IGNORECASE)
_PLATFORM_ID = re.compile(r"^!Sample_platform_id *= *(\S+)", re.MULTILINE | re.IGNORECASE)
_VALUE = re.compile(r"^#VALUE *=.*", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class _Entity:
    kind: str
    name: str
    attributes: str
    rows: str

    def table(self, path: Path) -> Table:
        blocks = blocks_of(self.rows)
        lines = head_lines(path, blocks)
        return TextTable(path, blocks, lines, find_layout(lines, lambda name: key(name) in _IDS))


class SoftTable(Table):
    """The samples as one long table. `probe_map` is the platform's table, if the file has it."""

    format_name = "GEO SOFT"

    def __init__(self, path: Path, blocks: Blocks) -> None:
        self.path, self._blocks = path, blocks
        platforms: dict[str, _Entity] = {}
        with closing(self._entities(Job())) as entities:  # type: ignore[type-var]
            for first in entities:
                if first.kind == "SAMPLE":
                    break
                platforms[first.name] = first
            else:
                raise InputError(f"{path}: the SOFT file has no sample with a table of values")
        self._platform, self._description = _platform_of(first), _description_of(first)
        platform = platforms.get(self._platform) or next(iter(platforms.values()), None)
        self.probe_map = platform.table(path) if platform else None
        head = next(self._rows(first, Job()), pl.DataFrame()).head(HEAD_ROWS).fill_null("").rows()
        names = ["sample", "ID_REF", "VALUE"]
        super().__init__(path, names, list(map(list, head)), self._description)

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for entity in self._entities(job):
            if entity.kind != "SAMPLE":
                continue
            if _platform_of(entity) != self._platform:
                raise InputError(
                    f"{self.path}: {entity.name} is on the platform {_platform_of(entity)}, and "
                    f"earlier samples on {self._platform}. Open each platform's series matrix "
                    "together with its platform table"
                )
            for frame in self._rows(entity, Job()):
                yield {column: frame.to_series(column) for column in columns}

    def _rows(self, sample: _Entity, job: Job) -> Iterator[pl.DataFrame]:
        table = sample.table(self.path)
        keys = [key(name) for name in table.names]
        if not {"idref", "value"} <= set(keys):
            raise InputError(f"{self.path}: {sample.name} lacks the column ID_REF or VALUE")
        probe, value = keys.index("idref"), keys.index("value")
        for batch in table.batches([probe, value], job):
            cells = pl.DataFrame({"probe": batch[probe], "value": batch[value]})
            yield cells.select(pl.lit(sample.name).alias("sample"), pl.all())

    def _entities(self, job: Job) -> Iterator[_Entity]:
        """Those with a table, one in memory at a time."""
        kind, name, parts = "", "", [""]
        with closing(self._blocks(job)) as blocks:
            for block in blocks:
                more, *rest = _ENTITY.split(block) if "^" in block else [block]
                parts.append(more)
                for place in range(0, len(rest), 3):
                    yield from _with_table(kind, name, "".join(parts))
                    kind, name, parts = rest[place], rest[place + 1], [rest[place + 2]]
        yield from _with_table(kind, name, "".join(parts))


def is_soft(lines: Sequence[str]) -> bool:
    entities = (_ENTITY.match(line) for line in lines[:HEAD_ROWS])
    return any(found and found[1].upper() != "DATABASE" for found in entities)


def has_samples(blocks: Blocks) -> bool:
    """A platform's own file has none, and is read as a plain probe map."""
    with closing(blocks(Job())) as pieces:
        return any("^SAMPLE" in piece.upper() for piece in pieces if "^" in piece)


def _with_table(kind: str, name: str, text: str) -> Iterator[_Entity]:
    attributes, *rows = _TABLE.split(text, maxsplit=1)
    if rows and kind.upper() in ("PLATFORM", "SAMPLE"):
        yield _Entity(kind.upper(), name.strip(), attributes, rows[0])


def _platform_of(sample: _Entity) -> str:
    found = _PLATFORM_ID.search(sample.attributes)
    return found[1] if found else ""


def _description_of(sample: _Entity) -> str:
    found = _VALUE.search(sample.attributes)
    return found[0] if found else ""
