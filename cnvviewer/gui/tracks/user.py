"""The user's own files: regions of interest, masks, and other tools' segments."""

from collections.abc import Hashable, Iterable

from cnvviewer.core.results.tracks import IntervalTrack
from cnvviewer.gui.drawing.canvas import Canvas
from cnvviewer.gui.drawing.user_track import draw_user_track
from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.tracks.hover import feature_text
from cnvviewer.gui.tracks.plot import Pointer
from cnvviewer.gui.tracks.track import Track


class UserTrack(Track):
    title, least_height = "Your Tracks", 32
    subject: IntervalTrack

    @classmethod
    def subjects(cls, state: WindowState) -> Iterable[Hashable]:
        return state.result.tracks if state.result else []

    def draw(self, canvas: Canvas) -> None:
        draw_user_track(self.subject, canvas)

    def describe(self, pointer: Pointer) -> str:
        return feature_text(pointer, self.subject.features, self.subject.has_values)
