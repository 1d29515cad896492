"""The training recordings, and endless variations of them as short cuts."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import scipy
import soundfile
import soxr
import synthetic
from numpy.random import Generator
from synthetic import RATE, unit

from workbench.arrays import Doubles, Floats

# What users bring most is what the recordings hold least of. Every other class weighs 1.
CLASS_WEIGHTS = {
    **{"cafe": 6, "urban": 8, "street": 5, "traffic": 5, "train": 6, "bus": 2, "kitchen": 2, "office": 2},
    **{"crowd": 1.5, "machine": 2, "wind": 2, "rain": 2, "siren": 0.2, "misc": 0.3, "hum": 0.3, "frogs": 0.3},
}


@dataclass(frozen=True)
class Shelf:
    """Recordings, each with its chance of being drawn."""

    recordings: list[Floats]
    chances: Doubles

    def cut(self, random: Generator, samples: int) -> Floats:
        recording = self.recordings[random.choice(len(self.recordings), p=self.chances / self.chances.sum())]
        if len(recording) < 2 * samples:
            recording = np.tile(recording, -(-2 * samples // len(recording)))
        start = random.integers(len(recording) - samples)
        return unit(recording[start : start + samples])


class Sounds:
    """One side of the split: a twelfth of the speakers and noise sources is kept for validation."""

    def __init__(self, folder: Path, validation: bool) -> None:
        def read(kind: str) -> dict[str, Floats]:
            paths = [path for path in sorted((folder / kind).glob("*.ogg")) if _held_out(path) == validation]
            return {path.stem: soundfile.read(path, dtype="float32")[0] for path in paths}

        speech, noise = list(read("speech").values()), read("noise")
        self.voices = Shelf(speech, np.array([len(each) ** 0.6 * _cleanness(each) for each in speech]))
        classes = [name.split("-")[0] for name in noise]
        sizes = np.sqrt([len(each) for each in noise.values()])
        totals: Counter[str] = Counter()
        for name, size in zip(classes, sizes, strict=True):
            totals[name] += size
        shares = [CLASS_WEIGHTS.get(name, 1) / totals[name] for name in classes]
        self.noises = Shelf(list(noise.values()), sizes * shares)

    def speech(self, random: Generator, samples: int) -> Floats:
        if random.random() < 0.015:
            return synthetic.vowels(random, samples)
        speed = random.uniform(1.2, 1.6) if random.random() < 0.09 else random.uniform(0.85, 1.18)
        voice = _at_speed(self.voices.cut(random, int(samples * speed) + 64), speed)[:samples]
        if random.random() < 0.55:  # read books have fewer pauses than most recordings
            voice = _with_pause(voice, random)
        if random.random() < 0.15:
            voice = reverberate(voice, random, random.uniform(0.15, 0.9), random.uniform(-4, 12))
        return voice

    def noise(self, random: Generator, samples: int) -> Floats:
        kind, speed = random.random(), 2 ** random.uniform(-0.5, 0.5)
        if kind < 0.25:
            return self.babble(random, samples)
        if kind < 0.36:
            return synthetic.coloured(random, samples)
        if kind < 0.39:
            return synthetic.hum(random, samples)
        if kind < 0.43:
            return synthetic.clatter(random, samples)
        if kind < 0.46:
            return reverberate(synthetic.music(random, samples), random, 0.6, random.uniform(-6, 6))
        noise = _at_speed(self.noises.cut(random, int(samples * speed) + 64), speed)[:samples]
        return noise[::-1] if random.random() < 0.2 else noise

    def babble(self, random: Generator, samples: int) -> Floats:
        speed, talkers = random.uniform(0.85, 1.2), round(4 * 5 ** random.random())
        cuts = [self.voices.cut(random, int(samples * speed) + 64) for _ in range(talkers)]
        crowd = _at_speed(random.uniform(0.4, 1, talkers).astype(np.float32) @ np.array(cuts), speed)[
            :samples
        ]
        if random.random() < 0.7:
            crowd = reverberate(crowd, random, random.uniform(0.3, 1.2), random.uniform(-12, 3))
        return unit(crowd)


def reverberate(samples: Floats, random: Generator, seconds: float, direct_db: float) -> Floats:
    """In a room of that reverberation time, with that ratio of direct to reflected sound."""
    time = np.arange(int(0.7 * seconds * RATE)) / RATE
    arrives = (random.random(len(time)) < (time / 0.05) ** 2 + 0.01) & (time > 0.002)
    response = random.standard_normal(len(time)) * arrives * 10 ** (-3 * time / seconds)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    size = scipy.fft.next_fast_len(len(samples) + len(response), real=True)
    spectrum = scipy.fft.rfft(samples, size) * scipy.fft.rfft(response.astype(np.float32), size)
    return unit(scipy.fft.irfft(spectrum, size)[: len(samples)])


def _held_out(path: Path) -> bool:
    """Clips of one source differ only in a final letter, and stay together."""
    return crc32(path.stem.rstrip("ABCDEFGH").encode()) % 12 == 0


def _cleanness(speech: Floats) -> float:
    """Near 1 where the pauses lie 40 dB under the vowels: a noisy target would teach leaving noise in."""
    powers = np.square(np.diff(speech))[: (len(speech) - 1) // 512 * 512].reshape(-1, 512).mean(axis=1)
    quiet, loud = np.percentile(powers, [5, 95]) + 1e-12
    return float(np.clip((10 * np.log10(loud / quiet) - 24) / 16, 0.05, 1))


def _at_speed(samples: Floats, speed: float) -> Floats:
    """Never shorter than len(samples) / speed."""
    return soxr.resample(samples, int(speed * 32), 32, "MQ")


def _with_pause(voice: Floats, random: Generator) -> Floats:
    """Lets the voice fall silent at a quiet point, or begin at one."""
    quiet = np.square(voice[: len(voice) // 256 * 256]).reshape(-1, 256).mean(axis=1)
    third = len(quiet) * 2 // 5
    point = 256 * int(np.argmin(quiet[8:third] * random.uniform(0.1, 1, third - 8)) + 8)
    paused = voice.copy()
    paused[:point] = 0
    paused[point : point + 256] *= np.linspace(0, 1, 256)
    return np.roll(paused, -256 * random.integers(point // 256) * (quiet[-1] < 0.02))
