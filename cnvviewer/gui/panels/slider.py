"""One numeric setting: plain words, symbol, slider, number field, and whether it is automatic."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSlider, QToolButton, QWidget

from cnvviewer.core.model.errors import SettingError
from cnvviewer.core.model.settings import AUTOMATIC
from cnvviewer.gui.panels.scales import SliderScale
from cnvviewer.gui.state.document import Sample
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit.widgets import column, label, row

_STEPS = 1000
_PAUSE = 300  # ms; a pause this long between key presses ends a keyboard drag


@dataclass(frozen=True)
class Dial:
    """`name` is a field of Settings. `symbol` is markup. `scale` may depend on the sample.

    `unset` is where the slider rests while the setting is None.
    """

    name: str
    words: str
    symbol: str
    help: str
    scale: SliderScale | Callable[[Sample], SliderScale]
    whole: bool = False
    unset: float | None = None


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the panel must not change the settings that pass under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class SettingSlider(QWidget):
    def __init__(self, state: WindowState, dial: Dial) -> None:
        super().__init__(toolTip=f"<p>{dial.help}</p>")
        self._state, self.dial = state, dial
        self.setObjectName(dial.name)
        self._undo_label = f"Change of {dial.name}" if dial.name in AUTOMATIC else f"“{dial.words}”"
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(50)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.field.setFixedWidth(78)
        self.field.setPlaceholderText("not set" if dial.unset else "")
        self.chip = QToolButton(self)
        self.chip.setVisible(dial.name in (*AUTOMATIC, "min_amplitude"))
        self.chip.setCheckable(True)
        self.chip.setProperty("role", "chip")
        self.chip.setFixedSize(52, 18)
        for control in (self.slider, self.field, self.chip):
            control.setAccessibleName(dial.words)
        symbol = QLabel(dial.symbol, textFormat=Qt.TextFormat.RichText)
        symbol.setProperty("role", "muted")
        symbol.setFixedSize(18, 24)
        controls = row(self.slider, self.field)
        if dial.symbol:
            controls.insertWidget(0, symbol)
        heading = row(label(dial.words), None, self.chip, spacing=0)
        self.setLayout(column(heading, controls, spacing=3))

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._let_go)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(state.release)
        self.field.editingFinished.connect(self._type)
        self.chip.clicked.connect(self._switch)
        state.changed.connect(self._refresh)
        state.solved.connect(self._refresh)

    def _scale(self) -> SliderScale:
        scale, sample = self.dial.scale, self._state.sample
        assert sample is not None
        return scale if isinstance(scale, SliderScale) else scale(sample)

    def _value(self) -> float | None:
        sample = self._state.sample
        result = None if self.dial.unset else self._state.result
        value = getattr(sample.case.settings, self.dial.name) if sample else None
        fitted = self._state.result
        if sample and sample.case.settings.purity == "auto" and value in (None, "auto"):
            return getattr(fitted.settings, self.dial.name) if fitted else None
        return getattr(result.settings, self.dial.name) if value is None and result else value

    def _set(self, value: float | None) -> None:
        self._state.tune(self._undo_label, **{self.dial.name: value})

    def _slide(self, position: int) -> None:
        if self._state.sample:
            self._state.hold()
            self._set(self._scale().value(position / _STEPS))
            self._pause.start()

    def _let_go(self) -> None:
        if not self.slider.isSliderDown():
            self._state.release()

    def _type(self) -> None:
        if not self.field.isModified():
            return
        self.field.setModified(False)
        text = self.field.text().replace("−", "-")
        try:
            if self.dial.unset and not text.strip():
                self._set(None)
                return
            number = float(text.replace(",", "" if self.dial.whole else "."))
            self._set(round(number) if self.dial.whole else number)
        except SettingError as error:
            self._state.warned.emit(f"{error}.")
        except (ValueError, OverflowError):
            self._state.warned.emit(f"{self.dial.name} must be a number, not “{text}”.")
        self._refresh()

    def _switch(self, automatic: bool) -> None:
        self._set(None if automatic else self._value())
        self._refresh()

    def _refresh(self) -> None:
        if self._state.held and not self.isVisible():  # The end of the drag refreshes them all.
            return
        sample, value = self._state.sample, self._value()
        if sample is None:
            return
        automatic = sample.is_automatic(self.dial.name)
        self.chip.setChecked(automatic)
        self.chip.setText("auto" if automatic else "by hand")
        self.chip.setToolTip(
            "Click to keep this value" if automatic else "Click to choose it automatically"
        )
        text = "" if value is None else f"{value:,.0f}" if self.dial.whole else f"{value:z.7g}"
        if text != self.field.text() and not self.field.isModified():
            self.field.setText(text)
            self.field.setCursorPosition(0)
        value = self.dial.unset if value is None else value
        if value is not None and not (self.slider.isSliderDown() or self._pause.isActive()):
            self.slider.blockSignals(True)
            self.slider.setValue(round(min(max(self._scale().place(value), 0), 1) * _STEPS))
            self.slider.blockSignals(False)
