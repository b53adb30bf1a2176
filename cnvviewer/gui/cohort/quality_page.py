"""The page with the quality table of the batch."""

import polars as pl
from PySide6.QtWidgets import QVBoxLayout, QWidget

from cnvviewer.gui.cohort.controls import row_of
from cnvviewer.gui.cohort.study import Study
from cnvviewer.gui.cohort.table import FrameTable
from cnvviewer.gui.toolkit.widgets import label


class CohortQualityPage(QWidget):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self.table, self.summary = study, FrameTable("Quality"), label()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row_of(self.summary, None, "Click a sample to open it"))
        layout.addWidget(self.table)
        study.cohort_changed.connect(self._show)

    def _show(self) -> None:
        assert self.study.loaded
        quality = self.study.loaded.quality
        failed = int((quality["flags"] == "failed").sum())
        poor = quality["flags"].count() - failed
        self.summary.setText(
            f"{len(quality) - failed:,} samples segmented, {poor:,} of them flagged as poor"
            + (f"; {failed:,} files failed" if failed else "")
            if len(quality)
            else "A SEG file has no probes, so its quality cannot be measured."
        )
        worst_first = (pl.col("flags") != "failed").cast(int)
        names = pl.col("file").str.replace(r"^.*[/\\]", "")
        self.table.show_frame(
            quality.sort(worst_first, nulls_last=True, maintain_order=True).with_columns(names)
        )
        if failed or poor:
            self.study.noted.emit(f"{self.summary.text()}. See the Quality tab.")
