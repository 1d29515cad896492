"""The default tracker: Gerkmann and Hendriks' (2012) presence-weighted average, run both ways in time."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats
from workbench.dsp.fastmath import TINY, exp
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel

_SPEECH_SNR = 10 ** (15 / 10)  # assumed wherever speech is present
_START_S = 1.0


def track(samples: Floats, power: Floats, framing: Framing) -> Floats:
    noise = np.empty_like(power)
    smoothing, patience = f32(framing.per_hop(0.92, 0.016)), f32(framing.per_hop(0.9, 0.016))
    _both_ways(power, round(_START_S / framing.hop_s), smoothing, patience, noise)
    return noise


@kernel
def _both_ways(power: Floats, start_frames: int, smoothing: f32, patience: f32, noise: Floats) -> None:
    sounding = [m for m in range(len(power)) if power[m].sum() > TINY]  # digital silence says nothing
    level, presence = np.full_like(power[0], TINY), np.zeros_like(power[0])
    opening = sounding[: 3 * start_frames]
    for m in opening[-start_frames:]:
        level += power[m] / f32(min(start_frames, len(opening)))
    for m in opening[::-1]:  # arrive at the first frame already settled, even if it holds speech
        _follow(power[m], smoothing, patience, level, presence)
    noise[:] = TINY
    for m in sounding:
        _follow(power[m], smoothing, patience, level, presence)
        row = noise[m]
        for k in range(len(row)):
            row[k] = level[k]
    for m in sounding[::-1]:
        _follow(power[m], smoothing, patience, level, presence)
        row = noise[m]
        for k in range(len(row)):
            row[k] = np.sqrt(row[k]) * np.sqrt(level[k])


@kernel
def _follow(power: Floats, smoothing: f32, patience: f32, level: Floats, mean_presence: Floats) -> None:
    for k in range(len(power)):
        evidence = power[k] / level[k] * f32(_SPEECH_SNR / (1 + _SPEECH_SNR))
        presence = f32(1) / (f32(1) + f32(1 + _SPEECH_SNR) * exp(-evidence))
        mean_presence[k] = patience * mean_presence[k] + (f32(1) - patience) * presence
        presence = min(presence, f32(0.99) if mean_presence[k] > f32(0.99) else f32(1))  # never stall
        level[k] = max(level[k] + (f32(1) - smoothing) * (f32(1) - presence) * (power[k] - level[k]), TINY)
