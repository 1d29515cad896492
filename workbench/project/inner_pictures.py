"""Pictures of what went on inside a method, on the method's own frames and bins."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.arrays import Floats, Rows, Spectra
from workbench.dsp.fastmath import TINY
from workbench.dsp.framing import Framing, power
from workbench.project.inner import InnerBlock
from workbench.project.levels import ar_bins, ar_envelope, ar_names, decibels, noise_level, tone_level
from workbench.project.pictures import LEVEL, Picture, Scale
from workbench.project.result import Result


@dataclass(frozen=True)
class Reading:
    """What it takes to turn a method's rows into values."""

    framing: Framing
    floor: float  # the share of what was removed that the strength puts back
    window_ms: float  # of the display


@dataclass(frozen=True)
class Quantity:
    needs: tuple[str, ...]  # maps and traces; a method that has the first has them all
    scale: Scale
    values: Callable[[Rows, Reading], NDArray[Any]]  # (frames, bins), or the lowest bins alone


def _response(rows: Rows, reading: Reading) -> Spectra:
    """The output over the input, with the strength applied."""
    ratio = rows["estimate"] * rows["noisy"].conj() / (power(rows["noisy"]) + TINY)
    return np.float32(reading.floor) + np.float32(1 - reading.floor) * ratio


def _density(powers: NDArray[Any], reading: Reading) -> NDArray[Any]:
    return noise_level(powers, reading.framing.rate, reading.window_ms)


def _envelope(source: str) -> Quantity:
    return Quantity(
        ar_names(source),
        LEVEL,
        lambda rows, reading: _density(ar_envelope(rows, source, reading.framing), reading),
    )


_SNR = Scale(-60.0, 67.5, "dB", shown=(-25.0, 25.0))

GAIN = Quantity(
    ("estimate", "noisy"),
    Scale(-100.0, 27.5, "dB", shown=(-30.0, 0.0)),
    lambda rows, reading: decibels(power(_response(rows, reading))),
)
PHASE_CHANGE = Quantity(
    ("estimate", "noisy"),
    Scale(-180.0, 178.59375, "°", diverging=True, shown=(-90.0, 90.0)),  # 0 is one of the 256 steps
    lambda rows, reading: np.angle(_response(rows, reading), deg=True),
)
PRESENCE = Quantity(("presence",), Scale(0.0, 1.0, ""), lambda rows, _: rows["presence"])
PRIOR_SNR = Quantity(("prior_snr",), _SNR, lambda rows, _: decibels(rows["prior_snr"]))
POSTERIOR_SNR = Quantity(
    ("noise", "noisy"), _SNR, lambda rows, _: decibels(power(rows["noisy"])) - decibels(rows["noise"])
)
NOISE = Quantity(("noise",), LEVEL, lambda rows, reading: _density(rows["noise"], reading))
MEAN = Quantity(("mean",), LEVEL, lambda rows, reading: tone_level(power(rows["mean"]), reading.framing))
SPEECH_ENVELOPE, NOISE_ENVELOPE = _envelope("speech"), _envelope("noise")


def iterations(most: int) -> Quantity:
    return Quantity(
        ("iterations", "ar_band_hz"),
        Scale(0.0, 255.0, "iterations", shown=(0.0, max(most, 1))),
        lambda rows, reading: np.tile(rows["iterations"][:, None], ar_bins(rows, reading.framing)),
    )


class InnerPicture(Picture):
    """Zoomed out, a column is the highest of its frames' levels, as in a spectrogram, or else their mean."""

    def __init__(self, name: str, quantity: Quantity, result: Result, channel: int, reading: Reading) -> None:
        super().__init__(result.run.source, (name, result.audio.key, channel, reading), reading.framing.hop)
        self.scale = quantity.scale
        self._quantity, self._result, self._channel, self._reading = quantity, result, channel, reading

    def columns(self, first: int, count: int, step: int) -> Floats:
        framing, levels = self._reading.framing, self.scale == LEVEL
        pooled = step // framing.hop
        origin = first * pooled - pooled // 2
        frame, end = max(0, origin), min(origin + count * pooled, -(-self.track.frames // framing.hop))
        nothing = np.float32(0 if self.scale.diverging else self.scale.low)
        totals, taken = np.full((count, framing.bins), nothing), np.zeros((count, 1), np.float32)
        while frame < end:
            block = InnerBlock.holding(self._result, self._channel, frame)
            frames = np.arange(frame, min(end, block.frames.stop))
            part = slice(frame - block.frames.start, frames[-1] + 1 - block.frames.start)
            rows = {name: each[part] for name, each in block.compute(self._quantity.needs).items()}
            values = self._quantity.values(rows, self._reading)
            at, starts, sizes = np.unique((frames - origin) // pooled, return_index=True, return_counts=True)
            cells = at, slice(values.shape[1])
            if levels:
                totals[cells] = np.maximum(totals[cells], np.maximum.reduceat(values, starts))
            else:
                earlier = totals[cells] * taken[at]
                taken[at] += sizes[:, None]
                totals[cells] = (earlier + np.add.reduceat(values, starts)) / taken[at]
            frame = block.frames.stop
        return totals
