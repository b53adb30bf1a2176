"""Who is whose parent."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Parents:
    """The names of two samples; empty where a parent is not known."""

    mother: str = ""
    father: str = ""

    def __bool__(self) -> bool:
        return bool(self.mother or self.father)

    @property
    def named(self) -> dict[str, str]:
        """By role."""
        return {role: name for role, name in vars(self).items() if name}


Pedigree = Mapping[str, Parents]
"""By the child's name."""
