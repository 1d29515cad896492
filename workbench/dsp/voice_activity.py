"""Sohn, Kim and Sung's (1999) likelihood-ratio test. It finds speech, voiced or not."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Flags, Floats
from workbench.dsp.fastmath import log
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel

_THRESHOLD = 0.05
_HANGOVER_S = 0.045


def voice_activity(snr: Floats, framing: Framing) -> Flags:
    """Which frames hold speech. `snr` is noisy over noise power, (frames, bins)."""
    ratios = np.empty(len(snr), np.float32)
    _mean_log_ratios(snr, f32(framing.per_hop(0.98, 0.015)), ratios)
    hangover = np.ones(1 + round(_HANGOVER_S / framing.hop_s))
    return np.convolve(ratios > _THRESHOLD, hangover)[: len(snr)] > 0


@kernel
def _mean_log_ratios(snr: Floats, alpha: f32, ratios: Floats) -> None:
    previous = np.zeros_like(snr[0])
    for m in range(len(snr)):
        row, total = snr[m], f32(0)
        for k in range(len(row)):
            xi = max(alpha * previous[k] + (f32(1) - alpha) * max(row[k] - f32(1), f32(0)), f32(1e-3))
            wiener = xi / (f32(1) + xi)
            total += wiener * row[k] - log(f32(1) + xi)
            previous[k] = wiener * wiener * row[k]
        ratios[m] = total / f32(len(row))
