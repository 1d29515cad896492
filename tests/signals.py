"""Made-up sounds for tests."""

import numpy as np


def speech(seconds=3.0, rate=16000, f0=120.0):
    """Vowel-like syllables, 0.3 s on and 0.2 s off from the first sample, with a gliding pitch."""
    time = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * np.cumsum(f0 * (1 + 0.1 * np.sin(2 * np.pi * 0.7 * time))) / rate
    voice = sum(
        np.cos(order * phase + order**2) * (1 / order + 0.3 * np.exp(-(((order * f0 - 1500) / 300) ** 2)))
        for order in range(1, int(3500 / f0))
    )
    syllables = np.sqrt(np.sin(np.pi * np.minimum(time % 0.5 / 0.3, 1)).clip(1e-12)) * (time % 0.5 < 0.3)
    return (0.1 * voice * syllables).astype(np.float32)


def noise(seconds=3.0, rate=16000, level=0.02, seed=0):
    return level * np.random.default_rng(seed).standard_normal(round(seconds * rate), np.float32)


def noisy_speech(seconds=3.0, rate=16000, seed=0):
    return speech(seconds, rate) + noise(seconds, rate, seed=seed)


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)) + 1e-30)
