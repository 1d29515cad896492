"""M-SPU: the MMSE amplitude estimator under speech presence uncertainty (Ephraim and Malah, 1984)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Rows
from workbench.dsp.framing import Framing
from workbench.dsp.stochastic import Prior, Voice, recurse
from workbench.methods.base import Block, Estimate, StatisticalSettings
from workbench.settings import setting

PAPER_HOP_S = 0.015


@dataclass(frozen=True)
class Settings(StatisticalSettings):
    margin_s: ClassVar[float] = 1.5

    alpha: float = setting(
        0.97,
        0.5,
        0.999,
        label="Smoothing α",
        help="Memory of the SNR estimate, per 15 ms: higher leaves calmer noise, lower keeps onsets sharper",
    )
    xi_min_db: float = setting(
        -25.0,
        -60.0,
        0.0,
        unit="dB",
        label="Lowest SNR ξ",
        help="Floor of the SNR estimate: higher leaves more noise, but a more natural one",
    )
    q: float = setting(
        0.5,
        0.01,
        0.99,
        label="Speech absence q",
        help="Prior probability that a bin holds no speech: higher removes more noise and more weak speech",
    )

    def prior(self, framing: Framing) -> Prior:
        alpha = framing.per_hop(self.alpha, PAPER_HOP_S)
        return Prior(f32(alpha), f32(10 ** (self.xi_min_db / 10)), f32(self.q / (1 - self.q)))


DEFAULTS = Settings()
PAPER = Settings(
    max_reduction_db=None, noise="opening", frame_ms=30, window="hamming", padding=2, alpha=0.98, q=0.65
)


def enhance(block: Block, settings: Settings) -> Estimate:
    return run(block, settings)


def run(
    block: Block, settings: Settings, voice: Voice | None = None, deterministic: f32 | None = None
) -> Estimate:
    """What the first paper's methods share."""
    spectra, noise = block.analyse(settings.noise)
    mean = np.zeros(spectra.shape if block.inspect else spectra[:1].shape, np.complex64)
    xi, presence = np.empty(mean.shape, np.float32), np.empty(mean.shape, np.float32)
    maps: Rows = {}
    if block.inspect:
        maps = {"noisy": spectra.copy(), "estimate": spectra, "noise": noise}
        maps |= {"prior_snr": xi, "presence": presence}
        maps |= {"mean": mean} if voice else {}
    recurse(spectra, noise, settings.prior(block.framing), voice, deterministic, mean, xi, presence)
    traces = {"pitch": voice.pitch, "harmonics": voice.amplitudes} if voice else {}
    return Estimate(block.synthesise(spectra), traces, maps)
