"""Say of each sample whether some genes are changed."""

import argparse
from dataclasses import replace

from cnvviewer.cli import options, segment
from cnvviewer.core.files.atomic import suffix_among
from cnvviewer.core.model.errors import InputError, SettingError


def configure(parser: argparse.ArgumentParser) -> None:
    segment.configure(parser, "a row for each sample and gene; .tsv")
    parser.add_argument(
        "--gene",
        dest="symbols",
        action="append",
        default=[],
        metavar="NAME",
        help="a symbol, or several with commas; may repeat (default: the genes of --gene-list)",
    )


def run(arguments: argparse.Namespace) -> int:
    from cnvviewer.core.results.gene_states import find_genes

    for path in arguments.outputs:
        suffix_among(path, [".tsv"])
    if arguments.saved_calls:
        raise SettingError("saved calls hold no probes of genes: leave out --saved-calls")
    recipe = segment.recipe_from(arguments)
    symbols = [name for text in arguments.symbols for name in text.replace(",", " ").split()]
    symbols = symbols or list(recipe.context.listed_genes)
    if not symbols:
        raise SettingError("name the genes with --gene NAME, or with --gene-list FILE")
    genome = recipe.context.genome(recipe.settings.build)
    if genome and genome.genes:
        find_genes(symbols, genome)  # A mistyped name is refused before any work.
    elif genome:
        raise InputError(f"no genes ship for {genome.name}: give your own file with --genes")
    export = replace(options.export_options_from(arguments), genes=tuple(symbols))
    return segment.export_files(replace(recipe, export=export), arguments)
