"""M-LOG: the MMSE log-amplitude estimator (Ephraim and Malah, 1985), under speech presence uncertainty."""

from dataclasses import asdict, dataclass

from workbench.dsp.framing import Framing
from workbench.dsp.stochastic import Prior
from workbench.methods import m_spu


@dataclass(frozen=True)
class Settings(m_spu.Settings):
    def prior(self, framing: Framing) -> Prior:
        return super().prior(framing)._replace(logarithmic=True)


DEFAULTS = Settings()
PAPER = Settings(**asdict(m_spu.PAPER))
enhance = m_spu.enhance
