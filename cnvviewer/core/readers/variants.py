"""A VCF or BCF file as a table of positions, with a value and a BAF for each sample."""

import gzip
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl

from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.job import Job
from cnvviewer.core.readers import text
from cnvviewer.core.readers.derived import allele_frequency
from cnvviewer.core.readers.layout import HEAD_ROWS
from cnvviewer.core.readers.table import Batch, Blocks, Table

# The FORMAT fields that are read, with their number and type. VarScan's AD lacks the reference's
# reads, which are in RD.
_FIELDS = {
    "LRR": "1,Type=Float",
    "BAF": "1,Type=Float",
    "AD": ".,Type=Integer",
    "RD": "1,Type=Integer",
    "DP": "1,Type=Integer",
}
_FIXED = ["chrom", "pos", "ref", "alt", "filter"]
_FIRST_SAMPLE = 9
_HEADER = re.compile(r"#CHROM\tPOS\tID\tREF\tALT\b", re.IGNORECASE)
_VALUES_A_BATCH = 500_000


class _VariantTable(Table):
    def _lay_out(self, path: Path, samples: list[str], fields: set[str], preamble: str) -> None:
        self.path, self._samples = path, samples
        wanted = ("LRR", "BAF") if "LRR" in fields else ("BAF", "AD", "RD", "DP")
        self._fields = [field for field in wanted if field in fields]
        if not (samples and self._fields):
            raise InputError(
                f"{path}: its samples have neither LRR nor read depths (AD or DP) in FORMAT, so it "
                "does not measure copy number"
            )
        self.format_name = "VCF" if "LRR" in fields else "VCF of read depths"
        measure = "LRR" if "LRR" in fields else "depth"
        names = [f"{sample} {kind}" for sample in samples for kind in (measure, "BAF")]
        super().__init__(path, ["CHROM", "POS", *names], [], preamble)
        self.sample_columns = {name: (2 * n + 2, 2 * n + 3) for n, name in enumerate(samples)}
        with closing(self._frames(Job(), HEAD_ROWS)) as frames:  # type: ignore[type-var]
            head = next(frames, pl.DataFrame()).head(HEAD_ROWS)
        self.head = list(map(list, head.cast(pl.String).fill_null("").rows()))

    def batches(self, columns: Sequence[int], job: Job) -> Iterator[Batch]:
        for frame in self._frames(job, max(_VALUES_A_BATCH // len(self._samples), 1)):
            yield {column: frame.to_series(column) for column in columns}

    def _records(self, job: Job, size: int) -> Iterator[pl.DataFrame]:
        raise NotImplementedError

    def _frames(self, job: Job, size: int) -> Iterator[pl.DataFrame]:
        self.skipped.clear()
        for records in self._records(job, size):
            if "LRR" not in self._fields:
                records = self._reliable(records)
            columns = [pl.col("chrom").cast(pl.String), pl.col("pos")]
            for sample in records.columns[-len(self._samples) :]:
                columns += self._measures(pl.nth(records.columns.index(sample)).struct)
            if records.height:
                yield records.select(column.alias(str(n)) for n, column in enumerate(columns))

    def _reliable(self, records: pl.DataFrame) -> pl.DataFrame:
        """Reads across an indel, or at a site that failed a filter, are miscounted."""
        longest = pl.col("alt").list.eval(pl.element().str.replace("^<.*", "N").str.len_bytes())
        faults = {
            "indels": (pl.col("ref").str.len_bytes() > 1) | (longest.list.max() > 1),
            "that failed a filter": pl.col("filter").list.first() != "PASS",
        }
        for reason, fault in faults.items():
            kept = records.filter(~fault.fill_null(False))
            self.skipped[reason] += records.height - kept.height
            records = kept
        return records

    def _measures(self, sample: pl.expr.struct.ExprStructNameSpace) -> list[pl.Expr]:
        def field(name: str) -> pl.Expr:
            # VCF keeps single precision; rounding gives back the decimals that were written.
            missing = pl.lit(None, pl.Float64)
            return sample.field(name).cast(pl.Float64).round(6) if name in self._fields else missing

        if "AD" not in self._fields:
            return [field("LRR" if "LRR" in self._fields else "DP"), field("BAF")]
        reads = sample.field("AD")
        if "RD" in self._fields:
            reads = pl.concat_list(sample.field("RD"), reads)
        reference = reads.list.first().cast(pl.Float64)
        depth = pl.when(reads.list.len() > 1, reference.is_not_null()).then(reads.list.sum())
        frequency = allele_frequency(reference, depth - reference)
        return [depth.cast(pl.Float64).fill_null(field("DP")), field("BAF").fill_null(frequency)]


class VcfTable(_VariantTable):
    """The library is given a header of our own, since it refuses many that other tools accept."""

    def __init__(self, path: Path, blocks: Blocks, lines: list[str]) -> None:
        row = next(n for n, line in enumerate(lines) if _HEADER.match(line))
        self._blocks, self._skip = blocks, sum(map(len, lines[: row + 1])) + row + 1
        records = [line.split("\t", _FIRST_SAMPLE) for line in lines[row + 1 :]]
        fields = {key for cells in records if cells[9:] for key in cells[8].split(":")}
        samples = lines[row].rstrip().split("\t")[_FIRST_SAMPLE:]
        self._lay_out(path, samples, fields, _about_the_genome(lines[:row]))

    def _records(self, job: Job, size: int) -> Iterator[pl.DataFrame]:
        header = "##fileformat=VCFv4.2\n" + "".join(
            f'##FORMAT=<ID={name},Number={_FIELDS[name]},Description="">\n' for name in self._fields
        )
        header += "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
        header += "".join(f"\ts{number}" for number in range(len(self._samples))) + "\n"
        characters = text.BLOCK if size > HEAD_ROWS else 1 << 16
        with closing(self._blocks(job, size=characters, skip=self._skip)) as blocks:
            for block in blocks:
                rows = pl.Series([block]).str.replace_all(r"(?m)^(?:#.*|\s*)\n|[ \t]+$", "").item()
                yield from self._parsed((header + rows).encode())

    def _parsed(self, data: bytes) -> list[pl.DataFrame]:
        import oxbow  # slow to import

        with _library_errors(self.path):
            source = oxbow.from_vcf(lambda: io.BytesIO(data), None, **_wanted(self._fields))
            return [pl.DataFrame(batch) for batch in source.batches()]


class BcfTable(_VariantTable):
    def __init__(self, path: Path) -> None:
        with text.reading(path), self._unpacked(path) as stream:
            length = int.from_bytes(stream.read(9)[5:], "little")
            header = stream.read(min(length, text.BLOCK)).decode(errors="replace")
        lines = header.rstrip("\0\n").split("\n")
        fields = set(re.findall(r"(?m)^##FORMAT=<ID=(\w+)", header))
        samples = lines[-1].split("\t")[_FIRST_SAMPLE:]
        self._lay_out(path, samples, fields, _about_the_genome(lines))

    @staticmethod
    def _unpacked(path: Path) -> io.BufferedIOBase:
        return path.open("rb") if text.first_bytes(path).startswith(b"BCF") else gzip.open(path)

    def _records(self, job: Job, size: int) -> Iterator[pl.DataFrame]:
        import oxbow  # slow to import

        # Given a file and not a name, the library cannot take it for a web address.
        with text.reading(self.path), self._unpacked(self.path) as stream:

            def rewound() -> io.BufferedIOBase:
                stream.seek(0)
                return stream

            with _library_errors(self.path):
                source = oxbow.from_bcf(rewound, None, batch_size=size, **_wanted(self._fields))  # type: ignore[arg-type]
                batches = source.batches()
            while True:
                job.check()
                with _library_errors(self.path):
                    batch = next(batches, None)
                if batch is None:
                    return
                yield pl.DataFrame(batch)


def is_vcf(lines: Sequence[str]) -> bool:
    return any(map(_HEADER.match, lines))


def is_bcf(path: Path, magic: bytes) -> bool:
    if magic.startswith(b"\x1f\x8b"):
        with text.reading(path), gzip.open(path) as stream:
            magic = stream.read(4)
    return magic.startswith(b"BCF\x02")


def _wanted(fields: list[str]) -> dict:
    return {"fields": _FIXED, "info_fields": None, "genotype_fields": fields, "samples": "*"}


def _about_the_genome(lines: list[str]) -> str:
    """Other lines hold commands, whose files and samples may be named like a build."""
    return "\n".join(line for line in lines if line.startswith(("##reference", "##contig")))


@contextmanager
def _library_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The library's errors and panics share no base class.
        raise InputError(f"{path}: a record is cut off or damaged ({error})") from None
