"""How far an estimate is from the clean speech, judged after resynthesis.

Spectra are (2, cuts, frames, bins), the real and imaginary parts, with the speech at unit mean power."""

import numpy as np
import torch
from mixtures import FRAMES, HZ
from torch import Tensor
from torch.nn.functional import pad, relu

WEIGHTS = {"spectrum": 4.0, "sdr": 0.05, "disturbance": 0.6, "envelope": 2.0}

_BARKS = 13 * np.arctan(0.00076 * HZ) + 3.5 * np.arctan((HZ / 7500) ** 2)
_BAND_OF_BIN = np.unique((_BARKS / 0.42).astype(int), return_inverse=True)[1]
_BANDS = np.eye(_BAND_OF_BIN.max() + 1)[_BAND_OF_BIN][:, 1:]
_BAND_BARKS = np.gradient(_BARKS) @ _BANDS
_BAND_KHZ = HZ @ _BANDS / _BANDS.sum(axis=0) / 1000
_THRESHOLD_DB = 3.64 * _BAND_KHZ**-0.8 - 6.5 * np.exp(-0.6 * (_BAND_KHZ - 3.3) ** 2)  # Terhardt (1979)
_THIRDS = np.abs(np.log2((HZ[:, None] + 1) / 150) * 3 - np.arange(15)) <= 0.5
_HIGH_PASS = (HZ**4 / (HZ**4 + 100**4))[:, None]
_SPEECH_BAND = ((HZ > 330) & (HZ < 3300))[:, None]
GATHER = torch.tensor(np.hstack([_BANDS / _BAND_BARKS * _HIGH_PASS, _THIRDS, _SPEECH_BAND])).float()
BAND_BARKS, THRESHOLD = torch.tensor(_BAND_BARKS).float(), torch.tensor(10 ** (_THRESHOLD_DB / 10)).float()
INNER = pad(torch.ones(FRAMES - 2, 1), (0, 0, 1, 1))


@torch.compile(dynamic=False)
def distances(estimate: Tensor, clean: Tensor) -> Tensor:
    """The terms of WEIGHTS, in their order."""
    estimate, clean = estimate * INNER, clean * INNER
    power, clean_power = estimate[0] ** 2 + estimate[1] ** 2, clean[0] ** 2 + clean[1] ** 2
    error = (estimate[0] - clean[0]) ** 2 + (estimate[1] - clean[1]) ** 2
    has_speech = (clean_power.mean((1, 2)) > 1e-3).float()
    spectrum = ((power + 1e-6).sqrt().sqrt() - (clean_power + 1e-6).sqrt().sqrt()).square().mean((1, 2))
    sdr = 10 * torch.log10(error.mean((1, 2)) + 1e-3)
    bands, clean_bands, count = power @ GATHER, clean_power @ GATHER, len(THRESHOLD)
    # ITU-T P.862 listens at a fixed level, louder in its wide-band mode. These fit it best on validation.
    loud = torch.where(clean_power[:, :, 140:].mean((1, 2)) > 1e-6, 3e9, 1e8)[:, None, None]
    scale = loud / (clean_bands[..., -1:].mean(1, keepdim=True) + 1)
    disturbance = _disturbance(bands[..., :count] * scale, clean_bands[..., :count] * scale)
    envelope = _envelope(bands[..., count:-1], clean_bands[..., count:-1])
    terms = [(spectrum + 1e-4).sqrt(), sdr, disturbance * has_speech, envelope * has_speech]
    return torch.stack([term.mean() for term in terms])


def _disturbance(heard: Tensor, clean: Tensor) -> Tensor:
    """A smooth likeness of what PESQ takes off its top score, from power densities in Bark bands."""
    speaking = (clean.sum(2, keepdim=True) > 1e7).float()
    colour = ((heard * speaking).mean(1, keepdim=True) + 1e3) / (
        (clean * speaking).mean(1, keepdim=True) + 1e3
    )
    clean = clean * colour.clamp(0.5, 2)
    total = clean.sum(2, keepdim=True)
    gain = (total + 5e3) / (heard.sum(2, keepdim=True) + 5e3)
    heard = heard * (0.8 * gain + 0.2 * torch.cat([gain[:, :1], gain[:, :-1]], 1)).clamp(3e-4, 5)

    def loudness(density: Tensor) -> Tensor:
        return (
            0.1866
            * (2 * THRESHOLD) ** 0.23
            * relu(torch.exp(0.23 * torch.log(0.5 + 0.5 * density / THRESHOLD)) - 1)
        )

    sones, clean_sones = loudness(heard), loudness(clean)
    excess = relu((sones - clean_sones).abs() - 0.25 * torch.minimum(sones, clean_sones)) * BAND_BARKS
    added = torch.exp(1.2 * torch.log((heard + 50) / (clean + 50))).clamp(max=12)
    added = added * ((added - 2) / 2).clamp(0, 1)
    emphasis = ((total[..., 0] + 1e5) / 1e7) ** -0.04
    symmetric = (excess.square().sum(2) * BAND_BARKS.sum() + 1e-4).sqrt() * emphasis
    asymmetric = (excess * added).sum(2) * emphasis
    frames = 45 * torch.tanh(torch.stack([symmetric, asymmetric]) / 45)
    syllables = (frames.unflatten(2, (-1, 16)).pow(6).mean(3) + 1e-6) ** (1 / 3)
    overall = syllables.mean(2).sqrt()
    return 0.1 * overall[0] + 0.0309 * overall[1]


def _envelope(heard: Tensor, clean: Tensor) -> Tensor:
    """One less the correlation of third-octave envelopes over 384 ms, as in STOI (Taal et al., 2011)."""
    heard, clean = ((each + 1e-4).sqrt().unflatten(1, (-1, 24)) for each in (heard, clean))
    weight = (clean.square().mean((2, 3)) > 0.2).float()[..., None]
    heard, clean = heard - heard.mean(2, keepdim=True), clean - clean.mean(2, keepdim=True)
    correlation = (heard * clean).sum(2) * torch.rsqrt(heard.square().sum(2) * clean.square().sum(2) + 1e-6)
    return ((1 - correlation) * weight).mean((1, 2)) / (weight.mean((1, 2)) + 1e-3)
