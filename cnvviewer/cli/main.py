"""Pick the command and turn its errors into a message and an exit status.

A command is a module of this package with `configure(parser)` and `run(arguments) -> int`.
It imports the core inside `run`, so that `--help` is instant.
"""

import argparse
import errno
import gc
import glob
import io
import os
import re
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from cnvviewer import __version__
from cnvviewer.core.model.errors import InputError, SettingError

COMMANDS = {
    "segment": "segment samples and export the result",
    "genes": "say of each sample whether some genes are changed",
    "inspect": "show what was read, what was skipped and the noise figures",
    "plot": "draw a figure as PNG, SVG or PDF",
    "report": "write a report as HTML or PDF",
    "panel": "save a panel of normals, which takes shared noise out of samples",
    "simulate": "make a profile with known segments",
    "cohort": "find the recurrent changes of many samples",
    "classify": "choose markers that tell two classes of samples apart",
    "prepare": "compile the solver for this computer now, so that no analysis waits for it",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Print the cause without the long usage text."""
        self.exit(2, f"{self.prog}: error: {message}\nTry `{self.prog} --help`.\n")


def parse(argv: Sequence[str]) -> tuple[ModuleType, argparse.ArgumentParser, argparse.Namespace]:
    words = list(argv)
    name = words.pop(0) if words and words[0] in COMMANDS else "window"
    command, parser = import_module(f"cnvviewer.cli.{name}"), _parser(name)
    command.configure(parser)
    if name == "window" and words and words[0].isalpha() and not Path(words[0]).exists():
        for meant in get_close_matches(words[0].lower(), COMMANDS, 1):
            parser.error(f"there is no command or file {words[0]}. Did you mean {meant}?")
    # Before Python 3.14, argparse takes -1e-2 for a flag.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    arguments, unknown = parser.parse_known_intermixed_args(words)
    if unknown:
        flags = re.findall(r"--[\w-]+", parser.format_usage())
        meant = "".join(
            f". Did you mean {flag}?" for flag in get_close_matches(unknown[0], flags, 1)
        )
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{meant}")
    if os.name == "nt" and hasattr(arguments, "files"):
        arguments.files = [match for path in arguments.files for match in _matches(path)]
    return command, parser, arguments


def _matches(path: Path) -> list[Path]:
    """The shells of Windows leave `*` and `?` to the program."""
    pattern = str(path).replace("[", "[[]")
    return [Path(name) for name in sorted(glob.glob(pattern))] or [path]  # noqa: PTH207


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected text is UTF-8, like every file that we write. A terminal keeps its own code.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    command, parser, arguments = parse(sys.argv[1:] if argv is None else argv)
    try:
        return command.run(arguments)
    except SettingError as error:
        parser.error(str(error))
    except InputError as error:
        print(f"cnvviewer: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        is_closed_on_windows = (
            os.name == "nt" and error.errno == errno.EINVAL and not error.filename
        )
        if not (isinstance(error, BrokenPipeError) or is_closed_on_windows):
            raise
        # The reader, such as `head`, has seen enough. Python would flush and fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def program() -> int:
    """`main`, for a process that does nothing else."""
    # Collect garbage rarely, and not at exit: imports create many long-lived objects, and scanning
    # them takes a fifth of the time of a short command.
    gc.set_threshold(100_000)
    try:
        return main()
    finally:
        gc.freeze()


def _parser(name: str) -> argparse.ArgumentParser:
    if name in COMMANDS:
        return _Parser(prog=f"cnvviewer {name}", description=COMMANDS[name])
    listing = "\n".join(f"  {command:<10}{summary}" for command, summary in COMMANDS.items())
    parser = _Parser(
        prog="cnvviewer",
        description="Open the window, or run a command.",
        epilog=f"commands (each takes --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"cnvviewer {__version__}")
    return parser
