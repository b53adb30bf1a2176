"""Settings kept for other samples: in a file, or under a name in the user's config folder."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from platformdirs import user_config_path

from cnvviewer.core.files import stored
from cnvviewer.core.files.atomic import make_folder
from cnvviewer.core.files.suffixes import PRESET
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.settings import PAPER, SampleFacts, Settings
from cnvviewer.core.saved.workspace import FORMAT as WORKSPACE_FORMAT

_FORMAT = stored.DocumentFormat("preset", Settings)
BUILT_IN = {"Automatic": Settings(), "Paper (Daruwala 2004)": PAPER}


def save_preset(settings: Settings, path: str | Path) -> None:
    stored.save(_FORMAT, settings, path)


def load_preset(path: str | Path) -> Settings:
    """The settings of a preset, or those of a workspace's first sample."""
    content = stored.load(path, _FORMAT, WORKSPACE_FORMAT)
    if isinstance(content, Settings):
        return content
    if not content.cases:
        raise InputError(f"{path} holds no sample to take settings from")
    return content.cases[0].settings


def apply_preset(preset: Settings, settings: Settings) -> Settings:
    """The preset, with the sample's own build, sexes, purity and ploidy where it states none."""
    own = {name: getattr(preset, name) or getattr(settings, name) for name in SampleFacts._fields}
    return replace(preset, **own)


def portable(settings: Settings) -> Settings:
    """The settings without what is true of one sample alone."""
    unset: dict[str, Any] = dict.fromkeys(SampleFacts._fields)
    return replace(settings, **unset)


def preset_names() -> list[str]:
    saved = (unquote(path.stem) for path in _folder().glob(f"*{PRESET}"))
    return [*BUILT_IN, *sorted(saved, key=str.casefold)]


def named_preset(name: str) -> Settings:
    """A saved or built-in preset. The first word of a built-in one's name is enough."""
    if name in preset_names():
        return BUILT_IN.get(name) or load_preset(_file(name))
    for title, settings in BUILT_IN.items():
        if name.casefold() == title.split()[0].casefold():
            return settings
    raise InputError(f"there is no preset or file “{name}”; presets: {', '.join(preset_names())}")


def is_saved(name: str) -> bool:
    """Whether saving under this name would replace a preset. Some disks ignore letter case."""
    return os.path.exists(_file(name.strip()))  # noqa: PTH110 (Path.exists fails on a long name)


def save_named_preset(name: str, settings: Settings) -> None:
    name = name.strip()
    if not name or name in BUILT_IN:
        raise InputError("A preset needs a name of its own.")
    make_folder(_folder())
    save_preset(settings, _file(name))


def delete_named_preset(name: str) -> None:
    _file(name).unlink(missing_ok=True)


def _folder() -> Path:
    return user_config_path("cnvviewer") / "presets"


def _file(name: str) -> Path:
    return _folder() / f"{quote(name, safe=' ')}{PRESET}"
