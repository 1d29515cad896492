"""EM: autoregressive models of speech and noise, fitted to each frame (Kuropatwinski and Kleijn, 2014)."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Doubles, Floats, Rows, Spectra
from workbench.dsp import ar_em, lpc
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import power
from workbench.dsp.jit import kernel
from workbench.methods import a2
from workbench.methods.base import Block, Estimate
from workbench.settings import setting

BLEND_HZ = 500
# Estimated frame SNR in dB → iterations from there up; none below. tests/benchmarks/em_schedule.py fits it.
SCHEDULE = {5: 1, 10: 2, 20: 5, 25: 1}


@dataclass(frozen=True)
class Settings(a2.Settings):
    """A2's settings shape the starting point."""

    iterations: int | None = setting(
        None,
        0,
        200,
        unset="by-snr",
        label="Iterations",
        help="EM steps in every frame; by-snr takes as many as help at the frame's SNR, which may be none",
    )
    p: int = setting(
        10,
        2,
        48,
        label="Speech order p",
        help="Poles of the speech model: 10 follow the formants, and more follow finer detail",
    )
    q: int = setting(
        2,
        0,
        32,
        label="Noise order q",
        help="Poles of the noise model: 0 is white noise, 2 a slope or one hump, and more fit hum and whine",
    )
    band_hz: float = setting(
        4000.0,
        3000.0,
        8000.0,
        unit="Hz",
        label="Model band",
        help="The models describe the sound below this frequency; A2 cleans what lies above",
    )


DEFAULTS = Settings(frame_ms=40, nu=1.0, p=32, q=16)
PAPER = Settings(max_reduction_db=None, noise="hendriks", frame_ms=25, window="hann")


def enhance(block: Block, settings: Settings) -> Estimate:
    spectra, traces, maps = _filter(block, settings)  # whose large arrays are freed before the synthesis
    return Estimate(block.synthesise(spectra), traces, maps)


def _filter(block: Block, settings: Settings) -> tuple[Spectra, Rows, Rows]:
    """The estimate's spectra, the traces and the maps."""
    framing = block.framing
    spectra, noise = block.analyse(settings.noise)
    bins = framing.bins_below(settings.band_hz)
    band_hz, noisy = (bins - 1) * framing.bin_hz, spectra[:, :bins].copy()
    power_gain, maps = a2.suppress(spectra, noise, block, settings, bins)
    heard, noise = power(noisy), noise[:, :bins]
    speech = _first_guess(power_gain, heard)
    if block.inspect:
        maps["start"] = np.pad(speech, ((0, 0), (0, framing.bins - bins)))

    if settings.iterations is None:
        iterations = np.array([0, *SCHEDULE.values()])[np.digitize(frame_snr_db(speech, noise), [*SCHEDULE])]
    else:
        iterations = np.full(len(speech), settings.iterations)
    found = ar_em.fit(heard, speech, noise, settings.p, settings.q, iterations)
    edge_hz = band_hz if bins < framing.bins else np.inf
    share = np.minimum((edge_hz - framing.frequencies[:bins]) / BLEND_HZ, 1).astype(np.float32)
    _blend(noisy, found.gain, share, spectra)

    traces = {
        "speech_ar": found.speech[:, :-1],
        "noise_ar": found.noise[:, :-1],
        "speech_variance": found.speech[:, -1],
        "noise_variance": found.noise[:, -1],
        "iterations": found.iterations,
        "ar_band_hz": np.full(len(speech), band_hz),
    }
    return spectra, traces, maps


def frame_snr_db(speech: Floats, noise: Floats) -> Floats:
    return 10 * (np.log10(speech.sum(axis=1) + TINY) - np.log10(noise.sum(axis=1)))


@kernel
def _first_guess(power_gain: Floats, heard: Floats) -> Floats:
    """The speech power that A2 expects. As in its overlap-added output, the neighbours' gains have a say."""
    speech = np.empty_like(power_gain)
    for m in range(len(speech)):
        before, own, after = power_gain[max(m - 1, 0)], power_gain[m], power_gain[min(m + 1, len(speech) - 1)]
        for k in range(len(own)):
            beside = min(before[k], f32(1)) + min(after[k], f32(1))
            speech[m, k] = (f32(0.5) * own[k] + f32(0.25) * beside) * heard[m, k]
    return speech


@kernel
def _blend(noisy: Spectra, gain: Floats, share: Floats, estimate: Spectra) -> None:
    """Move each bin of A2's estimate, by its share, to the Wiener estimate."""
    for m in range(len(noisy)):
        y, x = noisy[m], estimate[m]
        for k in range(len(share)):
            new, old = share[k] * gain[m, k], f32(1) - share[k]
            x[k] = complex(new * y[k].real + old * x[k].real, new * y[k].imag + old * x[k].imag)


@dataclass(frozen=True, eq=False)
class History:
    """One frame, with a row per iteration; row 0 is the start from A2."""

    hz: Doubles  # (bins,) up to the models' band
    log_likelihood: Doubles  # (rows,) per sample
    speech: Doubles  # (rows, bins) the envelope Ss, on the scale of |Y|²
    noise: Doubles  # (rows, bins) the envelope Sn
    used: int  # the row that made the output


def history(
    traces: Rows,
    maps: Rows,
    frame: int,
    bin_hz: float,
    least: int = 0,
) -> History:
    """How EM got to its models in row `frame` of one channel's traces and maps, from an inspected piece.

    It goes on to `least` iterations if the frame had fewer, to show what more would do. `bin_hz` is the
    framing's. The map "start" is EM's own: the first guess of the speech power, zero above the band."""
    used, bins = int(traces["iterations"][frame]), round(traces["ar_band_hz"][frame] / bin_hz) + 1
    p, q = (traces[name].shape[1] - 1 for name in ("speech_ar", "noise_ar"))
    counts = np.arange(max(used, least) + 1)
    noisy, start, noise = (
        np.tile(maps[name][frame, :bins], (len(counts), 1)) for name in ("noisy", "start", "noise")
    )
    found = ar_em.fit(power(noisy), start, noise, p, q, counts)
    rows = slice(found.iterations[-1] + 1)
    speech, noise = (
        lpc.envelope(each[rows, :-1], each[rows, -1], bins) for each in (found.speech, found.noise)
    )
    log_likelihood = ar_em.log_likelihood(power(noisy), found)[rows]
    return History(np.arange(bins) * bin_hz, log_likelihood, speech, noise, min(used, len(speech) - 1))
