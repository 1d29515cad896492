"""What can be known without a reference: how a method changed the pauses and the speech."""

import numpy as np

from workbench.arrays import Doubles
from workbench.audio.track import Track
from workbench.measures import WITHOUT_REFERENCE, Score
from workbench.measures.frames import SILENT

FRAME_S = 0.02
SHORTEST_S = 0.3
PAUSE_SHARE, SPEECH_SHARE = 0.15, 0.3  # of the frames: the quietest and the loudest
CONTEXT = 5  # frames that are ranked together, so that a chance dip in the noise is not taken for a pause
LEAST_CONTRAST = 2.0  # in power, of speech over pauses


def level_changes(noisy: Track, processed: Track) -> dict[str, Score]:
    """The measures of `WITHOUT_REFERENCE`, for aligned tracks."""
    before, after = _powers(noisy), _powers(processed)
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


def _powers(track: Track) -> Doubles:
    length = round(FRAME_S * track.rate)
    chunks = track.chunks(0, track.frames // length * length, 100 * length)
    powers = (np.square(chunk.reshape(-1, length * track.channels)).mean(axis=1) for chunk in chunks)
    return np.concatenate([np.empty(0), *powers])


def _decibels(upper: float, lower: float) -> Score:
    with np.errstate(divide="ignore"):
        return Score(float(10 * np.log10(np.divide(upper, lower))))
