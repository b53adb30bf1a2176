"""Annotation, the segment table, exports, figures and reports, at 1M probes."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

import cnvviewer
from benchmarks.harness import best_time, profile, show
from cnvviewer.core import writers
from cnvviewer.core.genome.locus import complete
from cnvviewer.core.pipeline import export
from cnvviewer.core.results.annotation import load_genome
from cnvviewer.core.results.table import COLUMNS
from cnvviewer.gui.drawing.annotation import paint_genes, paint_ideogram
from cnvviewer.gui.figures.devices import ensure_application
from cnvviewer.gui.figures.export import save_figure
from cnvviewer.gui.figures.report import save_report
from cnvviewer.gui.toolkit.palette import LIGHT


def annotation(sample):
    show("load GRCh38", 1e3 * best_time(partial(load_genome, "GRCh38"), 1), "ms")
    genome = load_genome("GRCh38")
    show("first gene search", 1e3 * best_time(partial(complete, "HE", sample, genome), 1), "ms")
    slowest = max(best_time(partial(complete, text, sample, genome)) for text in ("L", "MYC", "?"))
    show("gene search", 1e3 * slowest, "ms", "≤ 50")
    ensure_application()
    image = QImage(1400, 50, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for paint in (paint_ideogram, paint_genes):
            place = painter, QRectF(image.rect()), genome, "1"
            spans = (2.4e8, 3e7, 8e6, 1e6)
            slowest = max(best_time(partial(paint, *place, (3e7, 3e7 + s), LIGHT)) for s in spans)
            show(f"{paint.__name__}, slowest zoom", 1e3 * slowest, "ms")


def table(result):
    count = f"{len(result.segments):,} segments"
    visible = best_time(lambda: replace(result).table(rows=np.arange(30)))
    show(f"{count}: filters and 30 rows of the table", 1e3 * visible, "ms")
    times = {name: best_time(partial(result.table, [name])) for name in COLUMNS}
    slowest = max(times, key=times.get)
    show(f"{count}: slowest whole column ({slowest})", 1e3 * times[slowest], "ms")


def files(result, folder):
    count = f"{len(result.segments):,} segments"
    sure = result.with_confidence()
    jobs = {known.suffix: partial(export, [sure]) for known in writers.FORMATS}
    jobs |= {suffix: partial(save_figure, [result]) for suffix in (".png", ".svg", ".pdf")}
    jobs |= {f".report{suffix}": partial(save_report, result) for suffix in (".html", ".pdf")}
    for suffix, job in jobs.items():
        seconds = best_time(partial(job, path := folder / f"out{suffix}"), 1)
        name = f"{count}: {suffix[1:]} ({path.stat().st_size / 1e6:.2f} MB)"
        show(name, seconds, "s", "≤ 5" * ("report" in suffix))


def main():
    annotation(profile("flat", 1000))
    liberal = {"p_r": 0.5, "p_b": 0.03, "merge": False}  # more than 10,000 segments
    for shape, settings in (("tumour", {}), ("dense", liberal)):
        result = cnvviewer.segment(profile(shape, 1_000_000), build="GRCh38", **settings)
        table(result)
        with tempfile.TemporaryDirectory() as folder:
            files(result, Path(folder))


if __name__ == "__main__":
    main()
