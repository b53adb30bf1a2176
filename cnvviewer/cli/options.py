"""The flags that several commands share."""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cnvviewer.cli.reading import read_options
from cnvviewer.cli.terminal import remark, shown_progress
from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.model.errors import InputError
from cnvviewer.core.model.settings import PRIORS, SEXES, Settings
from cnvviewer.core.writers.options import CHROMOSOME_STYLES, ExportOptions

if TYPE_CHECKING:
    from cnvviewer.core.batch.sample_table import SampleTable
    from cnvviewer.core.model.family import Pedigree
    from cnvviewer.core.model.profile import Profile
    from cnvviewer.core.panel.panel import Panel
    from cnvviewer.core.results.result import Result
    from cnvviewer.core.results.tracks import Context


def add_file_arguments(parser: argparse.ArgumentParser, files_help: str, output_help: str) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=files_help)
    parser.add_argument(
        "-o",
        "--output",
        dest="outputs",
        action="append",
        required=True,
        type=Path,
        metavar="OUT",
        help=output_help,
    )


def add_settings_arguments(parser: argparse.ArgumentParser) -> None:
    """One flag a field of Settings. A flag that is left out is None."""
    parser.add_argument(
        "--preset",
        metavar="NAME",
        help="start from a preset: `paper`, one named in the window, or a .cnvp or .cnvw file",
    )
    _add_model(parser)
    _add_evidence(parser)
    _add_sample(parser)
    _add_filters(parser)


def _add_model(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "segmentation", "each of the first four that is left out is chosen automatically"
    )
    for flag, text in (
        ("--p-r", "probability that a probe is regular; higher ignores smaller changes"),
        ("--p-b", "probability of a break at a probe; higher starts segments more readily"),
        ("--mu", "log2 ratio of the regular level"),
        ("--sigma", "standard deviation of the noise"),
        (
            "--strictness",
            f"of the test for Auto's breaks and for calls (default {Settings.strictness:g})",
        ),
    ):
        group.add_argument(flag, type=float, metavar="X", help=text)
    group.add_argument("--prior", choices=PRIORS, help=f"of breaks (default {Settings.prior})")
    group.add_argument(
        "--keep-outliers", action="store_const", const=True, help="do not damp lone outlying probes"
    )
    group.add_argument(
        "--no-merge",
        dest="merge",
        action="store_const",
        const=False,
        help="keep the breaks that fail the break test",
    )


def add_panel_argument(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--panel",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="normal samples of the same platform, or the batch itself, to take shared noise out: "
        "a file, a folder or a saved panel; may repeat",
    )


def _add_evidence(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("evidence and resolution")
    for flag, name, text in (
        ("--no-baf", "use_baf", "do not use the B-allele frequencies"),
        ("--no-poisson", "use_counts", "segment read counts as log ratios with normal noise"),
    ):
        group.add_argument(flag, dest=name, action="store_const", const=False, help=text)
    add_panel_argument(group)
    cells = group.add_mutually_exclusive_group()
    text = "allow breaks only between cells of this"
    cells.add_argument("--cell-probes", type=int, metavar="N", help=f"{text} many probes")
    cells.add_argument("--cell-width", type=_bases, metavar="SIZE", help=f"{text} width, as in 5Mb")


def add_joint_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--joint",
        action="store_true",
        help="the samples share their breaks, as replicates or the biopsies of one patient do",
    )


def add_family_argument(parser: argparse.ArgumentParser) -> None:
    text = "who is whose parent, to tell where each of a child's calls came from"
    parser.add_argument("--family", type=Path, metavar="FILE.ped", help=text)


def pedigree_from(arguments: argparse.Namespace) -> "Pedigree":
    if not arguments.family:
        return {}
    from cnvviewer.core.readers.pedigree import read_pedigree

    return read_pedigree(arguments.family)


def add_sample_table_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sample-table",
        type=Path,
        metavar="FILE",
        help="TSV, CSV or xlsx with a row a sample and any of the columns sex, reference sex, "
        "purity and ploidy; a filled cell overrides the flag",
    )


def sample_table_from(arguments: argparse.Namespace) -> "SampleTable":
    from cnvviewer.core.batch.sample_table import SampleTable, read_sample_table

    return read_sample_table(arguments.sample_table) if arguments.sample_table else SampleTable()


def _bases(text: str) -> int:
    match = re.fullmatch(r"(\d{1,13}(?:\.\d+)?) ?([kmg]?)(?:bp?)?", _plain_number(text).lower())
    if not match:
        raise argparse.ArgumentTypeError(f"write a size such as 500kb or 5Mb, not “{text}”")
    return round(float(match[1]) * 1000 ** ["", "k", "m", "g"].index(match[2]))


def _plain_number(text: str) -> str:
    return re.sub(r",(?=\d{3}(?!\d))", "", text.strip())


def _add_sample(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sample")
    group.add_argument(
        "--build",
        metavar="NAME",
        help="genome build, for bands and genes: GRCh38 (hg38), GRCh37 (hg19), hg18, T2T or mm10",
    )
    group.add_argument("--bands", type=Path, metavar="FILE", help="your own bands (UCSC cytoBand)")
    group.add_argument("--genes", type=Path, metavar="FILE", help="your own genes (BED, GTF, GFF3)")
    for flag, text in (
        ("--track", "BED or SEG file to show and to report overlaps with; may repeat"),
        ("--gene-list", "your own genes, or a curation list of ClinGen; may repeat"),
        ("--mask", "BED file of regions whose probes do not count in the fit; may repeat"),
    ):
        group.add_argument(flag, type=Path, action="append", default=[], metavar="FILE", help=text)
    inferred = "(default: inferred from X and Y)"
    group.add_argument("--sex", type=str.lower, choices=SEXES, help=f"of the sample {inferred}")
    group.add_argument(
        "--reference-sex", type=str.lower, choices=SEXES, help=f"of the reference {inferred}"
    )
    text = "share of tumour cells, up to 1; `auto` fits it and the ploidy (default: no tumour)"
    group.add_argument("--purity", type=_purity, metavar="X", help=text)
    for flag, text in (
        ("--response", "log2 ratio of twice the copies: 0.55 on SNP arrays (default: estimated)"),
        ("--ploidy", "their mean copy number (default: the baseline is two copies)"),
    ):
        group.add_argument(flag, type=float, metavar="X", help=text)


def _purity(text: str) -> float | str:
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"write a number such as 0.6, or auto, not “{text}”"
        ) from None


def _add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("calls")
    group.add_argument(
        "--min-amplitude",
        type=float,
        metavar="X",
        help="least distance from the baseline, in log2 (default: σ, from 0.05 to 0.09)",
    )
    group.add_argument("--min-probes", type=int, metavar="N", help="fewest probes")
    group.add_argument("--min-size", type=_bases, metavar="SIZE", help="least length, as in 50kb")
    for kind, calls in (("loss", "losses"), ("gain", "gains"), ("roh", "homozygous runs")):
        text = f"for {calls}, in place of --min-size"
        group.add_argument(f"--min-{kind}-size", type=_bases, metavar="SIZE", help=text)
    group.add_argument("--min-support", type=float, metavar="X", help="least support, from 0 to 1")
    group.add_argument(
        "--all-segments", action="store_const", const=True, help="put regular segments in BED too"
    )


def settings_from(arguments: argparse.Namespace, base: Settings | None = None) -> Settings:
    """Settings by priority: the flags given, then the preset, then `base`, then the defaults."""
    base = base or Settings()
    if name := getattr(arguments, "preset", None):
        from cnvviewer.core.saved import presets

        load = presets.load_preset if Path(name).is_file() else presets.named_preset
        base = presets.apply_preset(load(name), base)
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Settings)}
    if given["cell_probes"] is not None or given["cell_width"] is not None:
        base = replace(base, cell_probes=0, cell_width=0)
    return replace(base, **{name: value for name, value in given.items() if value is not None})


def panel_from(arguments: argparse.Namespace) -> "Panel | None":
    if not arguments.panel:
        return None
    from cnvviewer.core.panel.storage import open_panel

    with shown_progress() as job:
        return open_panel(arguments.panel, read_options(arguments), job)


def context_from(arguments: argparse.Namespace, base: "Context | None" = None) -> "Context":
    """The tracks, bands, genes and panel that the flags name, added to those of `base`."""
    from cnvviewer.core.results.tracks import Context

    files = arguments.track, arguments.mask, arguments.bands, arguments.genes
    context = (base or Context()).with_files(*files, gene_list=arguments.gene_list)
    context = replace(context, panel=panel_from(arguments) or context.panel)
    has_own = context.bands_file or context.genes_file
    if arguments.build and canonical_build(arguments.build) not in BUILDS and not has_own:
        remark([f"no bands or genes ship for “{arguments.build}”, only for {', '.join(BUILDS)}"])
    return context


def results_from_workspace(
    path: Path, arguments: argparse.Namespace, table: "SampleTable"
) -> Iterator["Result"]:
    """The results that the window showed, unless flags or the table override what was saved."""
    from cnvviewer.core.saved.workspace import workspace_results

    def adjust(sample: str, saved: Settings) -> Settings:
        return table.apply(sample, settings_from(arguments, saved))

    extend, pedigree = partial(context_from, arguments), pedigree_from(arguments)
    return workspace_results(path, None, adjust, extend, remark, arguments.joint, pedigree)


def read_samples(files: Sequence[Path], arguments: argparse.Namespace) -> list["Profile"]:
    """All at once. A joint result depends on every partner, so none may be missing."""
    from cnvviewer.core.readers import read

    profiles = read(files, probes_only=True, **read_options(arguments))
    if arguments.joint:
        if missing := set(arguments.samples or ()) - {profile.name for profile in profiles}:
            raise InputError(f"there is no sample {', '.join(sorted(missing))} to segment jointly")
        if len(profiles) == 1:
            remark([f"{profiles[0].name} is the only sample, so --joint changes nothing"])
    return profiles


def add_export_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("export")
    group.add_argument(
        "--chromosome-style",
        choices=CHROMOSOME_STYLES,
        default="input",
        help="name chromosomes as the input does (default), as chr1, or as 1",
    )
    group.add_argument("--track-line", action="store_true", help="start BED with a track line")
    group.add_argument(
        "--confidence",
        action="store_true",
        help="fill in each call's support and intervals in TSV and xlsx (VCF always has them)",
    )
    return group


def export_options_from(arguments: argparse.Namespace) -> ExportOptions:
    return ExportOptions(arguments.chromosome_style, arguments.track_line, arguments.confidence)
