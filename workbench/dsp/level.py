"""The active speech level of ITU-T P.56, method B: the power of speech while it is present."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import kernel

SMOOTHING_S, HANGOVER_S, MARGIN_DB = 0.03, 0.2, 15.9
HIGHEST_PEAK = 0.99
# P.56 allows steps of up to 6 dB. With finer ones, a gain changes the level by that gain alone.
_THRESHOLDS_DB = np.arange(-200.0, 41.0)
_THRESHOLDS = 10 ** (_THRESHOLDS_DB / 20)


def active_level_db(samples: Floats, rate: int) -> float:
    """Of (frames,) or (frames, channels), in dB: a sine at full scale has −3, and silence −∞."""
    return streamed_level_db([samples], rate)


def streamed_level_db(chunks: Iterable[Floats], rate: int) -> float:
    """`active_level_db` of consecutive stretches, such as `Track.chunks()`."""
    active, hangover = np.zeros_like(_THRESHOLDS), np.zeros_like(_THRESHOLDS)
    smoothers, energy, frames = np.zeros(2), 0.0, 0
    for chunk in chunks:
        samples = np.ascontiguousarray(chunk[:, None] if chunk.ndim == 1 else chunk, np.float32)
        energy += _count_active(samples, rate, _THRESHOLDS, smoothers, hangover, active)
        frames += len(samples)
    if not energy:
        return -math.inf
    levels = 10 * np.log10(energy / active[active > 0])
    excess = levels - _THRESHOLDS_DB[: len(levels)] - MARGIN_DB
    below = np.flatnonzero(excess <= 0)
    if not len(below) or below[0] == 0:  # a click, or too short for the envelope to rise
        return 10 * math.log10(energy / frames)
    pair = [below[0], below[0] - 1]
    return float(np.interp(0, excess[pair], levels[pair]))


def matched_gains(clips: Sequence[Floats], rate: int) -> list[float]:
    """Gains that give every clip the first one's active level, all lowered alike if any would clip.

    Silent clips are passed over, and get 1."""
    levels = [active_level_db(clip, rate) for clip in clips]
    sounding = [(clip, level) for clip, level in zip(clips, levels, strict=True) if level > -math.inf]
    ceilings = [level + 20 * math.log10(HIGHEST_PEAK / float(np.abs(clip).max())) for clip, level in sounding]
    target = min([sounding[0][1], *ceilings]) if sounding else 0.0
    return [10 ** ((target - level) / 20) if level > -math.inf else 1.0 for level in levels]


@kernel
def _count_active(
    samples: Floats, rate: int, thresholds: Doubles, smoothers: Doubles, hangover: Doubles, active: Doubles
) -> float:
    """Adds to `active` the frames that count as speech at each threshold, and returns the energy."""
    keep = math.exp(-1 / (SMOOTHING_S * rate))
    tick, channels = max(1, rate // 1000), samples.shape[1]  # the envelope hardly moves in a millisecond
    first, envelope, energy = smoothers[0], smoothers[1], 0.0
    for start in range(0, len(samples), tick):
        stop = min(start + tick, len(samples))
        for n in range(start, stop):
            power = 0.0
            for channel in range(channels):
                power += float(samples[n, channel]) ** 2
            energy += power
            first = keep * first + (1 - keep) * math.sqrt(power / channels + 1e-60)  # never denormal
            envelope = keep * envelope + (1 - keep) * first
        for j in range(len(thresholds)):
            left = HANGOVER_S * rate if envelope >= thresholds[j] else hangover[j] - (stop - start)
            hangover[j] = left
            active[j] += stop - start if left > 0 else 0
    smoothers[0], smoothers[1] = first, envelope
    return energy / channels
