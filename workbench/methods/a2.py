"""A2: the generalized-gamma amplitude estimator (Erkelens et al., 2007) on Hendriks' noise tracker."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from workbench.arrays import Floats, Spectra
from workbench.dsp.gamma_prior import gain_tables, locate, look_up
from workbench.dsp.jit import kernel
from workbench.methods.base import Block, Estimate, StatisticalSettings
from workbench.settings import setting

PAPER_HOP_S = 0.016


@dataclass(frozen=True)
class Settings(StatisticalSettings):
    margin_s: ClassVar[float] = 1.5

    alpha: float = setting(
        0.98,
        0.5,
        0.999,
        label="Smoothing α",
        help="Memory of the prior SNR, per 16 ms; more gives steadier noise and softer onsets",
    )
    xi_min_db: float = setting(
        -20.0,
        -40.0,
        0.0,
        unit="dB",
        label="Lowest SNR ξ",
        help="The prior SNR never goes below this; higher leaves more noise, but smoother",
    )
    gamma: float = setting(
        1.0,
        1.0,
        2.0,
        label="Prior's tail γ",
        help="1 expects the odd very loud speech component; 2 has a Gaussian's short tail",
    )
    nu: float = setting(
        0.6,
        0.1,
        2.0,
        label="Prior's shape ν",
        help="Lower expects most speech components to be near zero, and so cleans more between harmonics",
    )


DEFAULTS = Settings(noise="hendriks")
PAPER = Settings(max_reduction_db=None, noise="hendriks")


def enhance(block: Block, settings: Settings) -> Estimate:
    spectra, noise = block.analyse(settings.noise)
    _, maps = suppress(spectra, noise, block, settings)
    return Estimate(block.synthesise(spectra), maps=maps)


def suppress(
    spectra: Spectra, noise: Floats, block: Block, settings: Settings, bins: int = 0
) -> tuple[Floats, dict[str, NDArray[Any]]]:
    """Turn noisy spectra into the estimate, in place.

    The result is the power gain E[|X|² | Y]/|Y|² in the lowest `bins`, and the maps if they are wanted."""
    xi, power_gain = np.empty_like(noise if block.inspect else noise[:1]), np.empty((len(noise), bins), f32)
    maps = (
        {"noisy": spectra.copy(), "estimate": spectra, "noise": noise, "prior_snr": xi}
        if block.inspect
        else {}
    )
    alpha, xi_min = block.framing.per_hop(settings.alpha, PAPER_HOP_S), 10 ** (settings.xi_min_db / 10)
    _recurse(
        spectra, noise, gain_tables(settings.gamma, settings.nu), f32(alpha), f32(xi_min), xi, power_gain
    )
    return power_gain, maps


@kernel
def _recurse(
    spectra: Spectra,
    noise: Floats,
    tables: tuple[Floats, Floats],
    alpha: f32,
    xi_min: f32,
    xis: Floats,
    power_gain: Floats,
) -> None:
    amplitude_table, power_table = tables
    bins = noise.shape[1]
    previous, gain = np.zeros(bins, f32), np.empty(bins, f32)
    at, down, across = np.empty(bins, np.uint32), np.empty(bins, f32), np.empty(bins, f32)
    for m in range(len(spectra)):
        y, level, xi = spectra[m], noise[m], xis[m % len(xis)]
        for k in range(bins):
            scale = f32(1) / level[k]
            snr = (y[k].real * y[k].real + y[k].imag * y[k].imag) * scale
            xi[k] = max(alpha * previous[k] * scale + (f32(1) - alpha) * max(snr - f32(1), f32(0)), xi_min)
            at[k], down[k], across[k] = locate(xi[k], snr)
        for k in range(bins):
            gain[k] = look_up(amplitude_table, at[k], down[k], across[k])
        for k in range(power_gain.shape[1]):
            power_gain[m, k] = look_up(power_table, at[k], down[k], across[k])
        for k in range(bins):
            re, im = gain[k] * y[k].real, gain[k] * y[k].imag
            y[k], previous[k] = complex(re, im), re * re + im * im
