"""Plays the chosen pane, following the view."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.audio.player import Player
from workbench.audio.track import MixedTrack, Track
from workbench.errors import WorkbenchError
from workbench.project.band import BandTrack
from workbench.project.layers import heard
from workbench.project.pane import Pane
from workbench.ui.session import Session
from workbench.ui.view_state import ViewState
from workbench.ui.workers import Workers

_MATCHED_S = 60  # levels are measured on this much, from the selection or the view on


class Transport(QObject):
    changed = Signal()  # playing, looping or matching
    failed = Signal(str)

    def __init__(self, session: Session, view: ViewState, workers: Workers, player: Player) -> None:
        super().__init__(session)
        self._session, self._view, self._workers, self.player = session, view, workers, player
        self.looping = self.matching = False
        self._gains: dict[Pane, float] = {}
        self._sounding: tuple[Pane, Hashable, float] | None = None
        self._ticker = QTimer(self, interval=25)
        self._ticker.timeout.connect(self._tick)
        self._matcher = QTimer(self, interval=100, singleShot=True)
        self._matcher.timeout.connect(self._match)
        for signal in (view.sought, view.selection_changed):
            signal.connect(self._restart)
        for signal in (view.roles_changed, session.panes_changed, session.sound_changed):
            signal.connect(self._switch)
        for signal in (session.current_changed, session.sound_changed, view.selection_changed):
            signal.connect(lambda *_: self._matcher.start())
        session.current_changed.connect(self.pause)

    @property
    def playing(self) -> bool:
        return self._ticker.isActive()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def play(self) -> None:
        """From the playhead, within the selection if there is one."""
        recording, view = self._session.recording, self._view.now
        track = self._audible()
        if track is None:
            self.pause()
            self.failed.emit(f"{view.chosen.title} has no sound. {view.chosen.problem}")
            return
        first, stop = recording.frames(view.selection)
        start = round(view.playhead * track.rate)
        start = start if first <= start < stop - track.rate // 50 else first
        gain = self._gains.get(view.chosen, 1.0)
        try:
            self.player.play(track, start, stop, first if self.looping else None, gain)
        except WorkbenchError as error:
            self.pause()
            self.failed.emit(str(error))
            return
        self._sounding = view.chosen, track.key, gain
        self._ticker.start()
        self.changed.emit()

    def pause(self) -> None:
        self.player.pause()
        self._ticker.stop()
        self._sounding = None
        self.changed.emit()

    def set_looping(self, looping: bool) -> None:
        self.looping = looping
        self._restart()
        self.changed.emit()

    def set_matching(self, matching: bool) -> None:
        self.matching = matching
        self._match()
        self.changed.emit()

    def _audible(self) -> Track | None:
        """A sound that is on its way is silence until then, so that playback goes on."""
        recording, view = self._session.recording, self._view.now
        track = heard(recording, view.chosen)
        if track is None:
            return None if view.chosen.problem else MixedTrack((0, recording.track))
        return BandTrack(track, view.selected_band) if view.selected_band else track

    def _restart(self) -> None:
        if self.playing:
            self.play()

    def _switch(self) -> None:
        if not self._sounding:
            return
        pane, track = self._view.now.chosen, self._audible()
        position, own = self.player.position, pane.track
        if pane is self._sounding[0] and (own is None or own.missing(position, position + own.rate)):
            return  # a pane that runs again keeps its old sound until the new one is there
        if track is None:
            self.play()
        elif (sounding := (pane, track.key, self._gains.get(pane, 1.0))) != self._sounding:
            self._sounding = sounding
            self.player.switch(track, sounding[2])

    def _tick(self) -> None:
        view = self._view.now
        if not self.player.playing:
            self.pause()
            if failure := self.player.take_failure():
                self.failed.emit(failure)
            else:
                self._view.move_playhead(view.selection[0] if view.selection else 0.0)
            return
        (start, stop), before = view.time, view.playhead
        self._view.move_playhead(self.player.position / self._session.recording.track.rate)
        if start <= before <= stop and not start <= view.playhead <= stop:  # turn the page
            self._view.pan(view.playhead - start)

    def _match(self) -> None:
        self._workers.cancel(self)
        recording = self._session.current
        if not (self.matching and recording):
            self._matched({})
            return
        tracks = {pane: track for pane in recording.panes if (track := pane.track)}
        rate, frames = recording.track.rate, recording.track.frames
        if recording.view.selection:  # with some seconds around it, since a level needs whole words
            start, stop = recording.frames((recording.view.selection[0] - 2, recording.view.selection[1] + 2))
        else:
            start, stop = (
                max(0, min(recording.frames(recording.view.time)[0], frames - _MATCHED_S * rate)),
                frames,
            )
        stop = min(stop, start + _MATCHED_S * rate)

        def work() -> dict[Pane, float]:
            from workbench.dsp.level import matched_gains

            ready = {
                pane: track.read(start, stop)
                for pane, track in tracks.items()
                if not track.missing(start, stop)
            }
            return dict(zip(ready, matched_gains(list(ready.values()), rate), strict=True)) if ready else {}

        self._workers.call(self, work, self._matched)

    def _matched(self, gains: dict[Pane, float]) -> None:
        self._gains = gains
        self._switch()
