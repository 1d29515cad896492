"""Fast EM for an autoregressive signal in autoregressive noise (Kuropatwinski and Kleijn, 2014).

All covariances are taken to be circulant, so the E-step is a Wiener filter on one frame's power spectrum.
Only order + 1 lags and coefficients are ever transformed, which a small cosine matrix does faster than an FFT."""

from functools import lru_cache

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Doubles, Floats
from workbench.dsp.fastmath import TINY, log
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.lpc import correlate, solve

_WHITE_FLOOR = 1e-10  # keeps the equations solvable for a pure tone or an empty band


@lru_cache(maxsize=8)
def cosines(order: int, bins: int) -> Doubles:
    """cos(j·ω) for j = 0 … order, at `bins` frequencies from 0 to π."""
    return np.cos(np.outer(np.arange(order + 1), np.linspace(0, np.pi, bins)))


@inlined
def inverse_envelope(model: Doubles, cos: Doubles, lags: Doubles, inverse: Doubles) -> None:
    """|A|²/x² of a model, which is its polynomial followed by its variance x²."""
    correlate(model[:-1], lags)
    scale = 2 / model[-1]
    inverse[:] = lags[0] * scale / 2
    for j in range(1, len(lags)):
        weight, row = lags[j] * scale, cos[j]
        for k in range(len(inverse)):
            inverse[k] += weight * row[k]


@inlined
def to_lags(spectrum: Doubles, cos: Doubles, lags: Doubles) -> None:
    """The first values of the inverse DFT."""
    last = len(spectrum) - 1
    for j in range(len(lags)):
        row = cos[j]
        total = (spectrum[0] - spectrum[last] * row[last]) / -2
        for k in range(last):
            total += spectrum[k] * row[k]
        lags[j] = total / last


@inlined
def expect(heard: Floats, inverses: Doubles, spectra: Doubles) -> float:
    """The E-step: the expected power of speech and of noise, as two rows, from their inverse envelopes.

    It returns the mean Itakura-Saito divergence of the frame from the model, which falls as the likelihood rises."""
    inverse_speech, inverse_noise, speech, noise = inverses[0], inverses[1], spectra[0], spectra[1]
    total = edges = 0.0
    for k in range(len(heard)):
        variance = 1 / (inverse_speech[k] + inverse_noise[k])
        gain, rest = variance * inverse_noise[k], variance * inverse_speech[k]
        speech[k], noise[k] = variance + gain * gain * heard[k], variance + rest * rest * heard[k]
        ratio = max(heard[k], TINY) * inverse_speech[k] * gain
        total += (ratio - log(f32(ratio)) - 1) * (0.5 if k == 0 or k == len(heard) - 1 else 1.0)
    return (total - edges) / (len(heard) - 1)


@inlined
def maximise(spectrum: Doubles, cos: Doubles, lags: Doubles, model: Doubles) -> bool:
    """The M-step for one of the two models, and whether the result is stable."""
    to_lags(spectrum, cos, lags)
    lags[0] += lags[0] * _WHITE_FLOOR + TINY
    model[-1], stable = solve(lags, model[:-1])
    return stable


@kernel
def fit(heard, noise, gain, cos, iterations, speech_models, noise_models, divergences) -> None:
    bins, p, q = cos.shape[1], speech_models.shape[1] - 2, noise_models.shape[1] - 2
    spectra, inverses = np.empty((2, bins)), np.empty((2, bins))
    speech_lags, noise_lags = np.empty(p + 1), np.empty(q + 1)
    speech_model, noise_model = np.empty(p + 2), np.empty(q + 2)
    for m in range(len(heard)):
        for k in range(bins):
            spectra[0, k], spectra[1, k] = gain[m, k] * gain[m, k] * heard[m, k], noise[m, k]
        best = np.inf
        for done in range(iterations[m] + 1):
            stable = maximise(spectra[0], cos, speech_lags, speech_model)
            stable &= maximise(spectra[1], cos, noise_lags, noise_model)
            inverse_envelope(speech_model, cos, speech_lags, inverses[0])
            inverse_envelope(noise_model, cos, noise_lags, inverses[1])
            divergence = expect(heard[m, :bins], inverses, spectra)
            if done and not (stable and divergence <= best):
                break
            best, iterations[m], divergences[m] = divergence, done, divergence
            speech_models[m], noise_models[m] = speech_model, noise_model
            for k in range(bins):
                gain[m, k] = inverses[1, k] / (inverses[0, k] + inverses[1, k])
