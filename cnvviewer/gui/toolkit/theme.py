"""The look of the whole application: light or dark, with red or blue gains."""

from dataclasses import asdict
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication

from cnvviewer.gui.toolkit.palette import DARK, LIGHT, Palette
from cnvviewer.gui.toolkit.style import STYLE

_ICONS = Path(str(files("cnvviewer_resources") / "icons"))


class _Changes(QObject):
    changed = Signal()


changes = _Changes()
_current = LIGHT


def current() -> Palette:
    return _current


def apply(app_theme: str = "system", swapped: bool = False) -> None:
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if app_theme == "dark" or (app_theme == "system" and system_is_dark) else LIGHT
    _current = colours.swapped() if swapped else colours
    shades = {
        "selected": mix(colours.surface, colours.accent, 0.2 if colours.dark else 0.16),
        "faint": mix(colours.window, colours.muted, 0.55),
        "notice": mix(colours.surface, colours.warning, 0.12),
    }
    tick = "tick-dark" if colours.dark else "tick"
    sheet = STYLE.substitute(asdict(colours) | shades, icons=_ICONS.as_posix(), tick=tick)
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.styleSheet() != sheet:
        application.setPalette(_qt_palette(colours, shades))
        application.setStyleSheet(sheet)
    changes.changed.emit()


def icon(name: str) -> QIcon:
    return QIcon(str(_ICONS / f"{name}.svg"))


def action_icon(name: str) -> QIcon:
    """Faded when disabled. Qt would lighten it, which in the dark theme makes it stand out."""
    made, faded = QIcon(icon(name).pixmap(76, 76)), icon(name).pixmap(76, 76)
    with QPainter(faded) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.fillRect(faded.rect(), tint("black", 0.35))
    made.addPixmap(faded, QIcon.Mode.Disabled)
    return made


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


@lru_cache(maxsize=512)
def mix(base: str, colour: str, share: float) -> str:
    """The opaque colour that lies `share` of the way from `base` to `colour`."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in pairs).hex()


def _qt_palette(colours: Palette, shades: dict[str, str]) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText)
    fills = {
        role.Base: colours.surface,
        role.AlternateBase: colours.stripe,
        role.ToolTipBase: colours.surface,
        role.Highlight: shades["selected"],
        role.PlaceholderText: colours.muted,
        role.Link: colours.accent,
        role.Accent: colours.accent,
    }
    for part, colour in (fills | dict.fromkeys(texts, colours.text)).items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor(shades["faint"]))
    return palette
