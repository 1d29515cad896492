"""Test material: clean speech with noise at a known SNR, and the first paper's harmonic signal."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.arrays import Floats
from workbench.audio.reading import load
from workbench.audio.track import ArrayTrack, MixedTrack, StoredTrack, Track, ahead, stored
from workbench.audio.writing import written
from workbench.dsp.level import HIGHEST_PEAK, streamed_level_db
from workbench.dsp.pitch_track import PitchTrack
from workbench.errors import WorkbenchError
from workbench.files import make_folder
from workbench.measures import noises
from workbench.measures.excerpts import Excerpts
from workbench.measures.mix_settings import NOISES, MixSettings
from workbench.measures.noises import CHUNK

TURNED_DOWN = "A mixture that would have clipped was turned down, and its reference alike."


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
        if gain == self.gain:
            return self
        clean, noise = (MixedTrack((gain / self.gain, each)) for each in (self.clean, self.noise))
        return replace(self, clean=clean, noise=noise, gain=gain)


def mix(
    speech: Track,
    settings: MixSettings,
    recording: Track | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Mixture:
    """`recording` is the settings' noise file, if it is loaded already. `progress` may raise to cancel."""
    return mix_at_each_snr(speech, [settings], recording, progress)[0]


def mix_at_each_snr(
    speech: Track,
    conditions: Sequence[MixSettings],
    recording: Track | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> list[Mixture]:
    """`mix` for settings that differ in the SNR alone, and so share their speech and their noise."""
    settings, rate, channels = conditions[0], speech.rate, speech.channels
    lead, telephone = round(settings.lead_in_s * rate), settings.band == "telephone"
    frames, done = lead + speech.frames, 0

    def counted(chunks: Iterator[Floats]) -> Iterator[Floats]:
        nonlocal done
        for chunk in ahead(chunks):
            done += len(chunk)
            progress(min(1, done / ((2 + 2 * telephone + len(conditions)) * frames)))
            yield chunk

    heard, warnings = speech, []
    if telephone:
        heard = stored(counted(noises.in_telephone_band(speech, speech.frames)), rate, channels)
    level_db = streamed_level_db(counted(heard.chunks()), rate)
    if level_db == -math.inf:
        raise WorkbenchError("The speech is silent, so it has no level to set the noise by.")
    random = np.random.default_rng(settings.seed)
    if recording is None and settings.noise in NOISES:
        chunks = noises.generated(settings.noise, speech, frames, random)
    else:
        if recording is None:
            file = load(Path(settings.noise))
            recording, warnings = file.track, file.warnings
        chunks = noises.excerpt(recording, speech, frames, random)
        warnings += _shortcomings(Path(settings.noise).name, recording, frames / rate, rate, settings)
    if telephone:
        chunks = noises.in_telephone_band(stored(counted(chunks), rate, channels), frames)
    clean = Excerpts(heard, [(-lead, speech.frames)])
    noise, energy = StoredTrack(rate, channels, 0), 0.0
    for chunk in counted(chunks):
        kept = chunk[: frames - noise.frames]
        energy += np.square(kept[max(0, lead - noise.frames) :], dtype=float).sum()
        noise.write(noise.frames, kept)
    if not energy:
        raise WorkbenchError(f"{settings.noise} is silent in the stretch that the seed chose.")

    def at_snr(snr_db: float) -> Mixture:
        weight = 10 ** ((level_db - snr_db) / 20) / math.sqrt(energy / speech.frames / channels)
        mixture, peak = Mixture(clean, MixedTrack((weight, noise)), warnings=tuple(warnings)), 0.0
        for ours, added in zip(
            clean.chunks(size=CHUNK), counted(mixture.noise.chunks(size=CHUNK)), strict=True
        ):
            added += ours
            peak = max(peak, *(float(max(each.max(), -each.min())) for each in (ours, added)))
        return mixture.at_gain(HIGHEST_PEAK / peak) if peak > HIGHEST_PEAK else mixture

    return [at_snr(each.snr_db) for each in conditions]


def save(tracks: Mapping[Path, Track], subtype: str | None) -> list[str]:
    """All or none, so that no reference lies beside mixtures that it does not fit. Returns warnings.

    They get the speech's sample format if that is finer than 16 bits."""
    subtype = subtype if subtype in ("PCM_24", "PCM_32", "FLOAT", "DOUBLE") else "PCM_16"
    warnings = []
    with ExitStack() as unnamed:
        for path, track in tracks.items():
            make_folder(path.parent)
            chunks = ahead(track.chunks(size=CHUNK))
            file = written(path, chunks, track.rate, track.channels, subtype, track.frames)
            warnings += unnamed.enter_context(file)[1]
    return warnings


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


def _shortcomings(name: str, recording: Track, seconds: float, rate: int, settings: MixSettings) -> list[str]:
    found = []
    if recording.duration < seconds:
        found.append(f"{name} is shorter than the speech, so it repeats.")
    if recording.rate < rate and settings.band == "full":
        found.append(
            f"{name} holds nothing above {recording.rate / 2000:g} kHz, so the speech is clean there."
        )
    return found
