"""The default tracker: Gerkmann and Hendriks' (2012) presence-weighted average, run both ways in time."""

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel
from workbench.dsp.noise import digital_silence

_SPEECH_SNR = 10 ** (15 / 10)  # assumed wherever speech is present
_START_S = 3.0
_RARE = f32(0.1)  # a bin that so seldom looks like noise may hold noise that has risen,
_CREEP = f32(0.7)  # so its level creeps up, by some 15 dB a second


def track(samples: Floats, power: Floats, framing: Framing) -> Floats:
    noise, silent = np.empty_like(power), digital_silence(power)
    noise[silent] = TINY
    sounding = np.flatnonzero(~silent)
    if len(sounding):
        opening = sounding[: round(_START_S / framing.hop_s)]
        quietest = opening[np.argsort(power[opening].sum(axis=1))[: 1 + len(opening) // 4]]
        level = power[quietest].mean(axis=0) + TINY
        smoothing, patience = f32(framing.per_hop(0.92, 0.016)), f32(framing.per_hop(0.94, 0.016))
        _both_ways(power, sounding, len(opening), smoothing, patience, level, noise)
    return noise


@kernel
def _both_ways(
    power: Floats,
    frames: NDArray[np.intp],
    opening: int,
    smoothing: f32,
    patience: f32,
    level: Floats,
    noise: Floats,
) -> None:
    absence = np.ones_like(level)
    for m in frames[:opening][::-1]:  # arrive at the first frame already settled, even if it holds speech
        _follow(power[m], smoothing, patience, level, absence)
    for m in frames:
        _follow(power[m], smoothing, patience, level, absence)
        row = noise[m]
        for k in range(len(row)):
            row[k] = np.sqrt(level[k])
    # On the way back the bins are reversed too: the processor fetches ahead only along one direction.
    level, absence, heard, top = level[::-1].copy(), absence[::-1].copy(), level.copy(), len(level) - 1
    for m in frames[::-1]:
        for k in range(len(heard)):
            heard[k] = power[m, np.uint64(top - k)]
        _follow(heard, smoothing, patience, level, absence)
        for k in range(len(heard)):
            noise[m, np.uint64(top - k)] *= np.sqrt(level[k])


@kernel
def _follow(power: Floats, smoothing: f32, patience: f32, level: Floats, mean_absence: Floats) -> None:
    for k in range(len(power)):
        # Six squarings of 1 + x/64 stand in for e^x.
        ratio = f32(1) + min(power[k] / level[k], f32(40)) * f32(_SPEECH_SNR / (1 + _SPEECH_SNR) / 64)
        for _ in range(6):
            ratio *= ratio
        absence = f32(1 + _SPEECH_SNR) / (f32(1 + _SPEECH_SNR) + ratio)
        mean_absence[k] = patience * mean_absence[k] + (f32(1) - patience) * absence
        absence = max(absence, f32(0.01) if mean_absence[k] < f32(0.01) else f32(0))  # never stall
        creep = _CREEP * level[k] if mean_absence[k] < _RARE else f32(0)
        level[k] = max(level[k] + (f32(1) - smoothing) * (absence * (power[k] - level[k]) + creep), TINY)
