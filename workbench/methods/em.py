"""EM: autoregressive models of speech and noise, fitted to each frame (Kuropatwinski and Kleijn, 2014)."""

from dataclasses import dataclass

import numpy as np

from workbench.dsp import ar_em
from workbench.dsp.framing import power
from workbench.methods import a2
from workbench.methods.base import Block, Estimate
from workbench.settings import setting

BLEND_HZ = 500
SCHEDULE = {0: 1, 5: 3, 15: 5, 20: 10}


@dataclass(frozen=True)
class Settings(a2.Settings):
    iterations: int | None = setting(None, 0, 200, unset="by-snr", label="Iterations", help="x")
    p: int = setting(10, 2, 48, label="Speech order p", help="x")
    q: int = setting(2, 0, 32, label="Noise order q", help="x")
    band_hz: float = setting(4000.0, 3000.0, 8000.0, unit="Hz", label="Model band", help="x")


DEFAULTS = Settings(p=20, q=10, alpha=0.96)
PAPER = Settings(max_reduction_db=None, noise="hendriks", frame_ms=25, window="hann")


def enhance(block: Block, settings: Settings) -> Estimate:
    framing = block.framing
    noisy = framing.analyse(block.samples)
    heard = power(noisy)
    noise = block.noise_power(heard, settings.noise)
    start, xi = a2.gains(heard, noise, block, settings)
    gain, frames, bins = start.copy(), len(heard), framing.bins_below(settings.band_hz)
    if settings.iterations is None:
        snr = (start**2 * heard)[:, :bins].sum(1) / noise[:, :bins].sum(1)
        iterations = np.array([0, *SCHEDULE.values()])[np.searchsorted(10 ** (np.array([*SCHEDULE]) / 10), snr)]
    else:
        iterations = np.full(frames, settings.iterations)
    speech_models, noise_models = np.empty((frames, settings.p + 2)), np.empty((frames, settings.q + 2))
    cos = ar_em.cosines(max(settings.p, settings.q), bins)
    ar_em.fit(heard, noise, gain, cos, iterations, speech_models, noise_models, np.empty(frames))
    band_hz = (bins - 1) * framing.bin_hz
    if bins < framing.bins:
        share = np.clip((framing.frequencies[:bins] - band_hz) / BLEND_HZ + 1, 0, 1).astype(np.float32)
        gain[:, :bins] += share * (start - gain)[:, :bins]
    estimate = noisy * gain
    traces = {
        "speech_ar": speech_models[:, :-1],
        "noise_ar": noise_models[:, :-1],
        "speech_variance": speech_models[:, -1],
        "noise_variance": noise_models[:, -1],
        "iterations": iterations,
        "ar_band_hz": np.full(frames, band_hz),
    }
    maps = {"noisy": noisy, "estimate": estimate, "noise": noise, "prior_snr": xi} if block.inspect else {}
    return Estimate(framing.synthesise(estimate, len(block.samples)), traces, maps)
