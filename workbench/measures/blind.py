"""What can be known without a reference: how a method changed the pauses and the speech."""

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.measures import WITHOUT_REFERENCE, Score
from workbench.measures.frames import SILENT

FRAME_S = 0.02
SHORTEST_S = 0.3
PAUSE_SHARE, SPEECH_SHARE = 0.15, 0.3  # of the frames: the quietest and the loudest
CONTEXT = 5  # frames that are ranked together, so that a chance dip in the noise is not taken for a pause
LEAST_CONTRAST = 2.0  # in power, of speech over pauses


def level_changes(noisy: Floats, processed: Floats, rate: int) -> dict[str, Score]:
    """The measures of `WITHOUT_REFERENCE`, for aligned arrays of (frames,) or (frames, channels)."""
    before, after = _powers(noisy, rate), _powers(processed, rate)
    sounding = before > SILENT * before.max(initial=0)
    before, after = before[sounding], after[sounding]
    if len(before) * FRAME_S < SHORTEST_S:
        return dict.fromkeys(
            WITHOUT_REFERENCE, Score(reason=f"This needs at least {SHORTEST_S:g} s of sound.")
        )
    ranked = np.argsort(np.convolve(np.pad(before, CONTEXT // 2, "edge"), np.ones(CONTEXT), "valid"))
    pauses, speech = ranked[: round(PAUSE_SHARE * len(ranked))], ranked[-round(SPEECH_SHARE * len(ranked)) :]
    noise_before, noise_after = before[pauses].mean(), after[pauses].mean()
    loud_before, loud_after = before[speech].mean(), after[speech].mean()
    if loud_before < LEAST_CONTRAST * noise_before:
        change = Score(reason="No speech stands out from the noise here.")
    else:
        change = _decibels(max(loud_after - noise_after, 0), loud_before - noise_before)
    return {"noise_reduction": _decibels(noise_before, noise_after), "speech_change": change}


def _powers(samples: Floats, rate: int) -> Doubles:
    length = round(FRAME_S * rate)
    frames = samples[: len(samples) // length * length].reshape(-1, length * int(np.prod(samples.shape[1:])))
    return np.einsum("mn,mn->m", frames, frames, dtype=float) / frames.shape[1]


def _decibels(upper: float, lower: float) -> Score:
    with np.errstate(divide="ignore"):
        return Score(float(10 * np.log10(np.divide(upper, lower))))
