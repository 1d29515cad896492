"""Sohn, Kim and Sung's (1999) likelihood-ratio test. It finds speech, voiced or not."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Flags, Floats
from workbench.dsp.fastmath import log
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel
from workbench.dsp.posterior import prior_snr

_THRESHOLD = 0.05
_HANGOVER_S = 0.045


def voice_activity(power: Floats, noise: Floats, framing: Framing) -> Flags:
    """Which frames hold speech, from their power and the noise's, (frames, bins)."""
    ratios = _mean_log_ratios(power, noise, f32(framing.per_hop(0.98, 0.015)))
    hangover = np.ones(1 + round(_HANGOVER_S / framing.hop_s))
    return np.convolve(ratios > _THRESHOLD, hangover)[: len(power)] > 0


@kernel
def _mean_log_ratios(power: Floats, noise: Floats, alpha: f32) -> Floats:
    ratios, previous = np.empty(len(power), np.float32), np.zeros_like(power[0])
    for m in range(len(power)):
        row, noise_row, total = power[m], noise[m], f32(0)
        for k in range(len(row)):
            xi = prior_snr(previous[k], row[k], noise_row[k], alpha, f32(1e-3))
            wiener = xi / (f32(1) + xi)
            total += wiener * row[k] / noise_row[k] - log(f32(1) + xi)
            previous[k] = wiener * wiener * row[k]
        ratios[m] = total / f32(len(row))
    return ratios
