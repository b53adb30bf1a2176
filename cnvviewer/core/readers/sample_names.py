"""What tables with a row a sample share: matching their names, and their marks for “unknown”."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cnvviewer.core.model.words import listing
from cnvviewer.core.readers.numbers import MISSING

# As TCGA and cBioPortal write it. `None` is a value, as of a treatment.
_UNKNOWN = MISSING - {"none"} | {"'--", "[not available]", "[unknown]", "#div/0!"}


def match_names(names: Sequence[str | None], known: Sequence[str]) -> list[str | None]:
    """The one of `known` that each name stands for; letter case counts only where it must."""
    exact, counts = set(known), Counter(map(folded, known))
    loose = {folded(name): name for name in known if counts[folded(name)] == 1}
    return [name if name is None or name in exact else loose.get(folded(name)) for name in names]


def mismatch_notes(path: str | Path, absent: Sequence[str], unmatched: Sequence[str]) -> list[str]:
    """About the samples that have no row, and the rows that have no sample."""
    return [
        f"{Path(path).name} {what} ({len(names):,}): {listing(names, 50)}"
        for what, names in (("lacks these samples", absent), ("names unknown samples", unmatched))
        if names
    ]


def is_unknown(cell: str | None) -> bool:
    return not cell or folded(cell) in _UNKNOWN


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
