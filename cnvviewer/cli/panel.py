"""`cnvviewer panel`: save a panel of normals, which then opens at once."""

import argparse
from pathlib import Path

from cnvviewer.cli.reading import add_read_arguments, read_options
from cnvviewer.cli.terminal import remark, shown_progress
from cnvviewer.core.files.atomic import check_target, suffix_among
from cnvviewer.core.files.suffixes import PANEL
from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.words import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="PATH", help="array files, folders or saved panels")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=f"the panel: NAME{PANEL}")
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    suffix_among(arguments.output, [PANEL])
    check_target(arguments.output, arguments.files)
    if arguments.samples:
        raise SettingError("a panel takes every sample of its files: leave out --sample")
    from cnvviewer.core.panel.storage import open_panel, save_panel

    with shown_progress() as job:
        panel = open_panel(arguments.files, read_options(arguments), job)
    save_panel(panel, arguments.output)
    remark([f"saved {counted(len(panel), 'sample')} at {counted(len(panel.start), 'position')}"])
    return 0
