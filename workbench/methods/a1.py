"""A1: power subtraction (Berouti, Schwartz and Makhoul, 1979) on Martin's minimum statistics."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import power
from workbench.dsp.jit import kernel
from workbench.methods.base import Block, Estimate, StatisticalSettings
from workbench.settings import setting


@dataclass(frozen=True)
class Settings(StatisticalSettings):
    alpha: float = setting(
        4.0,
        1.0,
        8.0,
        unit="×",
        label="Oversubtraction α",
        help="How many times the noise is subtracted at 0 dB SNR; more leaves less noise and duller speech",
    )
    beta: float = setting(
        0.01,
        0.0,
        0.3,
        label="Spectral floor β",
        help="Share of the noise power that is left in to mask the twittering of what remains",
    )


DEFAULTS = Settings(noise="martin")
PAPER = Settings(max_reduction_db=None, noise="martin")


def enhance(block: Block, settings: Settings) -> Estimate:
    noisy = block.framing.analyse(block.samples)
    heard = power(noisy)
    noise = block.noise_power(heard, settings.noise)
    estimate = np.empty_like(noisy) if block.inspect else noisy
    _subtract(noisy, heard, noise, f32(settings.alpha), f32(settings.beta), estimate)
    maps = {"noisy": noisy, "estimate": estimate, "noise": noise} if block.inspect else {}
    return Estimate(block.framing.synthesise(estimate, len(block.samples)), maps=maps)


@kernel
def _subtract(noisy: Spectra, heard: Floats, noise: Floats, alpha: f32, beta: f32, estimate: Spectra) -> None:
    gain = np.empty_like(heard[0])
    for m in range(len(noisy)):
        heard_sum = noise_sum = TINY
        for k in range(len(gain)):
            heard_sum += heard[m, k]
            noise_sum += noise[m, k]
        snr_db = min(max(10 * np.log10(heard_sum / noise_sum), -5), 20)
        times = f32(alpha - (alpha - 1) * snr_db / 20)
        for k in range(len(gain)):
            share = noise[m, k] / max(heard[m, k], noise[m, k] * f32(1e-6))
            gain[k] = np.sqrt(min(max(f32(1) - times * share, beta * share), f32(1)))
        for k in range(len(gain)):
            estimate[m, k] = complex(gain[k] * noisy[m, k].real, gain[k] * noisy[m, k].imag)
