"""The complex amplitudes of a voice's harmonics, and the spectrum that they add up to.

An amplitude ρ is half the harmonic's, with its phase at the centre of the frame."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Doubles, Floats, Spectra
from workbench.dsp.framing import Framing
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.voice_band import BAND_HZ, BAND_RATE

MOST_HARMONICS = 48
_FRACTIONS = 64  # table rows between two bins
_LOBE_BINS = 4  # how far a harmonic reaches to each side, without zero padding


def thomson(band: Floats, pitch: Floats, framing: Framing) -> Spectra:
    """Thomson's (1982) multitaper estimate of ρ in each frame, (frames, MOST_HARMONICS); 0 where unvoiced."""
    taper = _thomson_taper(round(framing.length / 2 / framing.rate * BAND_RATE))
    centres = np.arange(len(pitch)) * framing.hop_s * BAND_RATE
    padded = np.pad(band, (len(taper) // 2, 2 * len(taper)), mode="reflect")
    amplitudes = np.zeros((len(pitch), MOST_HARMONICS), np.complex64)
    _goertzel(padded, taper, centres, pitch, amplitudes)
    return amplitudes


@lru_cache(8)
def _thomson_taper(half: int) -> Floats:
    """Σ U(0)·v / Σ U(0)² over three Slepian tapers v with NW = 2: one window does the work of all three."""
    offsets = np.arange(-half, half + 1)
    # The tapers are eigenvectors of this tridiagonal matrix (Slepian, 1978).
    steps = np.arange(1, len(offsets))
    matrix = np.diag(offsets**2 * np.cos(4 * np.pi / len(offsets))) + np.diag(steps * steps[::-1] / 2, -1)
    tapers = np.linalg.eigh(matrix)[1][:, -3:]
    sums = tapers.sum(axis=0)
    return (tapers @ sums / (sums @ sums)).astype(np.float32)


@lru_cache(8)
def lobes(framing: Framing) -> tuple[Floats, Floats]:
    """The tables of `add_harmonics` and `read_harmonics`: (fractions of a bin, the bins around it)."""
    reach = round(_LOBE_BINS * framing.size / framing.length)
    bins = np.arange(1 - reach, reach + 1) - np.arange(_FRACTIONS + 1)[:, None] / _FRACTIONS
    short = replace(framing, length=256).window  # the lobe's shape does not depend on the length
    phases = 2 * np.pi * np.arange(-128, 128) / 256 * framing.length / framing.size
    window = (np.cos(bins[..., None] * phases) * short).sum(axis=-1) * framing.window.sum() / short.sum()
    between = np.sinc(bins) * np.sinc(bins / reach)  # Lanczos
    between /= (between * window).sum(axis=1, keepdims=True)
    return window.astype(np.float32), between.astype(np.float32)


@inlined
def harmonic_count(pitch_hz: f32) -> int:
    return min(MOST_HARMONICS, int(BAND_HZ / pitch_hz)) if BAND_HZ > pitch_hz > 1 else 0


@kernel
def _goertzel(padded: Floats, taper: Floats, centres: Doubles, pitch: Floats, amplitudes: Spectra) -> None:
    half = len(taper) // 2
    twice_cosine = np.zeros(MOST_HARMONICS, np.float32)
    newer, older = np.empty_like(twice_cosine), np.empty_like(twice_cosine)
    for m in range(len(pitch)):
        count = harmonic_count(pitch[m])
        if not count:
            continue
        nearest, omega = round(centres[m]), 2 * np.pi * pitch[m] / BAND_RATE
        frame, step, turn = padded[nearest:], np.exp(1j * omega), 1 + 0j
        for h in range(count):
            turn *= step
            twice_cosine[h] = 2 * turn.real
        newer[:], older[:] = taper[0] * frame[0], 0
        for n in range(1, len(taper), 2):
            first, second = taper[n] * frame[n], taper[n + 1] * frame[n + 1]
            for h in range(len(newer)):
                older[h] = first + twice_cosine[h] * newer[h] - older[h]
                newer[h] = second + twice_cosine[h] * older[h] - newer[h]
        to_centre, turn, shift = np.exp(-1j * omega * (nearest + half - centres[m])), 1 + 0j, 1 + 0j
        for h in range(count):
            turn, shift = turn * step, shift * to_centre
            amplitudes[m, h] = (newer[h] - older[h] * turn.conjugate()) * shift


@inlined
def _place(position: f32, table: Floats) -> tuple[int, Floats]:
    """The first bin under a lobe centred at `position` bins, and the lobe from that bin on."""
    whole = int(position)
    first = whole + 1 - table.shape[1] // 2
    return max(first, 0), table[int((position - whole) * _FRACTIONS + 0.5), max(-first, 0) :]


@kernel
def add_harmonics(amplitudes: Spectra, spacing: f32, window_lobes: Floats, spectrum: Spectra) -> None:
    """Add Σ ρ·W(k − l·f0) to one frame's spectrum. `spacing` is the pitch in bins."""
    for h in range(len(amplitudes)):
        first, lobe = _place(f32(h + 1) * spacing, window_lobes)
        rho, under = amplitudes[h], spectrum[first:]
        for k in range(len(lobe)):
            under[k] += np.complex64(complex(rho.real * lobe[k], rho.imag * lobe[k]))


@kernel
def read_harmonics(spectrum: Spectra, spacing: f32, between_lobes: Floats, amplitudes: Spectra) -> None:
    """ρ from one frame's spectrum: its value between the bins at each harmonic, over Σw."""
    for h in range(len(amplitudes)):
        first, lobe = _place(f32(h + 1) * spacing, between_lobes)
        under, re, im = spectrum[first:], f32(0), f32(0)
        for k in range(min(len(lobe), len(under))):
            re += under[k].real * lobe[k]
            im += under[k].imag * lobe[k]
        amplitudes[h] = complex(re, im)
