"""What every method is given and what it gives back.

A method's module holds `DEFAULTS` and `PAPER`, two values of its settings, and

    enhance(block, settings) -> Estimate

which is a pure function."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from workbench.arrays import Doubles, Floats, Rows, Spectra
from workbench.dsp import noise as trackers
from workbench.dsp.framing import WINDOWS, Framing
from workbench.dsp.pitch_edits import Edits
from workbench.dsp.pitch_track import PitchTrack
from workbench.errors import UsageError
from workbench.settings import Declared, setting

OPENING_S = 0.495


@dataclass(frozen=True)
class MethodSettings(Declared):
    margin_s: ClassVar[float] = 3.0  # heard on each side of a block, so that the recursions settle

    max_reduction_db: float | None = setting(
        20.0,
        0.0,
        60.0,
        unit="dB",
        unset="unlimited",
        label="Strength",
        help="The most that noise is turned down; 0 returns the input",
    )

    def framing(self, rate: int) -> Framing:
        raise NotImplementedError

    def noise_span(self) -> tuple[float, float] | None:
        """The seconds that hold noise alone, if the noise is learned from a stretch."""
        return None

    @property
    def floor(self) -> float:
        """The share of what a method removed that is put back."""
        return 0.0 if self.max_reduction_db is None else 10 ** (-self.max_reduction_db / 20)


@dataclass(frozen=True)
class StatisticalSettings(MethodSettings):
    """For the methods that work from a noise estimate, on frames that the user may choose."""

    noise: str = setting(
        "tracked",
        choices={**trackers.TRACKERS, "opening": "The opening 495 ms"},
        other="START:END in seconds",
        label="Noise estimate",
        help="How the noise is found: by a tracker, or from a stretch of noise alone",
    )
    frame_ms: float = setting(32.0, 10.0, 100.0, unit="ms", label="Frame", help="Length of a frame")
    overlap: float = setting(0.5, 0.5, 0.875, label="Overlap", help="Share of a frame that the next covers")
    window: str = setting("sqrt-hann", choices=WINDOWS, label="Window", help="Shape of the analysis window")
    padding: int = setting(1, 1, 4, unit="×", label="DFT length", help="DFT length over frame length")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.noise_span()

    def framing(self, rate: int) -> Framing:
        return Framing.timed(rate, self.frame_ms, self.overlap, self.window, self.padding)

    def noise_span(self) -> tuple[float, float] | None:
        if self.noise in trackers.TRACKERS:
            return None
        if self.noise == "opening":
            return 0.0, OPENING_S
        try:
            start, end = map(float, self.noise.split(":"))
        except ValueError:
            start = end = math.nan
        if not 0 <= start < end < math.inf:
            raise UsageError(f"noise must be {self.declarations()['noise'].accepted}, not {self.noise!r}.")
        return start, end


@dataclass(frozen=True, eq=False)
class Block:
    """A stretch of one channel, margins included, with the guides that the engine has worked out."""

    samples: Floats
    framing: Framing
    first_frame: int = 0  # of the recording; the block starts at this frame's centre
    noise: Floats | None = None  # a given noise power, (bins,)
    pitch: PitchTrack | None = None  # a given track, in the recording's time
    reference: Floats | None = None  # the clean version of `samples`
    inspect: bool = False  # whether `Estimate.maps` is wanted
    pitch_edits: Edits = ()  # corrections of the pitch, whatever its source
    margins: tuple[int, int] = (0, 0)  # samples at each end whose estimate is not used

    @property
    def times(self) -> Doubles:
        """The frames' centres, in the recording's seconds."""
        return (self.first_frame + np.arange(self.framing.count(len(self.samples)))) * self.framing.hop_s

    def analyse(self, tracker: str) -> tuple[Spectra, Floats]:
        """Y and λd, each (frames, bins)."""
        spectra, power = self.framing.analyse_with_powers(self.samples)
        return spectra, self.noise_power(power, tracker)

    def synthesise(self, spectra: Spectra) -> Floats:
        count = len(self.samples)
        return self.framing.synthesise(spectra, count, slice(self.margins[0], count - self.margins[1]))

    def noise_power(self, power: Floats, tracker: str) -> Floats:
        """λd, (frames, bins): the given noise, or else the tracker's."""
        if self.noise is not None:
            return np.tile(self.noise, (len(power), 1))
        return trackers.track(tracker, self.samples, power, self.framing)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A method's output before the strength is applied, with its inner values, one row per frame.

    `traces` are compact, and always there where the method has them:
        pitch                      Hz, NaN where unvoiced
        harmonics                  (frames, L) complex ρ: half the amplitude, phase at the frame's centre
        speech_ar, noise_ar        (frames, order + 1) coefficients, the first being 1
        speech_variance, noise_variance, iterations
        ar_band_hz                 the frequency that stands for π in the AR models
    `maps` are (frames, bins), and only there for `Block.inspect`:
        noisy, estimate, mean      complex Y, X̂ and μ
        noise, prior_snr, presence λd, ξ and the probability of speech
        start                      EM's first guess of the speech power"""

    audio: Floats
    traces: Rows = field(default_factory=dict)
    maps: Rows = field(default_factory=dict)
