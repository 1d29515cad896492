"""W-SD: a soft decision in each bin between stochastic speech, deterministic speech and no speech.

It is reconstructed from McCallum and Guillemin's account of Hendriks, Heusdens and Jensen (2007)."""

from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.fastmath import exp
from workbench.dsp.jit import inlined, kernel
from workbench.dsp.posterior import prior_snr
from workbench.dsp.stochastic import Prior, Voice, predict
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
    return m_spu.run(block, settings, partial(_recurse, f32(settings.deterministic)), voice)


@inlined
def decide(
    y_re: f32, y_im: f32, mu_re: f32, mu_im: f32, xi: f32, noise: f32, odds: f32, share: f32
) -> tuple[f32, f32, f32]:
    """E[X | Y] as two parts, and the probability of speech. `odds` are the prior ones for no speech."""
    rest = f32(1) / (f32(1) + xi)
    # Each hypothesis's squared distance from Y, over its variance.
    from_none = (y_re * y_re + y_im * y_im) / noise
    from_stochastic = from_none * rest
    from_mean = ((y_re - mu_re) * (y_re - mu_re) + (y_im - mu_im) * (y_im - mu_im)) / noise
    none = odds * exp(from_stochastic - from_none)
    stochastic = (f32(1) - share) * rest
    deterministic = share * exp(from_stochastic - from_mean)
    scale = f32(1) / (none + stochastic + deterministic)
    of_y, of_mu = stochastic * scale * xi * rest, deterministic * scale
    return of_y * y_re + of_mu * mu_re, of_y * y_im + of_mu * mu_im, f32(1) - none * scale


@kernel
def _recurse(
    share: f32,
    spectra: Spectra,
    noise: Floats,
    prior: Prior,
    voice: Voice,
    mean: Spectra,
    xi: Floats,
    presence: Floats,
) -> None:
    previous = np.zeros_like(noise[0])
    for m in range(len(spectra)):
        row = m % len(mean)
        predict(voice, m, spectra[max(m - 1, 0)], mean[row])
        y, mu = spectra[m].view(np.float32), mean[row].view(np.float32)
        _estimate(y, mu, noise[m], prior, share, previous, xi[row], presence[row])


@kernel
def _estimate(
    y: Floats,
    mu: Floats,
    noise: Floats,
    prior: Prior,
    share: f32,
    previous: Floats,
    xi: Floats,
    presence: Floats,
) -> None:
    for k in range(len(noise)):
        y_re, y_im = y[2 * k], y[2 * k + 1]
        snr = prior_snr(previous[k], y_re * y_re + y_im * y_im, noise[k], prior.alpha, prior.xi_min)
        re, im, present = decide(
            y_re, y_im, mu[2 * k], mu[2 * k + 1], snr, noise[k], prior.absence_odds, share
        )
        y[2 * k], y[2 * k + 1], xi[k], presence[k] = re, im, snr, present
        previous[k] = re * re + im * im
