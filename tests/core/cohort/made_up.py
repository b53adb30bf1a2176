"""Simulated cohorts and array files."""

from itertools import pairwise

import numpy as np

from cnvviewer.core.batch.segments import SampleSegments
from cnvviewer.core.cohort.assembly import assemble

MB = 1_000_000
LENGTHS = {str(number): (250 - 9 * number) * MB for number in range(1, 23)}


def sample_with(name, events, lengths=LENGTHS):
    """`events` are (chromosome, start, end, value); a later one covers an earlier one."""
    rows = []
    for chromosome, length in lengths.items():
        own = [event for event in events if event[0] == chromosome]
        edges = sorted({0, length, *(edge for event in own for edge in event[1:3])})
        for start, end in pairwise(edges):
            values = [value for _, low, high, value in own if low <= start < high]
            rows.append((chromosome, start, end, values[-1] if values else 0.0))
    chromosome, start, end, value = map(np.array, zip(*rows, strict=True))
    probes, call = 1 + (end - start) // MB, np.sign(value).astype(int)
    return SampleSegments(name, chromosome.tolist(), start, end, probes, value, call)


def random_events(rng, count, shares=(0.001, 0.6), by_length=True):
    """Short chromosomes get fewer events or else shorter ones: no base is more likely to be hit."""
    weights = np.array(list(LENGTHS.values()), float) ** by_length
    events = []
    for chromosome in rng.choice(list(LENGTHS), count, p=weights / weights.sum()).tolist():
        whole = min(LENGTHS.values()) if by_length else LENGTHS[chromosome]
        size = int(whole * np.exp(rng.uniform(*np.log(shares))))
        start = int(rng.integers(LENGTHS[chromosome] - size + 1))
        events.append((chromosome, start, start + size, rng.choice([-0.6, 0.45])))
    return events


def random_cohort(seed, samples=40, events=12, planted=lambda sample: [], **placing):
    rng = np.random.default_rng(seed)
    return assemble(
        sample_with(f"S{i}", random_events(rng, rng.poisson(events), **placing) + planted(i))
        for i in range(samples)
    )


def two_kinds(sample):
    """Half of all samples lose part of 17, and the even ones gain part of 8."""
    loss = [("17", 5 * MB, 20 * MB, -0.7)] * (sample % 4 < 2)
    return loss + [("8", 120 * MB, 135 * MB, 0.6)] * (sample % 2 == 0)


def write_study(folder, samples=40):
    """A SEG file of `two_kinds`, and the table that tells them apart."""
    from cnvviewer.core.cohort.findings import seg_table

    seg, labels = folder / "study.seg", folder / "labels.tsv"
    seg_table(random_cohort(0, samples, planted=two_kinds)).write_csv(seg, separator="\t")
    rows = [f"S{i}\t{('late', 'early')[i % 2]}\t{100 - i}\n" for i in range(samples)]
    labels.write_text("sample\tstage\tage\n" + "".join(rows))
    return seg, labels


def write_array(path, seed, noise=0.1, gain=0.6):
    """Three chromosomes of 300 probes, with a gain of probes 100 to 159 on the second."""
    values = np.random.default_rng(seed).normal(0, noise, 900)
    values[400:460] += gain
    rows = [f"{i // 300 + 1}\t{(i % 300 + 1) * 100_000}\t{x:.4f}\n" for i, x in enumerate(values)]
    path.parent.mkdir(exist_ok=True)
    path.write_text("chrom\tpos\tlog2ratio\n" + "".join(rows))
    return path


def write_arrays(folder, count):
    for seed in range(count):
        write_array(folder / f"t{seed + 1}.tsv", seed)
    return folder
