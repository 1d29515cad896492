"""Auto: a small neural network, trained on speech in noise, sets a filter for every bin and frame."""

from dataclasses import dataclass
from typing import ClassVar

from workbench.dsp.framing import Framing, power
from workbench.dsp.noise.learned import removed_noise
from workbench.dsp.prior import estimate_speech
from workbench.dsp.prior_features import prior_framing
from workbench.methods.base import Block, Estimate, MethodSettings


@dataclass(frozen=True)
class Settings(MethodSettings):
    margin_s: ClassVar[float] = 2.0  # nothing is recursive, and what lies further off has next to no say

    def framing(self, rate: int) -> Framing:
        return prior_framing(rate)


DEFAULTS = PAPER = Settings(max_reduction_db=40)


def enhance(block: Block, settings: Settings) -> Estimate:
    noisy = block.framing.analyse(block.samples)
    estimate = estimate_speech(noisy.copy() if block.inspect else noisy, block.framing, block.first_frame)
    maps = {}
    if block.inspect:
        noise = removed_noise(noisy, estimate)
        maps = {"noisy": noisy, "estimate": estimate, "noise": noise, "prior_snr": power(estimate) / noise}
    return Estimate(block.synthesise(estimate), maps=maps)
