"""The B-allele frequency, for samples that have one."""

from collections.abc import Hashable, Iterable

import numpy as np

from cnvviewer.gui.drawing.canvas import Canvas, ProbeLayer
from cnvviewer.gui.drawing.segments import SegmentLayers
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import probe_text, segment_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track


class BafTrack(Track):
    title, least_height, stretch = "B-Allele Frequency", 60, 2
    shows_result = True

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return [None] if state.profile and state.profile.baf is not None else []

    def setup(self) -> None:
        self._probes = ProbeLayer()

    def draw(self, canvas: Canvas) -> None:
        profile = canvas.axis.profile
        assert profile.baf is not None
        canvas.top, canvas.y_range = 8, (-0.04, 1.04)
        canvas.stripes()
        canvas.value_labels(np.array([0, 0.5, 1]), ("0", "BAF", "1"))
        self._probes.draw(canvas, profile, profile.baf)
        if result := self.state.drawn:
            SegmentLayers(canvas, result).allele_frequencies()

    def describe(self, pointer: Pointer) -> str:
        profile, result = self.state.profile, self.state.drawn
        if profile is None or profile.baf is None:
            return ""
        segment = segment_text(result, *pointer.locus) if result else ""
        probe = probe_text(pointer, profile, profile.baf, "BAF")
        return "\n".join(filter(None, (probe, segment)))
