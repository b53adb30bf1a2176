"""Tell whether a file's bytes have changed."""

import hashlib
from contextlib import suppress
from pathlib import Path


def file_checksum(path: Path) -> str:
    """SHA-256 of the bytes. Empty for what is missing, unreadable or no plain file."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""
