"""What the copy numbers say of the whole sample: its sex complement, ploidy and homozygosity."""

from weakref import WeakKeyDictionary

import numpy as np

from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.chromosomes import autosomal
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.family.inheritance import family_findings, family_of
from cnvviewer.core.results.gaps import unmeasured_note
from cnvviewer.core.results.kinds import KINDS
from cnvviewer.core.results.result import Result
from cnvviewer.core.segmentation.segments import GAIN, HOMOZYGOUS, LOH, LOSS, REGULAR

_MOST_OF_IT = 0.85  # Of a chromosome's probes.
_GAIN_OF_ONE_ALLELE = 0.9  # Below this BAF, a gain may well have kept the other allele.
_mixed: WeakKeyDictionary[Profile, float] = WeakKeyDictionary()


def whole_chromosome(result: Result, name: str) -> tuple[int, float, Ints] | None:
    """The copies and fraction that most of a chromosome has outside the pseudo-autosomal regions,
    and the rows that have them; None if there are no such. An unchanged one has the fraction 1.
    """
    segments = result.segments
    rows = np.flatnonzero(segments.chromosome == result.profile.index_of(name))
    rows = rows[~result.in_par[rows]]
    copies, probes = result.copies(rows), segments.probes[rows]
    if not len(rows) or np.isnan(copies.whole).all():
        return None
    fraction = np.nan_to_num(copies.fraction, nan=1.0)
    longest = probes.argmax()
    same = (copies.whole == copies.whole[longest]) & (abs(fraction - fraction[longest]) <= 0.15)
    if probes[same].sum() < _MOST_OF_IT * probes.sum():
        return None
    return int(copies.whole[longest]), float(fraction[longest]), rows[same]


def sex_complement(result: Result) -> str:
    """Such as `XY`, `XXY` or `X in 30% of the cells, else XX`; empty if the sex is not known."""
    sample = result.sexes.sample
    if sample is None:
        return ""
    usual = {"X": 1, "Y": 1} if sample == "male" else {"X": 2, "Y": 0}
    counts, fraction = dict(usual), 1.0
    for name in () if result.copy_model.purity else usual:
        if not (name == "Y" and result.sexes.y_absent) and (
            whole := whole_chromosome(result, name)
        ):
            counts[name], fraction = whole[0], min(fraction, whole[1])

    def spelled(copies: dict[str, int]) -> str:
        return "".join(name for name, count in copies.items() for _ in range(count))

    if fraction < 1 and counts != usual:
        return f"{spelled(counts)} in {fraction:.0%} of the cells, else {spelled(usual)}"
    return spelled(counts)


def sex_finding(result: Result) -> str:
    """The complement, how it is known, and what the data cannot tell."""
    sexes, complement = result.sexes, sex_complement(result)
    basis = f"{sexes.sample} {sexes.basis}" if sexes.basis == "as stated" else sexes.basis
    found = f"Sex chromosomes: {complement} ({basis})." if complement else ""
    return f"{found} {sexes.doubt}".strip()


def findings(result: Result) -> list[str]:
    """Sentences about the whole genome, besides its sex."""
    sentences = []
    if result.profile.baf is not None and result.copy_model.purity is None:
        if result.copy_model.usual == 3:
            sentences.append("The alleles lie at thirds throughout: the sample is triploid.")
        if share := second_person(result.profile.as_read):
            sentences.append(
                f"The alleles show a second person's DNA, in about {share:.0%} of the sample."
            )
    bases, share = homozygous_runs(result)
    if bases:
        sentences.append(
            f"Runs of homozygosity total {bases / 1e6:.1f} Mb, {share:.1%} of the autosomes."
        )
    if result.parents:
        sentences += [*family_of(result).cautions, *family_findings(result)]
    return [*sentences, *filter(None, [unmeasured_note(result.profile, result.sexes.y_absent)])]


def homozygous_runs(result: Result) -> tuple[int, float]:
    """Their bases on the autosomes, and the share that is of the autosomes' measured length."""
    segments = result.segments
    sizes = (segments.end - segments.start) * result.profile.on_autosomes(segments.chromosome)
    bases = int(sizes[result.calls == HOMOZYGOUS].sum())
    return bases, bases / max(int(sizes.sum()), 1)


def second_person(profile: Profile) -> float:
    """The share of a second person's DNA; 0 if there is none to see.

    Where the first is homozygous and the second is not, the BAF forms a band of its own beside 0
    and 1. A change in copy number does so on a few chromosomes, and a mixture on nearly all.
    """
    if profile.baf is None:
        return 0.0
    if profile not in _mixed:
        by_chromosome = [
            np.histogram(np.minimum(baf, 1 - baf), 25, (0, 0.25))[0]
            for index, is_autosome in enumerate(autosomal(profile.chromosomes))
            if is_autosome and len(baf := profile.baf[profile.probes_of(index)]) >= 500
        ]
        _mixed[profile] = 2 * _inner_band(np.array(by_chromosome)) if by_chromosome[2:] else 0.0
    return _mixed[profile]


def _inner_band(counts: Ints) -> float:
    """How far from 0 and 1 a second peak lies that most chromosomes have; else 0.

    `counts` has a histogram for each chromosome, in steps of 0.01.
    """
    total = counts.sum(axis=0)
    dip = np.minimum.accumulate(np.where(np.arange(25) < total.argmax(), total.max(), total))
    rise = np.where(np.arange(25) > total.argmax(), (total - dip) / np.sqrt(total + dip + 1), 0)
    peak = int(rise.argmax())
    shares = counts[:, peak] / counts.sum(axis=1).clip(1)
    is_everywhere = np.median(shares) > 0.8 * total[peak] / max(total.sum(), 1)
    # A band at the histogram's end is that of heterozygous SNPs.
    return (peak + 0.5) / 100 if rise[peak] > 5 and peak < 20 and is_everywhere else 0.0


def states(result: Result, rows: Ints) -> list[str]:
    """The call, with amplifications and homozygous deletions told from gains and losses."""
    copies, calls = result.copies(rows), result.calls[rows]
    usual = max(round(result.copy_model.ploidy or result.copy_model.usual), 2)
    names = np.array([KINDS[call].name for call in calls.tolist()], object)
    names[(calls == GAIN) & (copies.whole > 2 * usual)] = "amplification"
    names[(calls == LOSS) & (copies.whole == 0) & (copies.fraction == 1)] = "homozygous deletion"
    return names.tolist()


def allelic_states(result: Result, rows: Ints) -> list[str]:
    """Hemizygous, homozygous, LOH, imbalance or balanced; empty without informative SNPs."""
    segments = result.segments
    if segments.alleles is None:
        return [""] * len(rows)
    baf, state, copies = result.baf[rows], segments.alleles[rows], result.copies(rows)
    is_changed = result.calls[rows] != REGULAR
    has_none = (state == HOMOZYGOUS) | (baf == 1)
    is_single = is_changed & (copies.whole == 1) & (copies.fraction == 1)
    gained = segments.amplitude[rows] >= result.floor
    lost = (state == LOH) & (~gained | (baf >= _GAIN_OF_ONE_ALLELE))
    return np.select(
        [is_single & (baf > 0.5), lost, has_none, baf > 0.5, baf == 0.5],
        ["hemizygous", "LOH", "homozygous", "imbalance", "balanced"],
        "",
    ).tolist()
