"""Take the manual's screenshots, of simulated data only.

Run from the project's folder: `xvfb-run -a -s "-screen 0 2800x1600x24" python -m docs.screenshots`.
"""

import os
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QImage
from PySide6.QtWidgets import QApplication, QWidget

from cnvviewer.api import segment
from cnvviewer.core.genome.simulate import demo
from tests.driver import Driver, application, pause, write_table

IMAGES = Path(__file__).parent / "images"


def shoot(widget: QWidget, name: str) -> None:
    pause(350)
    widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(
        str(IMAGES / f"{name}.png"), quality=0
    )


def write_note(dialog: QWidget) -> None:
    dialog.classification.setCurrentText("pathogenic")
    dialog.text.setPlainText("Homozygous deletion of CDKN2A")
    dialog.accept()


def tour(user: Driver, folder: Path) -> None:
    window = user.window
    shoot(window, "welcome")
    user.menu("File > Open a Simulated Sample")
    shoot(window, "genome")
    user.go("MYC")
    user.press(Qt.Key.Key_C)
    shoot(window, "window")

    user.go("CDKN2A")
    user.menu("Edit > Class and Note", write_note)
    user.menu("Tune > Show Confidence")
    user.menu("Tune > Filters")
    for _ in range(2):
        user.menu("View > Zoom Out")
    shoot(window, "review")

    user.menu("Tune > Show Confidence")
    user.menu("Tune > Sliders")
    relapse = replace(demo(60_000, purity=0.35), name="Simulated biopsy")
    segment(replace(demo(4000), name="Simulated tumour")).write(folder / "other tool.seg")
    user.open(write_table(relapse, folder / "Simulated biopsy.tsv"), folder / "other tool.seg")
    user.menu("View > Stack")
    user.menu("Go > Previous Sample")
    user.menu("View > Tracks > B-Allele")
    user.menu("View > Colours > Dark")
    user.go("chr17")
    shoot(window, "compare")


def main() -> None:
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    IMAGES.mkdir(exist_ok=True)
    with application() as folder:
        QApplication.setFont(QFont(["Inter", QApplication.font().family()], 9))
        user = Driver((1366, 740))
        try:
            tour(user, folder)
        finally:
            user.close()


if __name__ == "__main__":
    main()
