"""The estimators of McCallum and Guillemin (2013), for one bin."""

import numpy as np
from numpy import float32 as f32

from workbench.dsp.fastmath import TINY, exp
from workbench.dsp.jit import inlined


@inlined
def amplitude_gain(nu: f32) -> f32:
    """Â/|ζ| of (11), from the mean of a Rice variable. Â²/λ is ν + ½ and a rational fit of the rest."""
    above = f32(0.2854051) + nu * (f32(0.007348737) + nu * f32(0.009226465))
    below = f32(1) + nu * (f32(0.7788405) + nu * (f32(0.2671166) + nu * f32(0.06129583)))
    return np.sqrt(((nu + f32(0.5)) * below + above) / (nu * below + TINY))


@inlined
def log_amplitude_gain(nu: f32) -> f32:
    """Â/|ζ| of the log-amplitude estimator. Â²/λ = ν·exp(E₁(ν)) is ν and a rational fit of the rest."""
    above = f32(0.561458) + nu * (f32(-0.1213534) + nu * f32(0.006646095))
    below = f32(1) + nu * (
        f32(0.5644094) + nu * (f32(0.2068536) + nu * (f32(0.0381064) + nu * f32(0.01161173)))
    )
    return np.sqrt((nu * below + above) / (nu * below + TINY))


@inlined
def posterior(
    y_re: f32, y_im: f32, mu_re: f32, mu_im: f32, xi: f32, noise: f32, logarithmic: bool
) -> tuple[f32, f32, f32]:
    """Â·e^(i·arg ζ) by (11) and (23), as two parts, and c/Λ: how much likelier noise alone is."""
    rest = f32(1) / (f32(1) + xi)
    omega = xi * rest
    zeta_re, zeta_im = omega * y_re + rest * mu_re, omega * y_im + rest * mu_im
    nu = min((zeta_re * zeta_re + zeta_im * zeta_im) / (noise * omega), f32(1e7))  # where the gain is 1
    gain = log_amplitude_gain(nu) if logarithmic else amplitude_gain(nu)
    off_mean = (y_re - mu_re) * (y_re - mu_re) + (y_im - mu_im) * (y_im - mu_im)
    absence_odds = (f32(1) + xi) * exp((off_mean * rest - y_re * y_re - y_im * y_im) / noise)
    return gain * zeta_re, gain * zeta_im, absence_odds


@inlined
def prior_snr(previous: f32, observed: f32, noise: f32, alpha: f32, xi_min: f32) -> f32:
    """The decision-directed ξ of (25), from the last estimate's and this frame's power about the mean."""
    uncertainty = alpha * previous + (f32(1) - alpha) * max(observed - noise, f32(0))
    return min(max(uncertainty / noise, xi_min), f32(1e9))


@inlined
def soft_decision(
    y_re: f32, y_im: f32, mu_re: f32, mu_im: f32, xi: f32, noise: f32, odds: f32, share: f32
) -> tuple[f32, f32, f32]:
    """W-SD: E[X | Y] as two parts, and the probability of speech. `odds` are the prior ones against it."""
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
