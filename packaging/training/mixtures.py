"""Noisy and clean spectra for training, mixed from pools of cuts that are renewed a few at a time."""

import numpy as np
from numpy.random import Generator
from sounds import Sounds
from synthetic import RATE

from workbench.arrays import Floats, Spectra
from workbench.dsp.prior_features import prior_framing

FRAMING = prior_framing(RATE)
FRAMES = 192
HZ = FRAMING.frequencies
OCTAVES = np.log2(HZ + 60)
_POOL, _RENEWED = 500, 4


class Mixer:
    def __init__(self, sounds: Sounds, random: Generator, pool: int = _POOL) -> None:
        self.sounds, self.random = sounds, random
        self.voices = [self._draw("speech") for _ in range(pool)]
        self.noises = [self._draw("noise") for _ in range(pool)]

    def batch(self, size: int) -> tuple[Spectra, Spectra]:
        """Noisy and clean, each (size, FRAMES, bins)."""
        for _ in range(_RENEWED):
            self.voices = [*self.voices[1:], self._draw("speech")]
            self.noises = [*self.noises[1:], self._draw("noise")]
        noisy, clean = np.empty((2, size, FRAMES, FRAMING.bins), np.complex64)
        for index in range(size):
            narrow, nearly_clean = self.random.random(2) < (0.42, 0.13)
            snr_db = self.random.uniform(*((20, 70) if nearly_clean else (-4, 17) if narrow else (-3, 20)))
            noisy[index], clean[index] = self.mixture(snr_db, narrow)
            self._silence_an_end(noisy[index], clean[index])
        return noisy, clean

    def mixture(self, snr_db: float, narrow: bool) -> tuple[Spectra, Spectra]:
        channel = self._telephone() if narrow else self._microphone()
        clean = self._shaped(self.voices, channel * self._equaliser(3.5), 0)
        if not narrow and self.random.random() < 0.5:  # rooms and vehicles have more bass than the recordings
            channel = channel * 10 ** (-self.random.uniform(0, 4) * (OCTAVES - 8) / 20)
        noise = self._shaped(self.noises, channel * self._equaliser(5), -snr_db)
        if self.random.random() < 0.5:
            noise += self._shaped(
                self.noises, channel * self._equaliser(5), -snr_db - self.random.uniform(0, 15)
            )
        if not narrow and self.random.random() < 0.25:  # rumble, which few of the recordings have
            rumble = 1 / (1 + (HZ / self.random.uniform(30, 200)) ** 2)
            noise += self._shaped(self.noises, rumble, min(3, -snr_db + self.random.uniform(-5, 12)))
        if self.random.random() < 0.02:
            return noise, 0 * clean
        noise += clean
        return noise, clean

    def _draw(self, kind: str) -> tuple[Spectra, Floats]:
        """A cut's spectra, and its mean power per bin."""
        spectra = FRAMING.analyse(getattr(self.sounds, kind)(self.random, (FRAMES + 1) * FRAMING.hop))[1:-1]
        if self.random.random() < 0.6:  # at higher rates, sound goes on where these files' filters end it
            width = 2 * self.random.integers(20, 40)
            spectra[:, -width:] = spectra[:, -2 * width : -width] * self.random.uniform(0.4, 1.3)
        return spectra, np.mean(np.abs(spectra) ** 2, axis=0)

    def _shaped(self, pool: list[tuple[Spectra, Floats]], gains: Floats, level_db: float) -> Spectra:
        spectra, power = pool[self.random.integers(len(pool))]
        gains = gains * 10 ** (level_db / 20) / np.sqrt(np.mean(power * gains**2) + 1e-9)
        return (spectra.view(np.float32) * np.repeat(gains.astype(np.float32), 2)).view(np.complex64)

    def _equaliser(self, spread_db: float) -> Floats:
        knots = np.linspace(OCTAVES[0], OCTAVES[-1], self.random.integers(4, 10))
        gains_db = self.random.normal(0, spread_db, len(knots)) + self.random.normal(0, spread_db / 3) * knots
        return 10 ** ((np.interp(OCTAVES, knots, gains_db) - gains_db.mean()) / 20)

    def _microphone(self) -> Floats:
        if self.random.random() < 0.85:
            return np.ones_like(HZ)
        return np.clip((self.random.uniform(4500, 8000) - HZ) / 300, self.random.choice([0, 1e-3]), 1)

    def _telephone(self) -> Floats:
        """Sampled at 8 kHz, and mostly through a handset, which drops the bass and lifts the treble."""
        if self.random.random() < 0.25:
            return np.clip((self.random.uniform(3900, 4300) - HZ) / 300, 0.003, 1) * (HZ <= 4000)
        low, high = self.random.uniform(180, 400), self.random.uniform(3300, 3800)
        band = (
            1 / np.sqrt(1 + (low / (HZ + 10)) ** self.random.uniform(4, 12)) / np.sqrt(1 + (HZ / high) ** 50)
        )
        lift = 10 ** (self.random.uniform(0, 4) * (OCTAVES - 10) / 20)
        return np.maximum(band * lift, 10 ** self.random.uniform(-3.5, -2)) * (HZ <= 4000)

    def _silence_an_end(self, noisy: Spectra, clean: Spectra) -> None:
        """Digital silence, which is also how the padding of a block looks."""
        chance, frames = self.random.random(), self.random.integers(1, 60)
        if chance < 0.2:
            rows = (
                slice(frames) if chance < 0.04 else slice(-frames if chance < 0.08 else -1 - frames % 7, None)
            )
            noisy[rows] = clean[rows] = 0
