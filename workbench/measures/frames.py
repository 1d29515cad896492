"""The measures that compare frame by frame, as Loizou defines them (Speech Enhancement, 2013)."""

from functools import cache

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from workbench.arrays import Doubles, Flags, Floats
from workbench.dsp import lpc
from workbench.dsp.framing import Framing
from workbench.dsp.level import MARGIN_DB, active_level_db

FRAME_S = 0.03
SNR_LIMITS_DB = -10.0, 35.0
IS_LIMIT = 100.0
SILENT = 1e-12  # a frame this far under the loudest in power is digital silence
_BATCH = 256  # frames, so that their spectra stay in the cache
_ENVELOPE_BINS = 129
_TINY = 1e-30
# Klatt's critical bands (1982). Each centre lies one width above the last.
_WIDTHS_HZ = np.array(
    [
        *(70.0,) * 7,
        *(77.3724, 86.0056, 95.3398, 105.411, 116.256, 127.914, 140.423, 153.823, 168.154),
        *(183.457, 199.776, 217.153, 235.631, 255.255, 276.072, 298.126, 321.465, 346.136),
    ]
)

Models = tuple[Floats | Doubles, Floats | Doubles]  # AR polynomials, (frames, order + 1), and variances


class Analysis:
    """What the measures need of one channel, a row per frame. A reference is analysed once for all."""

    def __init__(self, samples: Floats, rate: int) -> None:
        self.samples, self.rate = samples, rate
        order = 10 if rate < 10_000 else 16
        size = 1 << (2 * round(FRAME_S * rate) - 1).bit_length()
        filters = _critical_bands(rate, size)
        frames, window = _frames(samples, rate)
        self.lags = np.empty((len(frames), order + 1))
        self.band_shares, band_powers = np.empty((2, len(frames), len(_WIDTHS_HZ)))
        for first in range(0, len(frames), _BATCH):
            rows = slice(first, first + _BATCH)
            windowed = frames[rows] * window
            self.lags[rows] = lpc.autocorrelation(windowed, order)
            magnitudes = np.abs(scipy.fft.rfft(windowed.astype(np.float32), size)[:, :-1])
            covered = magnitudes[:, : len(filters)]
            self.band_shares[rows] = covered @ filters / (magnitudes.sum(axis=1, keepdims=True) + _TINY)
            band_powers[rows] = np.square(covered) @ filters
        self.models = lpc.levinson(self.lags)
        self.band_db = 10 * np.log10(np.maximum(band_powers, 1e-10))
        self.slope_weights = _slope_weights(self.band_db)
        self.power = self.lags[:, 0] / np.square(window).sum()


def compare(clean: Analysis, processed: Analysis) -> dict[str, Doubles]:
    """Each measure's value in each frame: NaN where the reference is digital silence, and for SDn and
    SDu wherever it is not active. The LLR is not yet limited."""
    frames, window = _frames(clean.samples - processed.samples, clean.rate)
    error_energy = np.einsum("mn,mn,n->m", frames, frames, np.square(window))
    own_error, gain = (np.maximum(each.models[1], _TINY) for each in (clean, processed))
    crossed_error = np.maximum(_prediction_error(processed.models[0], clean.lags), own_error)
    weights = clean.slope_weights + processed.slope_weights
    slope_errors = np.square(np.diff(clean.band_db - processed.band_db))
    values = {
        "seg_snr": _ratio_db(clean.lags[:, 0], error_energy).clip(*SNR_LIMITS_DB),
        "fw_seg_snr": _weighted_snr(clean.band_shares, processed.band_shares).clip(*SNR_LIMITS_DB),
        "llr": np.log(crossed_error / own_error),
        "is": np.minimum(crossed_error / gain + np.log(gain / own_error) - 1, IS_LIMIT),
        "wss": (weights * slope_errors).sum(axis=1) / weights.sum(axis=1),
    }
    sounding = clean.power > SILENT * clean.power.max(initial=0)
    active = _active(clean.power, clean.samples, clean.rate)
    distortions = zip(("sdn", "sdu"), spectral_distortion(clean.models, processed.models), strict=True)
    return {
        **{name: np.where(sounding, each, np.nan) for name, each in values.items()},
        **{name: np.where(active, each, np.nan) for name, each in distortions},
    }


def frame_values(clean: Floats, processed: Floats, rate: int) -> dict[str, Doubles]:
    """`compare` for the samples of one channel, at their own rate."""
    return compare(Analysis(clean, rate), Analysis(processed, rate))


def spectral_distortion(clean: Models, estimated: Models) -> tuple[Doubles, Doubles]:
    """SDn and SDu of each frame: the RMS difference of two AR envelopes in dB, without and with the gains."""
    ours, theirs = (lpc.envelope(each[0], 1.0, _ENVELOPE_BINS) for each in (clean, estimated))
    shape = 10 * np.log10(ours / theirs)
    gain = _ratio_db(clean[1], estimated[1])[:, None]
    step = 1 / (_ENVELOPE_BINS - 1)
    sdn, sdu = (np.sqrt(np.trapezoid(np.square(each), dx=step)) for each in (shape, shape + gain))
    return sdn, sdu


def ar_models(samples: Floats, framing: Framing, order: int) -> tuple[Doubles, Doubles]:
    """LPC on a method's own frames and scale, to hold against the AR parameters that it reports."""
    return lpc.levinson(lpc.autocorrelation(_centred_frames(samples, framing), order))


def active_frames(clean: Floats, framing: Framing) -> Flags:
    """Which of a method's frames count for SDn and SDu."""
    return _active(np.square(_centred_frames(clean, framing)).sum(axis=1), clean, framing.rate)


def _active(power: Doubles, samples: Floats, rate: int) -> Flags:
    return power > 10 ** ((active_level_db(samples, rate) - MARGIN_DB) / 10)


def _centred_frames(samples: Floats, framing: Framing) -> Doubles:
    padded = np.pad(samples.astype(float), (framing.length // 2, framing.length + framing.hop), "reflect")
    frames = sliding_window_view(padded, framing.length)[:: framing.hop]
    return frames[: framing.count(len(samples))] * framing.window


def _frames(samples: Floats, rate: int) -> tuple[Floats, Doubles]:
    """A view of the frames, at 75 % overlap, and their window. Loizou leaves out the last frame."""
    length, hop = round(FRAME_S * rate), int(FRAME_S * rate / 4)
    frames = sliding_window_view(np.pad(samples, (0, length)), length)[::hop]
    return frames[: max(0, (len(samples) - length) // hop)], np.hanning(length + 2)[1:-1]


@cache
def _critical_bands(rate: int, size: int) -> Floats:
    """Gaussian filters of equal area with their skirts cut off: (the bins that they reach, bands)."""
    centres_hz = 50 + np.cumsum(_WIDTHS_HZ) - _WIDTHS_HZ
    offsets_hz = (np.arange(size // 2)[:, None] - np.floor(centres_hz * size / rate)) * rate / size
    filters = np.exp(-11 * np.square(offsets_hz / _WIDTHS_HZ)) * _WIDTHS_HZ[0] / _WIDTHS_HZ
    filters[filters <= np.exp(-30 / 4.606)] = 0
    return np.trim_zeros(filters, "b", axis=0).astype(np.float32)


def _ratio_db(upper: Floats | Doubles, lower: Floats | Doubles) -> Doubles:
    return 10 * np.log10(np.maximum(upper, _TINY, dtype=float) / np.maximum(lower, _TINY))


def _weighted_snr(clean: Doubles, processed: Doubles) -> Doubles:
    weights = clean**0.2 + _TINY
    band_snr = _ratio_db(np.square(clean), np.maximum(np.square(clean - processed), np.finfo(float).eps))
    return (weights * band_snr).sum(axis=1) / weights.sum(axis=1)


def _prediction_error(polynomials: Doubles, lags: Doubles) -> Doubles:
    """aᵀRa: what is left of the signal with these lags after each polynomial has filtered it."""
    products = lpc.autocorrelation(polynomials, lags.shape[1] - 1) * lags
    return 2 * products.sum(axis=1) - products[:, 0]


def _slope_weights(band_db: Doubles) -> Doubles:
    """Slopes count most near the frame's highest band and near the peak that they lead up to.

    On a rising slope, the published scores take the band just under that peak."""
    levels, rising = band_db[:, :-1], np.diff(band_db) > 0
    above, below = levels.copy(), levels.copy()
    for band in range(1, levels.shape[1]):
        np.copyto(below[:, band], below[:, band - 1], where=~rising[:, band - 1])
        np.copyto(above[:, -band - 1], above[:, -band], where=rising[:, -band])
    peaks = np.where(rising, above, below)
    return 20 / (20 + band_db.max(axis=1, keepdims=True) - levels) / (1 + peaks - levels)
