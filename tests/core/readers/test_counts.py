"""Read counts: empty bins, gaps, and the corrections, against simulated truth."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

import cnvviewer
from cnvviewer import InputError
from cnvviewer.core.readers import read_bins

BINS, WIDTH = 5000, 10_000  # on each of four chromosomes
SIZE = 4 * BINS


def wig(path, values, width=WIDTH):
    parts = (
        f"fixedStep chrom={number} start=1 step={width} span={width}\n" + "\n".join(map(str, part))
        for number, part in enumerate(np.split(np.asarray(values), 4), 1)
    )
    path.write_text("\n".join(parts) + "\n")
    return path


def smooth(random, scale):
    values = gaussian_filter1d(random.normal(size=SIZE), scale)
    return values / values.std()


def called(profile):
    """The call of each bin of the file; 0 for those skipped."""
    result, calls = cnvviewer.segment(profile), np.zeros(SIZE, int)
    bins = profile.chromosome_of(np.arange(len(profile))) * BINS + profile.start // WIDTH
    calls[bins] = np.repeat(result.calls, result.segments.probes)
    return calls


def copies(gain=slice(6000, 7000), loss=slice(12_000, 12_500)):
    truth = np.zeros(SIZE, int)
    truth[gain], truth[loss] = 1, -1
    return truth


@pytest.mark.parametrize("depth", [0.7, 5, 200])
def test_empty_bins_are_data_and_gaps_are_not(tmp_path, depth):
    truth = copies()
    counts = np.random.default_rng(1).poisson(depth * (1 + truth / 2))
    counts[2000:2300] = counts[17_000:17_005] = 0
    (profile,) = cnvviewer.read(wig(tmp_path / "a.wig", counts))
    assert 300 <= profile.source.skipped["without reads"] <= 315
    assert (profile.counts == 0).any() == (depth < 200)
    calls = called(profile)
    assert (calls != truth).mean() < 0.01
    assert not calls[:5000].any() and not calls[15_000:].any()


def test_stray_reads_in_a_gap_are_no_deletion(tmp_path):
    counts = np.random.default_rng(2).poisson(5, SIZE)
    counts[2000:2600] = np.arange(600) % 25 == 12
    (profile,) = cnvviewer.read(wig(tmp_path / "a.wig", counts))
    assert not called(profile).any()


@pytest.mark.parametrize("witness", ["reference", "mappability"])
def test_a_readable_stretch_without_reads_is_a_deletion(tmp_path, witness):
    counts, control = np.random.default_rng(3).poisson(8, (2, SIZE))
    counts[2000:2100] = counts[9000:9100] = control[9000:9100] = 0
    mappable = np.where((np.arange(SIZE) // 100) == 90, 0.1, 1)
    other = wig(tmp_path / "b.wig", control if witness == "reference" else mappable)
    (profile,) = cnvviewer.read(wig(tmp_path / "a.wig", counts), **{witness: other})
    assert np.flatnonzero(called(profile)) == pytest.approx(np.arange(2000, 2100))


@pytest.mark.parametrize("depth", [5, 300])
def test_gc_and_mappability_bias_is_removed(tmp_path, depth):
    random, truth = np.random.default_rng(4), copies()
    gc = (0.42 + 0.04 * smooth(random, 60) + 0.03 * random.normal(size=SIZE)).round(3)
    mappable = np.clip(0.95 + 0.2 * smooth(random, 30), 0.05, 1).round(2)
    bias = np.exp(4 * (gc - 0.42) - 25 * (gc - 0.42) ** 2) * mappable
    path = wig(tmp_path / "a.wig", random.poisson(depth * bias * (1 + truth / 2)))
    tracks = {"gc": wig(tmp_path / "gc.wig", gc), "mappability": wig(tmp_path / "m.wig", mappable)}
    (profile,) = cnvviewer.read(path, **tracks)
    assert profile.source.skipped == {"with poor mappability": (mappable < 0.5).sum()}
    usable = mappable >= 0.5
    assert (called(profile) != truth)[usable].mean() < 0.003
    assert (called(*cnvviewer.read(path)) != truth).mean() > 0.03
    assert cnvviewer.read(path, **profile.source.options)[0].checksum == profile.checksum


@pytest.mark.parametrize("depth", [4, 300])
def test_a_control_removes_shared_bias(tmp_path, depth):
    random, truth = np.random.default_rng(5), copies()
    bias = np.exp(0.25 * smooth(random, 40) + 0.15 * random.normal(size=SIZE))
    bias[16_000:16_400] /= 2  # a deletion that both have
    path = wig(tmp_path / "a.wig", random.poisson(depth * bias * (1 + truth / 2)))
    control = wig(tmp_path / "b.wig", random.poisson(2 * depth * bias))
    (profile,) = cnvviewer.read(path, reference=control)
    calls = called(profile)
    assert (calls != truth).mean() < 0.005
    assert not calls[:5000].any() and not calls[15_000:].any()


def test_a_shallow_control_adds_little_noise(tmp_path):
    counts, control = np.random.default_rng(6).poisson(3, (2, SIZE))
    files = wig(tmp_path / "a.wig", counts), wig(tmp_path / "b.wig", control)
    (profile,) = cnvviewer.read(files[0], reference=files[1])
    expected = np.maximum(profile.counts, 0.5) / 2**profile.log2ratio
    assert expected.std() < 0.1 * control.std()
    assert not called(profile).any()


def test_a_finer_track_is_averaged_over_each_bin(tmp_path):
    fine = np.random.default_rng(7).uniform(0.3, 0.6, (SIZE, 4)).round(3)
    fine[0], fine[1, :2] = -1, -1
    (profile,) = cnvviewer.read(wig(tmp_path / "a.wig", np.full(SIZE, 9)))
    means = read_bins(wig(tmp_path / "gc.wig", fine.ravel(), WIDTH // 4)).over(profile)
    assert np.isnan(means[0])
    assert means[1:] == pytest.approx([fine[1, 2:].mean(), *fine[2:].mean(axis=1)])


def test_one_table_may_hold_both_tracks(tmp_path):
    random = np.random.default_rng(11)
    gc, mappable = random.uniform(0.3, 0.6, SIZE).round(3), random.uniform(0.4, 1, SIZE).round(2)
    (table := tmp_path / "bins.tsv").write_text(
        "CONTIG\tSTART\tEND\tGC_CONTENT\tMAPPABILITY\tOTHER\n"
        + "".join(
            f"{1 + n // BINS}\t{n % BINS * WIDTH + 1}\t{(n % BINS + 1) * WIDTH}\t{a}\t{b}\t0.5\n"
            for n, (a, b) in enumerate(zip(gc, mappable, strict=True))
        )
    )
    reads = wig(tmp_path / "a.wig", random.poisson(200 * gc * mappable))
    tracks = {"gc": wig(tmp_path / "gc.wig", gc), "mappability": wig(tmp_path / "m.wig", mappable)}
    (wanted,) = cnvviewer.read(reads, **tracks)
    (profile,) = cnvviewer.read(reads, gc=table, mappability=table)
    assert profile.log2ratio == pytest.approx(wanted.log2ratio)


def test_only_reads_as_counted_get_the_poisson_model(tmp_path):
    counts = np.random.default_rng(8).poisson(50, SIZE)
    (plain,) = cnvviewer.read(path := wig(tmp_path / "a.wig", counts))
    (swapped,) = cnvviewer.read(path, dye_swap=True)
    assert swapped.counts is None and swapped.log2ratio == pytest.approx(-plain.log2ratio)
    assert cnvviewer.read(wig(tmp_path / "b.wig", counts + 0.25), scale="counts")[0].counts is None


def test_files_that_do_not_fit_are_refused(tmp_path):
    random = np.random.default_rng(9)
    reads = wig(tmp_path / "a.wig", random.poisson(500, SIZE))
    ratios = wig(tmp_path / "r.wig", random.normal(0, 0.2, SIZE).round(3))
    for path, options, cause in (
        (
            ratios,
            {"mappability": wig(tmp_path / "gc.wig", np.full(SIZE, 0.4))},
            "holds log2 ratios",
        ),
        (reads, {"gc": wig(tmp_path / "b.wig", np.full(SIZE, 400))}, "highest value is 400"),
        (reads, {"mappability": wig(tmp_path / "m.wig", np.ones(40))}, "no value for most"),
        (reads, {"reference": ratios}, "must hold counts"),
        (reads, {"reference": wig(tmp_path / "c.wig", np.full(SIZE, 9), WIDTH // 2)}, "other bins"),
        (reads, {"reference": wig(tmp_path / "d.wig", np.zeros(SIZE, int))}, "control"),
    ):
        with pytest.raises(InputError, match=cause):
            cnvviewer.read(path, **options)


@pytest.mark.parametrize("depth", [3, 7, 500])
@pytest.mark.parametrize(
    ("x", "y", "sex", "calls"),
    [
        (1, 0.9, "male", set()),
        (2, 0.02, "female", set()),
        (1, 0.02, "female", {"X"}),
        (2, 1, "male", {"X"}),
    ],
)
def test_x_and_y_are_judged_by_the_sex_that_the_reads_show(tmp_path, depth, x, y, sex, calls):
    sizes = dict.fromkeys("123456", 4000) | {"X": 3000, "Y": 500}
    level = np.repeat([2] * 6 + [x, y], list(sizes.values()))
    counts = iter(np.random.default_rng(10).poisson(depth * level / 2))
    (path := tmp_path / "a.bedgraph").write_text(
        "".join(
            f"{name}\t{start}\t{start + WIDTH}\t{next(counts)}\n"
            for name, size in sizes.items()
            for start in range(3_000_000, 3_000_000 + size * WIDTH, WIDTH)
        )
    )
    result = cnvviewer.segment(*cnvviewer.read(path))
    # At few reads a bin, an absent Y is skipped as a gap, and leaves nothing to judge by.
    if depth < 10 and (x, y) == (1, 0.02):
        assert "45,X" in result.sexes.doubt
    else:
        assert result.sexes.sample == sex
        assert {result.region(row).chromosome for row in result.call_rows} == calls
