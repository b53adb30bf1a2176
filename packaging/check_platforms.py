"""Check that pip installs every required dependency from a wheel, on each system. Needs uv."""

import os
import subprocess
import sys
from pathlib import Path

_PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
_PYTHONS = "3.11", "3.12", "3.13", "3.14"
# The systems of docs/install.md. uv overlooks that PySide6 before 6.10.1 refuses Python 3.14.
_SYSTEMS = {
    "x86_64-manylinux_2_28": _PYTHONS[:-1],
    "x86_64-manylinux_2_34": _PYTHONS,
    "aarch64-manylinux_2_39": _PYTHONS,
    "x86_64-pc-windows-msvc": _PYTHONS,
    "aarch64-apple-darwin": _PYTHONS,
    "x86_64-apple-darwin": _PYTHONS[:-1],
}


def resolved(system: str, python: str, *flags: str) -> set[str]:
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", str(_PROJECT)]
    command += ["--python-platform", system, "--python-version", python, *flags]
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    return set(subprocess.check_output(command, env=variables, text=True).splitlines())


def main() -> int:
    failed = False
    for system, pythons in _SYSTEMS.items():
        for python in pythons:
            # pip prefers a newer release that it must compile to an older one with a wheel.
            built = resolved(system, python) - resolved(system, python, "--only-binary", ":all:")
            print(system, python, f"has no wheel for {sorted(built)}" if built else "ok")
            failed |= bool(built)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
