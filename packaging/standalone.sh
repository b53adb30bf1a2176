#!/usr/bin/env bash
# Build the standalone application for this system into dist/. On Windows, use Git Bash.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
cd "$root"

python=$(find_python)
# PyInstaller needs objdump, and copies the shared Python and Qt's X libraries from this machine.
# ICU is here for the text of its licence.
system_packages binutils libpython3-dev libicu-dev
"$python" -m venv build/standalone
tools=build/standalone/bin
[[ -d $tools ]] || tools=build/standalone/Scripts
rm -rf build/lib # setuptools would ship what an earlier build left there
"$tools/python" -m pip install --quiet ".[standalone]"
# Qt's GTK theme would bring this machine's GTK along, without the settings and modules it needs.
rm -f build/standalone/lib/*/site-packages/PySide6/Qt/plugins/platformthemes/libqgtk3.so
"$tools/pyinstaller" --noconfirm --log-level WARN packaging/cnvviewer.spec

# The application compiles its own kernels, and then carries them.
program=dist/cnvviewer/cnvviewer inside=dist/cnvviewer/_internal
rm -rf build/kernels
NUMBA_CACHE_DIR=build/kernels "$program" prepare
cp -R build/kernels "$inside/kernels"
if [[ $(uname) == Darwin ]]; then
    cp -R build/kernels dist/cnvviewer.app/Contents/Resources/kernels
    ln -s ../Resources/kernels dist/cnvviewer.app/Contents/Frameworks/kernels
    codesign --force --deep --sign - dist/cnvviewer.app
fi

name=$("$tools/cnvviewer" --version | tr ' ' - | tr -d '\r')
cp LICENSE dist/cnvviewer
case $(uname) in
Linux)
    archive=dist/$name-linux-$(uname -m).tar.gz
    cp packaging/{add-to-menu.sh,cnvviewer.desktop} resources/icons/cnvviewer.svg dist/cnvviewer
    tar -czf "$archive" --owner=0 --group=0 -C dist cnvviewer
    ;;
Darwin)
    archive=dist/$name-macos-$(uname -m).zip
    ditto -c -k --keepParent dist/cnvviewer.app "$archive"
    ;;
*)
    archive=dist/$name-windows-$(uname -m).zip
    "$tools/python" -m zipfile -c "$archive" dist/cnvviewer
    ;;
esac
echo "Built $archive"
