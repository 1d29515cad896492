"""The table of measures. `scoring` computes them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    unit: str
    ideal: float  # +∞ where higher is better, −∞ where lower is
    summary: str
    decimals: int = 2

    @property
    def higher_is_better(self) -> bool:
        return self.ideal == math.inf

    @property
    def direction(self) -> str:
        if math.isfinite(self.ideal):
            return f"nearer to {self.ideal:g} is better"
        return "higher is better" if self.higher_is_better else "lower is better"

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def text(self, value: float) -> str:
        return "n/a" if math.isnan(value) else f"{value:z.{self.decimals}f}"

    def best(self, values: Iterable[float]) -> list[bool]:
        """Which values are the best, as they are printed. None is, unless another is worse."""
        merits = [self._merit(round(value, self.decimals)) for value in values]
        known = {merit for merit in merits if not math.isnan(merit)}
        return [len(known) > 1 and merit == max(known) for merit in merits]

    def _merit(self, value: float) -> float:
        if math.isfinite(self.ideal):
            return -abs(value - self.ideal)
        return value if self.higher_is_better else -value


@dataclass(frozen=True)
class Score:
    """A value, or NaN and the reason that there is none."""

    value: float = math.nan
    reason: str = ""


def cells(scores: Mapping[str, Score], names: Iterable[str]) -> list[float | str]:
    """For a spreadsheet: the named values, and then the reasons for any that are missing."""
    reasons = dict.fromkeys(each.reason for each in scores.values() if each.reason)
    return [*(round(scores[name].value, 6) for name in names), " ".join(reasons)]


class Unavailable(Exception):
    """Raised by a measure, with the sentence that becomes a `Score.reason`."""


def _by_name(*measures: Measure) -> dict[str, Measure]:
    return {measure.name: measure for measure in measures}


HIGH, LOW = math.inf, -math.inf
MEASURES = _by_name(
    Measure("pesq", "PESQ", "", HIGH, "Perceived quality as MOS-LQO, 1 to 4.6; wide-band from 16 kHz up"),
    Measure("pesq_raw", "PESQ raw", "", HIGH, "Narrow-band PESQ on the papers' scale, −0.5 to 4.5"),
    Measure("stoi", "STOI", "", HIGH, "Short-time objective intelligibility, 0 to 1", decimals=3),
    Measure("si_sdr", "SI-SDR", "dB", HIGH, "Signal-to-distortion ratio, whatever the overall gain"),
    Measure("snr", "SNR", "dB", HIGH, "The reference's energy over that of the difference"),
    Measure("seg_snr", "segSNR", "dB", HIGH, "Mean SNR of the frames, each limited to −10…35 dB"),
    Measure("fw_seg_snr", "fwSegSNR", "dB", HIGH, "Segmental SNR of the spectrum, weighted by critical band"),
    Measure("csig", "Csig", "", HIGH, "Composite rating of speech distortion, 1 to 5"),
    Measure("cbak", "Cbak", "", HIGH, "Composite rating of the background, 1 to 5"),
    Measure("covl", "Covl", "", HIGH, "Composite rating of overall quality, 1 to 5"),
    Measure("llr", "LLR", "", LOW, "Log-likelihood ratio of the LPC envelopes' shapes"),
    Measure("is", "IS", "", LOW, "Itakura-Saito distance of the LPC envelopes, gain included"),
    Measure("wss", "WSS", "", LOW, "Klatt's weighted distance of spectral slopes", decimals=1),
    Measure("sdn", "SDn", "dB", LOW, "Median spectral distortion of active frames, gains left out"),
    Measure("sdu", "SDu", "dB", LOW, "Median spectral distortion of active frames, gains included"),
)
BY_PESQ = ("pesq", "pesq_raw", "csig", "cbak", "covl")  # slow, and only there with the optional extra
WITHOUT_REFERENCE = _by_name(
    Measure("noise_reduction", "Noise reduction", "dB", HIGH, "How much quieter the pauses are", decimals=1),
    Measure("speech_change", "Speech level", "dB", 0.0, "Change in the level of the speech", decimals=1),
)
