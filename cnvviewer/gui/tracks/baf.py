"""The B-allele frequency, for samples that have one."""

from collections.abc import Hashable, Iterable

from PySide6.QtCore import QPointF

from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.canvas import Canvas, ProbeLayer
from cnvviewer.gui.tracks.hover import probe_text, segment_text
from cnvviewer.gui.tracks.segments import SegmentLayers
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
        for value, text in ((0, "0"), (0.5, "BAF"), (1, "1")):
            canvas.text(
                canvas.left - 7, min(float(canvas.y(value)), canvas.height - 6), text, anchor=1
            )
        self._probes.draw(canvas, profile, profile.baf)
        if result := self.state.drawn:
            SegmentLayers(canvas, result).allele_frequencies()

    def describe(self, canvas: Canvas, point: QPointF) -> str:
        profile, result = canvas.axis.profile, self.state.drawn
        if profile.baf is None:
            return ""
        segment = segment_text(result, *canvas.locus_at(point.x())) if result else ""
        probe = probe_text(canvas, point, profile, profile.baf, "BAF")
        return "\n".join(filter(None, (probe, segment)))
