"""Chromosome names: their spellings, their order, and what 23 and 24 stand for."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

# Positions fit in this many bits, so a chromosome index and a position pack into one integer.
POSITION_BITS = 40
NUMBERINGS = {
    "human": {"23": "X", "24": "Y"},
    "affymetrix": {"24": "X", "25": "Y", "26": "MT"},
    "plink": {"23": "X", "24": "Y", "25": "X", "26": "MT"},
    "autosomes": {},
}
"""What the numbers above 22 stand for. Except in `autosomes`, the others are not chromosomes."""

_PREFIX = re.compile(r"chr(?:om(?:osome)?)?[ _]?(?=.)", re.IGNORECASE)
# Spreadsheets may write chromosome 12 as 12.0 or 1.2E+01.
_NUMBER = re.compile(r"\d{1,9}(?:[.,]0+)?|\d(?:[.,]\d+)?E\+0[01]")
_HUMAN_ACCESSION = re.compile(r"NC_0000(0[1-9]|1\d|2[0-4])(?:\.\d+)?")
_MITOCHONDRIAL_ACCESSIONS = ("NC_012920", "NC_001807")
_LETTERS = {"X": "X", "Y": "Y", "W": "W", "Z": "Z", "M": "MT", "MT": "MT", "MITO": "MT"}
_LETTER_RANK = {"X": 0, "Y": 1, "Z": 2, "W": 3, "MT": 4}
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (number // 10) + _UNITS[number % 10]: number for number in range(1, 40)}
# Illumina and PLINK list the pseudo-autosomal probes apart, at their positions on X.
_PSEUDO_AUTOSOMAL = ("XY", "PAR1", "PAR2")
_MISSING_NAMES = {
    "",
    "0",
    "NA",
    "N/A",
    "#N/A",
    "NAN",
    "NULL",
    "NONE",
    "-",
    "--",
    "---",
    ".",
    "?",
    "-1",
}


@lru_cache(maxsize=1 << 16)
def bare_name(name: str) -> str:
    """The name that every spelling shares: `Chr01` gives `1`, `chrx` `X` and `chrM` `MT`."""
    name = name.strip()
    if prefix := _PREFIX.match(name):
        name = name[prefix.end() :]
    upper = name.upper()
    if _NUMBER.fullmatch(upper) and (number := float(name.replace(",", "."))).is_integer():
        return str(int(number))
    if accession := _HUMAN_ACCESSION.fullmatch(upper):
        digits = accession[1].lstrip("0")
        return NUMBERINGS["human"].get(digits, digits)
    if upper.startswith(_MITOCHONDRIAL_ACCESSIONS):
        return "MT"
    return "X" if upper in _PSEUDO_AUTOSOMAL else _LETTERS.get(upper, name)


def is_autosome(name: str) -> bool:
    """False for the sex chromosomes and the mitochondrion; true for unplaced contigs."""
    return bare_name(name) not in _LETTER_RANK


def x_is_ten(names: Iterable[str]) -> bool:
    """True where chromosomes have Roman numerals that pass X, as in yeast."""
    return any(_ROMAN.get(bare_name(name), 0) > 10 for name in names)


def autosomal(names: Sequence[str]) -> list[bool]:
    """`is_autosome` for each chromosome of one genome."""
    ten = x_is_ten(names)
    return [is_autosome(name) or (ten and bare_name(name) == "X") for name in names]


def is_numbered_or_lettered(name: str) -> bool:
    """True for a proper chromosome in any spelling, false for a contig or any other text."""
    bare = bare_name(name)
    return is_number(bare) or bare in _LETTER_RANK


def natural_key(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts `S2` before `S10`."""
    parts = re.split(r"([0-9]+)", text.casefold())
    return [
        (len(part.lstrip("0")), part.lstrip("0")) if index % 2 else part
        for index, part in enumerate(parts)
    ], text


@lru_cache(maxsize=1 << 16)
def chromosome_key(name: str) -> tuple:
    """A sort key: numbers, then X, Y and the mitochondrion, then contigs in natural order."""
    bare = bare_name(name)
    if is_number(bare):
        return 0, int(bare)
    if bare in _ROMAN:  # X is among them, which is its place as a sex chromosome too.
        return 1, _ROMAN[bare]
    if bare in _LETTER_RANK:
        return 2, _LETTER_RANK[bare]
    return 3, natural_key(bare)


def unify(spellings: Sequence[str], numbering: str) -> tuple[tuple[str, ...], list[int]]:
    """The chromosomes in order, and the index of each spelling: -1 where it names none.

    The names have a `chr` prefix if most spellings do. Contigs keep their spelling.
    """
    bare = [_renumber(bare_name(spelling), numbering) for spelling in spellings]
    proper = [spelling.strip() for spelling in spellings if is_numbered_or_lettered(spelling)]
    prefixed = 2 * sum(bool(_PREFIX.match(spelling)) for spelling in proper) > len(proper)
    shown: dict[str, str] = {}
    for name, spelling in sorted(zip(bare, spellings, strict=True)):
        if name:
            shown[name] = _styled(name, prefixed) or spelling.strip()
    index = {name: rank for rank, name in enumerate(sorted(shown, key=chromosome_key))}
    return tuple(shown[name] for name in index), [index.get(name, -1) for name in bare]


def is_number(bare: str) -> bool:
    return bare.isascii() and bare.isdigit() and len(bare) < 10


def _renumber(bare: str, numbering: str) -> str:
    if bare.upper() in _MISSING_NAMES:
        return ""
    if numbering != "autosomes" and is_number(bare) and int(bare) > 22:
        return NUMBERINGS[numbering].get(bare, "")
    return bare


def _styled(bare: str, prefixed: bool) -> str | None:
    if not is_numbered_or_lettered(bare):
        return None
    return "chr" + bare.replace("MT", "M") if prefixed else bare


def styled(chromosome: str, style: str) -> str:
    """The name in the style `chr` (chr1, chrM) or `plain` (1, MT); any other leaves it as it is."""
    if style not in ("chr", "plain"):
        return chromosome
    bare = bare_name(chromosome)
    if bare in ("M", "MT"):
        return "chrM" if style == "chr" else "MT"
    return f"chr{bare}" if style == "chr" else bare
