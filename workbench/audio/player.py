"""Playback: play, seek, loop, and switch between tracks with no gap and no click."""

import threading

import numpy as np

from workbench.audio.devices import Backend, PortAudio, Stream, output_devices
from workbench.audio.reel import FADE_SECONDS, Course, Reel, fade_in
from workbench.audio.track import Track
from workbench.errors import WorkbenchError

__all__ = ["Player", "output_devices"]

AHEAD_SECONDS = 0.5  # prepared beyond what the device holds
IDLE_SECONDS = 2.0  # of silence, after which the device is given back
POLLING_SECONDS = 0.05  # how old a position may be that the caller has just read


class Player:
    """Positions are in the track's frames. Call it from one thread.

    A switch is a 10 ms cross-fade. Without `cross_fade` it is 5 ms out and then 5 ms in (ITU-R BS.1534),
    which sounds the same whatever follows, even the same track."""

    def __init__(self, backend: Backend | None = None, *, cross_fade: bool = True) -> None:
        self.backend = backend or PortAudio()
        self._cross_fade = cross_fade
        self._device: str | None = None
        self._output: _Output | None = None
        self._resting = 0  # the position while nothing plays
        self._playing = False
        self._failure: str | None = None

    @property
    def device(self) -> str | None:
        """One of `output_devices()`, or None for the system's default."""
        return self._device

    @device.setter
    def device(self, name: str | None) -> None:
        if name == self._device:
            return
        self._device, output = name, self._sounding()
        reel = output.reel if output else None
        self.close()
        if reel:
            try:
                self.play(reel.track, self._resting, reel.course.stop, reel.course.loop_from, reel.gain)
            except WorkbenchError as error:
                self._failure = str(error)

    @property
    def playing(self) -> bool:
        return self._sounding() is not None

    @property
    def position(self) -> int:
        """The frame being heard now; once stopped, the first that was not."""
        output = self._sounding()
        return output.heard_frame if output else self._resting

    def take_failure(self) -> str | None:
        """Why playback stopped by itself, once."""
        self._sounding()
        failure, self._failure = self._failure, None
        return failure

    def play(
        self, track: Track, start: int, stop: int, loop_from: int | None = None, gain: float = 1.0
    ) -> None:
        """Play from `start` to `stop`, then end or go round from `loop_from`. While playing, this seeks."""
        if loop_from is not None:
            stop = max(stop, loop_from + round(2 * FADE_SECONDS * track.rate))  # room for both fades
        wanted = (track.rate, max(track.channels, 2))
        if self._output and (self._output.wanted != wanted or not self._output.claim()):
            self.close()
        if sounding := self._sounding():
            # To go on from what is being heard is to go on from what the device already holds.
            heard, handed = sounding.heard_frame, sounding.handed_frame
            if heard - POLLING_SECONDS * track.rate <= start <= handed < stop and start > (loop_from or 0):
                start = handed
        if not self._output:
            self._output = _Output(self.backend.open(self._device, *wanted), wanted, self._cross_fade)
        self._output.begin(track, gain, Course(min(start, stop), stop, loop_from))
        self._playing = True

    def switch(self, track: Track, gain: float = 1.0) -> None:
        """Go on with another track of the same rate, from the same frame."""
        if output := self._sounding():
            output.switch(track, gain)

    def pause(self) -> None:
        if output := self._sounding():
            self._resting, self._playing = output.silence(), False

    def close(self) -> None:
        """Stop and give the device back. `play` opens it again."""
        self.pause()
        if self._output:
            self._output.close()
            self._output = None

    def _sounding(self) -> "_Output | None":
        """The output, if it still plays; this is where an end or a failure is noticed."""
        output = self._output
        if output and self._playing:
            if output.ended:
                self._resting, self._playing = output.heard_frame, False
            elif not output.stream.alive:
                self._resting, self._playing = output.heard_frame, False
                name = self._device or "the output device"
                self._failure = f"Playback stopped: {name} no longer answers; choose another device."
                self.close()
        return output if self._playing else None


class _Output:
    """One open stream, the reel that it plays, and the thread that keeps that reel ahead of it."""

    reel: Reel

    def __init__(self, stream: Stream, wanted: tuple[int, int], cross_fade: bool) -> None:
        self.stream, self.wanted = stream, wanted
        fade = round(FADE_SECONDS * stream.rate)
        self._delay = 0 if cross_fade else fade  # until the new reel is heard
        self._falling = np.pad(fade_in(2 * fade - self._delay)[::-1], ((0, self._delay), (0, 0)))
        self._handed = 0  # frames given to the device
        self._origin = 0  # how many those were at the start of the course
        self._busy = 0  # and when there was last something to play
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._feeder: threading.Thread | None = None

    @property
    def heard_frame(self) -> int:
        return self.reel.course.frame(self.reel.elapsed(self.stream.heard - self._origin))

    @property
    def handed_frame(self) -> int:
        return self.reel.course.frame(self.reel.elapsed(self.reel.cursor))

    @property
    def ended(self) -> bool:
        return self.reel.course.ended(self.reel.elapsed(self.stream.heard - self._origin))

    def claim(self) -> bool:
        """Whether it can still play; if so, it will not now close for being idle."""
        with self._lock:
            self._busy = self._handed
            return self.stream.alive and not self._closing.is_set()

    def begin(self, track: Track, gain: float, course: Course) -> None:
        old = self.reel if self._feeder else None
        from_the_top = course.start == 0 and (
            not old or old.course.ended(old.elapsed(old.cursor) - self._tail)
        )
        reel = self._prepared(track, gain, course, 0 if from_the_top else -self._delay)
        with self._lock:
            self._origin = self._handed - reel.cursor
            if not from_the_top:  # where nothing is cut, the first sample is kept as it is
                reel.take_over(old, self._falling)
            self.reel = reel
        if not self._feeder:
            self.stream.start(self._next_block)
            self._feeder = threading.Thread(target=self._feed, name="playback", daemon=True)
            self._feeder.start()

    def switch(self, track: Track, gain: float) -> None:
        reel = self._prepared(track, gain, self.reel.course, self.reel.cursor)
        with self._lock:
            reel.take(self.reel.cursor - reel.cursor)  # what the device took meanwhile
            reel.take_over(self.reel, self._falling)
            self.reel = reel

    def silence(self) -> int:
        """Fade out; returns the frame at which the fade began."""
        reel = self._prepared(self.reel.track, 0.0, Course(0, 0), 0)
        with self._lock:
            frame = self.handed_frame
            reel.take_over(self.reel, self._falling)
            self.reel = reel
        return frame

    def close(self) -> None:
        self._closing.set()
        if self._feeder:
            self._feeder.join()

    @property
    def _tail(self) -> int:
        """How long a fade may outlast its course, in the track's frames."""
        return self.reel.elapsed(len(self._falling))

    def _prepared(self, track: Track, gain: float, course: Course, cursor: int) -> Reel:
        reel = Reel(track, gain, course, self.stream.rate, self.stream.channels, cursor)
        reel.prepare(round(AHEAD_SECONDS / 2 * self.stream.rate))
        return reel

    def _next_block(self, frames: int) -> bytearray:
        with self._lock:
            self._handed += frames
            return self.reel.take(frames)

    def _feed(self) -> None:
        try:
            while not self._closing.wait(AHEAD_SECONDS / 10):
                self.reel.prepare(round(AHEAD_SECONDS * self.stream.rate))
                with self._lock:
                    if not self.reel.course.ended(self.reel.elapsed(self.reel.cursor)):
                        self._busy = self._handed
                    elif self.ended and self._handed - self._busy > IDLE_SECONDS * self.stream.rate:
                        self._closing.set()
        finally:
            self.stream.close()
