"""Finished samples, kept on disk until their batch is done.

An entry's name is a digest of everything that shaped it: the bytes of its inputs, the settings,
the program's version and the version of this format. A change to any of them finds no entry.
"""

import hashlib
import json
import secrets
from contextlib import suppress
from pathlib import Path

from cnvviewer.core.batch.recipe import Outcome, Recipe
from cnvviewer.core.batch.units import Unit
from cnvviewer.core.files.atomic import atomic_path, make_folder
from cnvviewer.core.files.checksum import file_checksum
from cnvviewer.core.writers import format_of

FORMAT_VERSION = 2


class ResumeFolder:
    """Made when the first sample is saved. Serves one run, as it reads each input only once."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._folder = folder
        self._digests: dict[Path, str] = {}
        self._recipe = vars(recipe) | {
            "outputs": [format_of(path).suffix for path in recipe.outputs],
            "context": [
                [(str(path), self._digest(path)) for path in recipe.context.paths],
                [(track.name, track.mask) for track in recipe.context.tracks],
                bool(recipe.context.bands_file),
                recipe.context.panel and recipe.context.panel.checksum,
            ],
        }

    def key(self, unit: Unit) -> str:
        inputs = [(str(path), self._digest(path)) for path in unit.input_paths]
        samples = [(profile.name, profile.checksum) for profile in unit.profiles]
        facts = [FORMAT_VERSION, self._recipe, inputs, unit.options, samples, unit.names]
        return hashlib.sha256(json.dumps(facts, sort_keys=True, default=repr).encode()).hexdigest()

    def load(self, key: str) -> list[Outcome] | None:
        """None if there is no sound entry: the samples are then simply done again."""
        try:
            entry = json.loads(self._path(key).read_bytes())
            return [Outcome(**sample) for sample in entry["samples"]]
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def save(self, key: str, outcomes: list[Outcome]) -> None:
        make_folder(self._folder)
        entry = {"version": FORMAT_VERSION, "samples": [vars(outcome) for outcome in outcomes]}
        with atomic_path(self._path(key), durable=False) as temporary:  # A damaged one is redone.
            temporary.write_bytes(json.dumps(entry).encode())

    def remove(self) -> None:
        """Delete the entries, also of earlier runs, and the folder if it holds nothing else."""
        with suppress(OSError):
            for pattern in ("[0-9a-f]" * 64 + ".json", ".*.part"):
                for path in self._folder.glob(pattern):
                    path.unlink()
            self._folder.rmdir()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            # A pipe or an unreadable file gets a random digest, so it is never resumed.
            self._digests[path] = file_checksum(path) or secrets.token_hex()
        return self._digests[path]
