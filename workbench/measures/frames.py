"""The measures that compare frame by frame, as Loizou defines them (Speech Enhancement, 2013)."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from workbench.arrays import Doubles, Flags, Floats
from workbench.dsp import lpc
from workbench.dsp.framing import Framing, power
from workbench.dsp.jit import kernel
from workbench.dsp.level import MARGIN_DB, active_level_db

FRAME_S = 0.03
SNR_LIMITS_DB = -10.0, 35.0
IS_LIMIT = 100.0
SILENT = 1e-12  # a frame this far under the loudest in power is digital silence
_BATCH = 256  # frames, so that their spectra stay in the cache
_STRETCH = 8 * _BATCH  # frames that are compared at once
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


class _Analysis:
    """What the measures need of a stretch of one channel, a row per frame."""

    def __init__(self, samples: Floats, rate: int) -> None:
        order, (window, hop) = 10 if rate < 10_000 else 16, _framing(rate)
        size = 1 << (2 * len(window) - 1).bit_length()
        filters, frames = _critical_bands(rate, size), _count(samples, rate)
        self.lags = np.empty((frames, order + 1))
        self.band_shares, band_powers = (np.empty((frames, len(_WIDTHS_HZ))) for _ in range(2))
        windowed, padded = np.empty((_BATCH, len(window))), np.zeros((_BATCH, size), np.float32)
        for rows in _batches(frames):
            count = rows.stop - rows.start
            _cut(samples[rows.start * hop :], window, hop, windowed[:count], padded)
            self.lags[rows] = lpc.autocorrelation(windowed[:count], order)
            powers = power(scipy.fft.rfft(padded[:count]), size // 2)
            band_powers[rows] = powers[:, : len(filters)] @ filters
            magnitudes = np.sqrt(powers, out=powers)
            totals = magnitudes.sum(axis=1, keepdims=True) + _TINY
            self.band_shares[rows] = magnitudes[:, : len(filters)] @ filters / totals
        self.models = lpc.levinson(self.lags)
        self.band_db = 10 * np.log10(np.maximum(band_powers, 1e-10))


class Reference:
    """One channel of clean speech, analysed once for all that is compared with it."""

    def __init__(self, samples: Floats, rate: int) -> None:
        self._rate, self._stretches = rate, _stretches(samples, rate)
        self._analyses = [_Analysis(each, rate) for each in self._stretches]
        powers = (
            np.concatenate([each.lags[:, 0] for each in self._analyses]) / np.square(_framing(rate)[0]).sum()
        )
        self._sounding = powers > SILENT * powers.max(initial=0)
        self._active = _active(powers, samples, rate)

    def compare(self, processed: Floats) -> dict[str, Doubles]:
        """Each measure's value in each frame: NaN where the reference is digital silence, and for SDn and
        SDu wherever it is not active. The LLR is not yet limited."""
        parts = [self._compare(*each) for each in enumerate(_stretches(processed, self._rate))]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _compare(self, stretch: int, samples: Floats) -> dict[str, Doubles]:
        clean, processed = self._analyses[stretch], _Analysis(samples, self._rate)
        rows = slice(stretch * _STRETCH, (stretch + 1) * _STRETCH)
        error_energy = _energies(self._stretches[stretch] - samples, *_framing(self._rate), len(clean.lags))
        own_error, gain = (np.maximum(each.models[1], _TINY) for each in (clean, processed))
        crossed_error = np.maximum(_prediction_error(processed.models[0], clean.lags), own_error)
        band_errors = np.maximum(np.square(clean.band_shares - processed.band_shares), np.finfo(float).eps)
        band_snr = _ratio_db(np.square(clean.band_shares), band_errors)
        slope_errors = np.square(np.diff(clean.band_db - processed.band_db))
        values = {
            "seg_snr": _ratio_db(clean.lags[:, 0], error_energy).clip(*SNR_LIMITS_DB),
            "fw_seg_snr": _weighted_means(band_snr, clean.band_shares**0.2 + _TINY).clip(*SNR_LIMITS_DB),
            "llr": np.log(crossed_error / own_error),
            "is": np.minimum(crossed_error / gain + np.log(gain / own_error) - 1, IS_LIMIT),
            "wss": _weighted_means(
                slope_errors, _slope_weights(clean.band_db) + _slope_weights(processed.band_db)
            ),
        }
        distortions, active = np.full((2, len(gain)), np.nan), self._active[rows]
        models = ((each.models[0][active], each.models[1][active]) for each in (clean, processed))
        distortions[:, active] = spectral_distortion(*models)
        values = {name: np.where(self._sounding[rows], each, np.nan) for name, each in values.items()}
        return values | {"sdn": distortions[0], "sdu": distortions[1]}


def frame_values(clean: Floats, processed: Floats, rate: int) -> dict[str, Doubles]:
    """`Reference.compare` for the samples of one channel, at their own rate."""
    return Reference(clean, rate).compare(processed)


def spectral_distortion(clean: Models, estimated: Models) -> tuple[Doubles, Doubles]:
    """SDn and SDu of each frame: the RMS difference of two AR envelopes in dB, without and with the gains."""
    trapezoid = np.r_[0.5, np.ones(_ENVELOPE_BINS - 2), 0.5] / (_ENVELOPE_BINS - 1)
    gain = _ratio_db(clean[1], estimated[1])[:, None]
    sdn, sdu = np.empty((2, len(gain)))
    for rows in _batches(len(gain)):
        ours, theirs = (lpc.envelope(each[0][rows], 1.0, _ENVELOPE_BINS) for each in (clean, estimated))
        shape = 10 * np.log10(ours / theirs)
        sdn[rows], sdu[rows] = (np.sqrt(np.square(each) @ trapezoid) for each in (shape, shape + gain[rows]))
    return sdn, sdu


def ar_models(samples: Floats, framing: Framing, order: int) -> tuple[Doubles, Doubles]:
    """LPC on a method's own frames and scale, to hold against the AR parameters that it reports."""
    return lpc.levinson(lpc.autocorrelation(_centred_frames(samples, framing), order))


def active_frames(clean: Floats, framing: Framing) -> Flags:
    """Which of a method's frames count for SDn and SDu."""
    return _active(np.square(_centred_frames(clean, framing)).sum(axis=1), clean, framing.rate)


def _active(powers: Doubles, samples: Floats, rate: int) -> Flags:
    return powers > 10 ** ((active_level_db(samples, rate) - MARGIN_DB) / 10)


def _centred_frames(samples: Floats, framing: Framing) -> Doubles:
    padded = np.pad(samples.astype(float), (framing.length // 2, framing.length + framing.hop), "reflect")
    frames = sliding_window_view(padded, framing.length)[:: framing.hop]
    return frames[: framing.count(len(samples))] * framing.window


def _framing(rate: int) -> tuple[Doubles, int]:
    """The window, and the hop for 75 % overlap."""
    return np.hanning(round(FRAME_S * rate) + 2)[1:-1], int(FRAME_S * rate / 4)


def _count(samples: Floats, rate: int) -> int:
    """Loizou leaves out the last frame."""
    window, hop = _framing(rate)
    return max(0, (len(samples) - len(window)) // hop)


def _stretches(samples: Floats, rate: int) -> list[Floats]:
    """At least one, each with the samples of `_STRETCH` frames."""
    samples, (window, hop) = np.ascontiguousarray(samples, np.float32), _framing(rate)
    firsts = range(0, max(1, _count(samples, rate)), _STRETCH)
    return [samples[first * hop : (first + _STRETCH) * hop + len(window)] for first in firsts]


def _batches(count: int) -> Iterator[slice]:
    return (slice(first, min(first + _BATCH, count)) for first in range(0, count, _BATCH))


@kernel
def _cut(samples: Floats, window: Doubles, hop: int, exact: Doubles, padded: Floats) -> None:
    """The windowed frames, as LPC needs them and as the FFT does."""
    for m in range(len(exact)):
        frame, ours, theirs = samples[m * hop :], exact[m], padded[m]
        for n in range(len(window)):
            ours[n] = theirs[n] = frame[n] * window[n]


@kernel
def _energies(samples: Floats, window: Doubles, hop: int, count: int) -> Doubles:
    energies = np.empty(count)
    for m in range(count):
        frame, total = samples[m * hop :], 0.0
        for n in range(len(window)):
            total += (frame[n] * window[n]) ** 2
        energies[m] = total
    return energies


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


def _weighted_means(values: Doubles, weights: Doubles) -> Doubles:
    return np.einsum("mn,mn->m", values, weights) / np.einsum("mn->m", weights)


def _prediction_error(polynomials: Doubles, lags: Doubles) -> Doubles:
    """aᵀRa: what is left of the signal with these lags after each polynomial has filtered it."""
    products = lpc.autocorrelation(polynomials, lags.shape[1] - 1) * lags
    return 2 * products.sum(axis=1) - products[:, 0]


@kernel
def _slope_weights(band_db: Doubles) -> Doubles:
    """Slopes count most near the frame's highest band and near the peak that they lead up to.

    On a rising slope, the published scores take the band just under that peak."""
    slopes = band_db.shape[1] - 1
    weights, peaks = np.empty((len(band_db), slopes)), np.empty(slopes)
    for m in range(len(band_db)):
        levels = band_db[m]
        peak, highest = levels[0], levels[slopes]
        for band in range(slopes):
            peaks[band] = peak
            peak = levels[band + 1] if levels[band + 1] > levels[band] else peak
            highest = max(highest, levels[band])
        peak = levels[slopes - 1]
        for band in range(slopes - 1, -1, -1):
            if levels[band + 1] > levels[band]:
                peaks[band] = peak
            elif band:
                peak = levels[band - 1]
        for band in range(slopes):
            weights[m, band] = 20 / (20 + highest - levels[band]) / (1 + peaks[band] - levels[band])
    return weights
