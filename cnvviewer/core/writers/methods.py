"""A methods paragraph that says what was done to one sample."""

from collections.abc import Iterator
from pathlib import Path

from cnvviewer.core.genome.locus import format_size
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.result import Result
from cnvviewer.core.writers.common import PROGRAM

_PRIORS = {"process": "a Poisson process of breaks", "printed": "the paper's prior as printed"}


def methods(result: Result) -> str:
    return " ".join(_sentences(result))


def _sentences(result: Result) -> Iterator[str]:
    settings = result.settings
    yield (
        f"The {_evidence(result)} were segmented with {PROGRAM}, by the "
        "maximum a posteriori method of Daruwala et al. (2004), with "
        f"{_PRIORS[settings.prior]} and p_r = {settings.p_r:.4g}, p_b = {settings.p_b:.3g}, "
        f"μ = {settings.mu:z.3f} and σ = {settings.sigma:.3g}."
    )
    yield from _data_sentences(result)
    if not settings.keep_outliers:
        yield "Outlying probes were damped for the fit only."
    if settings.merge:
        yield (
            "Neighbouring segments were merged where their break, with allowance for correlated "
            "noise, had less evidence than p_b asks for."
        )
    yield (
        f"A deviated segment was called if it passed a test of strictness {settings.strictness:g} "
        f"and had {_thresholds(result)}."
    )
    if result.segments.baf is not None:
        yield (
            "Segments at the expected level were called by their alleles: as copy-neutral loss of "
            "heterozygosity (cnLOH), run of homozygosity (ROH) or allelic imbalance."
        )
    if result.confidence is not None:
        yield "Support and intervals come from segmenting replicates with added noise."
    if result.genome is not None:
        yield f"The annotation is that of {_annotation(result)}."
    if result.parents:
        names = " and ".join(parent.profile.name for parent in result.parents.values())
        yield f"Inheritance was tested on the probes of {names} in each call."
    if result.overruled.any():
        yield "A reviewer overruled the kind or copies of some calls, which are marked as edited."
    if result.edits.masked:
        yield "Probes in masked regions did not count in the fit."
    if result.own_edits:
        yield "A reviewer constrained the segments that are marked as edited."
    yield _copy_numbers(result)


def _evidence(result: Result) -> str:
    count = f"{len(result.profile):,}"
    if result.used_counts:
        return f"read counts of {count} bins"
    alleles = "" if result.segments.baf is None else " and B-allele frequencies"
    return f"log2 ratios{alleles} of {count} probes"


def _data_sentences(result: Result) -> Iterator[str]:
    settings, options = result.settings, result.profile.source.options
    partners = ", ".join(other.name for other in result.partners)
    uses = {"gc": "GC content", "mappability": "mappability", "reference": "a reference sample"}
    files = [f"{use} ({Path(options[key]).name})" for key, use in uses.items() if options.get(key)]
    cell = format_size(settings.cell_width) if settings.cell_width else ""
    cell = f"{settings.cell_probes:,} probes" if settings.cell_probes > 1 else cell
    if files:
        yield f"The values were first corrected by {' and '.join(files)}."
    if panel := result.context.panel:
        yield (
            f"Noise shared with a panel of {counted(len(panel), 'sample')} ({panel.title}) was "
            "regressed out, and probes were weighted by their variance in it. A sample that is in "
            "the panel was left out of its own correction."
        )
    if result.used_counts:
        yield "The noise model was Poisson, scaled for overdispersion."
    if partners:
        yield f"Breaks were shared with {partners} (Eq. 6); means and calls are its own."
    if result.segments.baf is not None and result.profile.baf_normal is not None:
        yield "A matched normal showed which SNPs are heterozygous."
    if cell:
        yield f"Breaks were allowed only between cells of {cell}."


def _copy_numbers(result: Result) -> str:
    model = result.copy_model
    how = "set" if result.requested.response else "estimated"
    response = f"The platform's response was {how} as {model.response:g}."
    if model.purity is None:
        return f"Copy numbers are those of a constitutional sample. {response}"
    fitted = ", both fitted" if result.requested.purity == "auto" else ""
    return (
        f"Copy numbers are those of the tumour cells, at a purity of {model.purity:g} and a "
        f"ploidy of {model.ploidy:.3g}{fitted}. {response}"
    )


def _thresholds(result: Result) -> str:
    settings = result.settings
    thresholds = [f"a mean at least {settings.min_amplitude:g} from the expected level"]
    if settings.min_probes:
        thresholds.append(f"{settings.min_probes:,} probes or more")
    if settings.min_size:
        thresholds.append(f"{settings.min_size:,} bases or more")
    sizes = settings.min_loss_size, settings.min_gain_size, settings.min_roh_size
    for size, kind in zip(sizes, ("a loss", "a gain", "a homozygous run"), strict=True):
        if size:
            thresholds.append(f"for {kind}, {size:,} bases or more")
    if settings.min_support:
        thresholds.append(f"a support of {settings.min_support:.0%} or more")
    return " and ".join(thresholds)


def _annotation(result: Result) -> str:
    own = [file.name for file in (result.context.bands_file, result.context.genes_file) if file]
    return " and ".join([*filter(None, [result.build]), *own])
