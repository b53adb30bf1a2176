"""The choices that go into training the classifier."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPushButton, QSpinBox, QVBoxLayout, QWidget

from cnvviewer.core.cohort.matrix import Scale
from cnvviewer.core.cohort.percentile10 import Bootstrap
from cnvviewer.gui.cohort.controls import GroupChooser, choice_box, column_of, row_of


class TrainingForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.features, self.chooser = choice_box(18), GroupChooser("Classes from")
        self.sigma = QDoubleSpinBox(maximum=1000, singleStep=0.05, decimals=3)
        self.sigma.setValue(0.3)
        self.measured = QCheckBox("Measure it")
        self.measured.setToolTip("The median standard deviation of the features")
        self.measured.toggled.connect(self.sigma.setDisabled)
        self.replicates = QSpinBox(minimum=10, maximum=10_000, value=Bootstrap.replicates)
        self.max_p = QSpinBox(minimum=1, maximum=10_000, value=Bootstrap.max_p)
        self.train = QPushButton("Train")
        self.train.setEnabled(False)
        self.train.setProperty("role", "primary")
        self.log2 = QCheckBox("Raw intensities: take log2 after clipping")
        self.low = QDoubleSpinBox(minimum=0.01, maximum=1e9, value=1)
        self.high = QDoubleSpinBox(minimum=1, maximum=1e9, value=1e9, decimals=0)
        self.scale_row = column_of(row_of(self.log2, "from", self.low, "to", self.high, None))
        self._lay_out()
        self.chooser.changed.connect(self._choices_changed)
        for box in (self.sigma, self.replicates, self.max_p, self.low, self.high):
            box.valueChanged.connect(self._choices_changed)
        for tick in (self.measured, self.log2):
            tick.toggled.connect(self._choices_changed)

    def offer(self, scale: Scale) -> None:
        self.log2.setChecked(scale.log2)
        for box, limit in zip((self.low, self.high), scale.clip or (), strict=False):
            box.setValue(limit)

    def bootstrap(self) -> Bootstrap:
        sigma = None if self.measured.isChecked() else self.sigma.value()
        return Bootstrap(sigma, self.replicates.value(), self.max_p.value())

    def scale(self) -> Scale:
        """Tick the log transform if the values look like raw intensities."""
        if not self.log2.isChecked():
            return Scale(keep=True)
        return Scale(
            log2=True, clip=(self.low.value(), max(self.high.value(), 2 * self.low.value()))
        )

    def _lay_out(self) -> None:
        noise = "Added noise σ", self.sigma, self.measured, "Noisy copies", self.replicates
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row_of("Features", self.features, self.chooser, None))
        layout.addWidget(self.scale_row)
        layout.addLayout(row_of(*noise, "Most markers", self.max_p, self.train, None))
        self.scale_row.hide()

    def _choices_changed(self) -> None:
        self.train.setEnabled(self.chooser.groups() is not None)
        self.changed.emit()
