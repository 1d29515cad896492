"""Sound prepared ahead for a device: looped, mixed to its channels and brought to its rate."""

import math
import threading
from dataclasses import dataclass

import numpy as np
import soxr

from workbench.arrays import Floats
from workbench.audio.track import Track

FADE_SECONDS = 0.005
STRETCH_SECONDS = 0.25  # how much of the track is read at a time
SETTLING_SECONDS = 0.03  # longer than the resampler's filter rings


def fade_in(frames: int) -> Floats:
    """A raised cosine from 0 to 1, as a column. With its reverse it sums to 1."""
    return (np.sin(np.pi / 2 * (np.arange(frames) + 0.5) / frames) ** 2).astype(np.float32)[:, None]


@dataclass(frozen=True)
class Course:
    """The way through a track: from `start` to `stop`, then round from `loop_from`, or into silence."""

    start: int
    stop: int
    loop_from: int | None = None

    def frame(self, elapsed: int) -> int:
        """Where in the track it is after that many frames."""
        frame = self.start + max(elapsed, 0)
        if frame < self.stop or self.loop_from is None:
            return min(frame, self.stop)
        return self.loop_from + (frame - self.stop) % (self.stop - self.loop_from)

    def ended(self, elapsed: int) -> bool:
        return self.loop_from is None and self.start + elapsed >= self.stop

    def read(self, track: Track, elapsed: int, frames: int) -> Floats:
        """What sounds from `elapsed` on. Cuts are faded; a track that simply ends keeps its last sample."""
        samples = np.zeros((frames, track.channels), np.float32)
        fade = fade_in(round(FADE_SECONDS * track.rate))
        done = max(-elapsed, 0)
        while done < frames and not self.ended(elapsed + done):
            first = self.frame(elapsed + done)
            piece = track.read(first, min(first + frames - done, self.stop))
            if self.loop_from is not None or self.stop < track.frames:
                _ramp(piece[::-1], fade, self.stop - first - len(piece))
            if self.loop_from is not None and self.start + elapsed + done >= self.stop:
                _ramp(piece, fade, first - self.loop_from)
            samples[done : done + len(piece)] = piece
            done += len(piece)
        return samples


def _ramp(piece: Floats, fade: Floats, offset: int) -> None:
    """Apply what is left of a fade that began `offset` frames before the piece."""
    rest = fade[offset : offset + len(piece)]
    piece[: len(rest)] *= rest


def channel_mix(inputs: int, outputs: int) -> Floats:
    """(inputs, outputs). Mono goes to both ears; a channel without an output of its own goes to them all."""
    mix = np.eye(inputs, outputs, dtype=np.float32)
    mix[outputs:] = 1
    if inputs == 1:
        mix[0, :2] = 1
    return mix / np.maximum(mix.sum(axis=0), 1)


class Reel:
    """A track on its course, in the device's format. `cursor` counts device frames from the course's start.

    It holds bytes because numpy lets go of the GIL even to copy, and the device's thread would then queue
    behind every busy Python thread to get it back."""

    def __init__(self, track: Track, gain: float, course: Course, rate: int, channels: int, cursor: int):
        self.track, self.gain, self.course, self.cursor = track, gain, course, cursor
        self._rate, self._channels, self._frame_bytes = rate, channels, 4 * channels
        self._mix = np.float32(gain) * channel_mix(track.channels, channels)
        self._ready, self._preparing = bytearray(), threading.Lock()
        self._elapsed, self._resampler = cursor, None
        if rate != track.rate:
            # Begin early, where a frame of each rate coincides, so that every reel of a course is in step.
            common = math.gcd(rate, track.rate)
            periods = math.floor((cursor / rate - SETTLING_SECONDS) * common)
            self._elapsed, self.cursor = periods * track.rate // common, periods * rate // common
            self._resampler = soxr.ResampleStream(track.rate, rate, channels)
            self.take(cursor - self.cursor)

    def elapsed(self, device_frames: int) -> int:
        """That many frames of the device, as frames of the track."""
        return device_frames * self.track.rate // self._rate

    def prepare(self, frames: int) -> None:
        """Have at least that many frames ready."""
        while len(self._ready) < frames * self._frame_bytes:
            with self._preparing:
                count = round(STRETCH_SECONDS * self.track.rate)
                samples = self.course.read(self.track, self._elapsed, count) @ self._mix
                self._elapsed += count
                if self._resampler:
                    samples = self._resampler.resample_chunk(samples)
                self._ready += samples.tobytes()

    def take(self, frames: int) -> bytearray:
        self.prepare(frames)
        taken = self._ready[: frames * self._frame_bytes]
        del self._ready[: len(taken)]
        self.cursor += frames
        return taken

    def take_over(self, old: "Reel | None", falling: Floats) -> None:
        """Begin with what the old reel would play next, faded by `falling`, while this one fades in."""
        self.prepare(len(falling))
        size = len(falling) * self._frame_bytes
        head = self._samples(self._ready[:size]) * falling[::-1]
        if old:
            head += self._samples(old.take(len(falling))) * falling
        self._ready[:size] = head.tobytes()

    def _samples(self, data: bytearray) -> Floats:
        return np.frombuffer(data, np.float32).reshape(-1, self._channels)
