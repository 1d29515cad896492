"""Made-up sounds, for the kinds that the recordings lack. Each has unit power."""

import numpy as np
import scipy
from numpy.random import Generator

from workbench.arrays import Floats

RATE = 16000


def unit(samples: Floats) -> Floats:
    return (samples / np.sqrt(samples @ samples / len(samples) + 1e-12)).astype(np.float32, copy=False)


def coloured(random: Generator, samples: int) -> Floats:
    """Gaussian noise with a slope and resonances, steady or swelling."""
    size = scipy.fft.next_fast_len(samples, real=True)
    octaves = np.log2(np.arange(size // 2 + 1) * RATE / size + 30)
    knots = np.linspace(octaves[0], octaves[-1], random.integers(3, 30))
    shape_db = np.interp(octaves, knots, random.normal(0, 4, len(knots)) + random.uniform(-8, 1) * knots)
    spectrum = scipy.fft.rfft(random.standard_normal(size, np.float32)) * 10 ** (
        (shape_db - shape_db.max()) / 20
    )
    noise = scipy.fft.irfft(spectrum, size)[:samples]
    if random.random() < 0.4:
        swell = 10 ** (random.normal(0, 4, random.integers(2, 12)) / 20)
        noise *= np.interp(np.arange(samples), np.linspace(0, samples, len(swell)), swell)
    return unit(noise)


def hum(random: Generator, samples: int) -> Floats:
    """Mains hum, or a machine's whine."""
    hz = random.choice([50, 60, 100, 120, 30 * 100 ** random.random()]) * random.uniform(0.995, 1.005)
    orders = np.arange(1, min(int(7500 / hz), round(3 * 30 ** random.random())) + 1)
    size = scipy.fft.next_fast_len(2 * samples, real=True)
    spectrum = np.zeros(size // 2 + 1, np.complex64)
    amplitudes = orders ** -random.uniform(0, 1.5) * 10 ** (random.normal(0, 5, len(orders)) / 20)
    spectrum[np.rint(orders * hz * size / RATE).astype(int)] = amplitudes * 1j ** random.uniform(
        0, 4, len(orders)
    )
    return unit(scipy.fft.irfft(spectrum, size)[:samples])


def clatter(random: Generator, samples: int) -> Floats:
    """Knocks and clinks over a faint background."""
    noise = 0.03 * coloured(random, samples)
    for start in random.integers(samples, size=random.integers(2, 14)):
        time = np.arange(min(4000, samples - start), dtype=np.float32) / RATE
        ring = np.sin(2 * np.pi * np.outer(150 * 50 ** random.random(4), time).astype(np.float32)).sum(axis=0)
        burst = random.random() * ring + random.random() * random.standard_normal(len(time))
        noise[start : start + len(time)] += (
            random.random() * burst * np.exp(-time * 15 * 20 ** random.random())
        )
    return unit(noise)


def music(random: Generator, samples: int) -> Floats:
    """Overlapping notes, struck or held."""
    sound, tonic = np.zeros(samples, np.float32), 55 * 2 ** random.uniform(0, 2)
    orders, decay = np.arange(1, 9), 0.5 * 16 ** random.random()
    timbre = (orders ** -random.uniform(0.5, 2) * random.uniform(0.3, 1, len(orders))).astype(np.float32)
    for start in random.integers(-RATE // 2, samples, size=random.integers(8, 24)).clip(0):
        time = np.arange(min(random.integers(3000, RATE), samples - start), dtype=np.float32) / RATE
        hz = orders * tonic * 2 ** (random.integers(36) / 12)
        note = (timbre * (hz < RATE / 2)) @ np.sin(np.outer(2 * np.pi * hz, time).astype(np.float32))
        envelope = np.exp(-decay * time) * np.minimum(1, 100 * time) * np.minimum(1, 20 * time[::-1])
        sound[start : start + len(time)] += random.uniform(0.3, 1) * note * envelope
    return unit(sound)


def vowels(random: Generator, samples: int) -> Floats:
    """Syllables more regular than read speech, like those of a singer or a speech synthesiser."""
    voice, start, pitch = np.zeros(samples, np.float32), random.integers(4000), 85 * 4 ** random.random()
    slope, top = random.uniform(0.6, 1.6), random.uniform(3000, 7000)
    while start < samples - 800:
        progress = np.linspace(0, 1, min(random.integers(2500, 9000), samples - start), dtype=np.float32)
        hz = pitch * np.exp(np.polyval(random.normal(0, 0.08, 3), 2 * progress - 1))
        orders = np.arange(1, int(top / hz.max()) + 2)
        formants = random.uniform([300, 900, 2300], [850, 2300, 3300])[:, None]
        peaks = 12 * random.random(3) @ (1 / (1 + ((orders * hz.mean() - formants) / 120) ** 2))
        phases = np.outer(orders, 2 * np.pi * np.cumsum(hz) / RATE) + random.uniform(0, 6, (len(orders), 1))
        syllable = orders**-slope * (1 + peaks) @ np.cos(phases.astype(np.float32))
        envelope = np.abs(np.sin(np.pi * progress)) ** random.uniform(0.3, 1)
        voice[start : start + len(progress)] = random.uniform(0.5, 1) * unit(syllable * envelope)
        start += len(progress) + random.integers(5000)
    return unit(voice + 0.003 * random.standard_normal(samples))
