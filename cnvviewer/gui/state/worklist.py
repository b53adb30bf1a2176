"""What the window knows of every open sample, not only of those in the plot."""

from dataclasses import dataclass
from typing import Any

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.result import Result
from cnvviewer.gui.state.document import Document, Sample


@dataclass(frozen=True)
class Summary:
    """Of a sample as `inputs` had it. With no result, it could not be segmented."""

    profile: Profile
    inputs: object
    result: Result | None
    quality: dict[str, Any]


def summary_inputs(document: Document, sample: Sample) -> object:
    case = sample.case
    return (
        case.settings,
        case.edits,
        case.notes,
        document.context,
        document.groups.get(sample.profile),
    )
