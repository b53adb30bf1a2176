"""A methods paragraph that says what was done to one sample."""

from pathlib import Path

from cnvviewer.core.genome.locus import format_size
from cnvviewer.core.results.ploidy import Mixture
from cnvviewer.core.results.result import Result
from cnvviewer.core.writers.common import PROGRAM

_PRIORS = {"process": "a Poisson process of breaks", "printed": "the paper's prior as printed"}


def methods(result: Result) -> str:
    settings = result.settings
    sentences = [
        f"The {_evidence(result)} were segmented with {PROGRAM}, by the "
        "maximum a posteriori method of Daruwala et al. (2004), with "
        f"{_PRIORS[settings.prior]} and p_r = {settings.p_r:.4g}, p_b = {settings.p_b:.3g}, "
        f"μ = {settings.mu:z.3f} and σ = {settings.sigma:.3g}.",
        *_sources(result),
        not settings.keep_outliers and "Outlying probes were damped for the fit only.",
        settings.merge
        and "Neighbouring segments were merged where their break failed a test that allows for "
        f"correlated noise (strictness {settings.strictness:g}).",
        f"A deviated segment was called if it had {_floors(result)}.",
        result.segments.baf is not None
        and "Segments at the expected level were called by their alleles: as copy-neutral loss of "
        "heterozygosity (cnLOH), run of homozygosity (ROH) or allelic imbalance.",
        result.confidence is not None
        and "Support and intervals come from segmenting replicates with added noise.",
        result.genome is not None and f"The annotation is that of {_annotation(result)}.",
        bool(result.edits.masked) and "Probes in masked regions did not count in the fit.",
        bool(result.own_edits) and "A reviewer constrained the segments that are marked as edited.",
        _copy_numbers(result),
    ]
    return " ".join(map(str, filter(None, sentences)))


def _evidence(result: Result) -> str:
    count = f"{len(result.profile):,}"
    if result.used_counts:
        return f"read counts of {count} bins"
    alleles = " and B-allele frequencies" * (result.segments.baf is not None)
    return f"log2 ratios{alleles} of {count} probes"


def _sources(result: Result) -> list[str | bool]:
    settings, options = result.settings, result.profile.source.options
    partners = ", ".join(other.name for other in result.partners)
    uses = {"gc": "GC content", "mappability": "mappability", "reference": "a reference sample"}
    files = [f"{use} ({Path(options[key]).name})" for key, use in uses.items() if options.get(key)]
    cell = format_size(settings.cell_width) if settings.cell_width else ""
    cell = f"{settings.cell_probes:,} probes" if settings.cell_probes > 1 else cell
    return [
        bool(files) and f"The values were first corrected by {' and '.join(files)}.",
        result.used_counts and "The noise model was Poisson, scaled for overdispersion.",
        partners and f"Breaks were shared with {partners} (Eq. 6); means and calls are its own.",
        result.segments.baf is not None
        and result.profile.baf_normal is not None
        and "A matched normal showed which SNPs are heterozygous.",
        cell and f"Breaks were allowed only between cells of {cell}.",
    ]


def _copy_numbers(result: Result) -> str:
    if mixture := Mixture.of(result):
        return (
            f"Copy numbers are those of the tumour cells, at a purity of {mixture.purity:g} and a "
            f"ploidy of {mixture.ploidy:.3g}."
        )
    return "Copy numbers assume a pure sample whose baseline is two copies."


def _floors(result: Result) -> str:
    settings = result.settings
    floors = [f"a mean at least {settings.min_amplitude:g} from the expected level"]
    floors += [f"{settings.min_probes:,} probes or more"] * bool(settings.min_probes)
    floors += [f"{settings.min_size:,} bases or more"] * bool(settings.min_size)
    floors += [f"a support of {settings.min_support:.0%} or more"] * bool(settings.min_support)
    return " and ".join(floors)


def _annotation(result: Result) -> str:
    own = [file.name for file in (result.context.bands_file, result.context.genes_file) if file]
    bundled = result.genome and result.genome.genes and not result.context.genes_file
    build = [f"{result.build}{' (GENCODE 32)' if bundled else ''}"] if result.build else []
    return " and ".join(build + own)
