"""`cnvviewer inspect`: what was read, what was skipped and why, and the noise figures."""

import argparse
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnvviewer.cli.options import add_panel_argument, panel_from
from cnvviewer.cli.reading import add_read_arguments, read_options
from cnvviewer.core.model.words import counted, mu_flags, tally

if TYPE_CHECKING:
    from cnvviewer.core.model.profile import Profile
    from cnvviewer.core.panel.panel import Panel

_FIGURES = (
    "dlrs",
    "mapd",
    "waviness",
    "outlier_share",
    "detection_probes",
    "detection_bases",
    "one_copy_step",
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a file, with any that belong to it"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--build", metavar="NAME", help="check the positions against this build")
    add_panel_argument(parser)
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from cnvviewer.core.readers import read

    profiles = read(arguments.files, **read_options(arguments))
    panel = panel_from(arguments)
    samples = [_describe(profile, arguments.build, panel) for profile in profiles]
    if arguments.json:
        formats = dict.fromkeys(sample["format"] for sample in samples)
        print(json.dumps({"format": ", ".join(formats), "samples": samples}, indent=2))
    else:
        print("\n".join(_lines(samples)))
    return 0


def _describe(profile: "Profile", build: str | None, panel: "Panel | None") -> dict[str, Any]:
    import numpy as np

    from cnvviewer.core.model.settings import Settings
    from cnvviewer.core.pipeline import Analysis
    from cnvviewer.core.results.karyotype import findings, sex_complement, sex_finding
    from cnvviewer.core.results.tracks import Context

    analysis, context = Analysis(profile), Context(panel=panel)
    result = analysis.run(Settings(build=build), context=context)
    profile, suggestion = result.profile, result.landscape
    quality = analysis.quality(context=context)
    figures = {name: getattr(quality, name) for name in _FIGURES}
    return {
        "name": profile.name,
        "probes": len(profile),
        "median_log2": float(np.median(profile.log2ratio)),
        "file": str(profile.source.path),
        "format": profile.source.format,
        "build": result.build,
        "chromosomes": list(profile.chromosomes),
        "has_weights": profile.weight is not None,
        "has_baf": profile.baf is not None,
        "has_counts": profile.counts is not None,
        "skipped": dict(profile.source.skipped),
        "notes": [*profile.source.notes, *filter(None, [result.build_warning])],
        **{name: _finite(value) for name, value in figures.items()},
        "detection_limit": quality.detection_limit,
        "baseline": result.settings.mu,
        "other_baselines": analysis.other_baselines(result),
        "fits": [fit._asdict() for fit in suggestion.fits],
        "fits_undecided": suggestion.doubt,
        "sex_chromosomes": sex_complement(result),
        "findings": [*filter(None, [sex_finding(result)]), *findings(result)],
    }


def _finite(value: float | None) -> float | None:
    """JSON has no NaN."""
    return value if value is not None and math.isfinite(value) else None


def _lines(samples: list[dict[str, Any]]) -> Iterator[str]:
    file = None
    for sample in samples:
        if sample["file"] != file:
            if file is not None:
                yield ""
            file = sample["file"]
            yield f"{file}: {sample['format']}, genome build {sample['build'] or 'not stated'}"
            yield from (f"  {note}" for note in sample["notes"])
        yield f"\n  {sample['name']}"
        yield from (f"    {label:<19}{text}" for label, text in _facts(sample))


def _facts(sample: dict[str, Any]) -> list[tuple[str, str]]:
    def shown(name: str, style: str = ".3f") -> str:
        return "unknown" if sample[name] is None else format(sample[name], style)

    probes = f"{sample['probes']:,} on {counted(len(sample['chromosomes']), 'chromosome')}"
    extras = {"has_weights": "weights", "has_baf": "BAF", "has_counts": "read counts"}
    probes += "".join(f", with {title}" for key, title in extras.items() if sample[key])
    fits = "; ".join(f"{fit['purity']:g}, {fit['ploidy']:g}" for fit in sample["fits"])
    skipped = tally(sample["skipped"])
    baseline = shown("baseline", "z.3f")
    if sample["other_baselines"]:
        baseline += f"; also plausible: {mu_flags(sample['other_baselines'])}"
    return [
        ("probes", probes),
        ("skipped", skipped or "none"),
        ("median log2 ratio", shown("median_log2", "z.4f")),
        ("baseline", baseline),
        ("noise", f"DLRS {shown('dlrs')}, MAPD {shown('mapd')}"),
        ("waviness", shown("waviness")),
        ("outliers", shown("outlier_share", ".2%")),
        ("detection limit", sample["detection_limit"]),
        ("findings", " ".join(sample["findings"]) or "none"),
        ("purity, ploidy", ". ".join(filter(None, (fits, sample["fits_undecided"])))),
    ]
