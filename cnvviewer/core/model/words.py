"""Names and numbers in messages and exports."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import count


def listing(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def cell_listing(cells: Iterable[str]) -> str:
    """`listing` for cells of a file: long ones are cut, and empty ones read “(unnamed)”."""
    return listing((cell[:40] or "(unnamed)" for cell in cells), 12)


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def tally(reasons: Mapping[str, int]) -> str:
    """Such as `3 without a value, 1,200 control probes`."""
    return ", ".join(f"{number:,} {reason}" for reason, number in reasons.items())


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""


def without_flags(note: str) -> str:
    """A reader's note for the window, which has controls in place of “(--scale changes this)”."""
    return re.sub(r"\s*\(--[^)]*\)", "", note)


def numbered(name: str, taken: Container[str], fold: Callable[[str], str] = str) -> str:
    """The first of NAME_2, NAME_3 and so on whose `fold` is not in `taken`."""
    return next(new for number in count(2) if fold(new := f"{name}_{number}") not in taken)


def distinct(names: list[str]) -> list[str]:
    """The names, with (2), (3) and so on after those that came before."""
    taken: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            repeats[name] = repeats.get(name, 1) + 1
            candidate = f"{name} ({repeats[name]})"
        taken[candidate] = None
    return list(taken)


def mu_flags(levels: Iterable[float]) -> str:
    """Such as `--mu 0.2 or --mu -0.31`."""
    return " or ".join(f"--mu {level:g}" for level in levels)
