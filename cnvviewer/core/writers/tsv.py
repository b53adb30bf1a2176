"""The segment table as tab-separated text: 1-based and inclusive."""

from cnvviewer.core.results.result import Result
from cnvviewer.core.results.table import segment_table
from cnvviewer.core.writers.common import spelled, table_text, write_texts
from cnvviewer.core.writers.options import ExportOptions

write = write_texts


def render(result: Result, options: ExportOptions) -> str:
    return table_text(spelled(segment_table(result), options))
