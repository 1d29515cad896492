"""M-SD: M-SPU with the pitch harmonics as its prior mean (McCallum and Guillemin, 2013)."""

from dataclasses import asdict, dataclass

import numpy as np

from workbench.arrays import Floats
from workbench.dsp.harmonics import thomson
from workbench.dsp.pitch import estimate
from workbench.dsp.pitch_edits import corrected
from workbench.dsp.stochastic import Voice
from workbench.dsp.voice_band import BAND_RATE, voice_band
from workbench.methods import m_spu
from workbench.methods.base import Block, Estimate
from workbench.settings import setting


@dataclass(frozen=True)
class VoicedSettings(m_spu.Settings):
    """For the methods that follow the pitch."""

    pitch: str = setting(
        "noisy",
        choices={"noisy": "Found in the recording", "clean": "Found in the reference", "random": "Random"},
        other="a PitchTier or a table of times and frequencies",
        label="Pitch from",
        help="Where the pitch comes from; a random one shows what wrong pitch costs",
    )
    pitch_min_hz: float = setting(
        70.0, 50.0, 150.0, unit="Hz", label="Lowest pitch", help="Lower it for very deep or creaky voices"
    )
    pitch_max_hz: float = setting(
        400.0, 200.0, 1200.0, unit="Hz", label="Highest pitch", help="Raise it for children and singers"
    )
    voicing: str = setting(
        "harmonic",
        choices={"harmonic": "Where harmonics stand out", "activity": "Wherever there is speech"},
        label="Voiced frames",
        help="Which frames get a pitch; the paper gives one to all speech, fricatives too",
    )


@dataclass(frozen=True)
class Settings(VoicedSettings):
    beta: float = setting(
        0.9,
        0.0,
        0.99,
        label="Harmonic memory β",
        help="How much of each harmonic is carried over from the last frame, per 15 ms",
    )


DEFAULTS = Settings()
PAPER = Settings(**asdict(m_spu.PAPER), pitch_max_hz=350, voicing="activity", beta=0.9)


def enhance(block: Block, settings: Settings) -> Estimate:
    return m_spu.run(block, settings, observe(block, settings, settings.beta))


def observe(block: Block, settings: VoicedSettings, beta: float) -> Voice:
    """Each frame's pitch, and the amplitudes of its harmonics in the noisy signal."""
    band = voice_band(block.samples, block.framing.rate)
    pitch = block.pitch.at(block.times) if block.pitch else _find_pitch(block, band, settings)
    pitch = corrected(block.pitch_edits, block.times, pitch)
    beta = block.framing.per_hop(beta, m_spu.PAPER_HOP_S)
    return Voice.of(pitch, thomson(band, pitch, block.framing), beta, block.framing)


def _find_pitch(block: Block, band: Floats, settings: VoicedSettings) -> Floats:
    framing, limits, noise = block.framing, (settings.pitch_min_hz, settings.pitch_max_hz), None
    if block.reference is not None:
        band = voice_band(block.reference, framing.rate)
    elif block.noise is not None:
        noise = framing.frequencies, block.noise * np.float32(BAND_RATE / framing.rate)
    track = estimate(band, *limits, noise, in_all_speech=settings.voicing == "activity")
    pitch = track.at(block.times - block.times[0])
    if settings.pitch == "random":
        drawn = np.random.default_rng(block.first_frame).uniform(*limits, len(pitch))
        return np.where(pitch > 0, drawn, np.nan).astype(np.float32)
    return pitch
