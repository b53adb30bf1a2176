"""The import dialog's answers, kept in the user's config folder for files of the same kind."""

import hashlib
import json
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from cnvviewer.core.files import stored
from cnvviewer.core.files.atomic import make_folder
from cnvviewer.core.readers.columns import make_plan
from cnvviewer.core.readers.opening import open_table
from cnvviewer.core.readers.options import ReadOptions
from cnvviewer.core.readers.scale import head_appearance
from cnvviewer.core.readers.vocabulary import key

_FORMAT = stored.DocumentFormat("import answer", dict[str, Any])
# A dye swap, a reference or a choice of samples is true of one file only.
_SHARED = ("columns", "scale", "unit", "numbering", "probe_map")


def remember(path: Path, options: dict[str, Any]) -> None:
    file = _answer_file(path)
    make_folder(file.parent)
    stored.save(_FORMAT, {name: options[name] for name in _SHARED if name in options}, file)


def remembered_options(path: Path) -> dict[str, Any] | None:
    """None if there is no answer, or if it is damaged or its probe map is gone."""
    try:
        answer = ReadOptions(**stored.load(_answer_file(Path(path)), _FORMAT))
    except (ValueError, TypeError):
        return None
    if answer.probe_map and not Path(answer.probe_map).is_file():
        return None
    return answer.as_dict() or None


def _answer_file(path: Path) -> Path:
    """Files share an answer if their columns (samples apart), value range and probes agree."""
    plan = make_plan(open_table(path), ReadOptions())
    samples = plan.values if plan.has_places or "probe" in plan.roles else {}
    columns = [key(name) for n, name in enumerate(plan.names) if n not in samples]
    has_design = not plan.has_places and "probe" in plan.roles
    probes = plan.table.cells(plan.roles["probe"])[:20] if has_design else []
    traits = [columns, head_appearance(plan) if samples else None, probes]
    digest = hashlib.sha256(json.dumps(traits).encode()).hexdigest()
    return user_config_path("cnvviewer") / "import answers" / f"{digest[:32]}.json"
