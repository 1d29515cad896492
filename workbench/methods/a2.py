"""A2: the generalized-gamma amplitude estimator (Erkelens et al., 2007) on Hendriks' noise tracker."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.framing import power
from workbench.dsp.gamma_prior import gain_table, look_up
from workbench.dsp.jit import kernel
from workbench.methods.base import Block, Estimate, StatisticalSettings
from workbench.settings import setting

PAPER_HOP_S = 0.016


@dataclass(frozen=True)
class Settings(StatisticalSettings):
    alpha: float = setting(0.98, 0.5, 0.999, label="Smoothing α", help="Memory of the prior SNR, per 16 ms")
    xi_min_db: float = setting(-20.0, -40.0, 0.0, unit="dB", label="Lowest SNR ξ", help="Lowest prior SNR")
    gamma: float = setting(1.0, 1.0, 2.0, label="Tail γ", help="x")
    nu: float = setting(0.6, 0.1, 2.0, label="Shape ν", help="x")
    both: int = setting(0, 0, 2, label="x", help="x")


DEFAULTS = Settings(noise="hendriks")
PAPER = Settings(max_reduction_db=None, noise="hendriks")


def enhance(block: Block, settings: Settings) -> Estimate:
    noisy = block.framing.analyse(block.samples)
    heard = power(noisy)
    noise = block.noise_power(heard, settings.noise)
    gain, xi = gains(heard, noise, block, settings)
    estimate = noisy * gain
    maps = {"noisy": noisy, "estimate": estimate, "noise": noise, "prior_snr": xi} if block.inspect else {}
    return Estimate(block.framing.synthesise(estimate, len(block.samples)), maps=maps)


def gains(heard: Floats, noise: Floats, block: Block, settings: Settings) -> tuple[Floats, Floats]:
    gain, xi = np.empty_like(heard), np.empty_like(heard)
    alpha = f32(block.framing.per_hop(settings.alpha, PAPER_HOP_S))
    table = gain_table(settings.gamma, settings.nu)
    xi_min = f32(10 ** (settings.xi_min_db / 10))
    _recurse(heard, noise, table, alpha, xi_min, gain, xi)
    if settings.both:
        g2, x2 = np.empty_like(heard), np.empty_like(heard)
        _recurse(heard[::-1].copy(), noise[::-1].copy(), table, alpha, xi_min, g2, x2)
        gain = np.sqrt(gain * g2[::-1]) if settings.both == 1 else (gain + g2[::-1]) / 2
    return gain, xi


@kernel
def _recurse(heard: Floats, noise: Floats, table: Floats, alpha: f32, xi_min: f32, gain: Floats, xi: Floats) -> None:
    bins = heard.shape[1]
    previous, snr, places = heard[0] * f32(0), np.empty(bins, f32), np.empty((2, bins), f32)
    for m in range(len(heard)):
        for k in range(bins):
            scale = f32(1) / noise[m, k]
            snr[k] = heard[m, k] * scale
            excess = max(snr[k] - f32(1), f32(0))
            xi[m, k] = max(alpha * previous[k] * scale + (f32(1) - alpha) * excess, xi_min)
        look_up(table, xi[m], snr, places, gain[m])
        for k in range(bins):
            previous[k] = gain[m, k] * gain[m, k] * heard[m, k]
