"""Open the window."""

import argparse
from functools import partial
from pathlib import Path

from cnvviewer.cli.options import (
    add_family_argument,
    add_joint_argument,
    add_settings_arguments,
    context_from,
    pedigree_from,
    settings_from,
)
from cnvviewer.cli.reading import add_read_arguments, read_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="arrays, tracks or a workspace to open"
    )
    parser.add_argument("--demo", action="store_true", help="open a simulated sample")
    add_joint_argument(parser)
    add_family_argument(parser)
    add_read_arguments(parser)
    add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from cnvviewer.gui import app

    settings_from(arguments)  # a bad flag is refused before any window shows
    options, pedigree = read_options(arguments), pedigree_from(arguments)
    application = app.start()

    from cnvviewer.gui.launch import Launch, launch

    adjust, extend = partial(settings_from, arguments), partial(context_from, arguments)
    window = launch(
        Launch(arguments.files, arguments.demo, options, adjust, extend, arguments.joint, pedigree)
    )
    return app.run(application, window)
