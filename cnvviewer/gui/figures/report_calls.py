"""The report's table of calls: the figures of each, and under them what it hits."""

from html import escape
from typing import Any

from cnvviewer.core.genome.locus import format_locus, format_size
from cnvviewer.core.model.arrays import Ints
from cnvviewer.core.model.words import counted
from cnvviewer.core.results.hits import region_text
from cnvviewer.core.results.result import Result
from cnvviewer.core.results.significance import change_of, known_regions
from cnvviewer.core.results.table import segment_table
from cnvviewer.gui.figures.markup import Table, table, text, unbroken
from cnvviewer.gui.toolkit.palette import Palette

_TITLES = "Call", "Place", "Size", "Probes", "Mean", "Copies", "Support", "Class"
_WIDTHS = 13, 28, 9, 8, 7, 8, 9, 18
_MOST_GENES, _MOST_KEY_GENES, _MOST_REGIONS = 8, 8, 3


def calls_table(result: Result, rows: Ints, palette: Palette) -> Table:
    cells = segment_table(result, rows=rows).iter_rows(named=True)
    lines = (_call(result, *pair, palette) for pair in zip(rows.tolist(), cells, strict=True))
    return table(lines, _WIDTHS, _TITLES)


def _call(result: Result, row: int, cells: dict[str, Any], palette: Palette) -> list[str]:
    colour = palette.of_call(int(result.calls[row]))
    place = cells.get("band"), format_locus(result.region(row))
    gap = cells["gap"] and f"{format_size(cells['gap'])} of it has no probes"
    facts = _alleles(cells), _frequency(cells), cells["overlap"], gap, cells["edited"] and "edited"
    muted = escape("; ".join(filter(None, facts)))
    remarks = [
        text(cells["note"]),
        *_regions(result, row),
        _key_genes(result, row, cells),
        cells.get("exons") and f"Exons of the genes that it cuts: {escape(cells['exons'])}",
        _other_genes(cells),
        muted and f'<span class="muted">{muted}</span>',
    ]
    verdict = cells["class"] and f"<b>{escape(cells['class'])}</b>", cells["inheritance"]
    return [
        f'<b style="color: {colour}">{cells["state"]}</b>',
        "<br>".join(unbroken(part) for part in place if part),
        unbroken(format_size(cells["size"])),
        f"{cells['probes']:,}",
        unbroken(f"{cells['mean']:+z.2f}".replace("-", "−")),
        "" if cells["whole_copies"] is None else f"{cells['whole_copies']}",
        "" if cells["support"] is None else f"{cells['support']:.0%}",
        "<br>".join(filter(None, verdict)),
        "<br>".join(filter(None, remarks)),
    ]


def _regions(result: Result, row: int) -> list[str]:
    regions, change = known_regions(result, row), change_of(result, row)
    lines = [f"<b>{escape(region_text(one, change))}</b>" for one in regions[:_MOST_REGIONS]]
    more = len(regions) - _MOST_REGIONS
    return lines + [f"and {counted(more, 'more curated region')}"] * (more > 0)


def _key_genes(result: Result, row: int, cells: dict[str, Any]) -> str:
    if not (result.genome and cells["key_genes"]):
        return ""
    names, about, change = (
        cells["key_genes"].split(","),
        result.genome.curation.about,
        change_of(result, row),
    )
    known = {name: escape(about(name, change)) for name in names[:_MOST_KEY_GENES]}
    named = [f"<b><i>{escape(n)}</i></b>" + (words and f" ({words})") for n, words in known.items()]
    return f"Key genes: {', '.join(named)}{_more(names, _MOST_KEY_GENES)}"


def _other_genes(cells: dict[str, Any]) -> str:
    key = set(cells.get("key_genes", "").split(","))
    names = [name for name in cells.get("genes", "").split(",") if name and name not in key]
    title = "Other genes" if cells.get("key_genes") else "Genes"
    if len(names) > 10 * _MOST_GENES:  # The first few along the chromosome would say nothing.
        return f"{title}: {len(names):,}"
    listed = escape(", ".join(names[:_MOST_GENES]))
    return listed and f"{title}: <i>{listed}</i>{_more(names, _MOST_GENES)}"


def _more(names: list[str], most: int) -> str:
    return f" and {len(names) - most:,} more" if names[most:] else ""


def _frequency(cells: dict[str, Any]) -> str:
    if (frequency := cells.get("population_frequency")) is None:
        return ""
    return f"gnomAD frequency {100 * frequency:.2g}%" if frequency else "no match in gnomAD"


def _alleles(cells: dict[str, Any]) -> str:
    parts = [f"BAF {cells['baf']:.2f} ({cells['alleles']})"] if cells["alleles"] else []
    if (share := cells["mosaic_fraction"]) is not None and share < 1:
        neutral = cells["call"] not in ("gain", "loss")
        change = "LOH" if neutral else f"×{cells['whole_copies']}"
        parts.append(f"{change} in {share:.0%} of the cells")
    return "; ".join(parts)
