"""The one short-time Fourier transform. It owns padding, length and delay."""

import itertools
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Doubles, Floats, Spectra
from workbench.dsp.jit import kernel

WINDOWS = {"sqrt-hann": "Square-root Hann", "hann": "Hann", "hamming": "Hamming"}
_BATCH_SAMPLES = 1 << 17


@dataclass(frozen=True)
class Framing:
    """Frame m is centred on sample m·hop, and its phases refer to that centre.

    The window has unit energy, so white noise of variance σ² has power σ² in every bin."""

    rate: int
    length: int
    hop: int
    size: int  # of the DFT
    shape: str

    @classmethod
    def timed(cls, rate: int, frame_ms: float, overlap: float, shape: str, padding: int = 1) -> "Framing":
        """`overlap` is a share of the frame; the DFT is at least `padding` times as long as the frame."""
        half = round(rate * frame_ms / 2000)
        size = dft_size(2 * half * padding)
        return cls(rate, 2 * half, max(1, round(2 * half * (1 - overlap))), size, shape)

    @property
    def bins(self) -> int:
        return self.size // 2 + 1

    @property
    def hop_s(self) -> float:
        return self.hop / self.rate

    @property
    def bin_hz(self) -> float:
        return self.rate / self.size

    @property
    def frequencies(self) -> Doubles:
        return np.arange(self.bins) * self.bin_hz

    def bins_below(self, hz: float) -> int:
        """How many bins lie at or below a frequency."""
        return min(self.bins, int(hz / self.bin_hz) + 1)

    def count(self, samples: int) -> int:
        """How many frames cover that many samples; the last is centred at or past the end."""
        return -(-samples // self.hop) + 1

    def per_hop(self, smoothing: float, at_hop_s: float) -> float:
        """The smoothing factor that has, at this hop, the time constant that `smoothing` has at another."""
        return float(smoothing ** (self.hop_s / at_hop_s))

    @cached_property
    def window(self) -> Floats:
        cosine = np.cos(2 * np.pi * np.arange(self.length) / self.length)
        window = 0.54 - 0.46 * cosine if self.shape == "hamming" else 0.5 - 0.5 * cosine
        if self.shape == "sqrt-hann":
            window = np.sqrt(window)
        return (window / np.linalg.norm(window)).astype(np.float32)

    def analyse(self, samples: Floats) -> Spectra:
        """(samples,) → (frames, bins). The signal is mirrored at its ends."""
        return self.analyse_with_powers(samples, 0)[0]

    def analyse_with_powers(self, samples: Floats, bins: int | None = None) -> tuple[Spectra, Floats]:
        """The spectra and their `power`, which costs little while they are still in the processor's cache."""
        spectra = np.empty((self.count(len(samples)), self.bins), np.complex64)
        return spectra, self._transform(samples, spectra, bins)

    def powers(self, samples: Floats, bins: int | None = None) -> Floats:
        """The `power` of the spectra, which are not kept."""
        return self._transform(samples, np.empty((self._batch, self.bins), np.complex64), bins)

    def synthesise(self, spectra: Spectra, samples: int, wanted: slice = slice(None)) -> Floats:
        """The inverse of `analyse`. Only square-root Hann frames are windowed again, as in the papers.

        Samples that are not `wanted` may be left unfinished."""
        start, stop, _ = wanted.indices(samples)
        half = self.length // 2
        touching = spectra[: self.count(stop + half)]
        taper = self.window if self.shape == "sqrt-hann" else np.ones_like(self.window)
        weight, places = self.window * taper, np.arange(self.length) % self.hop
        steady = np.bincount(places, weight).astype(np.float32)
        padded = np.zeros(len(spectra) * self.hop + self.length, np.float32)
        scaled = taper / steady[places]
        frames = np.empty((self._batch, self.size), np.float32)
        for first in range(max(0, start - half) // self.hop, len(touching), len(frames)):
            batch = touching[first : first + len(frames)]
            np.fft.irfft(batch, self.size, out=frames[: len(batch)])  # type: ignore[arg-type]
            _overlap_add(frames[: len(batch)], scaled, self.hop, padded[first * self.hop :])
        _lift_ends(padded, len(spectra), weight, steady)
        return padded[half:][:samples]

    def _transform(self, samples: Floats, spectra: Spectra, bins: int | None) -> Floats:
        """`spectra` has a row for every frame, or rows for one batch, which are used again and again."""
        powers = np.empty((self.count(len(samples)), spectra[:, :bins].shape[1]), np.float32)
        frames = np.zeros((min(self._batch, len(powers)), self.size), np.float32)
        window = self.window * np.float32(self.size)  # numpy stays in float32 only if it has to scale
        for first in range(0, len(powers), len(frames)):
            squares, start = powers[first : first + len(frames)], first * self.hop - self.length // 2
            batch, out = frames[: len(squares)], spectra[first % len(spectra) :][: len(squares)]
            stretch = _mirrored(samples, start, start + (len(out) - 1) * self.hop + self.length)
            _cut(stretch, window, self.hop, batch)
            np.fft.rfft(batch, norm="forward", out=out)  # type: ignore[arg-type]
            _square(out.view(np.float32), squares)
        return powers

    @property
    def _batch(self) -> int:
        """How many frames to transform at once, so that they stay in the processor's cache."""
        return 8 * max(1, _BATCH_SAMPLES // (8 * self.size))


def dft_size(at_least: int) -> int:
    """The next even size with no prime factor above 5, which transforms quickly."""
    return next(size for size in itertools.count(at_least) if size % 2 == 0 and 30**20 % size == 0)


def _mirrored(samples: Floats, start: int, stop: int) -> Floats:
    if start >= 0 and stop <= len(samples):
        return np.ascontiguousarray(samples[start:stop])
    first = max(0, min(start, 2 * len(samples) - stop - 2))  # enough to mirror, even far past the end
    before, beyond = max(0, -start), max(0, stop - len(samples))
    return np.pad(samples[first : max(stop, before + 1)], (before, beyond), "reflect")[
        start + before - first :
    ]


def power(spectra: Spectra, bins: int | None = None) -> Floats:
    """|Y|² of (frames, bins), or of its lowest `bins`."""
    squares = np.empty(spectra[:, :bins].shape, np.float32)
    _square(np.ascontiguousarray(spectra, np.complex64).view(np.float32), squares)
    return squares


@kernel
def _square(parts: Floats, squares: Floats) -> None:
    for m in range(len(parts)):
        row, out = parts[m], squares[m]
        for k in range(len(out)):
            out[k] = row[2 * k] * row[2 * k] + row[2 * k + 1] * row[2 * k + 1]


@kernel
def _cut(padded: Floats, window: Floats, hop: int, frames: Floats) -> None:
    half = len(window) // 2
    rising, falling = window[:half], window[half:]
    for m in range(len(frames)):
        early, late = padded[m * hop :], padded[m * hop + half :]
        head, tail = frames[m], frames[m, -half:]
        for n in range(half):
            head[n] = late[n] * falling[n]
        for n in range(half):
            tail[n] = early[n] * rising[n]


@kernel
def _overlap_add(frames: Floats, taper: Floats, hop: int, padded: Floats) -> None:
    half = len(taper) // 2
    rising, falling = taper[:half], taper[half:]
    for m in range(len(frames)):
        early, late = padded[m * hop :], padded[m * hop + half :]
        head, tail = frames[m], frames[m, -half:]
        for n in range(half):
            early[n] += tail[n] * rising[n]
        for n in range(half):
            late[n] += head[n] * falling[n]


@kernel
def _lift_ends(padded: Floats, count: int, weight: Floats, steady: Floats) -> None:
    """Fewer frames overlap at the two ends."""
    length, half, hop = len(weight), len(weight) // 2, len(steady)
    end = (count - 1) * hop + half
    for first, stop in ((half, min(length, end)), (max(length, end - half), end)):
        for n in range(first, stop):
            present = np.float32(0)
            for m in range(max(0, (n - length) // hop + 1), min(count, n // hop + 1)):
                present += weight[n - m * hop]
            padded[n] *= steady[n % hop] / present
