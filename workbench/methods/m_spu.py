"""M-SPU: the MMSE amplitude estimator under speech presence uncertainty (Ephraim and Malah, 1984)."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.framing import power
from workbench.dsp.jit import kernel
from workbench.dsp.posterior import posterior
from workbench.methods.base import Block, Estimate, StatisticalSettings
from workbench.settings import setting

PAPER_HOP_S = 0.015


@dataclass(frozen=True)
class Settings(StatisticalSettings):
    alpha: float = setting(0.96, 0.5, 0.999, label="Smoothing α", help="Memory of the prior SNR, per 15 ms")
    xi_min_db: float = setting(-25.0, -60.0, 0.0, unit="dB", label="Lowest SNR ξ", help="Lowest prior SNR")
    q: float = setting(0.3, 0.01, 0.99, label="Absence q", help="Prior probability that a bin has no speech")


DEFAULTS = Settings()
PAPER = Settings(
    max_reduction_db=None, noise="opening", frame_ms=30, window="hamming", padding=2, alpha=0.98, q=0.65
)


def enhance(block: Block, settings: Settings) -> Estimate:
    noisy = block.framing.analyse(block.samples)
    noise = block.noise_power(power(noisy), settings.noise)
    estimate = np.empty_like(noisy)
    alpha = block.framing.per_hop(settings.alpha, PAPER_HOP_S)
    odds = settings.q / (1 - settings.q)
    _recurse(noisy, noise, f32(alpha), f32(10 ** (settings.xi_min_db / 10)), f32(odds), estimate)
    maps = {"noisy": noisy, "estimate": estimate, "noise": noise} if block.inspect else {}
    return Estimate(block.framing.synthesise(estimate, len(block.samples)), maps=maps)


@kernel
def _recurse(noisy: Spectra, noise: Floats, alpha: f32, xi_min: f32, odds: f32, estimate: Spectra) -> None:
    previous = np.zeros_like(noise[0])
    for m in range(len(noisy)):
        for k in range(len(previous)):
            y, noise_k = noisy[m, k], noise[m, k]
            excess = max(y.real * y.real + y.imag * y.imag - noise_k, f32(0))
            xi = max((alpha * previous[k] + (f32(1) - alpha) * excess) / noise_k, xi_min)
            re, im, absence = posterior(y.real, y.imag, f32(0), f32(0), min(xi, f32(1e9)), noise_k)
            presence = f32(1) / (f32(1) + odds * absence)
            estimate[m, k] = complex(presence * re, presence * im)
            previous[k] = presence * presence * (re * re + im * im)
