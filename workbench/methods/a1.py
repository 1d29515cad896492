"""A1: power subtraction (Berouti, Schwartz and Makhoul, 1979) on Martin's minimum statistics."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import TINY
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


DEFAULTS = Settings(noise="martin", frame_ms=40, alpha=5.0, beta=0.005)
PAPER = Settings(max_reduction_db=None, noise="martin")


def enhance(block: Block, settings: Settings) -> Estimate:
    spectra, noise = block.analyse(settings.noise)
    maps = {"noisy": spectra.copy(), "estimate": spectra, "noise": noise} if block.inspect else {}
    _subtract(spectra, noise, f32(settings.alpha), f32(settings.beta))
    return Estimate(block.synthesise(spectra), maps=maps)


@kernel
def _subtract(spectra: Spectra, noise: Floats, alpha: f32, beta: f32) -> None:
    heard = np.empty_like(noise[0])
    for m in range(len(spectra)):
        y, level, heard_sum, noise_sum = spectra[m], noise[m], TINY, TINY
        for k in range(len(y)):
            heard[k] = y[k].real * y[k].real + y[k].imag * y[k].imag
            heard_sum += heard[k]
            noise_sum += level[k]
        snr_db = min(max(10 * np.log10(heard_sum / noise_sum), -5), 20)
        times = f32(alpha - (alpha - 1) * snr_db / 20)
        for k in range(len(y)):
            share = level[k] / max(heard[k], level[k] * f32(1e-6))
            gain = np.sqrt(min(max(f32(1) - times * share, beta * share), f32(1)))
            y[k] = complex(gain * y[k].real, gain * y[k].imag)
