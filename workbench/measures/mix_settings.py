"""How test material is mixed. Apart from `mixing`, so that --help needs no numpy."""

from dataclasses import dataclass
from pathlib import Path

from workbench.measures.pairing import condition_name
from workbench.settings import Declared, setting

NOISES = {"white": "White", "pink": "Pink", "speech-shaped": "Speech-shaped"}
LOSSLESS = {".wav": "WAV", ".flac": "FLAC"}  # any other format would change the SNR
LARGEST_SEED = 999_999


@dataclass(frozen=True)
class MixSettings(Declared):
    noise: str = setting(
        "white", choices=NOISES, other="an audio file", label="Noise", help="The noise that is added"
    )
    snr_db: float = setting(
        5.0, -30.0, 60.0, unit="dB", label="SNR", help="Active speech level (P.56) over the noise's RMS level"
    )
    lead_in_s: float = setting(
        0.0, 0.0, 60.0, unit="s", label="Lead-in", help="Noise alone before the speech"
    )
    band: str = setting(
        "full",
        choices={"full": "Full", "telephone": "Telephone, 300–3400 Hz"},
        label="Band",
        help="The band that speech and noise are limited to, before their levels are measured",
    )
    seed: int = setting(0, 0, LARGEST_SEED, label="Seed", help="The same seed gives the same noise")

    @property
    def condition(self) -> str:
        """Like "white_5dB", as `evaluate` reads it."""
        return condition_name(Path(self.noise).stem, self.snr_db)


def reference_beside(mixture: Path) -> Path:
    return mixture.with_suffix(f".clean{mixture.suffix}")
