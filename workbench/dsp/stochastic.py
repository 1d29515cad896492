"""The recursion over frames of the first paper's methods. M-SPU is M-SD on speech that is never voiced."""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from workbench.arrays import Floats, Spectra
from workbench.dsp.framing import Framing
from workbench.dsp.harmonics import add_harmonics, harmonic_count, lobes, read_harmonics
from workbench.dsp.jit import kernel
from workbench.dsp.posterior import posterior, prior_snr, soft_decision
from workbench.dsp.voice_band import BAND_HZ


class Prior(NamedTuple):
    alpha: f32  # per hop
    xi_min: f32
    absence_odds: f32  # q / (1 − q)
    logarithmic: bool = False  # whether the error is that of the log amplitude, as in M-LOG


class Voice(NamedTuple):
    pitch: Floats  # Hz in each frame, NaN where unvoiced
    amplitudes: Spectra  # Thomson's going in, and the smoothed ones of (24) coming out
    beta: f32  # per hop
    hop_s: f32
    bin_hz: f32
    window_lobes: Floats
    between_lobes: Floats

    @classmethod
    def of(cls, pitch: Floats, amplitudes: Spectra, beta: float, framing: Framing) -> "Voice":
        return cls(pitch, amplitudes, f32(beta), f32(framing.hop_s), f32(framing.bin_hz), *lobes(framing))


@kernel
def recurse(
    spectra: Spectra,
    noise: Floats,
    prior: Prior,
    voice: Voice | None,
    deterministic: f32 | None,
    mean: Spectra,
    xi: Floats,
    presence: Floats,
) -> None:
    """Turn Y into X̂ in place. μ, ξ and the presence have a row for each frame, or one row for all.

    With a `deterministic` share, the estimator is W-SD's."""
    previous = np.zeros_like(noise[0])
    for m in range(len(spectra)):
        row = m % len(mean)
        if voice is not None:
            predict(voice, m, spectra[max(m - 1, 0)], mean[row])
        y, mu = spectra[m].view(np.float32), mean[row].view(np.float32)
        if deterministic is None:
            _estimate(y, mu, noise[m], prior, previous, xi[row], presence[row])
        else:
            _decide(y, mu, noise[m], prior, deterministic, previous, xi[row], presence[row])


@kernel
def predict(voice: Voice, m: int, last_estimate: Spectra, mean: Spectra) -> None:
    """The prior mean: the last estimate's harmonics, moved on by a hop, blended with the observed ones."""
    for k in range(min(len(mean), int(BAND_HZ / voice.bin_hz) + voice.window_lobes.shape[1])):
        mean[k] = 0  # and no harmonic reaches further
    pitch = voice.pitch[m]
    amplitudes = voice.amplitudes[m, : harmonic_count(pitch)]
    if not len(amplitudes):
        return
    last_pitch = voice.pitch[m - 1] if m and harmonic_count(voice.pitch[m - 1]) else pitch
    carried = np.zeros_like(amplitudes)
    if m:
        read_harmonics(last_estimate, last_pitch / voice.bin_hz, voice.between_lobes, carried)
    advance, turn = np.exp(1j * np.pi * (pitch + last_pitch) * voice.hop_s), voice.beta + 0j
    for h in range(len(amplitudes)):
        turn *= advance
        amplitudes[h] = turn * carried[h] + (1 - voice.beta) * amplitudes[h]
    add_harmonics(amplitudes, pitch / voice.bin_hz, voice.window_lobes, mean)


@kernel
def _estimate(
    y: Floats, mu: Floats, noise: Floats, prior: Prior, previous: Floats, xi: Floats, presence: Floats
) -> None:
    """One frame. `y` and `mu` alternate real and imaginary parts."""
    for k in range(len(noise)):
        y_re, y_im, mu_re, mu_im = y[2 * k], y[2 * k + 1], mu[2 * k], mu[2 * k + 1]
        off_mean = (y_re - mu_re) * (y_re - mu_re) + (y_im - mu_im) * (y_im - mu_im)
        snr = prior_snr(previous[k], off_mean, noise[k], prior.alpha, prior.xi_min)
        re, im, absence = posterior(y_re, y_im, mu_re, mu_im, snr, noise[k], prior.logarithmic)
        present = f32(1) / (f32(1) + prior.absence_odds * absence)
        re, im = present * re, present * im
        y[2 * k], y[2 * k + 1], xi[k], presence[k] = re, im, snr, present
        previous[k] = (re - mu_re) * (re - mu_re) + (im - mu_im) * (im - mu_im)


@kernel
def _decide(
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
        re, im, present = soft_decision(
            y_re, y_im, mu[2 * k], mu[2 * k + 1], snr, noise[k], prior.absence_odds, share
        )
        y[2 * k], y[2 * k + 1], xi[k], presence[k] = re, im, snr, present
        previous[k] = re * re + im * im
