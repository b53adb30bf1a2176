"""Every choice that shapes a result. The names are those of the command-line flags."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, NamedTuple

from cnvviewer.core.model.errors import SettingError

AUTOMATIC = ("p_r", "p_b", "mu", "sigma")
PRIORS = ("process", "printed")
SEXES = ("female", "male")
DEFAULT_STRICTNESS = 3.0
# In log2: a segment this far out is a plain change where nothing is known of its noise.
PLAIN_CHANGE = 0.1
Purity = float | Literal["auto"] | None


class FitSettings(NamedTuple):
    """The settings that decide where the breaks lie."""

    p_r: float | None
    p_b: float | None
    mu: float | None
    sigma: float | None
    prior: str
    keep_outliers: bool
    merge: bool
    strictness: float
    use_baf: bool
    use_counts: bool
    cell_probes: int
    cell_width: int


class SampleFacts(NamedTuple):
    """What the user states about one sample. It moves no break on an autosome."""

    build: str | None
    sex: str | None
    reference_sex: str | None
    purity: Purity
    ploidy: float | None
    response: float | None


class Filters(NamedTuple):
    """Which of the segments are shown and exported as calls."""

    min_amplitude: float | None
    min_probes: int
    min_size: int
    min_support: float
    all_segments: bool
    min_loss_size: int
    min_gain_size: int
    min_roh_size: int

    def least_size(self, kind: str) -> int:
        """Of a call of the kind `loss`, `gain`, `ROH` and so on."""
        own = {"loss": self.min_loss_size, "gain": self.min_gain_size}
        own |= dict.fromkeys(("ROH", "cnLOH"), self.min_roh_size)
        return own.get(kind) or self.min_size


@dataclass(frozen=True)
class Settings:
    """The three parts above in one flat record, as flags, presets and the API give them.

    Of p_r, p_b, mu, sigma and min_amplitude, each one that is None is chosen
    automatically. A purity of "auto" is fitted, and with it the ploidy.
    """

    p_r: float | None = None
    p_b: float | None = None
    mu: float | None = None
    sigma: float | None = None
    prior: str = "process"
    keep_outliers: bool = False
    merge: bool = True
    strictness: float = DEFAULT_STRICTNESS
    min_amplitude: float | None = None
    # Where the sample has them: B-allele frequencies, and read counts under the Poisson model.
    use_baf: bool = True
    use_counts: bool = True
    # A coarser resolution: breaks lie only between cells of this many probes, or bases.
    cell_probes: int = 0
    cell_width: int = 0
    build: str | None = None
    sex: str | None = None
    reference_sex: str | None = None
    purity: Purity = None
    ploidy: float | None = None
    min_probes: int = 0
    min_size: int = 0
    min_support: float = 0.0
    all_segments: bool = False
    # The platform's log2 ratio for twice the copies: about 0.55 on SNP arrays, 1 in sequencing.
    response: float | None = None
    # In place of min_size, where they are not 0.
    min_loss_size: int = 0
    min_gain_size: int = 0
    min_roh_size: int = 0

    @property
    def fit(self) -> FitSettings:
        return FitSettings(*(getattr(self, name) for name in FitSettings._fields))

    @property
    def facts(self) -> SampleFacts:
        return SampleFacts(*(getattr(self, name) for name in SampleFacts._fields))

    @property
    def filters(self) -> Filters:
        return Filters(*(getattr(self, name) for name in Filters._fields))

    def __post_init__(self) -> None:
        for name in (*_OPEN_RANGES, *_FROM_ZERO, *_CLOSED_RANGES):
            value = getattr(self, name)
            if (name, value) == ("purity", "auto"):
                continue
            if not isinstance(value, Real) and (value is not None or name in _REQUIRED):
                raise SettingError(f"{name} must be a number, not {value!r}")
        for name, (low, high) in _OPEN_RANGES.items():
            value = getattr(self, name)
            if value is not None and not low < value < high:
                raise SettingError(f"{name} must be above {low:g} and below {high:g}, not {value}")
        for name, high in _FROM_ZERO.items():
            value = getattr(self, name)
            if value is not None and not 0 <= value <= high:
                allowed = "0 or more" if high == math.inf else f"from 0 to {high:g}"
                raise SettingError(f"{name} must be {allowed}, not {value}")
        for name, (low, high) in _CLOSED_RANGES.items():
            value = getattr(self, name)
            if value not in (None, "auto") and not low <= value <= high:
                raise SettingError(f"{name} must be from {low:g} to {high:g}, not {value}")
        if self.cell_probes > 1 and self.cell_width:
            raise SettingError("give the cells a number of probes or a width, not both")
        for name, choices in (("prior", PRIORS), ("sex", SEXES), ("reference_sex", SEXES)):
            value = getattr(self, name)
            if value is not None and value not in choices:
                raise SettingError(f"{name} must be {' or '.join(choices)}, not {value!r}")


_OPEN_RANGES = {"p_r": (0, 1), "p_b": (0, 1), "mu": (-1e30, 1e30), "sigma": (1e-30, 1e30)}
_CLOSED_RANGES = {"purity": (0.01, 1), "ploidy": (1, 12), "response": (0.1, 2)}
_FROM_ZERO = {
    "strictness": 1000,
    "min_amplitude": math.inf,
    "cell_probes": 1e12,
    "cell_width": 1e12,
    "min_probes": math.inf,
    **dict.fromkeys(("min_size", "min_loss_size", "min_gain_size", "min_roh_size"), math.inf),
    "min_support": 1,
}
_REQUIRED = _FROM_ZERO.keys() - {"min_amplitude"}

PAPER = Settings(
    p_r=0.55,
    p_b=0.01,
    prior="printed",
    keep_outliers=True,
    merge=False,
    use_baf=False,
    use_counts=False,
)
"""The procedure of Daruwala et al. (2004), at the parameters of their Figs. 2 and 3."""
