"""Puts a method's values on the panes' scale, where a full-scale sine has 0 dB."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Doubles, Rows
from workbench.dsp import lpc
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing
from workbench.project.recording import Recording

AUDIBLE_RANGE_DB = 60


def decibels(powers: Any) -> NDArray[Any]:
    return 10 * np.log10(powers + TINY)


def tone_level(powers: Any, framing: Framing) -> NDArray[Any]:
    """Of spectral lines, which read the same through any window."""
    return decibels(powers * np.float32(4 / framing.window.sum() ** 2))


def noise_level(powers: Any, rate: int, window_ms: float) -> NDArray[Any]:
    """Of a power density, as the panes show it: their window, not the method's, sets its level."""
    return tone_level(powers, display_framing(rate, window_ms))


@lru_cache(8)
def display_framing(rate: int, window_ms: float) -> Framing:
    """The panes' window, padded so that a spectrum is smooth."""
    return Framing.timed(rate, window_ms, 0.5, "hann", padding=4)


def quietest_db(recording: Recording) -> float:
    """The level under which nothing is taken to be heard."""
    return round(float(decibels((recording.peaks.highest or 1.0) ** 2))) - AUDIBLE_RANGE_DB


def ar_names(source: str) -> tuple[str, ...]:
    """The traces that describe the model of "speech" or of "noise"."""
    return f"{source}_ar", f"{source}_variance", "ar_band_hz"


def ar_bins(rows: Rows, framing: Framing) -> int:
    return round(rows["ar_band_hz"][0] / framing.bin_hz) + 1


def ar_envelope(rows: Rows, source: str, framing: Framing) -> Doubles:
    """The model's power density in the bins that it describes, a row for each frame."""
    return lpc.envelope(rows[f"{source}_ar"], rows[f"{source}_variance"], ar_bins(rows, framing))
