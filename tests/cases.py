"""Small samples with known events, for the tests of review, exports and figures."""

from dataclasses import replace

import numpy as np

import cnvviewer
from cnvviewer.core import pipeline
from cnvviewer.core.segmentation.segments import LOSS, REGULAR

SPACING = 100_000
# Chromosome, from and to in Mb, and log2 ratio. On GRCh38 the gain holds MYC and the loss CDKN2A.
EVENTS = (("chr8", 120, 130, 0.58), ("chr9", 20, 24, -1.0))
LENGTHS = {"chr1": 240, "chr8": 145, "chr9": 138}


def columns(events=EVENTS, lengths=LENGTHS, seed=0, sigma=0.08, empty=()):
    """A probe every 100 kb from base 1 on, except in the `empty` stretches."""
    chrom = np.repeat(list(lengths), [10 * length for length in lengths.values()])
    pos = np.concatenate([1 + SPACING * np.arange(10 * length) for length in lengths.values()])
    values = np.random.default_rng(seed).normal(0, sigma, len(pos))
    for name, low, high, level in events:
        values[(chrom == name) & (pos > low * 1e6) & (pos <= high * 1e6)] += level
    kept = np.ones(len(pos), bool)
    for name, low, high in empty:
        kept &= ~((chrom == name) & (pos > low * 1e6) & (pos <= high * 1e6))
    return chrom[kept], pos[kept], values[kept].round(4)


def profile(name="case", **layout):
    return cnvviewer.Profile.from_arrays(*columns(**layout), name=name)


def result(name="case", events=EVENTS, **settings):
    return cnvviewer.segment(profile(name, events=events), **settings)


def write_probes(path, order=slice(None), **layout):
    rows = np.array(["\t".join(map(str, row)) for row in zip(*columns(**layout), strict=True)])
    path.write_text("chrom\tpos\tlog2ratio\n" + "\n".join(rows[order]) + "\n")
    return path


def calls(result):
    """Chromosome, 1-based start, end and kind of each call."""
    return result.table(("chromosome", "start", "end", "call"), result.call_rows).rows()


def call_no_losses(monkeypatch):
    """Stand in for a later release whose model no longer finds the loss."""
    draft = pipeline.Analysis.draft

    def without_losses(*arguments, **keywords):
        found = draft(*arguments, **keywords)
        call = np.where(found.segments.call == LOSS, REGULAR, found.segments.call)
        return replace(found, segments=replace(found.segments, call=call))

    monkeypatch.setattr(pipeline.Analysis, "draft", without_losses)


def write_tumour(path, purity=0.6):
    """SNPs every 20 kb: copy-neutral LOH, an inborn homozygous run, two gains and a loss."""
    random, lengths = np.random.default_rng(0), {"chr1": 240, "chr8": 145, "chr9": 138}
    chrom = np.repeat(list(lengths), [50 * length for length in lengths.values()])
    pos = np.concatenate([1 + 20_000 * np.arange(50 * length) for length in lengths.values()])
    copies, is_b = np.ones((2, len(pos))), random.random((2, len(pos))) < 0.5
    for name, low, high, alleles in (
        ("chr1", 0, 60, (2, 0)),
        ("chr8", 20, 60, (2, 1)),
        ("chr8", 100, 130, (2, 2)),
        ("chr9", 0, 40, (1, 0)),
    ):
        copies[:, (chrom == name) & (pos > low * 1e6) & (pos <= high * 1e6)] = np.c_[list(alleles)]
    run = (chrom == "chr1") & (pos > 160e6) & (pos <= 180e6)
    is_b[1, run] = is_b[0, run]
    copies = purity * copies + 1 - purity
    ratio = np.log2(copies.sum(axis=0) / 2) + random.normal(0, 0.15, len(pos))
    baf = (copies * is_b).sum(axis=0) / copies.sum(axis=0) + random.normal(0, 0.025, len(pos))
    rows = zip(chrom, pos, ratio.round(4), baf.clip(0, 1).round(4), strict=True)
    lines = ("\t".join(map(str, row)) for row in rows)
    path.write_text("chrom\tpos\tlog2ratio\tbaf\n" + "\n".join(lines) + "\n")
    return path
