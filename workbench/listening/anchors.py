"""MUSHRA's anchors: known degradations of the reference, which pin the scale (ITU-R BS.1534)."""

import numpy as np
import scipy

from workbench.arrays import Floats
from workbench.listening.plan import LOW_ANCHOR, MID_ANCHOR, NOISY_ANCHOR

CUTOFFS_HZ = {LOW_ANCHOR: 3500, MID_ANCHOR: 7000}
STOP_RATIO = 8 / 7  # the stop band begins at 4 kHz and at 8 kHz
NOISY_ANCHOR_NOTE = (
    "The recordings have too little bandwidth for low-passed anchors, so the anchor is the input with 6 dB "
    "more noise."
)


def anchors_for(rate: int) -> tuple[str, ...]:
    """Those that differ from a reference of this rate."""
    if rate <= 9000:
        return (NOISY_ANCHOR,)
    return tuple(name for name, cutoff in CUTOFFS_HZ.items() if cutoff * STOP_RATIO <= rate / 2)


def anchor(name: str, reference: Floats, noisy: Floats, rate: int) -> Floats:
    """From aligned samples, (frames, channels)."""
    if name == NOISY_ANCHOR:
        speech = reference * (np.vdot(reference, noisy) / (np.vdot(reference, reference) + 1e-20))
        return (speech + 2 * (noisy - speech)).astype(np.float32)
    cutoff = CUTOFFS_HZ[name]
    width = cutoff * (STOP_RATIO - 1)
    length, beta = scipy.signal.kaiserord(60, width / (rate / 2))
    taps = scipy.signal.firwin(length | 1, cutoff + width / 2, window=("kaiser", beta), fs=rate)
    return scipy.signal.oaconvolve(reference, taps[:, None], "same", axes=0).astype(np.float32)
