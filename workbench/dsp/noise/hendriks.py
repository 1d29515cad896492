"""The MMSE noise tracker of Hendriks, Heusdens and Jensen (2010)."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel
from workbench.dsp.noise.forwards import Visits, run_forwards

_PAPER_HOP_S = 0.016
_SAFETY_NET_S = 0.8
_FIRST_FRAMES = 5


def track(samples: Floats, power: Floats, framing: Framing) -> Floats:
    smoothing = np.array([framing.per_hop(each, _PAPER_HOP_S) for each in (0.8, 0.98, 0.5)], np.float32)
    net_frames = round(_SAFETY_NET_S / framing.hop_s)

    def follow(visits: Visits, noise: Floats) -> None:
        level = np.maximum(power[visits[:_FIRST_FRAMES]].mean(axis=0), TINY)
        _follow(power, visits, smoothing, net_frames, level, noise)

    return run_forwards(follow, power, framing)


@kernel
def _follow(
    power: Floats, visits: Visits, smoothing: Floats, net_frames: int, level: Floats, noise: Floats
) -> None:
    beta, alpha, net_smoothing = smoothing
    speech, smooth, lowest = np.zeros_like(level), level.copy(), np.full_like(level, np.inf)
    for step, m in enumerate(visits):
        heard, out = power[m], noise[m]
        for k in range(len(level)):
            # With the maximum-likelihood ξ, E[|N|² | y] is the lower of |y|² and the last estimate.
            expected = min(heard[k], level[k])
            prior = alpha * speech[k] + (f32(1) - alpha) * (heard[k] - expected)
            x = level[k] / (level[k] + prior)
            bias = f32(1) + x * (f32(1 / 2) + x * (f32(1 / 12) - x * x * f32(1 / 720)))  # x/(1 − e^−x)
            speech[k] = max((f32(1) - x) * (f32(1) - x) * heard[k], TINY)
            level[k] = out[k] = max(beta * level[k] + (f32(1) - beta) * bias * expected, TINY)
        for k in range(len(level)):
            smooth[k] = max(heard[k] + net_smoothing * (smooth[k] - heard[k]), TINY)
            lowest[k] = min(lowest[k], smooth[k])
        if (step + 1) % net_frames == 0:  # a sudden rise would pass for speech for ever
            for k in range(len(level)):
                level[k], lowest[k] = max(level[k], lowest[k]), np.inf
