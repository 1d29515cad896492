import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import freqz, lfilter

from tests.signals import noise, noisy_speech, speech
from workbench.dsp.framing import Framing
from workbench.measures.frames import active_frames, ar_models, frame_values, spectral_distortion


def envelope(frame):
    windowed = frame * np.hanning(242)[1:-1]
    lags = np.correlate(windowed, windowed, "full")[239:250]
    polynomial = np.r_[1, -solve_toeplitz(lags[:-1], lags[1:])]
    return np.abs(freqz(1, polynomial, 4096, whole=True)[1]) ** 2, polynomial @ lags


def test_the_lpc_measures_are_their_integrals_over_frequency():
    clean, noisy = speech(1, 8000) + noise(1, 8000, 0.005, seed=1), noisy_speech(1, 8000)
    (ours, our_gain), (theirs, their_gain) = envelope(clean[1200:1440]), envelope(noisy[1200:1440])
    shape, ratio = ours / theirs, ours * our_gain / theirs / their_gain
    expected = {
        "llr": np.log(shape.mean()),
        "is": np.mean(ratio - np.log(ratio) - 1),
        "sdn": np.sqrt(np.mean((10 * np.log10(shape)) ** 2)),
        "sdu": np.sqrt(np.mean((10 * np.log10(ratio)) ** 2)),
    }
    found = frame_values(clean, noisy, 8000)
    assert {name: found[name][20] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_a_gain_shows_in_sdu_alone_and_pauses_are_left_out():
    found = frame_values(speech(), speech() / 2, 16000)
    assert np.nanmax(found["sdn"]) == pytest.approx(0, abs=1e-6)
    assert [np.nanmedian(found[name]) for name in ("sdu", "seg_snr")] == pytest.approx([6.0206] * 2)
    assert all(np.isnan(values[50]) and np.isfinite(values[20]) for values in found.values())


def test_given_ar_parameters_are_on_the_scale_of_the_frames():
    framing = Framing.timed(8000, 100, 0.5, "hann")
    polynomial = [1, -1.2, 0.6]
    models = ar_models(lfilter([1], polynomial, noise(3, 8000, 0.1)), framing, 2)
    true = np.tile(polynomial, (framing.count(24000), 1)), np.full(framing.count(24000), 0.01)
    assert np.median(spectral_distortion(models, true)[1]) < 0.8


def test_active_frames_are_the_syllables():
    active = active_frames(speech(1), Framing.timed(16000, 20, 0.5, "hann"))
    assert active[2:28].all()
    assert not active[32:49].any()
