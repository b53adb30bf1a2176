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
          - os: ubuntu-22.04
            program: dist/cnvviewer/cnvviewer
          - os: windows-latest
            program: dist/cnvviewer/cnvviewer.exe
          - os: macos-latest
            program: dist/cnvviewer.app/Contents/MacOS/cnvviewer
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash packaging/standalone.sh
      - run: python packaging/check_program.py ${{ matrix.program }}
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y xvfb xdotool
          xvfb-run -a python packaging/check_window.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: cnvviewer-${{ matrix.os }}
          path: dist/cnvviewer-*
          if-no-files-found: error
