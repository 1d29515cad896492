"""Fast EM for an autoregressive signal in autoregressive noise (Kuropatwinski and Kleijn, 2014).

All covariances are taken to be circulant, so the E-step is a Wiener filter on a frame's power spectrum.
Only order + 1 lags and coefficients are ever transformed, which a cosine matrix does faster than an FFT.

The kernels work on a batch of frames. Spectra have a row per frame. Lags and models have a column per frame,
as `lpc.solve` does, and a model's column is its polynomial followed by its variance."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Doubles, Flags, Floats
from workbench.dsp.dense import panels, product
from workbench.dsp.fastmath import TINY
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.lpc import add_products, envelope, solve

Counts = NDArray[np.intp]

_BATCH = 64  # fits the cache
_ROUNDING = 1e-13  # more than the cosine series can lose at a sharp resonance, so that it stays positive
_WHITE_FLOOR = 1e-10  # keeps the equations solvable for a pure tone or an empty band
_SHARPEST = 1e6  # prediction gain; beyond it a pole is as good as on the unit circle, and rounding takes over


@dataclass(frozen=True, eq=False)
class Fit:
    """A row per frame. A model's row is its polynomial followed by its variance."""

    speech: Doubles
    noise: Doubles
    gain: Floats  # Ss/(Ss + Sn)
    iterations: Counts  # that were kept


class Cosines(NamedTuple):
    """The DFT between a spectrum from 0 to π and the first terms of its cosine series, as `panels`."""

    to_terms: Doubles
    to_bins: Doubles


def fit(heard: Floats, speech: Floats, noise: Floats, p: int, q: int, iterations: Counts) -> Fit:
    """Fit models of orders p and q to first guesses of `speech` and `noise`, and improve them on `heard`.

    All three are power spectra from 0 to π, (frames, bins). A frame has fewer iterations than asked for
    if the next would make a model unstable."""
    frames, bins = heard.shape
    found = Fit(
        np.empty((frames, p + 2)),
        np.empty((frames, q + 2)),
        np.empty((frames, bins), np.float32),
        iterations.astype(np.intp),
    )
    heard, speech, noise = (np.ascontiguousarray(each, np.float32) for each in (heard, speech, noise))
    alike = np.argsort(iterations, kind="stable")  # a batch runs as long as its longest frame
    cos = cosines(p, bins), cosines(q, bins)
    _fit(heard, speech, noise, *cos, alike, found.speech, found.noise, found.gain, found.iterations)
    return found


def log_likelihood(heard: Floats, found: Fit) -> Doubles:
    """Equation (2) of each frame, per sample and without its constant. No iteration can lower it.

    It is −½·mean(log(Ss + Sn) + R/(Ss + Sn)), with the exact log x² and log y² for the means of log Ss and
    log Sn. On a coarse grid those means miss part of a sharp resonance."""
    bins = heard.shape[1]
    speech, noise = (envelope(each[:, :-1], each[:, -1], bins) for each in (found.speech, found.noise))
    misfit = np.trapezoid(np.log(1 / speech + 1 / noise) + heard / (speech + noise)) / (bins - 1)
    return -(np.log(found.speech[:, -1]) + np.log(found.noise[:, -1]) + misfit) / 2


@lru_cache(maxsize=8)
def cosines(order: int, bins: int) -> Cosines:
    cos = np.cos(np.outer(np.arange(order + 1), np.linspace(0, np.pi, bins)))
    shares = np.r_[0.5, np.ones(bins - 2), 0.5] / (bins - 1)  # 0 and π stand once in the circle, others twice
    return Cosines(panels(cos * shares), panels(cos.T))


@kernel
def _fit(
    heard: Floats,
    first_speech: Floats,
    first_noise: Floats,
    speech_cos: Cosines,
    noise_cos: Cosines,
    alike: Counts,
    speech_models: Doubles,
    noise_models: Doubles,
    gains: Floats,
    iterations: Counts,
) -> None:
    bins = heard.shape[1]
    for first in range(0, len(alike), _BATCH):
        frames = alike[first : first + _BATCH]
        speech: Doubles = np.empty((len(frames), bins))
        noise = np.empty_like(speech)
        for lane, m in enumerate(frames):
            _copy(first_speech[m], speech[lane])
            _copy(first_noise[m], noise[lane])
        for done in range(iterations[frames[-1]] + 1):
            speech_model, speech_stable = _maximise(to_lags(speech, speech_cos))
            noise_model, noise_stable = _maximise(to_lags(noise, noise_cos))
            speech = inverse_envelopes(speech_model, speech_cos)
            noise = inverse_envelopes(noise_model, noise_cos)
            for lane, m in enumerate(frames):
                if done and not (speech_stable[lane] and noise_stable[lane]):
                    iterations[m] = min(iterations[m], done - 1)
                if done <= iterations[m]:
                    expect(heard[m], speech[lane], noise[lane], gains[m])
                    _copy(speech_model[:, lane], speech_models[m])
                    _copy(noise_model[:, lane], noise_models[m])
                else:  # finished, and only along for the ride
                    speech[lane] = noise[lane] = 1


@kernel
def inverse_envelopes(models: Doubles, cos: Cosines) -> Doubles:
    """|A|²/x², as the cosine series whose terms are the polynomial's autocorrelation. Rows are padded."""
    terms = len(models) - 1
    series, scales = np.zeros((terms, models.shape[1])), 1 / models[-1]
    for j in range(terms):
        for i in range(terms - j):
            add_products(models[i], models[i + j], series[j])
        for lane in range(len(scales)):
            series[j, lane] *= scales[lane] * (2 if j else 1 + _ROUNDING)
    return product(_transposed(series, len(scales)), cos.to_bins)


@inlined
def expect(heard: Floats, speech: Doubles, noise: Doubles, gain: Floats) -> None:
    """The E-step for one frame: it turns 1/Ss and 1/Sn into the expected powers of speech and of noise."""
    for k in range(len(heard)):
        variance = 1 / (speech[k] + noise[k])
        share, rest = variance * noise[k], variance * speech[k]
        speech[k], noise[k] = variance + share * share * heard[k], variance + rest * rest * heard[k]
        gain[k] = share


@kernel
def to_lags(spectra: Doubles, cos: Cosines) -> Doubles:
    """The first values of each spectrum's inverse DFT."""
    return _transposed(product(spectra, cos.to_terms), cos.to_bins.shape[1])


@kernel
def _maximise(lags: Doubles) -> tuple[Doubles, Flags]:
    """The M-step: the models, and which of them are stable."""
    models = np.empty((len(lags) + 1, lags.shape[1]))
    for lane in range(lags.shape[1]):
        lags[0, lane] += lags[0, lane] * _WHITE_FLOOR + TINY
    stable = solve(lags, models[:-1], models[-1])
    return models, stable & (lags[0] < _SHARPEST * models[-1])


@kernel
def _transposed(matrix: Doubles, columns: int) -> Doubles:
    """The leading columns, as rows."""
    rows = np.empty((columns, len(matrix)))
    for j in range(columns):
        _copy(matrix[:, j], rows[j])
    return rows


@inlined
def _copy(source: NDArray[np.floating], target: NDArray[np.floating]) -> None:
    """Many times faster than assigning to a slice."""
    for k in range(len(target)):
        target[k] = source[k]
