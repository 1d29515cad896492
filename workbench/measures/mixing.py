"""Test material: clean speech with noise at a known SNR, and the first paper's harmonic signal."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import scipy

from workbench.arrays import Doubles, Floats
from workbench.audio.reading import load
from workbench.audio.resampling import resampled
from workbench.audio.track import ArrayTrack, MixedTrack, StoredTrack, Track
from workbench.audio.writing import write
from workbench.dsp.framing import Framing, power
from workbench.dsp.level import HIGHEST_PEAK, streamed_level_db
from workbench.dsp.pitch_track import PitchTrack
from workbench.errors import WorkbenchError
from workbench.files import reason
from workbench.measures.mix_settings import NOISES, MixSettings

TELEPHONE_HZ = 300, 3400
PINK_FROM_HZ = 20
FILTER_S = 0.25
CROSSFADE_S = 0.05  # where a short noise recording starts again
CHUNK = 1 << 18
TURNED_DOWN = "A mixture that would have clipped was turned down, and its reference alike."

Response = Callable[[Doubles], Doubles]  # the gain at each frequency in hertz


@dataclass(frozen=True, eq=False)
class Mixture:
    clean: Track  # the reference: the speech exactly as it is in the mixture
    noise: Track
    gain: float = 1.0  # already applied to both; below 1 where the sum would have clipped
    warnings: tuple[str, ...] = ()
    pitch: PitchTrack | None = None  # where the true one is known

    @property
    def noisy(self) -> Track:
        return MixedTrack((1.0, self.clean), (1.0, self.noise))

    def at_gain(self, gain: float) -> "Mixture":
        clean, noise = (MixedTrack((gain / self.gain, each)) for each in (self.clean, self.noise))
        return replace(self, clean=clean, noise=noise, gain=gain)


def mix(
    speech: Track,
    settings: MixSettings,
    recording: Track | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Mixture:
    """`recording` is the settings' noise file, if it is loaded already. `progress` may raise to cancel."""
    rate, lead = speech.rate, round(settings.lead_in_s * speech.rate)
    frames, done = lead + speech.frames, 0

    def counted(chunks: Iterable[Floats]) -> Iterator[Floats]:
        nonlocal done
        for chunk in chunks:
            done += len(chunk)
            progress(min(1, done / (5 * frames)))
            yield chunk

    def in_band(track: Track) -> Track:
        return _Filtered(track, _telephone) if settings.band == "telephone" else track

    clean = _stored(counted(in_band(speech).chunks(size=CHUNK)), speech, lead)
    level_db = streamed_level_db(counted(clean.chunks(lead)), rate)
    if level_db == -math.inf:
        raise WorkbenchError("The speech is silent, so it has no level to set the noise by.")
    random, warnings = np.random.default_rng(settings.seed), []
    if recording is None and settings.noise in NOISES:
        source = _generated(settings.noise, speech, frames, random)
    else:
        if recording is None:
            file = load(Path(settings.noise))
            recording, warnings = file.track, file.warnings
        source = _stored(_excerpt(recording, speech, frames, random), speech)
        warnings += _shortcomings(Path(settings.noise).name, recording, frames / rate, rate, settings)
    noise = _stored(counted(in_band(source).chunks(0, frames, CHUNK)), speech)
    energy = sum(np.square(chunk, dtype=float).sum() for chunk in counted(noise.chunks(lead)))
    if not energy:
        raise WorkbenchError(f"{settings.noise} is silent in the stretch that the seed chose.")
    weight = 10 ** ((level_db - settings.snr_db) / 20) / math.sqrt(energy / speech.frames / noise.channels)
    mixture = Mixture(clean, MixedTrack((weight, noise)), warnings=tuple(warnings))
    pairs = zip(counted(mixture.noisy.chunks()), clean.chunks(), strict=True)
    peak = max(float(np.abs(chunk).max()) for pair in pairs for chunk in pair)
    return mixture.at_gain(HIGHEST_PEAK / peak) if peak > HIGHEST_PEAK else mixture


def save(path: Path, track: Track, subtype: str | None) -> list[str]:
    """In the speech's sample format if that is finer than 16 bits. Makes the folder, and returns warnings."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot write to {path.parent}: {reason(error)}.") from error
    subtype = subtype if subtype in ("PCM_24", "PCM_32", "FLOAT", "DOUBLE") else "PCM_16"
    return write(path, track.chunks(), track.rate, track.channels, subtype, track.frames)


def harmonic_signal(seed: int = 0, noise_rms: float = 0.03) -> Mixture:
    """Fig. 7 of McCallum and Guillemin (2013), at 8 kHz: after 0.25 s, 22 harmonics of 180 Hz for 0.815 s,
    in white noise. Each one's power over the whole noise's falls evenly from 10 dB to −40 dB."""
    rate, f0, silent, sounding = 8000, 180.0, 2000, 6520
    random = np.random.default_rng(seed)
    amplitudes = noise_rms * np.sqrt(2 * 10 ** (np.linspace(10, -40, 22) / 10))
    angles = 2 * np.pi * (np.outer(np.arange(sounding) / rate, f0 * np.arange(1, 23)) + random.random(22))
    clean = np.pad(np.cos(angles) @ amplitudes, (silent, 0)).astype(np.float32)
    noise = noise_rms * random.standard_normal(len(clean), np.float32)
    times = np.arange(0, len(clean) + 1, 40) / rate
    pitch = PitchTrack(times, np.where(times >= silent / rate, f0, np.nan).astype(np.float32))
    return Mixture(ArrayTrack(clean, rate), ArrayTrack(noise, rate), pitch=pitch)


class _Filtered(Track):
    """Another track through a zero-phase filter, worked out as it is read."""

    def __init__(self, source: Track, response: Response) -> None:
        super().__init__(source.rate, source.channels, source.frames)
        self._source, self._reach = source, round(FILTER_S * source.rate / 2)
        impulse = scipy.fft.irfft(response(scipy.fft.rfftfreq(2 * self._reach, 1 / source.rate)))
        taps = np.roll(impulse, self._reach) * np.hanning(len(impulse) + 1)[:-1]
        self._taps = taps.astype(np.float32)[:, None]

    def _fill(self, start: int, samples: Floats) -> None:
        wide = self._source.read(start - self._reach, start + len(samples) + self._reach)
        size = scipy.fft.next_fast_len(len(wide), real=True)
        spectrum = scipy.fft.rfft(wide, size, axis=0) * scipy.fft.rfft(self._taps, size, axis=0)
        samples[:] = scipy.fft.irfft(spectrum, size, axis=0)[2 * self._reach : len(wide)]


def _telephone(hz: Doubles) -> Doubles:
    low, high = TELEPHONE_HZ
    return np.interp(hz, [low - 100, low, high, high + 200], [0, 1, 1, 0])


def _pink(hz: Doubles) -> Doubles:
    return (hz >= PINK_FROM_HZ) / np.sqrt(np.maximum(hz, PINK_FROM_HZ))


def _shaped_like(speech: Track) -> Response:
    """The long-term spectrum, from frames too short to show the harmonics."""
    framing = Framing.timed(speech.rate, 10, 0.5, "hann", padding=2)
    channels = (samples for chunk in speech.chunks() for samples in chunk.T)
    total = sum(power(framing.analyse(samples)).sum(axis=0, dtype=float) for samples in channels)
    return lambda hz: np.interp(hz, framing.frequencies, np.sqrt(total / np.max(total)))


def _generated(kind: str, speech: Track, frames: int, random: np.random.Generator) -> Track:
    sizes = (min(CHUNK, frames - first) for first in range(0, frames, CHUNK))
    white = _stored((random.standard_normal((size, speech.channels), np.float32) for size in sizes), speech)
    return white if kind == "white" else _Filtered(white, _pink if kind == "pink" else _shaped_like(speech))


def _excerpt(recording: Track, speech: Track, frames: int, random: np.random.Generator) -> Iterator[Floats]:
    """At least `frames` of the recording from a random start, with the speech's rate and channels."""
    needed = math.ceil((frames + 1) * recording.rate / speech.rate)
    spare = recording.frames - needed
    start = int(random.integers(spare + 1 if spare >= 0 else recording.frames))
    chunks = recording.chunks(start, start + needed) if spare >= 0 else _looped(recording, start, needed)
    if recording.channels != speech.channels:
        chunks = (np.repeat(chunk.mean(axis=1, keepdims=True), speech.channels, axis=1) for chunk in chunks)
    return resampled(chunks, recording.rate, speech.rate, speech.channels)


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


def _shortcomings(name: str, recording: Track, seconds: float, rate: int, settings: MixSettings) -> list[str]:
    found = []
    if recording.duration < seconds:
        found.append(f"{name} is shorter than the speech, so it repeats.")
    if recording.rate < rate and settings.band == "full":
        found.append(
            f"{name} holds nothing above {recording.rate / 2000:g} kHz, so the speech is clean there."
        )
    return found


def _stored(chunks: Iterable[Floats], like: Track, silent: int = 0) -> Track:
    track = StoredTrack(like.rate, like.channels, 0)
    for first in range(0, silent, CHUNK):
        track.write(first, np.zeros((min(CHUNK, silent - first), like.channels), np.float32))
    for chunk in chunks:
        track.write(track.frames, chunk)
    return track
