"""What a reviewer states about a case."""

from dataclasses import dataclass

FIELDS = ("specimen", "indication", "conclusion", "reviewer", "date")


@dataclass(frozen=True)
class SignOut:
    """The fields of the report, as free text."""

    specimen: str = ""
    indication: str = ""
    conclusion: str = ""
    reviewer: str = ""
    date: str = ""
    reviewed: bool = False
