"""One row for each sample and each gene asked for: 1-based and inclusive."""

from cnvviewer.core.results.gene_states import gene_states
from cnvviewer.core.results.result import Result
from cnvviewer.core.writers.common import spelled, table_text, write_texts
from cnvviewer.core.writers.options import ExportOptions

write = write_texts


def render(result: Result, options: ExportOptions) -> str:
    return table_text(spelled(gene_states(result, options.genes), options))
