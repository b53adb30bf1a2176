"""The B-allele frequency, for samples that have one."""

from collections.abc import Hashable, Iterable

import numpy as np

from cnvviewer.core.model.profile import Profile
from cnvviewer.core.results.result import Result
from cnvviewer.gui.drawing.canvas import Canvas, ProbeLayer
from cnvviewer.gui.drawing.segments import SegmentLayers
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import probe_text, segment_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track


class BafTrack(Track):
    title, least_height, stretch = "B-Allele Frequency", 36, 2
    shows_result = True
    subject: Profile

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        shown = dict.fromkeys(sample.profile for sample in (state.sample, *state.stacked) if sample)
        return [profile for profile in shown if profile.baf is not None]

    def result(self) -> Result | None:
        is_current = self.subject is self.state.profile
        return self.state.drawn if is_current else self.state.results.get(self.subject)

    def setup(self) -> None:
        self._probes = ProbeLayer()

    def draw(self, canvas: Canvas) -> None:
        profile = self.subject
        assert profile.baf is not None
        canvas.top, canvas.y_range = 4, (-0.04, 1.04)
        canvas.stripes()
        canvas.value_labels(np.array([0, 0.5, 1]), ("0", "BAF", "1"))
        self._probes.draw(canvas, profile, profile.baf)
        if result := self.result():
            SegmentLayers(canvas, result).allele_frequencies()

    def describe(self, pointer: Pointer) -> str:
        profile, result = self.subject, self.result()
        if profile.baf is None:
            return ""
        segment = segment_text(result, *pointer.locus) if result else ""
        probe = probe_text(pointer, profile, profile.baf, "BAF")
        return "\n".join(filter(None, (probe, segment)))
