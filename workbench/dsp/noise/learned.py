"""The noise as the learned prior sees it: the power of what it takes out, lightly smoothed over time."""

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp import framing as frames
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.jit import kernel
from workbench.dsp.prior import estimate_speech
from workbench.dsp.prior_features import prior_framing

MEMORY = 0.4  # per frame, each way


def track(samples: Floats, power: Floats, framing: Framing) -> Floats:
    own = prior_framing(framing.rate)
    noisy = own.analyse(samples)
    noise = removed_noise(noisy, estimate_speech(noisy.copy(), own))
    rows = np.rint(np.arange(power.shape[0]) * framing.hop / own.hop).astype(int)
    bins = np.rint(np.arange(power.shape[1]) * own.size / framing.size).astype(int)
    return noise.take(rows, axis=0, mode="clip").take(bins, axis=1, mode="clip")


def removed_noise(noisy: Spectra, estimate: Spectra) -> Floats:
    """λd. It is too low under strong speech, which on validation serves the methods better than bridging."""
    return _smoothed(frames.power(noisy - estimate), f32(MEMORY))


@kernel
def _smoothed(values: Floats, memory: f32) -> Floats:
    """Forwards and then backwards in time, in place."""
    level = values[0].copy()
    for step in range(2 * len(values)):
        row = values[min(step, 2 * len(values) - 1 - step)]
        for k in range(len(row)):
            level[k] = row[k] = max(memory * level[k] + (f32(1) - memory) * row[k], TINY)
    return values
