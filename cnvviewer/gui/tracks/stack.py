"""The tracks, one above the other."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from cnvviewer.gui.state.window_state import WindowState
from cnvviewer.gui.toolkit import theme
from cnvviewer.gui.toolkit.widgets import Throttle, column
from cnvviewer.gui.tracks.baf import BafTrack
from cnvviewer.gui.tracks.genes import GeneTrack
from cnvviewer.gui.tracks.ideogram import IdeogramTrack
from cnvviewer.gui.tracks.overview import OverviewTrack
from cnvviewer.gui.tracks.ratio import RatioTrack, StackedTrack
from cnvviewer.gui.tracks.ruler import RulerTrack
from cnvviewer.gui.tracks.track import Track
from cnvviewer.gui.tracks.user import UserTrack

TRACKS: tuple[type[Track], ...] = (
    OverviewTrack,
    IdeogramTrack,
    RatioTrack,
    BafTrack,
    StackedTrack,
    RulerTrack,
    UserTrack,
    GeneTrack,
)


class TrackStack(QScrollArea):
    """Any number of changes in one turn of the event loop lead to one redraw."""

    redrawn = Signal()

    def __init__(self, state: WindowState) -> None:
        super().__init__(widgetResizable=True)
        self._state = state
        self.tracks: dict[tuple[type[Track], Hashable], Track] = {}
        self._all_stale = True
        self._redraw = Throttle(self, 0, self._redraw_stale)
        self._layout = column(spacing=0)
        self._body = QWidget()
        self._body.setLayout(self._layout)
        self.setWidget(self._body)
        font = self.font()
        font.setPixelSize(11)
        self._body.setFont(font)
        self.setAccessibleName("Plot")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        navigator = state.navigator
        for signal in (navigator.moved, navigator.selected, theme.changes.changed):
            signal.connect(self._invalidate)
        state.solved.connect(self._redraw.request)
        state.changed.connect(self._redraw_unless_held)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        resized = event.type() in (QEvent.Type.Resize, QEvent.Type.DevicePixelRatioChange)
        if resized and isinstance(watched, Track):
            self._invalidate()
        return super().eventFilter(watched, event)

    def showEvent(self, event: QShowEvent) -> None:
        """Draw a moment later, so that layout and drawing do not block the window together."""
        self._redraw.start(15)

    def _invalidate(self) -> None:
        self._all_stale = True
        self._redraw.request()

    def _redraw_unless_held(self) -> None:
        if not self._state.held:
            self._invalidate()

    def _redraw_stale(self) -> None:
        self._redraw.setInterval(0)
        self._arrange()
        everything, self._all_stale = self._all_stale, False
        for track in self.tracks.values():
            if everything or track.shows_result:
                track.redraw()
        self.redrawn.emit()

    def _arrange(self) -> None:
        state = self._state
        hidden = state.navigator.hidden_tracks
        kinds = [kind for kind in TRACKS if kind.title not in hidden] if state.sample else []
        wanted = [(kind, subject) for kind in kinds for subject in kind.subjects(state)]
        # Each sample's BAF lies right under its own ratios.
        for kind, subject in [entry for entry in wanted if entry[0] is BafTrack]:
            if (StackedTrack, subject) in wanted:
                wanted.remove((kind, subject))
                wanted.insert(wanted.index((StackedTrack, subject)) + 1, (kind, subject))
        if wanted == list(self.tracks):
            return
        old, self.tracks = self.tracks, {}
        for place, (kind, subject) in enumerate(wanted):
            track = old.pop((kind, subject), None) or kind(state, subject, self._body)
            self.tracks[kind, subject] = track
            self._layout.insertWidget(place, track, kind.stretch)
            track.installEventFilter(self)
            track.show()
        for track in old.values():
            track.hide()
            track.deleteLater()
        self._layout.activate()
        self._all_stale = True
