import numpy as np
import pytest

from tests.signals import decibels, noise, noisy_speech, speech
from workbench.dsp.framing import Framing, power
from workbench.dsp.noise import learned
from workbench.dsp.prior_features import CELLS, GROUP, describe, prior_framing
from workbench.dsp.prior_filter import TAPS, apply_taps

FRAMING = prior_framing(16000)


def test_padding_and_digital_silence_are_all_zeros():
    samples = noisy_speech(1)
    samples[4000:8000] = 0
    spectra = FRAMING.analyse(samples)
    planes = describe(spectra, FRAMING, lead=3)
    assert len(planes) % GROUP == 0
    np.testing.assert_array_equal(
        np.flatnonzero(planes.any(axis=(1, 2))), 3 + np.flatnonzero(spectra.any(axis=1))
    )


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("offset", [-0.3, 0.1, 0.4])
def test_the_phase_planes_place_a_partial_within_its_bin(rate, offset):
    framing = prior_framing(rate)
    tone = np.sin(2 * np.pi * (41 + offset) * framing.bin_hz * np.arange(rate) / rate).astype(np.float32)
    steady, sharp = describe(framing.analyse(tone), framing)[30, 5:, 41]
    assert np.arctan2(sharp, steady) == pytest.approx(
        2 * np.pi * offset * framing.hop / framing.size, abs=0.01
    )


def test_the_side_taps_shape_the_gain_within_a_frame():
    spectra = FRAMING.analyse(noise(0.1))
    spectra[:, [0, 1, -2, -1]] = 0
    taps, estimate = np.empty((len(spectra), TAPS, CELLS), np.float32), np.empty_like(spectra)
    taps[:] = np.array([[0.5], [0.1], [0.2]])
    apply_taps(taps, spectra, estimate)
    angle = 2 * np.pi * np.arange(FRAMING.size) / FRAMING.size
    expected = np.fft.irfft(spectra) * (0.5 + 0.2 * np.cos(angle) + 0.4 * np.sin(angle))
    np.testing.assert_allclose(np.fft.irfft(estimate), expected, atol=1e-7)


@pytest.mark.parametrize(
    "framing", [FRAMING, Framing.timed(8000, 20, 0.75, "hamming", 2), Framing.timed(44100, 64, 0.5, "hann")]
)
def test_the_learned_tracker_follows_a_step_in_the_noise_under_speech(framing):
    rate = framing.rate
    parts = noise(2, rate, 0.005), noise(2, rate, 0.02)
    samples = speech(4, rate) + np.concatenate(parts)
    noisy = power(framing.analyse(samples))
    found = learned.track(samples, noisy, framing)
    assert found.shape == noisy.shape
    for part, start_s in zip(parts, (0.0, 2.2), strict=True):
        rows = found[round(start_s / framing.hop_s) : round((start_s + 1.5) / framing.hop_s)]
        assert 10 * np.log10(np.median(rows)) == pytest.approx(decibels(part), abs=3)


def test_the_learned_tracker_is_positive_in_silence():
    silence = np.zeros(4000, np.float32)
    assert (learned.track(silence, power(FRAMING.analyse(silence)), FRAMING) > 0).all()
