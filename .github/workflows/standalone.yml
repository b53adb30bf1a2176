name: Standalone applications

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build needs a C library as new as its builder's, so the builder is old.
          - os: ubuntu-24.04
            container: debian:12
            program: dist/cnvviewer/cnvviewer
          - os: windows-latest
            program: dist/cnvviewer/cnvviewer.exe
          - os: macos-latest
            program: dist/cnvviewer.app/Contents/MacOS/cnvviewer
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates python3-venv python-is-python3 xvfb xauth xdotool
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: bash packaging/standalone.sh
      - run: python packaging/check_program.py ${{ matrix.program }}
      - if: runner.os == 'Linux'
        run: xvfb-run -a python packaging/check_window.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v7
        with:
          name: cnvviewer-${{ matrix.os }}
          path: dist/cnvviewer-*
          if-no-files-found: error
