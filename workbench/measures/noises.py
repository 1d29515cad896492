"""The noises that speech is mixed with, and the telephone's band."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import scipy

from workbench.arrays import Doubles, Floats
from workbench.audio.resampling import resampled
from workbench.audio.track import Track, ahead, stored
from workbench.dsp.framing import Framing
from workbench.errors import WorkbenchError

TELEPHONE_HZ = 300, 3400
PINK_FROM_HZ = 20
FILTER_S = 0.25
CROSSFADE_S = 0.05  # where a short noise recording starts again
CHUNK = 1 << 18

Response = Callable[[Doubles], Doubles]  # the gain at each frequency in hertz


def generated(kind: str, speech: Track, frames: int, random: np.random.Generator) -> Iterator[Floats]:
    sizes = (min(CHUNK, frames - first) for first in range(0, frames, CHUNK))
    white = (random.standard_normal((size, speech.channels), np.float32) for size in sizes)
    if kind == "white":
        return white
    response = _pink if kind == "pink" else _shaped_like(speech)
    return _filtered(stored(ahead(white), speech.rate, speech.channels), response, frames)


def excerpt(recording: Track, speech: Track, frames: int, random: np.random.Generator) -> Iterator[Floats]:
    """At least `frames` of the recording from a random start, with the speech's rate and channels."""
    needed = math.ceil((frames + 1) * recording.rate / speech.rate)
    spare = recording.frames - needed
    start = int(random.integers(spare + 1 if spare >= 0 else recording.frames))
    chunks = recording.chunks(start, start + needed) if spare >= 0 else _looped(recording, start, needed)
    if recording.channels != speech.channels:
        chunks = (np.repeat(chunk.mean(axis=1, keepdims=True), speech.channels, axis=1) for chunk in chunks)
    return resampled(chunks, recording.rate, speech.rate, speech.channels)


def in_telephone_band(source: Track, frames: int) -> Iterator[Floats]:
    low, high = TELEPHONE_HZ
    return _filtered(
        source, lambda hz: np.interp(hz, [low - 100, low, high, high + 200], [0, 1, 1, 0]), frames
    )


def _filtered(source: Track, response: Response, frames: int) -> Iterator[Floats]:
    """Its first `frames`, through a filter of zero phase."""
    reach = round(FILTER_S * source.rate / 2)
    impulse = scipy.fft.irfft(response(scipy.fft.rfftfreq(2 * reach, 1 / source.rate)))
    taps = (np.roll(impulse, reach) * np.hanning(len(impulse) + 1)[:-1]).astype(np.float32)
    gains = cache(lambda size: scipy.fft.rfft(taps, size)[:, None])
    for start in range(0, frames, CHUNK):
        wide = source.read(start - reach, min(start + CHUNK, frames) + reach)
        size = scipy.fft.next_fast_len(len(wide), real=True)
        spectrum = scipy.fft.rfft(wide, size, axis=0) * gains(size)
        yield scipy.fft.irfft(spectrum, size, axis=0)[2 * reach : len(wide)]


def _pink(hz: Doubles) -> Doubles:
    return (hz >= PINK_FROM_HZ) / np.sqrt(np.maximum(hz, PINK_FROM_HZ))


def _shaped_like(speech: Track) -> Response:
    """The long-term spectrum, from frames too short to show the harmonics."""
    framing = Framing.timed(speech.rate, 10, 0.5, "hann", padding=2)
    channels = (samples for chunk in speech.chunks() for samples in chunk.T)
    total = sum(framing.powers(samples).sum(axis=0, dtype=float) for samples in channels)
    return lambda hz: np.interp(hz, framing.frequencies, np.sqrt(total / np.max(total)))


def _looped(recording: Track, start: int, frames: int) -> Iterator[Floats]:
    overlap = round(CROSSFADE_S * recording.rate)
    if recording.frames < 2 * overlap:
        raise WorkbenchError(f"A noise recording must last at least {2 * CROSSFADE_S:g} s to be repeated.")
    period = recording.frames - overlap
    angles = np.linspace(0, np.pi / 2, overlap)[:, None]
    join = np.cos(angles) * recording.read(period) + np.sin(angles) * recording.read(0, overlap)
    start = min(max(start, overlap), period)
    while frames > 0:
        stop = min(period, start + frames)
        yield from recording.chunks(start, stop)
        if stop == period:
            yield join.astype(np.float32)
        frames, start = frames - (stop - start) - overlap * (stop == period), overlap
