"""W-SD: a soft decision in each bin between stochastic speech, deterministic speech and no speech.

It is reconstructed from McCallum and Guillemin's account of Hendriks, Heusdens and Jensen (2007)."""

from dataclasses import asdict, dataclass

from numpy import float32 as f32

from workbench.methods import m_sd, m_spu
from workbench.methods.base import Block, Estimate
from workbench.settings import setting


@dataclass(frozen=True)
class Settings(m_sd.VoicedSettings):
    deterministic: float = setting(
        0.1,
        0.0,
        0.9,
        label="Deterministic share",
        help="Prior probability that speech in a bin is a steady harmonic; 0 leaves a Wiener filter",
    )


DEFAULTS = Settings()
PAPER = Settings(**asdict(m_spu.PAPER), pitch_max_hz=350, voicing="activity")


def enhance(block: Block, settings: Settings) -> Estimate:
    voice = m_sd.observe(block, settings, beta=0)
    return m_spu.run(block, settings, voice, f32(settings.deterministic))
