"""A user's constraints on the segmentation of one sample."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Region:
    """A stretch of a chromosome: 0-based, end excluded. It holds the probes that start in it."""

    chromosome: str
    start: int
    end: int


@dataclass(frozen=True)
class Edits:
    """The solver obeys these at every setting.

    breaks: (chromosome, position) pairs; a segment starts at the first probe from there on.
    joined: regions whose probes stay in one segment, unless one of `breaks` parts them.
    regular: regions that are a regular segment of their own.
    masked: regions whose probes do not count in the fit.
    """

    breaks: tuple[tuple[str, int], ...] = ()
    joined: tuple[Region, ...] = ()
    regular: tuple[Region, ...] = ()
    masked: tuple[Region, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.breaks or self.joined or self.regular or self.masked)
