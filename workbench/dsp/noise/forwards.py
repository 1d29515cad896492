"""Runs a tracker that only looks back, so that it copes with speech or digital silence at the start."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.dsp.noise import digital_silence

Visits = NDArray[np.intp]
_SETTLING_S = 2.0


def run_forwards(follow: Callable[[Visits, Floats], None], power: Floats, framing: Framing) -> Floats:
    """`follow(visits, noise)` steps through the frames numbered in `visits` and fills their rows of `noise`.

    It first goes backwards through the opening seconds, and so reaches the first frame already settled."""
    sounding = ~digital_silence(power)
    if not sounding.any():
        return np.full_like(power, TINY)
    reach = framing.length // framing.hop  # frames that are partly silent would pass for a lull in the noise
    whole = np.convolve(~sounding, np.ones(2 * reach + 1))[reach:-reach] == 0
    usable = whole if whole.any() else sounding
    frames, skipped = np.flatnonzero(usable), np.flatnonzero(~usable)
    noise = np.empty_like(power)
    follow(np.concatenate([frames[round(_SETTLING_S / framing.hop_s) : 0 : -1], frames]), noise)
    noise[skipped] = noise[frames.take(np.searchsorted(frames, skipped), mode="clip")]
    return noise
