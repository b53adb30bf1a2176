"""The names that columns go by. A name is compared by its key: lower-case letters and digits."""

import re
from collections.abc import Iterable
from functools import lru_cache

_UNIT = r"(?:in)?(?:bp|[km]bp?)?"
_BUILD = r"(?:hg\d\d|grch\d\d|b3\d)?"


def _coordinate(stem: str) -> str:
    return rf"{_UNIT}(?:chr|chrom|chromosome|probe|bin|loc|range|seg)?(?:{stem}){_BUILD}{_UNIT}"


NAMES = {
    "chromosome": (
        rf"(?:chromosome|chrom|chrs?)(?:name|num|number|no|id)?{_BUILD}",
        r"contig|seqnames?|scaffold|rangegb",
    ),
    "start": (_coordinate("(?:start|begin)(?:pos|position)?|posstart|from"),),
    "end": (_coordinate("(?:end|stop)(?:pos|position)?|posend|to"),),
    "position": (
        r"[km]bp?pos(?:ition)?|pos(?:ition)?(?:in)?[km]bp?",
        r"chr(?:om)?pos(?:ition)?",
        _coordinate("(?:physical|phys|genomic|chromosomal|map)?(?:pos|position|location)"),
        r"maploc|mapinfo|coordinate|mid(?:point)?|[km]b|bp|basepair|loc",
    ),
    "sample": (
        r"sampleid",
        r"sample(?:name)?|profile(?:id)?|track",
        r"(?:gdc)?aliquot(?:id|barcode)?|(?:tumou?r)?samplebarcode",
        r"(?:patient|subject|individual|case|specimen|array|cellline|experiment)(?:id|name)?",
    ),
    "probe": (
        r"(?:probe|probeset|snp|marker|clone|bac|reporter)(?:name|id|clone)?|idref",
        r"name|id|ilmnid|rsid|spotid|feature|target|",
    ),
    "weight": (r"weights?",),
    "baf": (r"baf|ballelefreq(?:uency)?", r"baftumou?r|tumou?rbaf"),
    "baf_normal": (r"baf(?:normal|germline)|(?:normal|germline)baf",),
    "probes": (
        r"(?:num|n)?(?:probes|mark|markers|bins|snps|targets)|numpoints(?:copyratio)?|nbrofloci",
    ),
    "block": (r"block",),
    "row": (r"row|spotrowy?",),
    "column": (r"col|column|spotcolx?",),
}
"""For each role, patterns of keys, the surest first."""

_GAP = r"[\W_]*"


def _in_base(base: str) -> str:
    stated = rf"base{_GAP}{base}\)?"
    return rf"log{_GAP}(?:{stated}{_GAP}ratios?|(?:ratios?{_GAP})?{stated})"


MEASURES = (
    (_in_base("2"), "log2"),
    (_in_base("10"), "log10"),
    (_in_base("e"), "ln"),
    (rf"log{_GAP}2{_GAP}(?:copy{_GAP})?(?:ratios?|rat|r|fc)?|l2r", "log2"),
    (rf"log{_GAP}r{_GAP}ratio|lrr|log{_GAP}r", "log2"),
    (rf"log{_GAP}10{_GAP}(?:ratios?)?", "log10"),
    (rf"(?:ln|log{_GAP}e){_GAP}ratios?", "ln"),
    (rf"log{_GAP}ratios?", "log"),
    (rf"(?:copy{_GAP})?ratios?", "ratio"),
)
"""Names of measurements, alone or beside a sample's name, with the scale that each states."""

LESSER_MEASURES = (
    (r"value|signal", None),
    (r"(?:read|bin)?counts?|reads", "counts"),
    (r"(?:total)?(?:copynumber|copies|cn)|tcn", "copies"),
)
"""Keys of measurements that are used only where there is none of MEASURES."""

BAF = rf"baf|b{_GAP}allele{_GAP}freq(?:uency)?"

_ANNOTATION_KEY = re.compile(
    r"(?:row|probe|snp|feature|sample|spot|bin)?(?:index|idx|num|number|no|order|rank|id)|"
    r"gc(?:content|percent|pct|score|fraction)?|map(?:pability)?|bases|blacklist|residual|use|"
    r"(?:probe)?(?:length|size|width)|strand|score|gtscore|address|x|y|r|theta|[xy]raw|cm|"
    r"abs(?:pos|start|end)|(?:cum|genome)pos(?:ition)?|sd|se|var|spread|cn|copynumber|loh|count|"
    r"(?:cyto)?band|arm|genes?(?:name|symbol)?|description|accession|intensityonly|frac[acgt]|"
    r"gentrainscore|normaldiploid|seg|segment|fdr|unnamed\d+|qc|controltype|replicates?|"
    r"improperpairs|qual|mapq|dp|gq|[zt](?:score|stat|value)?"
)
_ANNOTATION_WORD = re.compile(
    r"smooth|weight|segmented|seg[\W_]?(?:mean|median|val)|p[\W_]?val|allel|depth|coverage|"
    r"cn[\W_]?state|gtype|genotype|stdd?ev|error|quality|confidence|fitted|predicted|"
    r"prob(?:ability|d?loss|norm|gain|amp)|"
    r"(?<![a-z])(?:state|status|flags?|calls?|baf|sd|seg|mean|median|hmmmedian)(?![a-z0-9])",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"(?:linear|raw|norm(?:ali[sz]ed)?|(?:un)?corr(?:ected)?|adj(?:usted)?|denoised|final|total|"
    r"standardi[sz]ed|cent(?:e?red)|scaled|relative|observed|gc|tn|read|probe|bin|copy|number|cn|"
    r"intensity|signal|value)+"
)


@lru_cache(maxsize=1 << 12)
def key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=1 << 12)
def role_of(name: str) -> tuple[str, int] | None:
    """The role that a column's name points to, and its rank among the names of that role."""
    for role, patterns in NAMES.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, key(name)):
                return role, rank
    return None


def sample_beside(name: str, measure: str) -> str | None:
    """`A` for `A.measure` or `measure (A)`, "" for the measure alone, None for any other name."""
    pattern = (
        rf"[\W_]*(?:{measure})[\W_]*|(.+?)[ ._:|-]+(?:{measure})"
        rf"|(?:{measure})(?: *\((.+)\)|[ ._:|-]+(.+))"
    )
    match = re.fullmatch(pattern, name, re.IGNORECASE)
    return match and next((group for group in match.groups() if group), "")


def is_annotation(name: str) -> bool:
    """True for the columns that describe probes or repeat a measurement in another form."""
    return bool(_ANNOTATION_KEY.fullmatch(key(name))) or is_derived(name)


def is_qualifier(words: str) -> bool:
    """True for words that say how a measurement was made, where a sample's name could stand."""
    return bool(_QUALIFIER.fullmatch(key(words)))


def is_derived(name: str) -> bool:
    return bool(_ANNOTATION_WORD.search(name))


def is_derived_beside(name: str, sample: str, others: Iterable[str]) -> bool:
    """Whether the column `name` repeats a measurement: `A smoothed` does, but `SD-3` is a name."""
    if not is_derived(sample) or name.casefold().endswith(".log r ratio"):
        return False
    return not re.search(r"\d", sample) or any(other in sample for other in others)


def unit_of(name: str) -> str | None:
    match = re.search(r"^([km])b|([km])bp?$|bp$", key(name))
    return match and {"k": "kb", "m": "Mb", None: "bp"}[match[1] or match[2]]


@lru_cache(maxsize=1 << 12)
def is_known_column(name: str) -> bool:
    """True for the name of a role or a measurement, which marks its line as the header."""
    if role_of(name):
        return bool(key(name))
    return any(sample_beside(name, measure) is not None for measure, _ in MEASURES)
