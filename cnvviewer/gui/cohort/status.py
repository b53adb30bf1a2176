"""The cohort window's status bar: a remark, and the progress of its jobs with their Cancel."""

from cnvviewer.gui.cohort.jobs import Jobs
from cnvviewer.gui.panels.status import ActivityBar


class CohortStatusBar(ActivityBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs.cancel)
        self._jobs = jobs
        jobs.progressed.connect(self._advance)
        jobs.busy_changed.connect(self._later.request)
        self._refresh()

    def _advance(self, fraction: float, text: str = "") -> None:
        super()._advance(fraction)
        if text:
            self.activity.setText(text)

    def _refresh(self) -> None:
        for widget in (self.activity, self.progress, self.cancel):
            widget.setVisible(self._jobs.busy)
