#!/usr/bin/env bash
# Install what is missing, then run cnvviewer with these arguments.
# shellcheck disable=SC2119
set -euo pipefail
source "$(dirname "$0")/setup.sh"

system_packages
environment
# Compile the solver now, and again once an update has changed it.
wanted=$(cat "$root"/pyproject.toml "$root"/cnvviewer/{core,gui}/*/{,*/}*.py 2>/dev/null | cksum || true)
if [[ ! -f $venv/prepared || $(<"$venv/prepared") != "$wanted" ]]; then
    "$venv/bin/cnvviewer" prepare && echo "$wanted" >"$venv/prepared"
fi
exec "$venv/bin/cnvviewer" "$@"
