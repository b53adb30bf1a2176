"""Addresses that show a region in a genome browser. The program itself never opens them."""

from urllib.parse import urlencode

from cnvviewer.core.genome.builds import BUILDS, canonical_build
from cnvviewer.core.model.chromosomes import styled
from cnvviewer.core.model.edits import Region


def browser_links(region: Region, build: str | None) -> dict[str, str]:
    """Addresses by the name of each browser that has the build."""
    known = BUILDS.get(canonical_build(build or ""))
    if not known:
        return {}
    span = f":{region.start + 1}-{region.end}"
    query = urlencode({"db": known.ucsc, "position": styled(region.chromosome, "chr") + span})
    links = {"UCSC": f"https://genome.ucsc.edu/cgi-bin/hgTracks?{query}"}
    if known.ensembl:
        query = urlencode({"r": styled(region.chromosome, "plain") + span})
        links["Ensembl"] = f"https://{known.ensembl}/Location/View?{query}"
    return links
