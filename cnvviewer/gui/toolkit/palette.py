"""The colours of every window and figure, as `#rrggbb` text. Imports no Qt."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Palette:
    """Gain and loss are a vermilion and a blue, which colour-blind readers can tell apart."""

    dark: bool
    window: str
    surface: str
    stripe: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str
    probe: str
    regular: str
    band: str
    gain: str
    loss: str
    allelic: str
    homozygous: str
    imbalance: str
    gene: str
    edit: str

    def of_call(self, call: int) -> str:
        """The colour of a segment: `call` is one of the codes in `Segments.call`."""
        by_code = self.regular, self.gain, self.allelic, self.homozygous, self.imbalance, self.loss
        return by_code[call]

    def swapped(self) -> "Palette":
        """The other tradition: blue gains and red losses."""
        return replace(self, gain=self.loss, loss=self.gain)


LIGHT = Palette(
    dark=False,
    window="#f3f4f6",
    surface="#ffffff",
    stripe="#f5f6f8",
    line="#d9dce2",
    text="#1c2128",
    muted="#5f6875",
    accent="#0f766e",
    on_accent="#ffffff",
    warning="#a35200",
    probe="#838d9b",
    regular="#20262e",
    band="#14a085",
    gain="#dc3b1e",
    loss="#1667d9",
    allelic="#8326b5",
    homozygous="#6f8a00",
    imbalance="#b583d6",
    gene="#3f4c8c",
    edit="#d6189b",
)

DARK = Palette(
    dark=True,
    window="#1b1e24",
    surface="#121418",
    stripe="#191c21",
    line="#343a44",
    text="#e4e7ec",
    muted="#9aa3b1",
    accent="#3cc7b4",
    on_accent="#0b1513",
    warning="#f0b04a",
    probe="#7a8494",
    regular="#f0f2f5",
    band="#3cc7b4",
    gain="#ff7052",
    loss="#58a6ff",
    allelic="#cf8df0",
    homozygous="#b8d24a",
    imbalance="#9170b0",
    gene="#a5b0ee",
    edit="#ff7ad1",
)
